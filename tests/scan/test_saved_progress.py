"""What a scan does with the progress that another release, or an interrupted scan, has saved."""

import pytest

from adeusage_tui.ledger import bookmarks
from adeusage_tui.scan import scanner
from adeusage_tui.sources.kit import stores
from adeusage_tui.sources.registry import SOURCES
from tests.lines import answer, append
from tests.sources.others import execute, only, scanned, skips, totals_of
from tests.support import install, ledger_calls


def test_a_reader_leaves_alone_what_a_newer_one_has_read(home, open_workspace, monkeypatch):
    def scan_as(version):
        monkeypatch.setitem(SOURCES, "claude", SOURCES["claude"]._replace(version=version))
        workspace = open_workspace()
        workspace.scan()
        return workspace

    path = append(home, answer(1))
    scan_as(8)
    older = scan_as(7)
    assert (older.scanner.status.changed_files, older.shown_warnings()) == (0, [])

    append(home, answer(2))
    append(home, answer(3), name="new")
    older = scan_as(7)
    assert len(ledger_calls(older)) == 2
    assert older.ask(lambda view: bookmarks.progress_of(view.db, str(path))).version == 8
    assert "a newer adeusage reads this file" in str(older.shown_warnings())
    assert len(ledger_calls(scan_as(8))) == 3


@pytest.mark.parametrize("recording", ["claude/plain", "codex/plain", "pi/plain", "opencode/plain"])
def test_a_file_is_read_again_when_its_saved_state_does_not_load(recording, home, workspace):
    expected = install(recording, home)
    scanned(workspace)
    with workspace.writing() as db:
        db.execute("UPDATE files SET stamp = '', state = ?", (b"[1]",))
        db.execute("DELETE FROM calls")
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize("recording", ["opencode/upgrade", "opencode/fork", "copilot/nested"])
def test_a_store_read_row_by_row_and_stopped_after_each_gives_the_bill(recording, home, workspace, monkeypatch):
    monkeypatch.setattr(stores, "BATCH_ROWS", 1)
    expected, counts = install(recording, home), []
    while not counts or workspace.scanner.status.changed_files:
        workspace.scan(None, lambda _: False)
        counts.append(len(ledger_calls(workspace)))
        assert len(counts) < 100
    assert len(set(counts)) > 3
    assert totals_of(ledger_calls(workspace)) == expected["totals"]


def test_a_store_shows_progress_and_says_a_skipped_row_once(home, workspace, monkeypatch):
    monkeypatch.setattr(stores, "BATCH_ROWS", 1)
    monkeypatch.setattr(scanner, "POOL_FROM_BYTES", 0)
    monkeypatch.setattr("adeusage_tui.scan.pool.read_in_pool", lambda files, *_: ([], files))
    install("opencode/plain", home)
    store, done = only(home, ".local/share/opencode/*.db"), []
    execute(store, "update message set data = '{' where rowid = 2")
    workspace.scan(None, lambda status: not done.append(status.done_bytes))
    assert (done == sorted(done), len(set(done)) > 3, done[-1]) == (True, True, store.stat().st_size)
    execute(store, "update session set title = 'changed'")
    scanned(workspace)
    assert (skips(workspace), workspace.ask(lambda view: bookmarks.skipped_count(view.db))) == (
        [(2, "not valid JSON")],
        1,
    )
