import pytest
from msgspec import to_builtins

from adeusage_tui.live.poller import poll_limits
from adeusage_tui.reports.limits.snapshot import limits_snapshot
from tests.support import RECORDINGS

RECORDED_AT = 1_798_219_100_000


def frames(name):
    provider, _, case = name.partition("/")
    return RECORDINGS / provider / "probe" / f"{case}.jsonl"


@pytest.fixture
def panes(open_workspace):
    class Panes:
        now = RECORDED_AT

        def open(self, **options):
            workspace = open_workspace(clock=lambda: self.now, **options)
            workspace.scan()
            return workspace

        def poll(self, account="claude", workspace=None, **options):
            workspace = workspace or self.open()
            poll_limits(workspace, **options)
            return next(
                card
                for card in to_builtins(workspace.ask(limits_snapshot))["providers"]
                if card["account"]["id"] == account
            )

    return Panes()


def used(card):
    return {window["label"]: round(100 * window["used"]) for window in card["windows"]}
