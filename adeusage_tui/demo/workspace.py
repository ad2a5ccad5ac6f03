"""A workspace of made-up data in a folder of its own. It starts no probe and downloads nothing."""

import threading
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from sqlite3 import Connection

from adeusage_tui.core.clock import MINUTE_MS, WEEK_MS, Clock, now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.core.readings import PLAN, Fact, Reading
from adeusage_tui.core.rows import Call
from adeusage_tui.demo.agents import with_agents
from adeusage_tui.demo.cast import ACCOUNTS, CONFIG
from adeusage_tui.demo.gauges import PLANS, WINDOWS, DemoGauge
from adeusage_tui.demo.history import History
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.folders import store_repositories
from adeusage_tui.ledger.limits import store_facts, store_readings
from adeusage_tui.ledger.writer import store
from adeusage_tui.workspace import Overrides, Workspace

_READINGS_FOR_MS = 10 * WEEK_MS
_CALL_EVERY_S = 3


class DemoWorkspace(Workspace):
    def __init__(self, folder: Path, clock: Clock, overrides: Overrides | None, days: int) -> None:
        places = Places.under(folder)
        for path in (places.config_dir, *(folder / agent.folder for agent in ACCOUNTS)):
            path.mkdir(parents=True, exist_ok=True)
        places.config_file.write_text(CONFIG, encoding="utf-8")
        super().__init__(places, overrides, clock)
        self.scan()
        self._roots = {cli.named.id if cli.named else cli.root.provider: cli.root for cli in self.folders}
        self._gauges: dict[str, list[DemoGauge]] = {}
        history = History(self._roots, clock(), self.setup.zone, days)
        self.folders = with_agents(self.folders, history, clock())
        self._running = cycle(history.running)
        with self.writing() as db:
            store(db, history.calls, history.tasks)
            store_repositories(db, {(task.root.machine, task.folder, task.folder) for task in history.tasks})
            self._fill_gauges(db, sorted(history.calls, key=lambda call: call.at))

    def make_a_call(self) -> None:
        """One of the running tasks takes its next step."""
        call = next(self._running).call(self.clock())
        account = next(account for account, root in self._roots.items() if root == call.root)
        cost = self.ask(lambda view: view.tally_of(call).cost)
        with self.writing() as db:
            store(db, [call])
            readings = [gauge.spend(call.at, cost) for gauge in self._gauges[account]]
            store_readings(db, self._root_id(db, account), readings)

    def _fill_gauges(self, db: Connection, calls: list[Call]) -> None:
        now = self.clock()
        for account, windows in WINDOWS.items():
            own = [call for call in calls if call.at > now - _READINGS_FOR_MS and call.root == self._roots[account]]
            with self.reading() as view:
                spending = [(call.at, view.tally_of(call).cost) for call in own]
            self._gauges[account] = [DemoGauge(now, *window, spending) for window in windows]
            readings: dict[tuple[int, int], Reading] = {}
            for number, gauge in enumerate(self._gauges[account]):
                for at, cost in (*spending, (now - 1, 0)):
                    readings[number, at // (3 * MINUTE_MS)] = gauge.spend(at, cost)
            store_readings(db, self._root_id(db, account), readings.values())
            store_facts(db, self._root_id(db, account), [Fact(PLAN, PLANS[account], now)])

    def _root_id(self, db: Connection, account: str) -> int:
        root = self._roots[account]
        return root_id(db, root.machine, root.provider, root.path)


def demo_workspace(
    folder: Path, clock: Clock = now_ms, overrides: Overrides | None = None, days: int = 365
) -> DemoWorkspace:
    return DemoWorkspace(folder, clock, overrides, days)


class DemoLive:
    """Stands in for `Live`, and has a running task make a call every few seconds."""

    def __init__(self, workspace: DemoWorkspace, on_change: Callable[[], None]) -> None:
        self._workspace = workspace
        self._on_change = on_change
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="demo", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def refresh(self) -> None:
        self._on_change()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stop.wait(_CALL_EVERY_S):
            self._workspace.make_a_call()
            self.refresh()
