import json
import re
import runpy
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import DecodeError

from adeusage_tui.core.rows import Root
from adeusage_tui.query.origins import parent_of
from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.found import Found
from tests.sources.others import append, scanned, skips, totals_of
from tests.support import ledger_tasks, write_config

AT = 1_798_200_000_000  # 2026-12-25T12:00:00Z
COUNTS = {"input": 10, "cacheRead": 20, "cacheWrite": 30, "output": 40, "reasoning": 8}
CALL = {"at": AT, "model": "gpt-5.4", "session": "s", "cwd": "C:\\café", **COUNTS}
OURS = {"id": 1, "task": "t", "parentTask": "p", "cacheWrite1h": 5, "durationMs": 9.6, "truncated": True, "error": 500}


@pytest.fixture
def log(home, places):
    write_config(places, '[[call_logs]]\nprovider = "bot"\nfolder = "~/logs"')
    return home / "logs/2026/calls.jsonl"


def test_a_line_is_a_call(log, workspace):
    append(log, CALL | OURS)
    (call,) = scanned(workspace)
    assert totals_of([call]) == {"calls": 1, "cacheWrite1h": 5, **COUNTS}
    assert (call.at, call.model, call.task, call.folder) == (AT, "gpt-5.4", "bot:t@s", "C:\\café")
    assert (call.duration_ms, call.requested_at, call.truncated) == (10, AT - 10, True)


@pytest.mark.parametrize("at", [AT / 1000, str(AT), "2026-12-25T12:00:00Z", "2026-12-25 17:30:00+05:30"])
def test_any_spelling_of_a_line_is_the_same_call(at, log, workspace):
    append(log, CALL)
    append(log.with_name("OTHER.JSONL"), dict(reversed((CALL | {"at": at, "input": 10.0, "new": [1]}).items())))
    assert [call.at for call in scanned(workspace)] == [AT]
    assert (workspace.scanner.status.files, skips(workspace)) == (2, [])


def test_equal_lines_are_separate_calls_and_a_copied_file_adds_none(log, workspace):
    append(log, CALL, CALL | {"session": "other"})
    scanned(workspace)
    append(log, CALL)
    shutil.copyfile(log, log.with_name("backup.jsonl"))
    assert len(scanned(workspace)) == 3


def test_an_id_names_one_call_of_its_task(log, workspace):
    append(log, CALL | {"id": 1}, CALL | {"id": "1", "output": 400}, CALL | {"id": 1, "session": "other"})
    assert sorted(call.output for call in scanned(workspace)) == [40, 400]


def test_tasks_form_a_tree_even_where_one_only_delegates(log, workspace):
    append(
        log, CALL | {"task": "leaf", "parentTask": "lead"}, CALL | {"task": "s"}, CALL | {"task": 7, "parentTask": 7}
    )
    scanned(workspace)
    assert {name: parent_of(task) for name, task in ledger_tasks(workspace).items()} == {
        "bot:s": "",
        "bot:lead@s": "bot:s",
        "bot:leaf@s": "bot:lead@s",
        "bot:7@s": "bot:s",
    }


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("429 rate_limit_error", "429 rate_limit_error"),
        ("TimeoutError", "TimeoutError"),
        (503, "503 service_unavailable"),
        (True, "error"),
        ("Error code: 400 - CANARY-PROMPT is too long", "400 bad_request"),
    ],
)
def test_a_failure_keeps_only_a_status_and_a_kind(error, shown, log, workspace):
    append(log, {"at": AT, "session": "s", "error": error})
    assert [(call.error, call.calls) for call in scanned(workspace)] == [(shown, 0)]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (CALL | {"input": -1}, "input"),
        (CALL | {"output": 40.5}, "output"),
        (CALL | {"cacheRead": 10**15}, "cacheRead"),
        (CALL | {"reasoning": 41}, "contradict"),
        (CALL | {"at": "01/02/2026"}, "time"),
        (CALL | {"at": 0}, "time"),
        ({"at": AT, "input_tokens": 5}, "no token counts"),
    ],
)
def test_a_wrong_line_is_reported_with_its_cause(line, reason, log, workspace):
    append(log, line, CALL)
    assert len(scanned(workspace)) == 1
    ((number, shown),) = skips(workspace)
    assert number == 1 and reason in shown


@given(
    st.dictionaries(st.sampled_from([*CALL, *OURS]), st.none() | st.integers() | st.floats() | st.text(), max_size=3)
)
def test_any_values_give_a_sound_call_or_a_clean_refusal(changes):
    found = Found(Root("", "bot", ""), 1)
    reader = call_log_source("bot").format_of("calls.jsonl").open(Path("calls.jsonl"), None, found)
    try:
        reader.feed(json.dumps(CALL | OURS | changes).encode())
    except (BadRecordError, DecodeError):
        assert found.calls == []
    assert all(0 <= count < 2**63 for count in totals_of(found.calls).values())
    assert {call.task for call in found.calls} <= {task.id for task in found.tasks}


def test_the_example_in_the_docs_shows_up_with_its_tree(home, places, open_workspace):
    page = (Path(__file__).parents[2] / "docs/call-log.md").read_text(encoding="utf-8")
    config, program = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "python"))
    write_config(places, config)
    (home / "agent.py").write_text(program, encoding="utf-8")
    runpy.run_path(str(home / "agent.py"))
    provider = tomllib.loads(config)["call_logs"][0]["provider"]
    assert len([line for line in program.splitlines() if line]) == 10
    assert {(call.task, call.output) for call in scanned(open_workspace())} == {
        (f"{provider}:run-42", 350),
        (f"{provider}:review@run-42", 90),
        (f"{provider}:lint@run-42", 0),
    }
