import json
import random
from contextlib import suppress

import pytest

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.rows import Root
from adeusage_tui.sources.droid import settings_of
from adeusage_tui.sources.droid.reader import read_session
from adeusage_tui.sources.kit.errors import UNREADABLE
from adeusage_tui.sources.kit.found import Found
from tests.sources.others import append, billed, only, records_in, replace_in, scanned, skips, totals_of
from tests.sources.test_other_clis import assert_can_be_stored, damaged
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
def test_two_models_are_split_by_the_log_or_else_by_their_answers(has_log, home, workspace, cli):
    expected = install("droid/plain", home)
    replace_in(only(home, TRANSCRIPT), "custom:glm-5.2-0", "gpt-5.4", 1)
    log = only(home, ".factory/logs/*")
    lines = [line for line in log.read_text(encoding="utf-8").splitlines(True) if "Streaming result" in line]
    lines[0] = lines[0].replace("custom:glm-5.2-0", "gpt-5.4")
    log.write_text("".join(lines if has_log else lines[:-1]), encoding="utf-8")
    calls = scanned(workspace)
    other = totals_of([call for call in calls if call.model == "gpt-5.4"])
    assert totals_of(calls) == expected["totals"]
    assert (other["calls"], other["output"]) == (1, billed(expected["calls"][:1])["output"] if has_log else 1844 // 4)
    bases = {row["model"]: row["priceBasis"] for row in cli("summary", "--period", "all", "--json")["models"]}
    assert bases["gpt-5.4"] == ("exact" if has_log else "family")
    assert ("approximate cost" in cli("calls", calls[0].task)) is not has_log


def test_a_second_model_makes_an_estimate_of_what_was_exact(home, workspace):
    install("droid/plain", home)
    before = scanned(workspace)
    answer = {"role": "assistant", "modelId": "gpt-5.4"}
    append(only(home, TRANSCRIPT), {"type": "message", "id": "n", "timestamp": before[-1].at + 5, "message": answer})
    replace_in(only(home, ".factory/sessions/*/*.settings.json"), "1844", "1944")
    assert not any(call.approximate_cost for call in before)
    assert {call.model for call in scanned(workspace) if call.approximate_cost} == {"glm-5.2", "gpt-5.4"}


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


def test_a_sum_that_grows_before_its_answer_is_written_is_dated_by_the_request(home, workspace):
    install("droid/plain", home)
    before = scanned(workspace)
    asked = {"type": "message", "id": "n", "timestamp": before[-1].at + DAY_MS, "message": {"role": "user"}}
    append(only(home, TRANSCRIPT), asked)
    replace_in(only(home, ".factory/sessions/*/*.settings.json"), "1844", "1944")
    *earlier, last = scanned(workspace)
    assert earlier == before
    assert (last.at, last.calls, last.output) == (asked["timestamp"], 0, 100)


@pytest.mark.parametrize("line_end", [b"\r", b"\0\0\n", b""])
def test_odd_or_lost_line_ends_cost_no_call(line_end, home, workspace):
    expected = install("droid/plain", home)
    path = only(home, TRANSCRIPT)
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    assert (totals_of(scanned(workspace)), skips(workspace)) == (expected["totals"], [])


def test_damaged_transcripts_and_settings_are_refused_cleanly_or_give_rows_that_can_be_stored(home):
    install("droid/errors", home)
    chance, junk = random.Random(1), [None, True, -1, 1.5, 10**30, "", "..", [], {}, [None], {"a": 1}]
    originals = {path: records_in(path) for path in home.rglob("*.jsonl")}
    settings = {path: json.loads(settings_of(path).read_bytes()) for path in originals}
    for path in chance.choices(sorted(originals), k=200):
        lines = (json.dumps(damaged(record, chance, junk)) for record in originals[path])
        path.write_text("\n".join(lines), encoding="utf-8")
        settings_of(path).write_text(json.dumps(damaged(settings[path], chance, junk)), encoding="utf-8")
        found = Found(Root("", "droid", ""), 1)
        with suppress(*UNREADABLE):
            read_session(path, None, found)
        assert_can_be_stored(found)
