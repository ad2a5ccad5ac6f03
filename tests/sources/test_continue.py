import json
import os

import pytest

from adeusage_tui.core.clock import DAY_MS
from tests.sources.others import only, replace_in, scanned, totals_of
from tests.support import install

NOON = 1_798_286_400_000


def save(path, document, at):
    path.write_text(json.dumps(document), encoding="utf-8")
    os.utime(path, (at / 1000, at / 1000))


def test_a_call_keeps_the_date_of_the_update_that_brought_it_and_outlives_a_compaction(home, workspace):
    expected = install("continue/plain", home)
    path = only(home, ".continue/sessions/*-*.json")
    session = json.loads(path.read_bytes())
    summary = {"message": {"role": "assistant", "content": ""}, "conversationSummary": "…"}
    for day, history in enumerate([session["history"][:3], session["history"], [summary]]):
        save(path, session | {"history": history}, NOON + day * DAY_MS)
        calls = scanned(workspace)
    assert totals_of(calls) == expected["totals"]
    assert [(round((call.at - NOON) / DAY_MS), call.approximate_date) for call in calls] == [
        (day, True) for day in (0, 0, 1, 1)
    ]


def test_copies_stay_with_an_origin_that_was_saved_after_its_fork(home, workspace):
    install("continue/fork", home)
    os.utime(only(home, ".continue/sessions/7650*"), (NOON / 1000 - 3600,) * 2)
    os.utime(only(home, ".continue/sessions/264b*"), (NOON / 1000,) * 2)
    assert [call.task[9:13] for call in scanned(workspace)] == ["7650"] * 2 + ["264b"] * 3


def test_copies_count_when_their_origin_is_gone(home, workspace):
    expected = install("continue/fork", home)
    only(home, ".continue/sessions/264b*").unlink()
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_equal_counts_for_another_prompt_are_another_call(home, workspace):
    install("continue/plain", home)
    text = only(home, ".continue/sessions/*-*.json").read_text(encoding="utf-8")
    save(home / ".continue/sessions/b.json", json.loads(text.replace("job=", "task=")) | {"sessionId": "b"}, NOON)
    assert len(scanned(workspace)) == 8


def test_the_adapter_that_borrows_anthropics_spelling_includes_the_cache(home, workspace):
    expected = install("continue/plain", home)
    replace_in(only(home, ".continue/sessions/*-*.json"), '"cached_tokens"', '"cache_read_tokens"')
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize(
    ("model", "details", "fresh"),
    [
        ("glm-5.2", {"cache_write_tokens": 0, "cache_read_tokens": 600, "cached_tokens": 600}, 1000),
        ("claude-sonnet-4-6", {"cached_tokens": 600, "cache_read_tokens": 600, "cache_write_tokens": 0}, 400),
        ("claude-sonnet-4-6", {"cache_read_tokens": 600, "cache_write_tokens": 0, "cached_tokens": 600}, 1000),
    ],
    ids=["Anthropic's API", "the AI SDK", "saved with sorted keys"],
)
def test_the_adapter_and_not_the_model_says_whether_the_prompt_holds_the_cache(model, details, fresh, home, workspace):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": details, "model": model}
    (folder := home / ".continue/sessions").mkdir(parents=True)
    save(folder / "a.json", {"sessionId": "a", "history": [{"message": {"role": "assistant", "usage": usage}}]}, NOON)
    assert [(call.input, call.cache_read) for call in scanned(workspace)] == [(fresh, 600)]


def test_what_is_billed_but_not_written_leaves_a_lower_bound(home, workspace):
    install("continue/subagent", home)
    install("continue/compact", home)
    assert {call.output: bool(call.shortfall) for call in scanned(workspace)} == {782: True, 743: False, 348: True}


def test_the_calls_and_the_doctor_say_that_dates_are_approximate(home, cli):
    install("continue/plain", home)
    (task,) = cli("tasks", "--json")
    assert cli("calls", task["id"]).count("approximate date") == 4
    assert "Approximate dates" in cli("doctor")


def add_session(home, name, **changes):
    """The recorded session again, under another id and begun later."""
    index = home / ".continue/sessions/sessions.json"
    first, *others = json.loads(index.read_bytes())
    session = json.loads(index.with_name(f"{first['sessionId']}.json").read_bytes())
    save(index.with_name(f"{name}.json"), session | {"sessionId": name} | changes, NOON)
    save(index, [first, *others, first | {"sessionId": name, "dateCreated": str(NOON + len(others))}], NOON)


def test_a_job_that_is_run_again_with_the_same_counts_is_charged_again(home, workspace):
    expected = install("continue/plain", home)
    for name in ("b", "c"):
        add_session(home, name)
        calls = scanned(workspace)
    assert totals_of(calls) == {name: 3 * count for name, count in expected["totals"].items()}
    assert [call.task for call in calls].count("continue:c") == expected["totals"]["calls"]


@pytest.mark.parametrize("own_output", [0, 100_000], ids=["no call yet", "a busy sub-agent"])
def test_a_fork_is_not_taken_for_a_second_run(own_output, home, workspace):
    expected = install("continue/plain", home)
    add_session(home, "b", usage={"completionTokens": own_output})
    assert totals_of(scanned(workspace)) == expected["totals"]
