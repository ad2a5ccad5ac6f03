"""Cline's two layouts. Only those of its CLI were recorded; the extensions' tasks are made up from their code."""

import json
import shutil

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.shortfalls import REASONING_LEFT_OUT, UNRECORDED_CALL
from adeusage_tui.reports.tasks.resume import resume_command
from tests.sources.others import only, replace_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

AT = 1_798_280_000_000
ROO_ID = "0198c1de-5a3b-7c11-9f00-1234567890ab"
ROO = "rooveterinaryinc.roo-cline"
COUNTS = {"tokensIn": 1000, "tokensOut": 50, "cacheReads": 600, "cacheWrites": 100}


def said(at, kind, text="", **fields):
    return {"ts": at, "type": "say", "say": kind, "text": text if isinstance(text, str) else json.dumps(text), **fields}


def write_task(home, *entries, extension=ROO, task=ROO_ID, **side_files):
    folder = home / ".config/Code/User/globalStorage" / extension / "tasks" / task
    folder.mkdir(parents=True, exist_ok=True)
    first = said(entries[0]["ts"] - 5, "task", "CANARY-PROMPT")
    for name, content in {"ui_messages": [first, *entries], **side_files}.items():
        (folder / f"{name}.json").write_text(json.dumps(content), encoding="utf-8")


def resume(workspace, task):
    return workspace.ask(lambda view: resume_command(view, task, powershell=False))


def test_only_calls_that_may_have_lost_their_reasoning_are_lower_bounds(home, workspace):
    install("cline/anthropic", home)
    install("cline/subagent", home)
    marks = {call.model: call.shortfall for call in scanned(workspace)}
    assert marks == {"gpt-5.4": REASONING_LEFT_OUT, "claude-sonnet-4-6": ""}


def test_a_compaction_repeats_no_call_and_marks_the_one_after_it(home, workspace):
    install("cline/compact", home)
    assert [call.after_compaction for call in scanned(workspace)] == [False, False, False, True]


def test_a_fork_whose_original_is_gone_is_not_charged_for_its_copies(home, workspace):
    expected = install("cline/fork", home)
    shutil.rmtree(only(home, ".cline/data/sessions/*_rjfep"))
    assert [call.task for call in scanned(workspace)] == [f"cline:{call['session']}" for call in expected["calls"]]


def test_a_call_lasts_from_the_entry_before_it_and_a_tools_result_is_no_prompt(home, workspace):
    install("cline/errors", home)
    rows = [(call.prompt, call.duration_ms, call.error) for call in scanned(workspace)]
    assert rows == [(1, 7143, ""), (1, 1410, ""), (2, 568, "error"), (3, 566, "")]


@pytest.mark.parametrize(
    ("variable", "place", "named"),
    [
        ("CLINE_DATA_DIR", "moved", "moved"),
        ("CLINE_DIR", "moved/data", "moved"),
        ("CLINE_SESSION_DATA_DIR", "moved", "moved/sessions"),
    ],
)
def test_each_variable_moves_the_sessions(variable, place, named, home, open_workspace):
    expected = install("cline/plain", home, place)
    workspace = open_workspace(Places.under(home, {variable: str(home / named)}))
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize(
    ("system", "editor"),
    [
        ("linux", ".config/VSCodium"),
        ("linux", ".vscode-server/data"),
        ("darwin", "Library/Application Support/Code"),
        ("win32", "AppData/Roaming/Code - Insiders"),
    ],
)
def test_the_extensions_tasks_are_found_without_the_cli(system, editor, home, places, open_workspace):
    expected = install("cline/v2.18-anthropic", home, f"{editor}/User/globalStorage/saoudrizwan.claude-dev")
    workspace = open_workspace(places._replace(system=system))
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert [root.status for root in workspace.scanner.status.roots if root.provider == "cline"] == ["ok"]


def test_an_entry_without_a_model_has_the_one_noted_before_it(home, workspace):
    expected = install("cline/v2.18-anthropic", home)
    path = only(home, ".cline/data/tasks/*/ui_messages.json")
    path.write_text(path.read_text(encoding="utf-8").replace("modelInfo", "gone"), encoding="utf-8")
    assert [(call.model, call.input) for call in scanned(workspace)] == [
        (call["model"], call["input"]) for call in expected["calls"]
    ]


@pytest.mark.parametrize(("extension", "provider"), [(ROO, "cline"), ("kilocode.kilo-code", "kilo")])
@pytest.mark.parametrize(("at", "fresh"), [(AT, 300), (1_750_000_000_000, 1000)])
def test_roo_code_has_the_cache_in_its_input_since_late_2025(extension, provider, at, fresh, home, workspace):
    details = (
        "<environment_details>\n<model>claude-sonnet-4-5</model>\n# Current Workspace Directory (/code/shop) Files"
    )
    blocks = [{"type": "text", "text": "<model>CANARY-PROMPT</model>"}, {"type": "text", "text": details}]
    request = said(at, "api_req_started", {**COUNTS, "apiProtocol": "anthropic"})
    sent = [{"role": "user", "ts": at + 9, "content": blocks}]
    write_task(home, request, extension=extension, api_conversation_history=sent)
    (call,) = scanned(workspace)
    assert (call.task, call.model, call.folder) == (f"{provider}:{ROO_ID}", "claude-sonnet-4-5", "/code/shop")
    assert (call.input, call.cache_read, call.cache_write) == (fresh, 600, 100)
    assert resume(workspace, call.task) is None


def test_a_subtask_hangs_beneath_its_parent_and_condensing_marks_the_call_before(home, workspace):
    entries = (
        said(AT, "api_req_started", COUNTS),
        said(AT + 1, "condense_context"),
        said(AT + 2, "api_req_started", COUNTS),
    )
    write_task(
        home, *entries, history_item={"workspace": "/code/shop", "parentTaskId": "above", "task": "CANARY-PROMPT"}
    )
    rows = [(call.shortfall, call.after_compaction, call.folder) for call in scanned(workspace)]
    assert rows == [(UNRECORDED_CALL, False, "/code/shop"), ("", True, "/code/shop")]
    assert ledger_tasks(workspace)[f"cline:{ROO_ID}"].parent == "cline:above"


def test_a_request_counts_once_it_is_answered_and_a_failure_outlives_its_retry(home, workspace):
    write_task(home, said(AT, "api_req_started", {"request": "CANARY-PROMPT"}))
    assert scanned(workspace) == []
    asked = {"ts": AT + 1, "type": "ask", "ask": "api_req_failed", "text": "429 CANARY-ANSWER"}
    write_task(home, said(AT, "api_req_started", {"streamingFailedMessage": asked["text"]}), asked)
    scanned(workspace)
    write_task(
        home, said(AT, "api_req_started", COUNTS), said(AT + 5, "api_req_started", {"cancelReason": "user_cancelled"})
    )
    assert {(call.calls, call.error) for call in scanned(workspace)} == {(0, "429 too_many_requests"), (1, "")}
    assert skips(workspace) == []


def test_the_sum_of_sub_agents_is_priced_but_is_no_call_and_deleted_calls_are_not_added(home, cli):
    model = {"modelInfo": {"modelId": "claude-sonnet-4-5", "providerId": "anthropic"}}
    spent = {"tokensIn": 1_000_000, "tokensOut": 0}
    entries = said(AT, "subagent_usage", spent, **model), said(AT + 1, "deleted_api_reqs", spent, **model)
    write_task(home, *entries, extension="saoudrizwan.claude-dev", task=str(AT))
    (row,) = cli("summary", "--period", "all", "--json")["models"]
    assert (row["totals"]["calls"], row["totals"]["input"], row["costUsd"]) == (0, 1_000_000, 3)


@pytest.mark.parametrize(("recording", "flag"), [("cline/plain", "--id"), ("cline/v2.18-plain", "--taskId")])
def test_each_layout_has_its_resume_command(recording, flag, home, workspace):
    session = install(recording, home)["calls"][0]["session"]
    scanned(workspace)
    assert resume(workspace, f"cline:{session}") == f"cd -- /home/dev/code/shop && cline {flag} {session}"


def test_a_request_that_was_retried_unasked_is_one_failure(home, workspace):
    retries = [said(AT + attempt, "error_retry", {"attempt": attempt}) for attempt in (1, 2)]
    write_task(home, said(AT, "api_req_started", COUNTS), *retries)
    assert sorted((call.calls, call.error) for call in scanned(workspace)) == [(0, "error"), (1, "")]


@pytest.mark.parametrize("fields", [{}, {"ts": AT, "modelInfo": {"id": "gpt-5.4", "provider": "unknown"}}])
def test_the_sum_that_a_resumed_older_task_brings_along_is_no_call(fields, home, workspace):
    expected = install("cline/anthropic", home)
    path = only(home, ".cline/data/sessions/*/*.messages.json")
    document = json.loads(path.read_bytes())
    converted = {"role": "assistant", "content": "…", "metrics": {"inputTokens": 90_000, "outputTokens": 4000}}
    document["messages"].insert(0, converted | fields)
    path.write_text(json.dumps(document), encoding="utf-8")
    assert (totals_of(scanned(workspace)), skips(workspace)) == (expected["totals"], [])


def test_a_teammates_files_repeat_its_earlier_jobs_and_count_once(home, workspace):
    expected = install("cline/anthropic", home)
    folder = only(home, ".cline/data/sessions/*")
    answer = {"role": "assistant", "modelInfo": {"id": "m", "provider": "anthropic"}}
    counts = {"inputTokens": 10, "outputTokens": 1}
    answers = [answer | {"id": f"msg_{number}", "ts": AT + number, "metrics": counts} for number in (1, 2)]
    for job, messages in [("b1", answers[:1]), ("a2", answers)]:
        origin = {"parentThreadId": folder.name, "subagent": "tester"}
        document = {"agent": "teammate", "taskType": "team", "origin": origin, "messages": messages}
        (folder / f"tester__{job}.messages.json").write_text(json.dumps(document), encoding="utf-8")
    calls = scanned(workspace)
    (mate,) = (task for task in ledger_tasks(workspace).values() if task.agent)
    assert (mate.session, mate.agent, mate.role) == (folder.name, "tester", "teammate")
    assert [call.output for call in calls if call.task == mate.id] == [1, 1]
    assert totals_of([call for call in calls if call.task != mate.id]) == expected["totals"]


@pytest.mark.parametrize(("route", "calls"), [("claude-code", 0), ("openai-codex-cli", 0), ("openai-codex", 3)])
def test_calls_through_another_cli_are_left_to_it_but_not_their_failures(route, calls, home, workspace):
    install("cline/errors", home)
    replace_in(only(home, ".cline/data/sessions/*/*.messages.json"), "openai-compatible", route)
    rows = scanned(workspace)
    assert (totals_of(rows)["calls"], [call.error for call in rows if call.error]) == (calls, ["error"])


def test_an_older_tasks_request_is_left_to_claude_code_only_if_its_route_was_noted(home, workspace):
    write_task(
        home,
        said(AT, "api_req_started", COUNTS),
        said(AT + 20, "api_req_started", COUNTS),
        said(AT + 30, "api_req_started", COUNTS, modelInfo={"modelId": "sonnet", "providerId": "claude-code"}),
        said(AT + 40, "api_req_started", COUNTS, modelInfo={"modelId": "sonnet", "providerId": "anthropic"}),
        extension="saoudrizwan.claude-dev",
        task_metadata={"model_usage": [{"ts": AT + 10, "model_id": "sonnet", "model_provider_id": "claude-code"}]},
    )
    assert [call.at for call in scanned(workspace)] == [AT, AT + 40]
