import shutil
import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.reports.tasks.resume import resume_command
from tests.sources.others import execute, scanned, skips, totals_of
from tests.support import install, ledger_tasks, write_config


@pytest.fixture
def store(home):
    return home / ".local/share/goose/sessions/sessions.db"


def test_rows_that_are_only_in_the_log_are_read_while_goose_writes(home, store, workspace):
    install("goose/plain", home)
    scanned(workspace)
    row = "(session_id, created_timestamp, input_tokens, output_tokens) values ('20261226_1', 1798280000, 9, 7)"
    with closing(sqlite3.connect(store, isolation_level=None)) as owner:
        owner.execute("pragma journal_mode = wal")
        owner.execute(f"insert into usage_ledger {row}")
        owner.execute(f"insert into usage_ledger {row}")  # equal, and yet another call
        owner.execute("begin immediate")
        assert [call.output for call in scanned(workspace)[4:]] == [7, 7]


def test_two_machines_sessions_of_one_id_stay_two(home, places, open_workspace, cli):
    totals = [install("goose/plain", home)["totals"], install("goose/errors", home, "other")["totals"]]
    write_config(places, '[[accounts]]\nid = "other"\nkind = "goose"\nfolder = "other"')
    tasks = cli("tasks", "--json")
    assert [task["session"] for task in tasks] == ["20261226_1"] * 2
    assert {task["own"]["totals"]["output"] for task in tasks} == {one["output"] for one in totals}
    command = open_workspace().ask(lambda view: resume_command(view, tasks[0]["id"], powershell=False))
    assert command.endswith("goose session --resume --session-id 20261226_1")


def test_a_call_log_named_goose_counts_beside_it_and_is_not_resumed(home, places, open_workspace):
    install("goose/plain", home)
    (home / "log").mkdir()
    line = '{"at": "2026-12-26T09:00:00Z", "model": "m", "session": "mine", "input": 1, "output": 2}'
    (home / "log/calls.jsonl").write_text(f"{line}\n", encoding="utf-8")
    write_config(places, '[[call_logs]]\nprovider = "goose"\nfolder = "log"')
    workspace = open_workspace()
    assert totals_of(calls := scanned(workspace))["calls"] == 5
    assert workspace.ask(lambda view: resume_command(view, calls[0].task)) is None


def test_a_sum_read_before_the_upgrade_is_not_counted_again_when_carried_forward(home, store, workspace):
    expected = install("goose/upgrade", home)
    upgraded = shutil.copy(store, home / "upgraded.db")
    execute(
        store,
        """drop table usage_ledger; delete from messages where id > 8;
           update sessions set accumulated_input_tokens = 38598, accumulated_output_tokens = 1115,
               accumulated_cache_read_tokens = null, updated_at = '2026-12-26 10:09:57' where id = '20261226_2'""",
    )
    before = scanned(workspace)
    assert totals_of(before)["calls"] == 4
    shutil.copy(upgraded, store)
    calls = scanned(workspace)
    assert totals_of(calls) == expected["totals"]
    assert [call for call in calls if call.sum_key] == before


def test_an_old_sum_is_dated_by_its_answers(home, store, workspace):
    install("goose/v1.37-plain", home)
    execute(store, "update messages set created_timestamp = created_timestamp + 86400 where id > 4")
    assert [(call.at, call.calls) for call in scanned(workspace)] == [(1798279811000, 2), (1798279813000 + DAY_MS, 2)]


def test_an_imported_sessions_sum_is_not_goose_s_work(home, store, workspace):
    install("goose/v1.37-plain", home)
    execute(store, "update sessions set created_at = '2026-12-27 09:00:00'")
    assert scanned(workspace) == []


def test_prompts_durations_and_compactions(home, workspace):
    install("goose/compact", home)
    marks = [(c.prompt, c.compaction, c.after_compaction, c.duration_ms >= 0) for c in scanned(workspace)]
    assert marks[2:] == [(2, False, False, True), (3, True, False, False), (4, False, True, True)]


def test_only_a_providers_own_cost_is_a_charge(home, store, workspace):
    install("goose/plain", home)
    execute(store, "update usage_ledger set cost = 0.25, cost_source = 'provider_reported' where id = 1")
    assert sorted(call.charge / 10**11 for call in scanned(workspace)) == [0, 0, 0, 0.25]


def test_a_damaged_row_costs_one_call_and_stays_reported(home, store, workspace):
    install("goose/plain", home)
    execute(store, "update usage_ledger set output_tokens = 'many' where id = 2")
    assert totals_of(scanned(workspace))["calls"] == 3
    execute(store, "insert into sessions (id, working_dir) values ('20261227_1', '/')")
    scanned(workspace)
    assert skips(workspace) == [(2, "missing or impossible value at output_tokens")]


def test_a_store_that_this_sqlite_cannot_parse_fails_with_the_reason(home, store, workspace):
    install("goose/plain", home)
    execute(
        store, "pragma writable_schema = on; update sqlite_master set sql = sql || ' novel' where name = 'messages'"
    )
    workspace.scan()
    (root,) = (root for root in workspace.scanner.status.roots if root.status == "failed")
    assert f"SQLite {sqlite3.sqlite_version} is too old" in root.message
    assert ledger_tasks(workspace) == {}


@pytest.mark.parametrize(("recording", "basis"), [("goose/v1.37-plain", "family"), ("goose/plain", "exact")])
def test_an_old_sum_that_hides_its_cached_tokens_is_an_estimate(recording, basis, home, cli):
    install(recording, home)
    assert [row["priceBasis"] for row in cli("summary", "--period", "all", "--json")["models"]] == [basis]


def route_through(store, route, answers="true"):
    execute(
        store,
        f"""update sessions set provider_name = '{route}';
            update messages set metadata_json = replace(metadata_json, '"openai"', '"{route}"') where {answers}""",
    )


@pytest.mark.parametrize("route", ["claude-code", "claude-acp", "codex", "codex-acp", "gemini-cli"])
def test_calls_through_another_cli_are_left_to_it(route, home, store, workspace):
    install("goose/plain", home)
    route_through(store, route, "id > 6")
    assert sorted(call.output for call in scanned(workspace)) == [543, 631]


@pytest.mark.parametrize(
    ("answers", "outputs"), [("true", []), ("id > 3", [543, 631]), ("false", [384, 543, 631, 794])]
)
def test_a_row_without_an_answer_stays_unless_every_route_ran_another_cli(answers, outputs, home, store, workspace):
    install("goose/plain", home)
    route_through(store, "claude-code", answers)
    execute(store, "delete from messages where id = 5")
    assert sorted(call.output for call in scanned(workspace)) == outputs


@pytest.mark.parametrize(("recording", "route"), [("plain", "chatgpt_codex"), ("v1.37-plain", "claude-code")])
def test_a_direct_route_and_a_sum_of_unknown_routes_stay(recording, route, home, store, workspace):
    expected = install(f"goose/{recording}", home)
    route_through(store, route)
    assert totals_of(scanned(workspace)) == expected["totals"]
