import json
import shutil

import pytest

from adeusage_tui.sources.grok import SOURCE
from tests.sources.others import billed, only, replace_in, scanned, totals_of
from tests.support import install, ledger_tasks, recordings


def folder_of(home, session):
    return only(home, f".grok/sessions/*/{session}")


@pytest.mark.parametrize("recording", [name for name in recordings("grok") if "background" not in name])
def test_each_task_is_charged_what_the_server_said(recording, home, workspace):
    wanted = [call for call in install(recording, home)["calls"] if call["in_transcript"]]
    calls = scanned(workspace)
    for session in {call["agent"] or call["session"] for call in wanted}:
        ticks = sum(call["costTicks"] for call in wanted if (call["agent"] or call["session"]) == session)
        assert sum(call.charge for call in calls if call.task == f"grok:{session}") == ticks * 10


def test_a_turn_is_one_row_and_each_failed_attempt_another(home, workspace):
    install("grok/errors", home)
    assert [(call.calls, call.error, call.model) for call in scanned(workspace)] == [
        (0, "500 internal_server_error", "grok-4.5"),
        (2, "", "grok-4.5"),
        (0, "400 bad_request", "grok-4.5"),
        (1, "", "grok-4.5"),
    ]


def test_a_note_that_a_sub_agent_finished_is_no_prompt(home, workspace):
    session = install("grok/background-subagents", home)["calls"][0]["session"]
    assert [call.prompt for call in scanned(workspace) if call.task == f"grok:{session}"] == [1, 1, 2]


def test_the_total_is_right_before_and_after_the_sub_agents_files_arrive(home, workspace, tmp_path):
    expected = install("grok/subagent", home)
    wanted = [call for call in expected["calls"] if call["in_transcript"]]
    group = only(home, ".grok/sessions/*")
    late = [shutil.move(group / agent, tmp_path) for agent in sorted({call["agent"] for call in wanted} - {None})]
    assert totals_of(scanned(workspace)) == expected["totals"]
    for folder, place in zip(late, (group, group.with_name("%2Fworktree")), strict=True):
        place.mkdir(exist_ok=True)
        shutil.move(folder, place)
        assert totals_of(scanned(workspace)) == expected["totals"]
    own = [call for call in scanned(workspace) if call.task == f"grok:{wanted[0]['session']}"]
    assert totals_of(own) == billed([call for call in wanted if not call["agent"]])


def test_reading_a_parent_again_after_its_sub_agents_were_deleted_doubles_nothing(home, workspace):
    expected = install("grok/subagent", home)
    before = scanned(workspace)
    for agent in {call["agent"] for call in expected["calls"]} - {None}:
        shutil.rmtree(folder_of(home, agent))
    replace_in(only(home, ".grok/sessions/*/*/updates.jsonl"), "\n", "\r\n")
    assert scanned(workspace) == before


def test_a_fork_is_not_charged_for_its_copies_when_its_origin_is_gone(home, workspace):
    expected = install("grok/fork", home)
    origin = expected["calls"][0]["session"]
    shutil.rmtree(folder_of(home, origin))
    calls = scanned(workspace)
    assert totals_of(calls) == expected["totals"]
    assert [call.task == f"grok:{origin}" for call in calls] == [True, True, False]


def test_the_summary_gives_a_hashed_folder_the_branch_and_the_users_title(home, workspace):
    install("grok/plain", home)
    group = only(home, ".grok/sessions/*")
    summary = only(group.rename(group.with_name("shop-0123abcd")), "*/summary.json")
    named = {"generated_title": "Rounding", "title_is_manual": True, "head_branch": "tax"}
    summary.write_text(json.dumps(json.loads(summary.read_bytes()) | named))
    replace_in(summary.with_name("updates.jsonl"), "end_turn", "max_tokens", 1)
    assert [(call.folder, call.truncated) for call in scanned(workspace)] == [
        ("/home/dev/code/shop", True),
        ("/home/dev/code/shop", False),
    ]
    assert [(task.title, task.branch) for task in ledger_tasks(workspace).values()] == [("Rounding", "tax")]


def test_the_log_with_the_api_key_is_out_of_reach(home, places):
    log = home / ".grok/logs/unified.jsonl"
    assert SOURCE.format_of(str(log)) is None
    assert not any(log.is_relative_to(folder) for folder in SOURCE.transcript_folders(home / ".grok", places))
