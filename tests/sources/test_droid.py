import json

import pytest

from adeusage_tui.core.clock import DAY_MS
from tests.sources.others import append, billed, only, replace_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

TRANSCRIPT = ".factory/sessions/*/*.jsonl"


def test_a_resumed_sessions_growth_is_dated_by_its_new_answer(home, workspace):
    install("droid/plain", home)
    before = scanned(workspace)
    answer = {"role": "assistant", "modelId": "custom:glm-5.2-0"}
    append(
        only(home, TRANSCRIPT), {"type": "message", "id": "n", "timestamp": before[-1].at + DAY_MS, "message": answer}
    )
    scanned(workspace)
    replace_in(only(home, ".factory/sessions/*/*.settings.json"), "1844", "1944")
    *earlier, last = scanned(workspace)
    assert earlier == before
    assert (last.at - before[-1].at, last.calls, last.input, last.output) == (DAY_MS, 1, 0, 100)


@pytest.mark.parametrize("has_log", [True, False])
def test_two_models_are_split_by_the_log_or_else_by_their_answers(has_log, home, workspace):
    expected = install("droid/plain", home)
    replace_in(only(home, TRANSCRIPT), "custom:glm-5.2-0", "other", 1)
    log = only(home, ".factory/logs/*")
    lines = [line for line in log.read_text(encoding="utf-8").splitlines(True) if "Streaming result" in line]
    lines[0] = lines[0].replace("custom:glm-5.2-0", "other")
    log.write_text("".join(lines if has_log else lines[:-1]), encoding="utf-8")
    calls = scanned(workspace)
    other = totals_of([call for call in calls if call.model == "other"])
    assert totals_of(calls) == expected["totals"]
    assert (other["calls"], other["output"]) == (1, billed(expected["calls"][:1])["output"] if has_log else 1844 // 4)


def test_a_sub_agent_hangs_beneath_its_caller_and_counts_once(home, workspace):
    expected = install("droid/log-lost", home)
    caller = only(home, ".factory/sessions/*/cceb*.jsonl")
    replace_in(only(home, ".factory/sessions/*/cf72*.jsonl"), '"owner"', f'"callingSessionId":"{caller.stem}","owner"')
    path = caller.with_suffix(".settings.json")
    settings = json.loads(path.read_bytes())
    settings["inclusiveTokenUsage"]["outputTokens"] += 607
    path.write_text(json.dumps(settings), encoding="utf-8")
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert [task.parent for task in ledger_tasks(workspace).values() if task.agent] == [f"droid:{caller.stem}"]


@pytest.mark.parametrize(("reason", "errors"), [("model_rate_limited", ["model_rate_limited"]), ("cancelled", [])])
def test_a_turn_that_the_user_stopped_is_no_failure(reason, errors, home, workspace):
    install("droid/errors", home)
    replace_in(only(home, ".factory/sessions/*/0bc3*.jsonl"), "model_request_rejected", reason)
    assert [call.error for call in scanned(workspace) if call.error] == errors


def test_a_sum_without_answers_is_reported_and_invents_no_call(home, workspace):
    install("droid/plain", home)
    replace_in(only(home, TRANSCRIPT), '"role":"assistant"', '"role":"model"')
    assert scanned(workspace) == []
    assert [reason for _, reason in skips(workspace)] == ["token counts, but no answer in the transcript"]
