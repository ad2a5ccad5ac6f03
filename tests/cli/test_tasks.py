import csv
import io
from decimal import Decimal

import pytest

from adeusage_tui.contracts.tasks import Call, Task
from tests.made_tasks import call, failure, main_thread, sub_agent
from tests.support import add_calls, install

SHAPES = {"inputTokens": "input", "outputTokens": "output", "cacheReadTokens": "cacheRead"}


@pytest.mark.parametrize("recording", ["claude/nested-subagent", "codex/subagent-nested"])
def test_each_recorded_call_is_in_its_task_and_answers_the_one_prompt(cli, home, recording):
    billed = [call for call in install(recording, home)["calls"] if call["in_transcript"]]
    tasks = {task["id"]: task for task in cli("tasks", "--json")}
    top = next(iter(tasks.values()))
    calls = cli("calls", top["id"], "--all", "--json")

    listed = [(tasks[call["task"]]["agent"] or "", *(call[name] for name in SHAPES)) for call in calls]
    assert sorted(listed) == sorted((call["agent"] or "", *(call[name] for name in SHAPES.values())) for call in billed)
    assert {call["prompt"] for call in calls} == {1}
    assert sum(Decimal(call["cost"]) for call in calls) == Decimal(top["all"]["cost"])
    assert [Task.model_validate(task).model_dump(mode="json") for task in tasks.values()] == list(tasks.values())
    assert all(list(Call.model_validate(call).model_dump()) == list(call) for call in calls)


def test_a_fork_names_its_origin_and_counts_its_own_prompts(cli, home):
    install("codex/fork", home)
    origin, fork = sorted(cli("tasks", "--json"), key=lambda task: task["startedAt"])
    assert (fork["forkedFrom"], fork["parent"]) == (origin["id"], None)
    assert {call["prompt"] for call in cli("calls", fork["id"], "--json")} == {1}


@pytest.fixture
def tasks(workspace):
    calls = [
        call("1234567890", 60, duration_ms=2500, truncated=True),
        failure("1234567890", 50),
        call("helper", 40, output=4000),
        call("helper", 30, model="mystery"),
        call("cheap", 3000, output=10),
    ]
    tasks = [main_thread("1234567890", title="=SUM(A1) [red]\x1b"), sub_agent("helper", "1234567890", role="Explore")]
    add_calls(workspace, calls, tasks)


def test_the_table_shows_trees_most_expensive_first_with_ids_that_work(cli, tasks):
    lines = [line.split() for line in cli("tasks").splitlines() if "shop" in line]
    assert [(words[0], *words[-3:-1]) for words in lines] == [
        ("12345678", "$0.01", "≥$0.07"),
        ("helper", "≥$0.06", "≥$0.06"),
        ("cheap", "<$0.01", "<$0.01"),
    ]
    shown = cli("calls", lines[0][0])
    assert all(text in shown for text in ("[red]\ufffd", "2.5 s", "truncated", "529 overloaded_error", "--all"))
    assert "mystery" not in shown
    assert "mystery" in cli("calls", lines[0][0], "--all")


def test_from_and_to_choose_the_trees(cli, tasks):
    assert [task["id"] for task in cli("tasks", "--to", "2026-12-13", "--json")] == ["claude:cheap"]
    assert cli("tasks", "--from", "2020-01-01", "--to", "2020-01-02", "--json") == []


def test_csv_has_exact_costs_and_no_formulas(cli, tasks):
    task = next(csv.DictReader(io.StringIO(cli("tasks", "--csv"))))
    assert (task["title"][:5], task["allCost"], task["allUnpricedCalls"], task["ownFailed"]) == (
        "'=SUM",
        "0.075",
        "1",
        "1",
    )
    calls = list(csv.DictReader(io.StringIO(cli("calls", "123", "--all", "--csv"))))
    assert [call["cost"] for call in calls] == ["0.015", "0", "0.06", ""]
    assert (calls[0]["at"], calls[0]["truncated"]) == ("2026-12-14T11:00:00.000Z", "true")


def test_an_unknown_id_is_a_wrong_call(cli, tasks):
    assert cli("calls", "helpre", "--json", status=2) == ""
    assert "the nearest: claude:helper" in cli.stderr
