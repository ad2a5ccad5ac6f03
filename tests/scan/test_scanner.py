import builtins
import os
import shutil
import sqlite3

import pytest

from adeusage_tui.core.locks import file_lock
from adeusage_tui.ledger.bookmarks import skipped_lines
from adeusage_tui.scan import pool, read_file, scanner
from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.registry import SOURCES
from benchmarks.history import History, encode
from tests.lines import NOON, answer, append
from tests.support import install, ledger_calls, ledger_tasks, write_config


def outputs(workspace):
    workspace.scan()
    return sorted(call.output for call in ledger_calls(workspace))


def skips(workspace):
    return workspace.ask(lambda view: [(line.line, line.reason) for line in skipped_lines(view.db)])


def statuses(workspace, provider="claude"):
    return [root.status for root in workspace.scanner.status.roots if root.provider == provider]


@pytest.fixture
def fed(monkeypatch):
    """The lines that reach Claude's reader."""
    lines, feed = [], read_file._feed
    monkeypatch.setattr(
        read_file, "_feed", lambda reader, block, *rest: (lines.extend(block.lines), feed(reader, block, *rest))
    )
    return lines


def test_only_appended_bytes_are_read_and_an_unchanged_sweep_writes_nothing(home, workspace, fed):
    append(home, answer(1))
    workspace.scan()
    append(home, answer(2))
    workspace.scan()
    version = workspace.data_version()
    workspace.scan()
    assert fed == [answer(1), answer(2)]
    assert workspace.data_version() == version


def test_a_half_written_line_is_read_once_finished(home, workspace):
    line = answer(1, text="é")
    cut = line.index("é".encode()) + 1
    append(home, line[:cut])
    assert (outputs(workspace), skips(workspace)) == ([], [])
    append(home, line[cut:])
    assert outputs(workspace) == [10]


def test_a_damaged_line_alone_is_lost_and_is_listed_without_its_text(home, workspace, places):
    append(home, answer(1), b"\n", answer(2, text="CANARY")[:-30] + b"\n", answer(3, output="CANARY"), answer(4))
    assert outputs(workspace) == [10, 10]
    assert [line for line, _ in skips(workspace)] == [3, 4]
    assert workspace.shown_warnings() == ["2 lines skipped"]
    assert not any(b"CANARY" in path.read_bytes() for path in places.data_dir.iterdir())


def test_a_mended_file_has_no_skips_left(home, workspace):
    path = append(home, b"{oops\n", answer(1))
    workspace.scan()
    path.write_bytes(answer(1))
    assert (outputs(workspace), workspace.shown_warnings()) == ([10], [])


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n \n" + data.replace(b"\n", b"\n\n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"\n", b"\r"),
    ],
    ids=["byte-order mark", "CRLF", "blank lines", "no last line end", "CR"],
)
def test_a_file_counts_the_same_however_it_was_saved(save, home, workspace):
    append(home, save(answer(1, text="a\u2028b") + answer(2, output=20)))
    assert (outputs(workspace), workspace.shown_warnings()) == ([10, 20], [])


@pytest.mark.parametrize("longer", [b"", answer(3, output=30)])
def test_a_file_rewritten_in_place_is_read_from_its_start(longer, home, workspace):
    path = append(home, answer(1))
    workspace.scan()
    path.write_bytes(answer(2, output=20) + longer)
    os.utime(path, (1, 1))
    assert outputs(workspace) == [10, 20, 30][: 2 + bool(longer)]


def test_deep_nesting_costs_one_line(home, workspace):
    append(home, answer(1)[:-2] + b',"x":' + b"[" * 5_000_000 + b"]" * 5_000_000 + b"}\n", answer(2))
    assert (outputs(workspace), skips(workspace)) == ([10], [(1, "nested too deeply")])


def test_a_fifo_and_link_loops_do_not_hang_and_a_linked_folder_is_followed(home, workspace):
    folder = append(home, answer(1), place="real").parent
    (home / ".claude").mkdir()
    (home / ".claude/projects").symlink_to(home / "real/projects")
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "up").symlink_to(folder.parent)
    (folder / "self.jsonl").symlink_to(folder / "self.jsonl")
    (folder / "out").symlink_to(append(home, answer(2), place="outside").parent)
    assert (outputs(workspace), statuses(workspace), workspace.scanner.status.files) == ([10, 10], ["ok"], 2)


def test_an_unreadable_root_fails_while_the_others_go_on(home, workspace):
    (home / ".claude").mkdir()
    (home / ".claude/projects").symlink_to(home / ".claude/projects")
    expected = install("codex/plain", home)
    assert sum(outputs(workspace)) == expected["totals"]["output"]
    assert (statuses(workspace), statuses(workspace, "pi")) == (["failed"], ["missing"])
    assert workspace.scanner.status.failed
    assert workspace.shown_warnings()[0].startswith("cannot read claude")


def test_an_unreadable_file_is_shown_and_read_when_it_can_be(home, workspace, monkeypatch):
    locked = append(home, answer(1), name="locked")
    append(home, answer(2, output=20))

    def refuse(path, mode):
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return builtins.open(path, mode)

    with monkeypatch.context() as patch:
        patch.setattr(read_file, "open", refuse, raising=False)  # root ignores file modes
        assert outputs(workspace) == [20]
        assert workspace.shown_warnings() == [f"cannot read claude: {locked}: Permission denied"]
    assert (outputs(workspace), workspace.shown_warnings()) == ([10, 20], [])


def test_a_root_that_vanishes_keeps_its_calls_and_offsets(home, workspace, fed):
    append(home, answer(1))
    workspace.scan()
    shutil.move(home / ".claude", home / "away")
    assert (outputs(workspace), statuses(workspace)) == ([10], ["missing"])
    shutil.move(home / "away", home / ".claude")
    assert (outputs(workspace), statuses(workspace), len(fed)) == ([10], ["ok"], 1)


def test_a_new_reader_version_reads_again_and_may_lower_counts(home, open_workspace, monkeypatch):
    path = append(home, answer(1, output=99))
    open_workspace().scan()
    before = path.stat()
    path.write_bytes(answer(1, output=11))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    monkeypatch.setitem(SOURCES, "claude", SOURCES["claude"]._replace(version=SOURCES["claude"].version + 1))
    assert outputs(open_workspace()) == [11]


def test_a_fault_in_a_reader_is_logged_without_the_line(home, places, open_workspace, monkeypatch):
    class Faulty:
        def feed(self, line):
            raise KeyError(line)

        def checkpoint(self):
            return b""

    monkeypatch.setattr(LineFormat, "open", lambda *_: Faulty())
    append(home, answer(1, text="CANARY"))
    workspace = open_workspace()
    assert (outputs(workspace), skips(workspace)) == ([], [(1, "the reader failed with KeyError")])
    assert "in feed" in places.log_file.read_text()
    assert "CANARY" not in places.log_file.read_text()


def test_new_files_without_calls_are_flagged_as_a_changed_format(home, workspace):
    os.utime(append(home, answer(1)), (1, 1))
    for name in "abc":
        append(home, encode({"type": "reply", "tokens": 5}) * 20, name=name)
    workspace.scan()
    assert workspace.shown_warnings() == ["claude: no calls in its 3 newest files; the format may have changed"]


def test_titles_can_be_kept_out_of_the_ledger(home, places, open_workspace):
    install("codex/plain", home)
    write_config(places, "titles = false")
    open_workspace().scan()
    write_config(places, "")
    assert {task.title for task in ledger_tasks(open_workspace()).values()} == {""}


def test_a_second_scanner_waits_for_the_first_and_can_give_up(home, places, workspace):
    append(home, answer(1))
    with file_lock(places.data_dir / "scan.lock"):
        workspace.scan(progress=lambda _: False)
        assert ledger_calls(workspace) == []
    assert outputs(workspace) == [10]


def test_a_scan_stopped_within_a_long_file_goes_on_from_there(home, workspace, monkeypatch, fed):
    monkeypatch.setattr(read_file, "CHECKPOINT_BYTES", 1)
    append(home, *(answer(number, text="x" * 1000) for number in range(500)))
    workspace.scan(progress=lambda _: False)
    assert 0 < len(ledger_calls(workspace)) < 500
    assert len(outputs(workspace)) == len(fed) == 500


@pytest.mark.parametrize("workers_die", [False, True])
def test_a_large_scan_gives_the_true_calls_also_if_its_workers_die(workers_die, home, workspace, monkeypatch):
    truth = [call for made in History(text_scale=0.05).write(home, 1500, 30, NOON) for call in made]
    monkeypatch.setattr(scanner, "POOL_FROM_BYTES", 0)
    start = pool._start_worker
    started = []

    def start_worker():
        started.append(start())
        if workers_die:
            started[-1].kill()
        return started[-1]

    monkeypatch.setattr(pool, "_start_worker", start_worker)
    assert outputs(workspace) == sorted(call.output for call in truth)
    assert started
    assert all(worker.returncode is not None for worker in started)


def test_a_full_disk_shows_what_there_is_says_so_and_catches_up(home, workspace):
    append(home, answer(0))
    workspace.scan()
    append(home, *(answer(number) for number in range(1, 2000)))
    workspace._ledger.writer.execute("PRAGMA max_page_count = 1")  # SQLite then reports what it does on a full disk
    assert len(outputs(workspace)) == 1
    assert workspace.shown_warnings() == ["cannot write the ledger, so new calls are missing: database or disk is full"]
    workspace._ledger.writer.execute("PRAGMA max_page_count = 100000")
    assert (len(outputs(workspace)), workspace.shown_warnings()) == (2000, [])


def test_a_read_only_data_folder_shows_what_there_is_says_so_and_catches_up(home, cli, open_workspace, monkeypatch):
    append(home, answer(1))
    cli("summary")
    append(home, answer(2))

    def refuse(*_, **__):
        raise sqlite3.OperationalError("unable to open database file")

    with monkeypatch.context() as patch:
        patch.setattr("adeusage_tui.ledger.kept_connections.open_ledger", refuse)  # root ignores file modes
        workspace = open_workspace()
        assert outputs(workspace) == [10]
        assert workspace.shown_warnings()[0].startswith("cannot write the ledger")
    assert (outputs(workspace), workspace.shown_warnings()) == ([10, 10], [])
