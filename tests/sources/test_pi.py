import json

import pytest

from tests.sources.others import append, only, replace_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

USAGE = {"input": 10, "output": 40, "cacheRead": 20, "cacheWrite": 30, "cacheWrite1h": 5, "reasoning": 8}


@pytest.fixture
def session(home):
    install("pi/errors", home)
    return only(home, ".pi/agent/sessions/*/*.jsonl")


def line(second, kind, /, **fields):
    return {"type": kind, "id": f"{second:08}", "timestamp": f"2026-12-25T18:00:{second:02}Z", **fields}


def answer(second, **fields):
    return line(second, "message", message={"role": "assistant", "model": "gpt-5.4", "usage": USAGE, **fields})


def test_each_attempt_has_its_status_and_duration(session, workspace):
    assert [(call.error, call.duration_ms) for call in scanned(workspace)] == [
        ("500 internal_server_error", 186),
        ("", 180),
        ("", 172),
        ("400 bad_request", 216),
        ("", 225),
    ]


def test_an_answer_tells_its_model_its_cut_and_the_providers_charge(session, workspace):
    usage = USAGE | {"cost": {"total": 0.0123, "totalFromProvider": True}}
    append(session, answer(1, model="auto", responseModel="gpt-5-mini", stopReason="length", usage=usage))
    *earlier, call = scanned(workspace)
    assert totals_of([call]) == {"calls": 1, **USAGE}
    assert (call.model, call.truncated, call.charge) == ("gpt-5-mini", True, 1_230_000_000)
    assert not any(call.charge for call in earlier)


def test_usage_beside_the_answers_counts(session, workspace):
    append(
        session,
        line(1, "compaction", usage=USAGE),
        line(2, "usage", kind="cache_warm", model="gpt-5-mini", usage=USAGE),
        line(3, "branch_summary", usage=USAGE),
        line(4, "message", message={"role": "toolResult", "usage": USAGE}),
        answer(5),
        answer(6),
    )
    assert [(call.model, call.compaction, call.after_compaction) for call in scanned(workspace)[5:]] == [
        ("gpt-5.4", True, False),
        ("gpt-5-mini", False, False),
        ("gpt-5.4", False, False),
        ("", False, False),
        ("gpt-5.4", False, True),
        ("gpt-5.4", False, False),
    ]


def test_a_response_id_that_a_gateway_repeats_hides_no_call(session, workspace):
    append(session, answer(1, responseId="chatcmpl-1"), answer(2, responseId="chatcmpl-1"))
    assert totals_of(scanned(workspace))["calls"] == 5


def test_an_impossible_time_is_reported(session, workspace):
    append(session, answer(1) | {"timestamp": "1970-01-01T00:00:00Z"})
    assert totals_of(scanned(workspace))["calls"] == 3
    assert [reason for _, reason in skips(workspace)] == ["impossible time"]


def test_the_latest_name_is_the_title(session, workspace):
    append(session, line(1, "session_info", name="Tax"), line(2, "session_info", name="Rounding"))
    scanned(workspace)
    assert [task.title for task in ledger_tasks(workspace).values()] == ["Rounding"]


def test_a_fork_made_on_windows_finds_its_origin(home, workspace):
    expected = install("pi/fork", home)
    fork = only(home, ".pi/agent/sessions/*/*32-043Z*")
    replace_in(fork, "/home/dev/.pi/agent/sessions/--home-dev-code-shop--/", r"C:\\my_pi\\sessions\\")
    replace_in(fork, '"cwd":"/home/dev/code/shop"', r'"cwd":"C:\\café"')
    task = scanned(workspace)[-1].task
    task = ledger_tasks(workspace)[task]
    assert (task.forked_from, task.folder) == (f"pi:{expected['calls'][0]['session']}", "C:\\café")


def test_the_settings_may_move_the_sessions(home, workspace):
    expected = install("pi/plain", home, "elsewhere")
    (home / ".pi/agent").mkdir(parents=True)
    (home / ".pi/agent/settings.json").write_text(json.dumps({"sessionDir": "~/elsewhere/sessions"}))
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_an_extensions_copy_in_an_unknown_layout_is_no_skipped_line(home, workspace):
    expected = install("pi/plain", home)
    event = {
        "type": "message_end",
        "message": {"role": "assistant", "usage": {"input": 1, "output": 2, "cacheRead": 3}},
    }
    append(home / ".pi/agent/sessions/--shop--/subagent-artifacts/a.jsonl", event)
    assert (totals_of(scanned(workspace)), skips(workspace)) == (expected["totals"], [])
