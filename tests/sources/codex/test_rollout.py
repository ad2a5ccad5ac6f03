import json
from uuid import UUID

import pytest

from adeusage_tui.core.readings import Reading
from adeusage_tui.sources.codex import SOURCE
from tests.sources.feeding import Fed, as_line, recorded_files
from tests.support import RECORDINGS, install, ledger_calls, ledger_tasks, recordings

NOON_MS = 1_798_200_000_000  # 2026-12-25 12:00 UTC


def made_at(second):
    return str(UUID(int=(NOON_MS + second * 1000) << 80 | 0x7 << 76))


def line(second, line_type, **payload):
    return {"timestamp": f"2026-12-25T12:00:{second:02}.000Z", "type": line_type, "payload": payload}


def event(second, kind, **payload):
    return line(second, "event_msg", type=kind, **payload)


def meta(second, **payload):
    return line(second, "session_meta", id=made_at(second), cwd="/shop", originator="anything at all", **payload)


def usage(prompt, **more):
    return {"input_tokens": prompt, "output_tokens": 30, **more}


def count(second, total, last, limits=None, **more):
    info = {"total_token_usage": usage(total), "last_token_usage": usage(last, **more)}
    return event(second, "token_count", info=info, rate_limits=limits)


def record(second, prompt, **payload):
    return line(second, "token_usage_record", response_id=f"resp_{second}", usage=usage(prompt), **payload)


def read(*records):
    """The same whether it is read at once or line by line."""
    files = {"sessions/rollout.jsonl": [meta(0), *records]}
    fed = Fed(SOURCE, files)
    assert Fed(SOURCE, files, restart=True).outcome == fed.outcome
    return fed


def recorded(name):
    return Fed(SOURCE, recorded_files(f"codex/{name}"))


def scan(workspace, home, *threads):
    (home / ".codex/sessions").mkdir(parents=True)
    for number, records in enumerate(threads):
        (home / f".codex/sessions/rollout-{number}.jsonl").write_bytes(b"".join(map(as_line, records)))
    workspace.scan()
    return [(call.task, call.input, (call.at - NOON_MS) // 1000) for call in ledger_calls(workspace)]


def test_cached_tokens_are_part_of_the_input_and_reasoning_of_the_output():
    fed = read(count(1, 100, 100, cached_input_tokens=20, reasoning_output_tokens=5))
    assert fed.each("input", "cache_read", "output", "reasoning") == [(80, 20, 30, 5)]


def test_a_call_is_the_last_usage_whenever_the_total_moves():
    counts = [(100, 100), (100, 100), (100, 70), (9000, 200), (100, 100), (50, 50)]
    assert read(*(count(second, *pair) for second, pair in enumerate(counts))).each("input") == [100, 200, 50]


def test_a_huge_turn_context_names_the_model_and_nothing_else_does():
    context = line(2, "turn_context", instructions="x" * 34_000, model="gpt-5.5", cwd="C:\\code")
    fed = read(count(1, 10, 10), context, count(3, 30, 20))
    assert fed.each("model", "folder") == [("", "/shop"), ("gpt-5.5", "C:\\code")]


def test_the_tier_is_that_of_the_settings_before_the_call():
    assert recorded("fast-tier").each("tier") == ["", "priority", "priority", "", ""]


def test_a_compaction_asked_for_after_a_switch_is_on_the_model_of_its_record():
    fed = read(
        line(1, "turn_context", model="old"),
        event(2, "task_started", turn_id="t"),
        record(3, 10, model="new"),
        line(4, "compacted", compaction_response_id="resp_3"),
        event(5, "task_complete", turn_id="t"),
        event(6, "task_started", turn_id="u"),
        event(7, "user_message"),
    )
    assert fed.each("model", "compaction", "prompt") == [("new", True, 0)]


def test_a_fork_that_opens_with_a_switch_compacts_on_the_model_it_started_with():
    fed = read(
        *(event(1, "thread_settings_applied", thread_settings={"model": model}) for model in ("old", "new")),
        event(2, "task_started", turn_id="t"),
        record(3, 10, model="new"),
        line(4, "compacted", compaction_response_id="resp_3"),
        line(5, "turn_context", model="new"),
        record(6, 10),
    )
    assert fed.each("model") == ["old", "new"]


@pytest.mark.parametrize("name", ["compaction", "v0.153-compaction"])
def test_compactions_and_prompts_are_marked(name):
    fed = recorded(name)
    assert fed.each("prompt") == [1, 1, 0, 2, 2, 2, 2]
    assert fed.each("compaction") == [False, False, True, False, True, False, False]
    assert fed.each("after_compaction") == [False, False, False, True, False, True, False]


def test_a_compaction_that_opens_a_turn_belongs_to_its_prompt():
    assert recorded("context-full").each("prompt") == [1, 1, 2, 2, 2]


def test_sub_agents_share_the_key_of_the_prompt_that_set_them_off():
    fed = recorded("subagent")
    [key] = {call.prompt_key for call in fed.calls if call.prompt == 2}
    assert {call.prompt_key for call in fed.calls if fed.tasks[call.task].agent} == {key}


@pytest.mark.parametrize(
    ("name", "durations"),
    [
        ("compaction", [495 - 10, 943 - 567, 1189 - 986]),
        ("v0.145-errors", [749 - 289, 1603 - 824]),  # the first count waits for its tool
        ("v0.63-resume", [494 - 144, 867 - 521]),  # the count comes before the answer's items
    ],
)
def test_a_call_lasts_from_its_input_to_the_end_of_its_answer(name, durations):
    assert recorded(name).each("duration_ms")[: len(durations)] == durations


def test_a_call_that_follows_no_input_has_no_duration():
    assert read(count(1, 10, 10)).each("requested_at", "duration_ms") == [(0, -1)]


def test_failed_turns_have_a_kind():
    assert [error for error in recorded("errors").each("error") if error] == [
        "invalid_request_error",
        "usage_limit_exceeded",
    ]
    errors = [
        {"message": "secret", "codex_error_info": {"http_connection_failed": {"http_status_code": 502}}},
        {"message": "unexpected status 401 Unauthorized: secret", "codex_error_info": "other"},
        {"message": "reason: max_output_tokens"},
    ]
    fed = read(*(event(second, "task_complete", error=error) for second, error in enumerate(errors)))
    assert fed.each("error", "calls") == [("502 http_connection_failed", 0), ("401 error", 0), ("max_output_tokens", 0)]


@pytest.mark.parametrize(
    "bad",
    [
        *(count(1, 5, last) for last in ("many", [5])),
        event(1, "token_count", info={"total": 5}),
        event(1, "token_count", tokens=5),
        {**count(1, 5, 5), "timestamp": "1999-01-01T00:00:00.000Z"},
        line(1, "usage_record_v2", usage=usage(5)),
    ],
)
def test_usage_that_cannot_be_read_is_reported_and_loses_only_itself(bad):
    fed = read(bad, count(2, 100, 100))
    assert (len(fed.skipped), fed.each("input")) == (1, [100])


def test_a_whole_count_may_be_written_with_a_point_or_as_text():
    assert read(count(1, 7.0, "7"), record(2, 8.0)).each("input") == [7, 8]


def test_unknown_lines_are_ignored_and_unreadable_limits_lose_no_call():
    fed = read({"type": "novel", "payload": [1]}, {}, event(1, "novel", info=3), count(2, 9, 9, {"primary": 3}))
    assert (len(fed.skipped), fed.each("input")) == (1, [9])


@pytest.mark.parametrize("missing", [None, 1])
@pytest.mark.parametrize("names_origin", [True, False])
def test_forks_four_deep_add_only_their_own_calls(names_origin, missing, home, workspace):
    threads, history = [], []
    for depth in range(5):
        born = depth * 10
        copy = [{**old, "timestamp": meta(born)["timestamp"]} for old in history]
        origin = {"forked_from_id": made_at(born - 10)} if depth and names_origin else {}
        history = [meta(born, **origin), *copy, count(born + 1, 100 * (depth + 1), 100)]
        threads.append(history)
    wanted = [(f"codex:{made_at(depth * 10)}", 100, depth * 10 + 1) for depth in range(5)]
    if missing:
        del threads[missing]
        wanted[missing] = (f"codex:{made_at(20)}", 100, 20)  # only its copies are left
    assert scan(workspace, home, *threads) == wanted


def test_unrelated_threads_and_a_sub_agent_that_starts_from_zero_keep_their_calls(home, workspace):
    child = meta(2, forked_from_id=made_at(0), session_id=made_at(0), parent_thread_id=made_at(0))
    threads = [[meta(0), count(1, 100, 100)], [child, count(3, 70, 70)], [meta(4), count(5, 100, 100)]]
    assert [size for _, size, _ in scan(workspace, home, *threads)] == [100, 70, 100]
    assert ledger_tasks(workspace)[f"codex:{made_at(2)}"].parent == f"codex:{made_at(0)}"


def test_a_fork_that_opens_with_its_parents_last_count_has_made_no_call(home, workspace):
    fork = meta(3, forked_from_id=made_at(0), history_base={"thread_id": made_at(0)}, cli_version="0.177.3")
    calls = scan(workspace, home, [meta(0), record(1, 100), count(2, 100, 100)], [fork, count(4, 100, 100)])
    assert calls == [(f"codex:{made_at(0)}", 100, 1)]


def test_a_copied_failure_is_one_failure(home, workspace):
    def turn(second):
        turn_id = made_at(1)
        return event(second, "task_started", turn_id=turn_id), event(second, "task_complete", turn_id=turn_id, error={})

    calls = scan(workspace, home, [meta(0), *turn(1)], [meta(5, forked_from_id=made_at(0)), *turn(5)])
    assert calls == [(f"codex:{made_at(0)}", 0, 1)]


@pytest.mark.parametrize("name", [name for name in recordings("codex") if name != "codex/compressed"])
def test_the_latest_readings_are_those_that_the_server_sent(name):
    limits = json.loads((RECORDINGS / name / "expected.json").read_text()).get("limits", {"windows": [], "plan": None})
    fed = Fed(SOURCE, recorded_files(name))
    latest = {reading.duration_ms: reading for reading in sorted(fed.readings, key=lambda reading: reading.at)}
    windows = [{"used": r.used, "resetsAt": r.resets_at, "durationMs": r.duration_ms} for r in latest.values()]
    assert windows == limits["windows"]
    assert {fact.value for fact in fed.facts if fact.name == "plan"} == {limits["plan"]} - {None}


@pytest.mark.parametrize(
    ("name", "own"), [("fork-legacy", 2), ("v0.145-fork", 2), ("v0.120-fork", 2), ("migrated", 2), ("v0.80-fork", 0)]
)
def test_readings_that_a_fork_copied_do_not_pass_as_new(name, own):
    original, fork = (Fed(SOURCE, dict([file])) for file in recorded_files(f"codex/{name}").items())
    fork_born = max(task.started_at for task in fork.tasks.values())
    before = {reading.used for reading in original.readings if reading.at < fork_born}
    levels = {reading.used for reading in fork.readings if reading.duration_ms == 5 * 3_600_000}
    assert (len(levels), levels & before) == (own, set())


def test_further_limits_have_a_scope_and_credits_are_a_fact():
    window = {"used_percent": 1, "window_minutes": 60, "resets_in_seconds": 10}
    limits = {"limit_id": "Codex_Other", "limit_name": "Spark", "secondary": window, "credits": {"unlimited": True}}
    fed = read(count(0, 1, 1, limits))
    assert fed.readings == [Reading(NOON_MS, 0.01, NOON_MS + 10_000, 3_600_000, "codex_other", "Spark")]
    assert ("credits", "unlimited", NOON_MS) in fed.facts
    assert {fact.value for fact in recorded("weekly-only").facts if fact.value} == {"plus", "137.25"}


@pytest.mark.parametrize(
    ("name", "described"),
    [
        ("plain", {("", "Tidy the parser")}),
        ("auto-review", {("", ""), ("guardian", "Guardian review")}),
        ("v0.120-subagent", {("", ""), ("explorer", "Socrates"), ("default", "McClintock")}),
        ("v0.80-review", {("", ""), ("review", "")}),
    ],
)
def test_threads_have_roles_titles_and_a_branch(name, described, home, workspace):
    install(f"codex/{name}", home)
    workspace.scan()
    tasks = ledger_tasks(workspace).values()
    assert {(task.role, task.title) for task in tasks} == described
    assert {task.branch for task in tasks} == {"feature/tokens"}


@pytest.mark.parametrize(("last", "cached", "wanted"), [(-1, 0, (0, 0, 30)), (5, 6, (0, 6, 30))])
def test_a_wrong_count_costs_only_itself(last, cached, wanted):
    fed = read(count(1, 5, last, cached_input_tokens=cached))
    assert (fed.each("input", "cache_read", "output", "shortfall"), fed.skipped) == ([(*wanted, "wrong-count")], [])


def test_a_sub_agent_that_repeats_its_parent_without_saying_so_adds_only_its_own_calls(home, workspace):
    child = [meta(5, parent_thread_id=made_at(0)), count(1, 500, 500), count(6, 560, 60)]
    assert [size for _, size, _ in scan(workspace, home, [meta(0), count(1, 500, 500)], child)] == [500, 60]


def test_a_migrated_old_fork_finds_its_origin(home, workspace):
    expected = install("codex/v0.80-fork", home)
    for path in home.rglob("rollout-*.jsonl"):
        head, *rest = map(json.loads, path.read_bytes().splitlines())
        head["payload"]["history_mode"] = "paginated"
        path.write_bytes(b"".join(map(as_line, [head, *(one for one in rest if one["type"] != "session_meta")])))
    workspace.scan()
    calls = sorted((call.task, call.output) for call in ledger_calls(workspace))
    assert calls == sorted((f"codex:{call['session']}", call["output"]) for call in expected["calls"])


def test_a_fork_opened_with_another_model_compacts_on_that_of_its_origin(home, workspace):
    base = {"thread_id": "rollout-0", "end_ordinal_exclusive": 5}
    turns = [{**line(1, "turn_context", model=model), "ordinal": n} for n, model in ((2, "old"), (9, "later"))]
    fork = [
        meta(2, forked_from_id=made_at(0), history_base=base),
        event(2, "thread_settings_applied", thread_settings={"model": "new"}),
        event(2, "task_started", turn_id="t"),
        record(3, 10, model="new"),
        line(4, "compacted", compaction_response_id="resp_3"),
        line(5, "turn_context", model="new"),
        record(6, 10),
    ]
    scan(workspace, home, [meta(0), *turns], fork)
    assert [call.model for call in ledger_calls(workspace)] == ["old", "new"]
