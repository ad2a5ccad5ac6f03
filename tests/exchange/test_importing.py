import gzip
import io
import json
import re
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import fields, replace

from adeusage_tui.core.fields import stored_fields
from adeusage_tui.core.rows import Call, Root, Task, Tombstone
from adeusage_tui.exchange import records
from adeusage_tui.exchange.importing import import_file
from adeusage_tui.ledger.accounts import Account, machine_people, set_person, stored_roots
from adeusage_tui.ledger.calls import select_rows
from adeusage_tui.ledger.connection import open_ledger, transaction
from adeusage_tui.ledger.folders import Folder, store_folders, stored_folders
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.ledger.tables import EXTRA_TABLES
from adeusage_tui.ledger.tombstones import all_tombstones
from adeusage_tui.ledger.writer import store
from tests.exchange.machines import (
    CALL,
    HEADER,
    NOON,
    ROOT,
    dump,
    exported,
    imported,
    marks,
    packed,
    summary_of,
    travelling_calls,
)
from tests.ledger.rows import filled
from tests.support import add_calls, ledger_calls, ledger_tasks, readable_recordings, write_config

TESTS = Path(__file__).parents[1]
WORK = '[[accounts]]\nid = "work"\nkind = "claude"\nlabel = "{}"\n'


def test_two_homes_with_overlapping_history_equal_one_that_holds_both(machine):
    both = ["claude/subagent", "codex/v0.120-fork", "gemini/fork"]
    left, right = ["claude/fork", "codex/v0.80-fork", "pi/fork"], ["claude/api-errors", "codex/subagent", "qwen/nested"]
    laptop, server = machine("laptop", *both, *left), machine("server", *both, *right)
    whole = summary_of(machine("whole", *both, *left, *right))
    assert summary_of(laptop) != whole != summary_of(server)

    from_laptop, from_server = exported(laptop), exported(server)
    imported(laptop, from_server)
    imported(server, from_laptop)

    assert summary_of(laptop) == summary_of(server) == whole
    assert travelling_calls(laptop) == travelling_calls(server)


def test_a_fork_and_its_origin_on_different_machines_count_each_call_once(machine):
    laptop, server, whole = machine("laptop"), machine("server"), machine("whole", "codex/v0.120-fork")
    rollouts = sorted(whole.places.home.glob(".codex/sessions/**/*.jsonl"))
    for workspace, rollout in zip((laptop, server), rollouts, strict=True):
        (folder := workspace.places.home / ".codex/sessions").mkdir(parents=True)
        (folder / rollout.name).write_bytes(rollout.read_bytes())
        workspace.scan()
    assert len(ledger_calls(laptop)) + len(ledger_calls(server)) > len(ledger_calls(whole))
    imported(server, exported(laptop))
    assert summary_of(server) == summary_of(whole)


def test_every_recording_arrives_unchanged_and_without_its_text(machine):
    source, target = machine("source", *readable_recordings()), machine("target")
    imported(target, data := exported(source, titles=True))
    assert ledger_calls(target) == ledger_calls(source) != []
    assert ledger_tasks(target) == ledger_tasks(source)
    assert b"canary" not in gzip.decompress(data).lower()


def test_no_field_is_left_behind(machine):
    source, target = machine("source"), machine("target")
    call, task = filled(Call), filled(Task)
    flags = [field.name for field in stored_fields(Call) if field.type is bool]
    calls = [replace(call, key=key, **{flag: False}) for key, flag in enumerate(flags)]
    rows = {table: filled(table.row_type) for table in EXTRA_TABLES}
    with source.writing() as db:
        store(db, calls, [task], [Tombstone(77, "rejected", 3)], rows=rows.values())
        store_folders(db, {("far", call.folder): Folder("/shop", "repository", "example.com/shop")})
        set_person(db, writer := this_machine(db), "Ada")
    imported(target, exported(source, titles=True))
    assert (ledger_calls(target), ledger_tasks(target)) == (calls, {task.id: task})
    with target.reading() as view:
        assert {table: list(select_rows(view.db, table, "1")) for table in rows} == {t: [rows[t]] for t in rows}
        assert list(all_tombstones(view.db)) == [Tombstone(77, "rejected", 3)]
        assert stored_folders(view.db) == {("far", call.folder): ("/shop", "repository", "example.com/shop")}
        assert machine_people(view.db) == {writer: "Ada"}


def test_importing_twice_or_in_a_circle_changes_nothing(machine):
    ring = [machine("a", "claude/fork"), machine("b", "codex/v0.120-fork"), machine("c", "claude/fork", "pi/plain")]

    def go_round():
        return [imported(ring[n - 2], exported(ring[n])).changed for n in range(3)]

    go_round()
    go_round()
    settled = [marks(one) for one in ring]
    assert go_round() == [0, 0, 0]
    assert [marks(one) for one in ring] == settled
    imported(ring[0], data := exported(ring[1]))
    before = dump(ring[0])
    imported(ring[0], data)
    assert dump(ring[0]) == before


def test_a_file_of_format_2_is_read_whole(cli):
    cli("import", str(TESTS / "formats/export-2.jsonl.gz"))

    tasks = {task["provider"]: task for task in cli("tasks", "--person", "Ada", "--json") if not task["parent"]}
    for recording in ("claude/nested-subagent", "codex/plain", "hermes/plain"):
        expected = json.loads((TESTS / "recordings" / recording / "expected.json").read_text(encoding="utf-8"))
        assert tasks[recording.partition("/")[0]]["all"]["totals"] == expected["totals"]
    assert tasks["codex"]["title"] == "Find the tax code"
    assert "exec_command" in cli("context", "--period", "all")


def test_a_file_of_format_1_is_read_whole(workspace):
    result = imported(workspace, (TESTS / "formats/export-1.jsonl.gz").read_bytes())

    root = Root("00112233aabbccdd", "claude", "/home/ada/.claude")
    first, failure = ledger_calls(workspace)
    assert (result.calls, result.changed) == (3, 2)  # a tombstone names the third
    assert first == Call(
        *(-2, NOON, "claude:s1", "claude-opus-4-6", "/home/ada/shop/web", "main", 10, 20, 30, 5, 40, 8, 2, 3, 55, 700),
        *("fast", "priority", "us", NOON - 1500, 1500, True, "", 4, 171, True, True, True, True, 205),
        root=root,
        version=2,
        placed_version=1,
    )
    assert failure == Call(1, NOON + 1, "claude:a1@s1", "", calls=0, error="429 rate_limit_error", root=root)
    assert ledger_tasks(workspace)["claude:a1@s1"] == Task(
        *("claude:a1@s1", "s1", "a1", "claude:s1", "claude:s0", "Explore", "Find the tax code", 7),
        *("/home/ada/shop/web", "main", NOON),
        root=root,
    )
    with workspace.reading() as view:
        assert view.machines() == ["laptop"]
        assert view.accounts() == {"work": Account("work", "claude", "Day job", "#ff8800")}
        assert stored_folders(view.db) == {(root.machine, "/home/ada/shop/web"): ("/home/ada/shop", "repository", "")}


def test_the_docs_name_every_field_of_the_format():
    page = (TESTS.parent / "docs/export-formats.md").read_text(encoding="utf-8")
    for kind in (records.Header, *get_args(records.AnyLine)):
        rows = "".join(re.findall(rf"^\| `{kind.__struct_config__.tag}` .*", page, re.MULTILINE))
        assert [field.encode_name for field in fields(kind) if f"`{field.encode_name}`" not in rows] == []


def test_titles_travel_only_on_request_and_never_against_the_config(machine):
    source, target, private = machine("source"), machine("target"), machine("private", config="titles = false")
    add_calls(source, [], [Task("claude:s", "s", title="Merger plans", title_order=1, user_title="Merger")])
    assert b"Merger" not in gzip.decompress(exported(source))
    for workspace in (target, private):
        imported(workspace, exported(source, titles=True))
    imported(target, exported(source))
    assert ledger_tasks(target)["claude:s"].title == "Merger plans"
    assert "Merger" not in "".join(dump(private))


def test_an_import_neither_renames_this_machine_nor_relabels_its_accounts(machine):
    here = machine("here", "claude/plain", config=WORK.format("Mine"))
    lines = gzip.decompress(exported(here, titles=True)).replace(b'"here"', b'"x"').replace(b'"Mine"', b'"Theirs"')
    forged = [json.loads(line) for line in lines.replace(b'"work"', b'"other"').splitlines()[:-1]]
    there = machine("there", "claude/fork", config=WORK.format("Theirs"))
    for data in (packed(*forged), exported(there)):
        imported(here, data)
    with here.reading() as view:
        assert view.machines() == ["here", "there"]
        assert view.accounts()["work"].label == "Mine"
        assert [root.account for root in stored_roots(view.db) if root.provider == "claude"] == ["work", "work"]


def test_a_machines_new_names_arrive_and_old_files_do_not_undo_them(machine):
    time = [NOON]
    here, third = machine("here"), machine("third")
    there = machine("there", "claude/plain", config=WORK.format("Old"), clock=lambda: time[0])
    old = exported(there)
    imported(here, old)
    imported(third, old)
    time[0] += 1
    write_config(there.places, 'machine = "renamed"\n' + WORK.format("New"))
    there.reload()
    there.scan()
    for data in (exported(there), old, exported(third)):
        imported(here, data)
    with here.reading() as view:
        assert (view.machines(), view.accounts()["work"].label) == (["here", "renamed", "third"], "New")


def test_the_ledger_can_be_written_while_a_pipe_is_read(workspace):
    ledger, writes = workspace.places.ledger_file, []

    class Pipe(io.BytesIO):
        def read(self, size):
            with closing(open_ledger(ledger, wait_s=0)) as other, transaction(other):
                writes.append(size)
            return super().read(min(size, 50))

    with closing(open_ledger(ledger)) as db:
        assert import_file(db, Pipe(packed(HEADER, ROOT, CALL)), True).changed == 1
    assert len(writes) > 4


@pytest.mark.parametrize("length", [10_001, 2_000_000])
def test_one_absurd_name_does_not_spoil_an_export(machine, length):
    source, target = machine("source"), machine("target")
    add_calls(source, [Call(1, NOON, "claude:s", "m" * length, output=9)])
    imported(target, exported(source))
    assert [(len(call.model), call.output) for call in ledger_calls(target)] == [(10_000, 9)]
