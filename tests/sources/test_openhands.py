import json
import shutil

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.shortfalls import UNRECORDED_CALL
from tests.sources.others import only, replace_in, scanned, totals_of
from tests.support import install, ledger_tasks

CONVERSATION = ".openhands/conversations/*"


def edit_purposes(home, edit):
    path = only(home, f"{CONVERSATION}/base_state.json")
    state = json.loads(path.read_bytes())
    edit(state["stats"]["usage_to_metrics"])
    path.write_text(json.dumps(state), encoding="utf-8")


def test_sub_agents_have_the_role_and_name_that_their_parent_gave(home, workspace):
    install("openhands/subagent", home)
    first = scanned(workspace)[0]
    assert (first.at, first.duration_ms) == (1_798_279_629_582, 15_297)
    named = [(task.role, task.title) for task in ledger_tasks(workspace).values() if task.agent]
    assert named == [("general-purpose", "Side job")] * 2


def test_a_parents_copies_count_when_the_sub_agents_folders_are_gone(home, workspace):
    expected = install("openhands/subagent", home)
    shutil.rmtree(only(home, f"{CONVERSATION}/subagents"))
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_events_written_in_another_zone_are_dated_by_the_priced_calls(home, workspace):
    install("openhands/errors", home)
    for path in home.rglob("event-*.json"):
        replace_in(path, "2026-12-26T10:", "2026-12-26T19:")
    *answers, failed = scanned(workspace)
    assert [call.prompt for call in answers] == [1, 1]
    assert (failed.at, failed.error, failed.model) == (1_798_279_638_041, "LLMBadRequestError", "claude-sonnet-4-5")


def test_a_failure_that_comes_after_the_last_state_is_found(home, workspace):
    install("openhands/errors", home)
    event = only(home, f"{CONVERSATION}/events/event-00006*")
    held = event.rename(home / "held")
    assert not any(call.error for call in scanned(workspace))
    held.rename(event)
    assert scanned(workspace)[-1].error


@pytest.mark.parametrize("has_events", [True, False])
def test_calls_without_a_price_go_by_their_events_or_say_that_their_date_is_approximate(has_events, home, workspace):
    expected = install("openhands/plain", home)
    edit_purposes(home, lambda purposes: purposes["agent"]["costs"].pop(0))
    if not has_events:
        shutil.rmtree(only(home, f"{CONVERSATION}/events"))
    calls = scanned(workspace)
    assert totals_of(calls) == expected["totals"]
    assert {call.approximate_date for call in calls} == {not has_events}
    assert not has_events or [call.prompt for call in calls] == [1, 1, 2, 2]


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_compaction_is_a_call_or_else_marks_the_one_before(is_recorded, home, workspace):
    install("openhands/compact", home)
    usage = {"response_id": "resp-e4be9473c174", "prompt_tokens": 9, "completion_tokens": 7}
    if is_recorded:
        edit_purposes(home, lambda purposes: purposes["condenser"]["token_usages"].append(usage))
    marked = [(call.compaction, call.shortfall) for call in scanned(workspace) if call.compaction or call.shortfall]
    assert marked == [(True, "") if is_recorded else (False, UNRECORDED_CALL)]


@pytest.mark.parametrize(
    ("variable", "named"),
    [("OPENHANDS_PERSISTENCE_DIR", "moved"), ("OPENHANDS_CONVERSATIONS_DIR", "moved/conversations")],
)
def test_each_variable_moves_the_conversations(variable, named, home, open_workspace):
    expected = install("openhands/plain", home, "moved")
    workspace = open_workspace(Places.under(home, {variable: str(home / named)}))
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_a_local_model_keeps_its_route(home, workspace):
    install("openhands/errors", home)
    replace_in(only(home, f"{CONVERSATION}/base_state.json"), "anthropic/claude-sonnet-4-5", "ollama/qwen3-max")
    assert {call.model for call in scanned(workspace)} == {"ollama/qwen3-max"}


@pytest.mark.parametrize(
    ("model", "address", "name"),
    [
        ("openai/qwen3-max", "http://localhost:8000/v1", "local/qwen3-max"),
        ("openai/qwen3-max", "https://example.com/v1", "qwen3-max"),
        ("openai/qwen3-max", None, "qwen3-max"),
        ("openai/another", "http://localhost:8000/v1", "qwen3-max"),
    ],
)
def test_an_address_makes_only_the_model_that_is_set_up_there_local(model, address, name, home, workspace):
    install("openhands/plain", home)
    path = only(home, f"{CONVERSATION}/base_state.json")
    state = json.loads(path.read_bytes().replace(b"gpt-4.1", b"qwen3-max"))
    path.write_text(json.dumps({**state, "agent": {"llm": {"model": model, "base_url": address}}}), encoding="utf-8")
    assert {call.model for call in scanned(workspace)} == {name}
