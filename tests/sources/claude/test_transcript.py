import pytest

from adeusage_tui.core.readings import Reading
from adeusage_tui.sources.claude import SOURCE
from tests.sources.feeding import Fed, as_line, recorded_files

NOON_MS = 1_798_200_000_000  # 2026-12-25 12:00 UTC
REAL_ID = "msg_01feMCTeWeP1XpTFCt6WuGGZ"


def line(kind, second, session="s", **fields):
    timestamp = f"2026-12-25T12:00:{second:02}.000Z"
    return {"type": kind, "uuid": f"u{second}", "timestamp": timestamp, "sessionId": session, "cwd": "/shop", **fields}


def user(second, text="Go", **fields):
    return line("user", second, message={"role": "user", "content": text}, **fields)


def answer(second, message_id=REAL_ID, stop="end_turn", usage=(), **fields):
    usage = {"input_tokens": 10, "output_tokens": 400, **dict(usage)}
    message = {"id": message_id, "model": "opus", "content": [], "stop_reason": stop, "usage": usage}
    return line("assistant", second, message=message, **fields)


def synthetic(second, text, **fields):
    message = {"model": "<synthetic>", "content": [{"type": "text", "text": text}]}
    return line("assistant", second, message=message, **fields)


def read(*records, **more_files):
    """The same whether it is read at once or line by line."""
    files = {f"projects/p/{name}.jsonl": lines for name, lines in {"s": records, **more_files}.items()}
    fed = Fed(SOURCE, files)
    assert Fed(SOURCE, dict(reversed(files.items())), restart=True).outcome == fed.outcome
    return fed


def recorded(name):
    return Fed(SOURCE, recorded_files(f"claude/{name}"))


def sub_agents(fed):
    return sorted((task.role, task.title) for task in fed.tasks.values() if task.agent and task.started_at)


@pytest.mark.parametrize("message_id", [REAL_ID, "chatcmpl-1"])
@pytest.mark.parametrize("fields", [{"requestId": "req_1"}, {}])
def test_a_split_response_is_one_call_with_its_last_counts_and_first_time(message_id, fields):
    first = answer(3, message_id, None, {"output_tokens": 2}, **fields)
    fed = read(user(1), first, answer(7, message_id, cwd="/elsewhere", **fields))
    assert fed.each("output", "at", "requested_at", "duration_ms", "folder") == [
        (400, NOON_MS + 3000, NOON_MS + 1000, 6000, "/shop")
    ]


def test_interleaved_responses_keep_their_own_times():
    fed = read(user(1), answer(2, "a", None), user(3), answer(4, "b"), answer(9, "a"))
    assert fed.each("at", "duration_ms") == [(NOON_MS + 2000, 8000), (NOON_MS + 4000, 1000)]


@pytest.mark.parametrize("message_id", ["msg_0", REAL_ID, None])
def test_calls_that_share_a_made_up_id_stay_apart(message_id):
    lines = [answer(second, message_id, usage={"input_tokens": second}) for second in (1, 2, 3)]
    assert read(*lines).each("input") == [1, 2, 3]


def test_a_made_up_id_in_two_sessions_is_two_calls_but_its_copy_is_not():
    fed = read(answer(1, "msg_0"), t=[answer(2, "msg_0", session="t")], u=[answer(1, "msg_0", session="u")])
    assert fed.each("task") == ["claude:s", "claude:t"]


@pytest.mark.parametrize("early", [0, 7])
def test_a_gateway_may_tell_the_true_prompt_size_last(early):
    lines = []
    for second, size in ((1, 50), (5, 80)):
        lines.append(answer(second, "msg_0", None, {"input_tokens": early, "output_tokens": 0}))
        lines.append(answer(second + 1, "msg_0", usage={"input_tokens": size}, parentUuid=f"u{second}"))
    assert read(*lines).each("input", "output") == [(50, 400), (80, 400)]


def test_iterations_give_side_calls_and_the_largest_prompt():
    steps = [("message", 4), ("compaction", 900), ("message", 6)]
    iterations = [{"type": kind, "input_tokens": size, "output_tokens": 1} for kind, size in steps]
    fed = read(answer(1, usage={"iterations": iterations}), answer(2, usage={"iterations": iterations}))
    assert sorted(fed.each("input", "largest_prompt", "compaction")) == [(10, 6, False), (900, 0, True)]


def test_what_bears_on_the_price_is_kept():
    usage = {"speed": "fast", "inference_geo": "us", "service_tier": "priority"}
    assert read(answer(1, usage=usage)).each("speed", "geo", "tier") == [("fast", "us", "priority")]


@pytest.mark.parametrize(
    "bad",
    [
        *(answer(1, "x", usage={"output_tokens": count}) for count in ("many", [1])),
        *(answer(1, "x", timestamp=time) for time in (None, "soon", "1999-01-01T00:00:00Z", "2999-01-01T00:00:00Z")),
        answer(1, "x", type="reply"),
        line("assistant", 1, message={"id": "x", "usage": {"inputTokens": 1, "outputTokens": 1}}),
        line("assistant", 1, message={"id": "x", "tokens": {}}),
        b"[1]\n",
    ],
)
def test_usage_that_cannot_be_read_is_reported_and_loses_only_itself(bad):
    fed = read(bad, answer(2))
    assert (len(fed.skipped), fed.each("output")) == (1, [400])


def test_a_whole_count_may_be_written_with_a_point_or_as_text():
    assert read(answer(1, usage={"input_tokens": 7.0, "output_tokens": "8"})).each("input", "output") == [(7, 8)]


def test_unknown_lines_are_ignored_whatever_their_fields_hold():
    nested = line("progress", 1, data={"message": answer(1, "x")})
    fed = read({"type": "novel", "message": "hello", "uuid": 3}, {"type": 7}, {}, nested, answer(2))
    assert (fed.skipped, len(fed.calls)) == ([], 1)


def test_an_answer_that_quotes_a_tool_result_is_still_a_call():
    result = {"type": "user", "message": {"role": "user", "content": [{"tool_use_id": "t"}]}}
    record = answer(1)
    record["message"]["content"] = [{"type": "tool_use", "input": result, "text": "a\u2028b"}]
    assert len(read(as_line(record).replace(b"\\u2028", "\u2028".encode())).calls) == 1


def test_windows_and_non_ascii_places_are_kept_as_written():
    assert read(answer(1, cwd="C:\\code\\shop", gitBranch="HEAD")).each("folder", "branch") == [("C:\\code\\shop", "")]
    assert read(answer(1, cwd="/café 店", gitBranch="größe")).each("folder", "branch") == [("/café 店", "größe")]


@pytest.mark.parametrize("folder", ["projects/p/s/subagents", "subagents/projects/p/s/subagents/workflows/w"])
def test_sub_agents_count_at_any_depth_of_folders(folder):
    fed = Fed(SOURCE, {f"{folder}/agent-a1.jsonl": [answer(1, isSidechain=True, sessionId=None)]})
    assert fed.each("task") == ["claude:a1@s"]


def test_a_sub_agent_that_repeats_its_parents_lines_does_not_get_them():
    assert read(answer(1), **{"s/subagents/agent-a1": [answer(1)]}).each("task") == ["claude:s"]


@pytest.mark.parametrize(
    ("name", "agents"),
    [
        ("v1.0.128-subagent", [("general-purpose", "Look into cart"), ("general-purpose", "Look into tax")]),
        ("v2.1.70-subagent", [("general-purpose", "Look into cart"), ("general-purpose", "Look into tax")]),
        ("nested-subagent", [("Explore", "Look into inner"), ("general-purpose", "Look into outer")]),
        ("v2.0.77-plain", [("warmup", "")] * 3),
    ],
)
def test_sub_agents_have_roles_and_titles(name, agents):
    assert sub_agents(recorded(name)) == agents


@pytest.mark.parametrize(
    ("name", "fork", "origin"),
    [
        ("fork", "41e34e60", "c9bd7f84"),
        ("interactive-branch", "92d7cc88", "ba3a538e"),
        ("v2.1.70-fork", "bd562de8", "c435c8f4"),
    ],
)
def test_a_fork_names_its_origin_and_is_not_charged_for_it_even_when_that_file_is_gone(name, fork, origin):
    files = {path: lines for path, lines in recorded_files(f"claude/{name}").items() if fork in path.name}
    fed = Fed(SOURCE, files)
    assert [task[7:15] for task in fed.each("task")[:3]] == [origin, origin, fork]
    assert fed.tasks[fed.calls[2].task].forked_from == fed.calls[0].task
    assert fed.tasks[fed.calls[2].task].started_at > fed.calls[1].at


def test_a_fork_of_a_fork_in_version_2_0_leaves_each_call_with_its_session():
    fed = recorded("v2.0.77-fork-of-fork")
    owners = [task[-3:] for task in fed.each("task") if "@" not in task]
    assert owners == ["dc6", "dc6", "de2", "de2", "1ee", "de2"]
    assert {task.id[-3:]: task.forked_from[-3:] for task in fed.tasks.values() if task.forked_from} == {
        "de2": "dc6",
        "1ee": "de2",
    }


def test_a_copied_failure_stays_with_the_session_that_made_the_request():
    failure = line("system", 2, subtype="api_error", error={"status": 529})
    copy = [{**failure, "sessionId": "a"}, answer(3, session="a", requestSessionId="s"), answer(9, "b", session="a")]
    fed = read(line("api-request", 1, id="r"), failure, answer(3), a=copy)
    assert fed.each("task") == ["claude:s", "claude:s", "claude:a"]
    assert fed.tasks["claude:a"].forked_from == "claude:s"


@pytest.mark.parametrize("name", ["api-errors", "v2.1.70-api-errors"])
def test_failures_have_a_status_and_a_kind(name):
    assert recorded(name).each("prompt", "error", "calls") == [
        (1, "429 rate_limit_error", 0),
        (1, "529 overloaded_error", 0),
        (1, "", 1),
        (2, "400 invalid_request_error", 0),
        *[(3, "529 overloaded_error", 0)] * 3,
        (4, "", 1),
    ]


def test_each_attempt_is_timed_from_its_own_request():
    assert recorded("api-errors").each("duration_ms")[:4] == [902 - 736, 300 - 142, 766 - 402, 591 - 411]


def test_failures_without_a_status_have_a_kind_and_no_words_of_the_servers():
    assert [error for error in recorded("broken-stream").each("error") if error] == [
        "connection_error",
        "overloaded_error",
    ]
    fed = read(synthetic(1, "No", isApiErrorMessage=True, error="You said: secret"), synthetic(2, "No response"))
    assert fed.each("error") == ["error"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [("API Error: Claude's response exceeded the maximum", {}), ("API Error", {"apiError": "max_output_tokens"})],
)
def test_the_notice_of_a_cut_off_answer_is_no_failure(text, fields):
    notice = synthetic(2, text, isApiErrorMessage=True, **fields)
    assert read(answer(1, stop=None), notice).each("truncated", "error") == [(True, "")]


def test_a_used_up_plan_is_a_reading():
    assert recorded("limit-reached").readings == [Reading(1798218263174, 1.0, 1798225643000, 5 * 3_600_000)]
    quota = {"status": "rejected", "rateLimitType": "seven_day_opus"}
    fed = read(synthetic(0, "Limit", isApiErrorMessage=True, quotaLimits=quota))
    assert fed.readings == [Reading(NOON_MS, 1.0, None, 7 * 86_400_000, "opus")]


def test_a_notification_is_no_prompt_and_a_sub_agent_shares_its_prompts_key():
    fed = recorded("subagent-background")
    assert [call.prompt for call in fed.calls if "@" not in call.task] == [1, 1, 1]
    assert len(set(fed.each("prompt_key")) - {0}) == 1
    assert all(fed.each("prompt_key"))


@pytest.mark.parametrize("text", ["<task-notification>", "<command-name>/model", "[Request interrupted by user]"])
def test_older_versions_tell_prompts_by_their_text(text):
    assert read(user(1), user(2, text), answer(3)).each("prompt") == [1]


def test_a_compaction_and_the_call_after_it_are_marked():
    marks = recorded("compact").each("compaction", "after_compaction")
    assert marks == [(False, False), (False, False), (True, False), (False, True), (False, False)]
    assert recorded("compact").calls[2].duration_ms == 1275 - 907
    assert recorded("v2.1.70-compact").each("after_compaction") == [False, False, True, False]


@pytest.mark.parametrize("keeps_titles", [True, False])
def test_titles_that_are_switched_off_stay_out_of_the_saved_state(keeps_titles):
    fed = Fed(SOURCE, recorded_files("claude/v1.0.128-subagent"), restart=True, keeps_titles=keeps_titles)
    assert ("Look into" in "".join(fed.stored)) == keeps_titles


def test_the_saved_state_does_not_grow_with_the_file():
    lines = [record for n in range(200) for record in (line("api-request", 1, id=f"{n}"), answer(2, f"{n}"))]
    assert len(Fed(SOURCE, {"s.jsonl": lines}).stored[-1]) < 3000
