import io
import shutil
from contextlib import closing

import pytest

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger import forget
from adeusage_tui.ledger.backups import backups, make_backup
from adeusage_tui.ledger.connection import open_ledger, transaction
from tests.exchange.machines import NOON, dump, exported, forget_in, imported, machine_in, marks, summary_of
from tests.support import add_calls, install, ledger_calls, ledger_keys, ledger_tasks, readable_recordings, write_config

DAY = ("--from", "2026-12-17", "--to", "2026-12-17")


@pytest.fixture
def two_projects(workspace):
    calls = [
        Call(1, NOON, "claude:a", "claude-opus-4-6", "/code/merger", "buy-acme", output=40_000),
        Call(2, NOON + DAY_MS, "claude:a", "claude-opus-4-6", "/code/merger", "buy-acme", output=40_000),
        Call(3, NOON, "claude:b", "m", "/code/shop"),
    ]
    tasks = [
        Task("claude:a", "a", title="Price for Acme", folder="/code/merger", branch="buy-acme", started_at=NOON),
        Task("claude:b", "b", title="Checkout", folder="/code/shop", started_at=NOON),
        Task("claude:idle", "idle", title="Acme notes", folder="/code/merger"),
    ]
    add_calls(workspace, calls, tasks)
    return workspace


def on_disk(places):
    return b"".join(
        path.read_bytes() for path in places.data_dir.rglob("*") if path.is_file() and "-shm" not in path.name
    )


def read_everything_again(workspace):
    with workspace.writing() as db:
        db.execute("DELETE FROM files")
    workspace.scan()


@pytest.mark.parametrize(("answer", "left"), [("", [1, 2, 3]), ("no\n", [1, 2, 3]), ("\n", [1, 2, 3]), ("Y\r\n", [3])])
def test_it_shows_what_will_go_and_asks(two_projects, cli, monkeypatch, answer, left):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    shown = cli("forget", "--project", "merger", status=0 if left == [3] else 1)
    assert "merger (/code/merger): 2 calls, $2.00, 2026-12-17 to 2026-12-18\n  in all: 2 calls and 2 tasks" in shown
    assert ledger_keys(two_projects) == left


@pytest.mark.parametrize(
    ("words", "left"),
    [
        (["--project", "MERGER"], [3]),
        (["--project", "/code/merger/"], [3]),
        (["--project", "deal"], [3]),
        (["--project", "merger", "--project", "shop"], []),
        (["--project", "merger", *DAY], [2, 3]),
        (DAY, [2]),
        ([*DAY, "--time-zone", "Pacific/Auckland"], [1, 2, 3]),
        (["--period", "all"], []),
    ],
)
def test_it_takes_projects_and_periods(two_projects, places, cli, words, left):
    write_config(places, '[[projects]]\nid = "deal"\nname = "merger"\nfolders = ["/code/merger"]')
    cli("forget", *words, "--yes")
    assert ledger_keys(two_projects) == left


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "say what to forget"),
        (["--project", ""], "needs a name"),
        (["--project", "/code"], "unknown project"),
        (["--project", "mergr"], "did you mean merger?"),
        (["--to", ""], "cannot read the date"),
    ],
)
def test_nothing_is_guessed(two_projects, cli, words, cause):
    cli("forget", *words, "--yes", status=2)
    assert cause in cli.stderr
    assert ledger_keys(two_projects) == [1, 2, 3]


def test_the_bytes_leave_the_ledger_its_journal_and_its_backups(two_projects, places, cli, open_workspace):
    for day in range(3):
        make_backup(places.ledger_file, NOON + day * DAY_MS)
    (places.data_dir / "damaged-1.sqlite").touch()
    assert len(summary_of(two_projects)["projects"]) == 2  # as an open dashboard would have cached them
    assert b"Acme" in on_disk(places)

    cli("forget", "--project", "merger", "--yes")

    assert [word for word in (b"merger", b"acme", b"opus", b"claude:a") if word in on_disk(places).lower()] == []
    assert "damaged-1.sqlite was set aside" in cli.stderr
    assert [project["name"] for project in summary_of(two_projects)["projects"]] == ["shop"]
    assert len(backups(places.ledger_file)) == 1
    two_projects.close()
    places.ledger_file.write_bytes(b"damaged" * 1000)
    assert ledger_keys(open_workspace()) == [3]


def test_a_wipe_that_a_reader_held_up_is_finished_later(two_projects, places, cli, monkeypatch):
    monkeypatch.setattr(forget, "open_ledger", lambda path: open_ledger(path, wait_s=0))
    with closing(open_ledger(places.ledger_file)) as db, transaction(db, "DEFERRED"):
        db.execute("SELECT count(*) FROM calls").fetchone()
        cli("forget", "--project", "merger", "--yes", status=1)
    assert "run `adeusage forget` to finish" in cli.stderr
    assert b"Acme" in on_disk(places)
    cli("forget")
    assert b"Acme" not in on_disk(places)


def test_no_rescan_or_old_export_brings_anything_back(home, workspace, cli):
    for recording in readable_recordings():
        if recording.endswith(("/fork", "/subagent", "0-fork")):
            install(recording, home)
    workspace.scan()
    old = exported(workspace, titles=True)
    shops = ("/home/dev/code/shop", "~/code/shop")  # gptme names its folder from the home
    cli("forget", *(f"--project={name}" for name in (*shops, "parser")), "--yes")
    assert b"/home/dev/code" not in on_disk(workspace.places)

    before = marks(workspace)
    assert imported(workspace, old).changed == 0
    assert marks(workspace) == before
    assert "/home/dev/code" not in "".join(dump(workspace))
    read_everything_again(workspace)
    assert (ledger_calls(workspace), ledger_tasks(workspace)) == ([], {})
    assert workspace.ask(lambda view: view.db.execute("SELECT path FROM folders WHERE path != ''").fetchall()) == []


def test_a_transcript_that_grows_afterwards_gives_only_its_new_calls(home, workspace, open_workspace, cli):
    install("codex/v0.63-resume", home)
    [rollout] = home.glob(".codex/sessions/**/*.jsonl")
    lines = rollout.read_bytes().splitlines(keepends=True)
    rollout.write_bytes(b"".join(lines[: len(lines) // 2]))
    workspace.scan()
    early = ledger_keys(workspace)
    cli("forget", "--period", "all", "--yes")
    rollout.write_bytes(b"".join(lines))
    workspace.scan()
    whole = ledger_keys(machine_in(home, open_workspace, "whole", "codex/v0.63-resume"))
    assert early
    assert ledger_keys(workspace) == [key for key in whole if key not in early] != []
    assert [task["own"]["totals"]["calls"] for task in cli("tasks", "--json")] == [len(whole) - len(early)]


def test_an_import_obeys_the_tombstones_also_after_a_restore(two_projects, home, open_workspace, places, cli):
    far = machine_in(home, open_workspace, "far")
    imported(far, exported(two_projects))
    make_backup(places.ledger_file, NOON)
    forget_in(far, ["merger"])
    (home / "far.gz").write_bytes(exported(far))
    assert "2 removed as forgotten" in cli("import", home / "far.gz")
    assert "merger" not in "".join(dump(two_projects))
    two_projects.close()
    places.ledger_file.write_bytes(b"damaged" * 1000)
    assert ledger_keys(open_workspace()) == [3]


def test_a_period_leaves_what_lies_outside_it_as_it_was(workspace, cli):
    start = NOON - DAY_MS // 2
    times = {"claude:old": start - 1, "claude:main": start, "claude:gone": start + DAY_MS - 1}
    calls = [Call(key, at, task, "m", "/shop") for key, (task, at) in enumerate(times.items())]
    calls += [Call(8, NOON, "claude:old", "m", "/shop"), Call(9, start + DAY_MS, "claude:x@main", "m", "/shop")]
    tasks = [Task(task, task[7:], title=task, folder="/shop", started_at=at) for task, at in times.items()]
    tasks += [Task("claude:x@main", "main", "x"), Task("claude:idle", "idle", started_at=start - 1)]
    add_calls(workspace, calls, tasks)
    calls_before, tasks_before = ledger_calls(workspace), ledger_tasks(workspace)

    cli("forget", *DAY, "--yes")

    assert ledger_calls(workspace) == [call for call in calls_before if call.key in (0, 9)]
    del tasks_before["claude:gone"]
    assert ledger_tasks(workspace) == tasks_before


def test_a_task_that_moved_on_to_another_project_keeps_those_calls_but_not_its_title(two_projects, cli):
    add_calls(two_projects, [Call(4, NOON, "claude:a", "m", "/code/shop")])
    cli("forget", "--project", "merger", "--yes")
    task = ledger_tasks(two_projects)["claude:a"]
    assert (ledger_keys(two_projects), task.session, task.title, task.folder, task.branch) == ([3, 4], "a", "", "", "")


def test_forks_neither_revive_forgotten_calls_nor_double_the_rest(workspace, home, open_workspace):
    calls, tasks = [], []
    for day, name in enumerate("abc"):  # each is a fork of the one before, and copies its calls under new keys
        at = NOON + day * DAY_MS
        tasks.append(Task(f"codex:{name}", name, forked_from=tasks[-1].id if tasks else "", started_at=at))
        calls += [Call(10 * day + echo, at, tasks[-1].id, "m", echo=echo) for echo in range(1, day + 2)]
    add_calls(workspace, calls, tasks)
    assert ledger_keys(workspace) == [1, 12, 23]

    forget_in(workspace, first="2026-12-18", last="2026-12-18")
    add_calls(workspace, calls, tasks)
    imported(far := machine_in(home, open_workspace, "far"), exported(workspace))
    assert ledger_keys(workspace) == ledger_keys(far) == [1, 23]


def test_a_fork_made_after_forgetting_does_not_bring_its_copies(home, workspace, open_workspace, cli):
    whole = machine_in(home, open_workspace, "whole", "codex/v0.120-fork")
    origin, fork = sorted(whole.places.home.glob(".codex/sessions/**/*.jsonl"))
    (sessions := home / ".codex/sessions").mkdir(parents=True)
    shutil.copy(origin, sessions)
    workspace.scan()
    forgotten = ledger_keys(workspace)
    cli("forget", "--period", "all", "--yes")
    shutil.copy(fork, sessions)
    workspace.scan()
    assert ledger_keys(workspace) == [key for key in ledger_keys(whole) if key not in forgotten]
