import gzip
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from adeusage_tui.core.clock import WEEK_MS
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.exchange import sync as sync_module
from adeusage_tui.exchange.sync import WRITE_EVERY_MS, sync
from adeusage_tui.exchange.sync_state import sync_status
from adeusage_tui.ledger.backups import make_backup
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.live.live import Live
from tests.exchange.machines import NOON, dump, forget_in, packed, summary_of, travelling_calls
from tests.support import add_calls, eventually, ledger_calls, ledger_keys, ledger_tasks
from tests.systems import ON_WINDOWS


@pytest.fixture
def folder(home):
    (home / "carried").mkdir()
    return home / "carried"


@pytest.fixture
def synced(machine, folder):
    return lambda *words: machine(*words, config=f"sync_folder = '{folder}'")


def visit(workspace, now=NOON, **options):
    with closing(open_ledger(workspace.places.ledger_file)) as db:
        return sync(db, workspace.places, workspace.config, now, **options)


def work(workspace, key, at=NOON, folder="/shop"):
    task = Task(f"claude:{key}", str(key), title="Secret plan", folder=folder, started_at=at)
    add_calls(workspace, [Call(key, at, task.id, "m", folder, output=key)], [task])


def file_of(workspace, folder, part="2026-W51"):
    return folder / f"adeusage-{workspace.ask(lambda view: this_machine(view.db))}-{part}.jsonl.gz"


def listing(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


def contents(folder):
    return b"".join(gzip.decompress(path.read_bytes()) for path in folder.iterdir())


def test_machines_reach_one_total_and_then_nothing_is_written(synced, machine, folder):
    laptop, server = synced("laptop", "claude/fork", "pi/fork"), synced("server", "claude/fork", "codex/v0.120-fork")
    assert [visit(one) for one in (laptop, server, laptop, server)] == [None] * 4
    whole = machine("whole", "claude/fork", "pi/fork", "codex/v0.120-fork")
    assert summary_of(laptop) == summary_of(server) == summary_of(whole)

    before = listing(folder), dump(laptop), dump(server)
    assert [visit(one, NOON + WEEK_MS) for one in (laptop, server)] == [None] * 2
    assert (listing(folder), dump(laptop), dump(server)) == before
    status = laptop.ask(lambda view: sync_status(view.db, view.places, view.config))
    assert (status.machines, status.files, status.refused) == (["server"], len(before[0]), [])


def test_a_new_call_rewrites_and_rereads_its_week_alone(synced, folder, monkeypatch):
    laptop, server = synced("laptop"), synced("server")
    for key in (1, 2, 3):
        work(laptop, key, NOON - key * WEEK_MS)
    for one in (laptop, server, laptop, server):
        visit(one)
    before, read, import_file = listing(folder), [], sync_module.import_file
    monkeypatch.setattr(sync_module, "import_file", lambda *a, **k: read.append(a[1].name) or import_file(*a, **k))

    work(laptop, 4, NOON - WEEK_MS, folder="/new")
    visit(laptop)
    week = file_of(laptop, folder, "2026-W50")
    assert dict(listing(folder).items() - before.items()).keys() == {week.name}
    visit(server)
    assert (read, ledger_keys(server)) == ([str(week)], [1, 2, 3, 4])


def test_a_dashboard_writes_seldom_and_a_command_at_once(synced):
    laptop, server = synced("laptop"), synced("server")

    def arrived(key, now, patient):
        work(laptop, key)
        visit(laptop, now, patient=patient)
        visit(server)
        return ledger_keys(server)

    assert arrived(1, NOON, True) == [1]
    assert arrived(2, NOON + WRITE_EVERY_MS - 1, True) == [1]
    assert arrived(3, NOON + WRITE_EVERY_MS, True) == [1, 2, 3]
    assert arrived(4, NOON + WRITE_EVERY_MS, False) == [1, 2, 3, 4]
    assert arrived(5, NOON - WEEK_MS, True) == [1, 2, 3, 4, 5]  # the clock was set back


def test_files_are_private_and_hold_no_titles(synced, folder):
    work(laptop := synced("laptop"), 1)
    laptop.sync()
    assert ON_WINDOWS or {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o600}
    assert b"/shop" in contents(folder)
    assert b"Secret" not in contents(folder)


def test_a_missing_folder_is_reported_and_not_made(synced, folder):
    work(laptop := synced("laptop"), 1)
    folder.rmdir()
    assert re.fullmatch(rf"cannot use the sync folder {re.escape(str(folder))}: .*(No such|not f).*", visit(laptop))
    assert not folder.exists()
    folder.mkdir()
    assert visit(laptop) is None
    assert file_of(laptop, folder).exists()


def test_a_failed_write_is_reported_and_made_up_for(synced, folder):
    laptop, server = synced("laptop"), synced("server")
    work(laptop, 1)
    file_of(laptop, folder).mkdir()
    assert all("cannot use the sync folder" in visit(laptop, patient=True) for _ in range(2))
    file_of(laptop, folder).rmdir()
    assert [visit(laptop, patient=True), visit(server), ledger_keys(server)] == [None, None, [1]]


def test_a_half_carried_file_is_reported_until_it_is_whole(synced, folder):
    laptop, server = synced("laptop"), synced("server")
    work(laptop, 1)
    work(laptop, 2, NOON - WEEK_MS)
    visit(laptop)
    whole = (file := file_of(laptop, folder)).read_bytes()
    file.write_bytes(whole[:-20])
    assert visit(server) == visit(server) == f"sync folder: cannot read {file.name}: it is cut off"
    assert ledger_keys(server) == [2]
    file.write_bytes(whole)
    assert (visit(server), ledger_keys(server)) == (None, [1, 2])


@pytest.mark.parametrize(
    "conflict", ["{}.jsonl.sync-conflict-20261217-120000-ABCDEFG.gz", "{}.jsonl (Ada's conflicted copy 2026-12-17).gz"]
)
def test_conflict_copies_are_merged_and_temporary_files_ignored(synced, folder, conflict):
    laptop, server = synced("laptop"), synced("server")
    work(laptop, 1)
    visit(laptop)
    file = file_of(laptop, folder)
    file.rename(folder / conflict.format(file.name.removesuffix(".jsonl.gz")))
    for name in (f".syncthing.{file.name}.tmp", f"~syncthing~{file.name}.tmp", f"{file.name}.part", "notes.gz"):
        (folder / name).write_text("half")
    assert (visit(server), ledger_keys(server)) == (None, [1])


def test_a_restored_ledger_takes_back_its_fuller_files(synced, folder, open_workspace):
    work(laptop := synced("laptop"), 1)
    visit(laptop)
    make_backup(laptop.places.ledger_file, NOON)
    work(laptop, 2)
    visit(laptop)
    laptop.close()
    laptop.places.ledger_file.write_bytes(b"damaged" * 1000)

    work(restored := open_workspace(laptop.places), 3)
    assert ledger_keys(restored) == [1, 3]
    visit(restored)
    visit(server := synced("server"))
    assert ledger_keys(restored) == ledger_keys(server) == [1, 2, 3]


@pytest.mark.parametrize("harm", ["deleted", "damaged", "rolled back"])
def test_an_own_file_that_came_to_harm_is_written_again(synced, folder, harm):
    work(laptop := synced("laptop"), 1)
    visit(laptop)
    old = (file := file_of(laptop, folder)).read_bytes()
    work(laptop, 2)
    visit(laptop)
    file.unlink() if harm == "deleted" else file.write_bytes(old[:-9] if harm == "damaged" else old)
    assert [visit(laptop), visit(server := synced("server")), ledger_keys(server)] == [None, None, [1, 2]]


def test_an_own_file_from_a_later_release_is_left_alone(synced, folder):
    work(laptop := synced("laptop"), 1)
    file_of(laptop, folder).write_bytes(newer := packed({"format": "adeusage-export", "version": 3}))
    assert "upgrade adeusage" in visit(laptop)
    assert file_of(laptop, folder).read_bytes() == newer


def test_two_copies_of_one_ledger_do_not_overwrite_each_other_for_ever(synced, folder, home):
    (laptop := synced("laptop")).close()
    shutil.copytree(laptop.places.home, home / "clone")
    twins = synced("laptop"), synced("clone")
    for key, twin in enumerate(twins, 1):
        work(twin, key)
    for twin in twins * 3:
        visit(twin)
    before = listing(folder)
    for twin in twins:
        visit(twin)
    assert (listing(folder), *map(ledger_keys, twins)) == (before, [1, 2], [1, 2])


def test_forgetting_spreads_and_leaves_the_folder(synced, folder):
    laptop, server = synced("laptop"), synced("server")
    work(laptop, 1)
    work(laptop, 2, NOON - WEEK_MS, folder="/merger")
    work(server, 3, folder="/merger")
    for one in (laptop, server, laptop):
        visit(one)
    forget_in(laptop, ["merger"])
    for one in (laptop, server, laptop):
        visit(one)
    assert ledger_keys(laptop) == ledger_keys(server) == [1]
    assert list(ledger_tasks(server)) == ["claude:1"]
    assert "merger" not in "".join(dump(server)) + contents(folder).decode()


def test_several_panes_sync_at_once(synced):
    laptop, server = synced("laptop", "claude/fork"), synced("server", "codex/fork")
    with ThreadPoolExecutor(6) as panes:
        assert set(panes.map(visit, [laptop, server] * 6)) == {None}
    visit(laptop)
    visit(server)
    assert travelling_calls(laptop) == travelling_calls(server)
    assert {call.root.provider for call in ledger_calls(laptop)} == {"claude", "codex"}


def test_an_open_dashboard_merges_the_others_files(synced):
    laptop, server = synced("laptop"), synced("server")
    live = Live(server, lambda: None, lambda _: None)
    live.start()
    try:
        work(laptop, 1)
        laptop.sync()
        eventually(lambda: ledger_keys(server) == [1])
    finally:
        live.stop()


def test_after_an_upgrade_every_file_is_read_again(synced, folder, monkeypatch):
    laptop, server = synced("laptop"), synced("server")
    work(server, 1)
    visit(server)
    with monkeypatch.context() as older_release:
        older_release.setattr("adeusage_tui.exchange.sync_state.__version__", "0.0")
        older_release.setattr("adeusage_tui.exchange.importing.store", lambda *_, **__: 0)  # it ignores what is new
        visit(laptop)
    assert ledger_calls(laptop) == []
    visit(laptop)
    assert [call.key for call in ledger_calls(laptop)] == [1]
