"""CLIs whose news is not in the file that is read, but in one beside it."""

import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.live.live import Live
from tests.sources.others import only, replace_in, totals_of
from tests.support import eventually, install, ledger_calls

GROWTH = "update session_model_usage set output_tokens = output_tokens + 1, last_seen = last_seen + 1"
ROW = "insert into usage_ledger (session_id, created_timestamp, output_tokens) values ('20261226_1', 1798280000, 1)"


@pytest.fixture
def follow(open_workspace):
    """Starts to follow by file events alone, and returns the output tokens at each announcement."""
    running, outputs = [], [0]

    def start():
        workspace = open_workspace()

        def look():
            outputs.append(totals_of(ledger_calls(workspace))["output"])

        running.append(Live(workspace, look, lambda _: None, 3600))
        running[-1].start()
        eventually(lambda: running[-1]._follower._watcher and outputs[-1])
        return outputs

    yield start
    for live in running:
        live.stop()


@pytest.mark.parametrize(
    ("recording", "place", "statement"),
    [("goose/plain", None, ROW), ("hermes/plain", None, GROWTH), ("hermes/plain", ".hermes/profiles/work", GROWTH)],
)
def test_rows_in_a_stores_log_are_followed(recording, place, statement, home, follow):
    output = install(recording, home, place)["totals"]["output"]
    with closing(sqlite3.connect(next(home.rglob("*.db")), isolation_level=None)) as owner:
        owner.execute("pragma journal_mode = wal")
        owner.execute("update sessions set id = id")
        outputs = follow()
        for more in (1, 2, 3):
            owner.execute(statement)
            eventually(lambda more=more: outputs[-1] == output + more, timeout_s=5)


def test_droids_settings_are_followed(home, follow):
    install("droid/plain", home)
    outputs = follow()
    replace_in(only(home, ".factory/sessions/*/*.settings.json"), "1844", "1944")
    eventually(lambda: outputs[-1] == 1944)
