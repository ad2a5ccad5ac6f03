import shutil

import pytest

from tests.sources.others import append, execute, only, replace_in, scanned, skips, totals_of
from tests.support import RECORDINGS, install, ledger_tasks

EVENTS = ".copilot/session-state/*/events.jsonl"


@pytest.fixture
def store(home):
    return home / ".copilot/session-store.db"


@pytest.mark.parametrize(
    ("recording", "rows"),
    [("v1.0.50-subagent", [5, 1]), ("v1.0.68-plain", [2, 2]), ("upgrade", [3, 1, 1, 1]), ("v1.0.70-subagent", [1] * 6)],
)
def test_a_version_without_rows_gives_one_sum_per_run(recording, rows, home, workspace):
    install(f"copilot/{recording}", home)
    assert [call.calls for call in scanned(workspace)] == rows


@pytest.mark.parametrize("recording", ["compact", "subagent", "v1.0.70-subagent", "v1.0.92-subagent"])
def test_sums_stand_in_until_the_store_arrives(recording, home, store, workspace, tmp_path):
    expected = install(f"copilot/{recording}", home)
    late = shutil.move(store, tmp_path)
    assert totals_of(scanned(workspace)) == expected["totals"]
    shutil.move(late, store)
    calls = scanned(workspace)
    assert (totals_of(calls), len(calls)) == (expected["totals"], expected["totals"]["calls"])


def test_a_session_begun_before_the_store_and_resumed_with_it_counts_once(home, workspace):
    expected = install("copilot/v1.0.70-subagent", home)
    replace_in(only(home, EVENTS), '"copilotVersion":"1.0.70"', '"copilotVersion":"1.0.63"')
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_a_compaction_and_the_call_after_it_are_marked(home, workspace):
    install("copilot/compact", home)
    marks = [(call.prompt, call.compaction, call.after_compaction) for call in scanned(workspace)[2:]]
    assert marks == [(2, False, False), (2, True, False), (3, False, True)]


def test_a_resume_is_a_new_prompt_even_where_the_turn_index_stands_still(home, workspace):
    install("copilot/v1.0.92-subagent", home)
    assert [call.prompt for call in scanned(workspace) if "@" not in call.task] == [1, 1, 2]


def test_a_row_gives_branch_duration_cut_cache_writes_and_credits(home, store, workspace):
    install("copilot/errors", home)
    changes = "finish_reason = 'length', total_nano_aiu = 2500000000, cache_write_tokens = 669"
    execute(store, f"update assistant_usage_events set {changes} where id = 1")
    call = scanned(workspace)[0]
    assert (call.branch, call.duration_ms, call.truncated) == ("main", 157, True)
    assert (call.input, call.cache_write, call.charge / 10**11) == (7000, 669, 0.025)


@pytest.mark.parametrize("damage", ["output_tokens = 'many'", "created_at = 'soon'"])
def test_a_damaged_row_is_reported_for_as_long_as_it_is_there(damage, home, store, workspace):
    install("copilot/errors", home)
    execute(store, f"update assistant_usage_events set {damage} where id = 2")
    assert totals_of(scanned(workspace))["calls"] == 2
    execute(
        store,
        """insert into assistant_usage_events (session_id, model, input_tokens, output_tokens)
           select id, 'gpt-5.4', 10, 5 from sessions""",
    )
    assert totals_of(scanned(workspace))["calls"] == 3
    assert [row for row, _ in skips(workspace)] == [2]


def test_a_replaced_store_is_read_from_its_start(home, store, workspace):
    install("copilot/errors", home)
    scanned(workspace)
    shutil.copyfile(RECORDINGS / "copilot/nested/files/session-store.db", store)
    assert totals_of(scanned(workspace))["calls"] == 3 + 6


@pytest.mark.parametrize(
    ("written", "title"), [("Rounding", "Rounding"), ("'it''s: on'", "it's: on"), (r'"caf\u00e9: on"', "café: on")]
)
def test_a_name_that_the_user_gave_is_the_title(written, title, home, workspace):
    install("copilot/plain", home)
    named = only(home, ".copilot/session-state/*/workspace.yaml")
    replace_in(named, "name: CANARY-PROMPT job=first\nuser_named: false", f"name: {written}\nuser_named: true")
    scanned(workspace)
    assert [task.title for task in ledger_tasks(workspace).values()] == [title]


def test_spans_count_for_a_session_that_left_nothing_else(home, store, workspace):
    expected = install("copilot/spans", home)
    store.unlink()
    shutil.rmtree(home / ".copilot/session-state")
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_spans_with_the_older_names_give_cache_counts(home, workspace):
    usage = {"input_tokens": 100, "output_tokens": 9, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 30}
    attributes = {f"gen_ai.usage.{name}": count for name, count in usage.items()}
    attributes |= {"gen_ai.operation.name": "chat", "gen_ai.conversation.id": "s"}
    times = {"startTime": [1798224995, 0], "endTime": [1798224996, 250_000_000]}
    append(home / ".copilot/otel/old.jsonl", {"type": "span", "spanId": "1", "attributes": attributes, **times})
    (call,) = scanned(workspace)
    assert (call.input, call.cache_read, call.cache_write, call.duration_ms) == (50, 20, 30, 1250)


def test_spans_that_were_read_first_give_way_to_the_session(home, store, workspace):
    expected = install("copilot/spans", home)
    store.unlink()
    shutil.rmtree(home / ".copilot/session-state")
    scanned(workspace)
    install("copilot/spans", home)
    assert totals_of(scanned(workspace)) == expected["totals"]


def write_events(home, *events):
    lines = [{"type": kind, "data": data, "id": kind, "timestamp": "2026-08-20T10:00:00Z"} for kind, data in events]
    append(home / ".copilot/session-state/s/events.jsonl", *lines)


def test_a_checkpoint_stands_in_until_the_run_writes_its_sums(home, workspace):
    write_events(
        home,
        ("session.start", {"copilotVersion": "1.0.74"}),
        ("assistant.message", {"model": "m", "outputTokens": 500}),
        ("session.usage_checkpoint", {"totalNanoAiu": 300}),
    )
    assert [(call.output, call.charge, call.shortfall) for call in scanned(workspace)] == [(500, 300, "run")]
    sums = {"requests": {"count": 2}, "usage": {"inputTokens": 9, "outputTokens": 600}, "totalNanoAiu": 400}
    write_events(home, ("session.shutdown", {"modelMetrics": {"m": sums}}))
    assert [(call.output, call.charge, call.shortfall) for call in scanned(workspace)] == [(600, 400, "")]


def test_a_compaction_carries_its_charge(home, workspace):
    spent = {"inputTokens": 9, "outputTokens": 5, "copilotUsage": {"totalNanoAiu": 70}}
    write_events(home, ("session.compaction_complete", {"compactionTokensUsed": spent}))
    assert [call.charge for call in scanned(workspace)] == [70]
