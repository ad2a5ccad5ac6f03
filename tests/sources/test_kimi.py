import json
import shutil

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.sources.registry import SOURCES
from tests.sources.others import append, only, replace_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

SESSIONS = ".kimi-code/sessions/*/session_*"
MAIN = f"{SESSIONS}/agents/main/wire.jsonl"
LATER = 1_798_290_000_000


def test_every_failed_attempt_shows_with_its_status_under_its_prompt(home, workspace):
    install("kimi/errors", home)
    append(only(home, MAIN), {"type": "turn.ended", "time": LATER, "error": {"code": "loop.max_steps_exceeded"}})
    failed = [(call.prompt, call.error, call.model) for call in scanned(workspace) if call.error]
    assert failed == [(1, "500 internal_server_error", "gpt-5.4"), (2, "400 bad_request", "gpt-5.4")]


def test_a_compaction_is_one_call_that_lasts_from_its_request(home, workspace):
    install("kimi/compact", home)
    *_, compaction, after = scanned(workspace)
    assert (compaction.compaction, compaction.calls, compaction.duration_ms) == (True, 1, 291)
    assert after.after_compaction


def test_an_answer_is_cut_off_when_a_later_scan_finds_its_steps_end(home, workspace):
    install("kimi/plain", home)
    scanned(workspace)
    end = {"type": "step.end", "finishReason": "max_tokens"}
    append(only(home, MAIN), {"type": "context.append_loop_event", "event": end})
    assert [call.truncated for call in scanned(workspace)] == [False, False, False, True]


@pytest.mark.parametrize("arrival", ["with the original", "alone", "before its description"])
def test_a_fork_is_not_charged_for_the_sub_agents_that_it_copied(arrival, home, workspace):
    expected = install("kimi/subagent", home)
    original = only(home, SESSIONS)
    fork = shutil.copytree(original, original.with_name("session_0"))
    if arrival == "before its description":
        scanned(workspace)
    state = json.loads((fork / "state.json").read_bytes())
    state |= {"id": fork.name, "forkedFrom": original.name, "createdAt": LATER}
    (fork / "state.json").write_text(json.dumps(state), encoding="utf-8")
    for path in fork.glob("agents/*/wire.jsonl"):
        append(path, {"type": "forked", "time": LATER - 1})
    if arrival == "alone":
        shutil.rmtree(original)
    calls, tasks = scanned(workspace), ledger_tasks(workspace)
    assert totals_of(calls) == expected["totals"]
    assert {(tasks[call.task].session, tasks[call.task].agent) for call in calls} == {
        (original.name, agent) for agent in ("", "agent-0", "agent-1")
    }


def test_a_sub_agent_has_its_role_name_and_parent(home, workspace):
    install("kimi/subagent", home)
    path = only(home, f"{SESSIONS}/state.json")
    state = json.loads(path.read_bytes()) | {"title": "CANARY-PROMPT"}
    state["agents"]["agent-1"]["parentAgentId"] = "agent-0"
    path.write_text(json.dumps(state), encoding="utf-8")
    scanned(workspace)
    assert {task.agent: (task.role, task.title, task.parent[:12]) for task in ledger_tasks(workspace).values()} == {
        "": ("", "", ""),
        "agent-0": ("coder", "Side job", ""),
        "agent-1": ("coder", "Side job", "kimi:agent-0"),
    }


def test_usage_under_a_new_type_is_reported(home, workspace):
    install("kimi/plain", home)
    replace_in(only(home, MAIN), '"usage.record"', '"usage.v2"')
    assert scanned(workspace) == []
    assert {reason for _, reason in skips(workspace)} == {"usage on a line of an unknown type"}


def test_the_variable_moves_the_folder_and_a_finished_turn_shows(home, open_workspace):
    expected = install("kimi/plain", home, "moved")
    places, session = Places.under(home, {"KIMI_CODE_HOME": str(home / "moved")}), expected["calls"][0]["session"]
    assert totals_of(scanned(open_workspace(places))) == expected["totals"]
    assert Look(places, LATER).at(SOURCES["kimi"], home / "moved", [session])[session].reason == "turn-ended"
