"""A ledger of limit readings and calls whose sums can be done by hand."""

from datetime import UTC, datetime
from itertools import count, pairwise

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.core.readings import Attempt, Reading
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.limits import store_attempt, store_readings
from tests.support import add_calls, write_config
from tests.systems import PROGRAM_ENDING

NOW = int(datetime(2026, 3, 11, 14, tzinfo=UTC).timestamp()) * 1000  # a Wednesday
USD = 10**11

_PRICES = """
[prices]
"big" = {input = 1, output = 1}
"small-sonnet" = {input = 1, output = 1}
"""


class Plans:
    """Times are minutes from `NOW`. Accounts are `claude`, `work` and `codex`."""

    def __init__(self, open_workspace, places, config="", installed=("claude", "codex"), work=""):
        for folder in (".claude", ".codex", ".claude-work"):
            (places.home / folder).mkdir(exist_ok=True)
        for name in installed:
            (places.home / "bin" / f"{name}{PROGRAM_ENDING}").touch(0o755)
        account = f'[[accounts]]\nid = "work"\nkind = "claude"\nlabel = "Day job"\nfolder = "~/.claude-work"\n{work}'
        write_config(places, f'time_zone = "UTC"\n{config}\n{account}\n{_PRICES}')
        self.minute = 0
        self.workspace = open_workspace(places, clock=lambda: at(self.minute))
        self.workspace.scan()
        self.ask = self.workspace.ask
        self._keys = count(1)
        self._roots = {cli.named.id if cli.named else cli.root.provider: cli.root for cli in self.workspace.folders}

    def read(self, percents, account="claude", resets=180, hours=5, scope=""):
        """`percents` maps minutes to readings."""
        resets_at = None if resets is None else at(resets)
        readings = [Reading(at(m), percent / 100, resets_at, hours * HOUR_MS, scope) for m, percent in percents.items()]
        with self.workspace.writing() as db:
            store_readings(db, self._root_id(db, account), readings)

    def fail(self, cause, account="claude"):
        with self.workspace.writing() as db:
            store_attempt(db, self._root_id(db, account), Attempt(at(self.minute), cause, 1))

    def spend(self, dollars, account="claude", task="one", project="shop", model="big", title="Fix checkout"):
        """`dollars` maps minutes to the cost of a call."""
        root, folder = self._roots[account], f"/code/{project}"
        name = f"{root.provider}:{task}"
        calls = [
            Call(next(self._keys), at(minute), name, model, folder, input=round(cost * 10**6), root=root)
            for minute, cost in dollars.items()
        ]
        add_calls(self.workspace, calls, [Task(name, task, title=title, folder=folder, root=root)])

    def work(self, percents, per_percent, account="claude", **window):
        """Readings, each after a call that cost as much as its rise is worth."""
        rises = {minute: now - before for (_, before), (minute, now) in pairwise(percents.items())}
        self.spend({minute: rise * per_percent for minute, rise in rises.items()}, account, f"work-{account}")
        self.read(percents, account, **window)

    def usual_tasks(self, account="claude"):
        """Eleven tasks of $1 to $11, five days ago: the median is $6, and nine in ten cost $10 or less."""
        for cost in range(1, 12):
            self.spend({-7200 - cost: cost}, account, f"old{cost}")

    def _root_id(self, db, account):
        root = self._roots[account]
        return root_id(db, root.machine, root.provider, root.path)


def at(minute):
    return NOW + round(minute * MINUTE_MS)
