import copy
import pickle
from decimal import Decimal

import pytest

from adeusage_tui import Usage
from adeusage_tui.contracts.tasks import Task
from adeusage_tui.core.errors import AdeusageError
from tests.made_tasks import call, main_thread, sub_agent
from tests.support import add_calls


@pytest.fixture
def usage(home):
    with Usage(home) as usage:
        yield usage


@pytest.fixture
def task(workspace, usage):
    calls = [
        call("main", 60, output=1),
        call("a", 50),
        call("main", 40, model="claude-haiku-4-5", output=0, cache_read=1),
    ]
    add_calls(workspace, calls, [main_thread("main"), sub_agent("a", "main")])
    return usage.task("ma")


def test_calls_are_plain_sequences_that_add_up_exactly(task):
    assert sum(call.cost for call in task.all_calls) == task.all.cost == Decimal("0.0150151")
    assert ([call.turn for call in task.calls], len(task.all_calls)) == ([1, 2], 3)
    assert task.calls[-1].model_dump(mode="json")["cost"] == "0.0000001"


def test_the_calls_are_no_part_of_a_tasks_value(usage, task):
    parsed = Task.model_validate_json(task.model_dump_json())
    assert task == usage.tasks()[0] == parsed == pickle.loads(pickle.dumps(task))
    assert copy.deepcopy(task).calls == task.calls
    with pytest.raises(AdeusageError, match="not read from a ledger"):
        list(parsed.calls)


def test_filters_narrow_a_tasks_calls_but_not_its_whole_cost(usage, task):
    sonnet = usage.task("ma", models="*sonnet*")
    assert (len(sonnet.calls), len(sonnet.all_calls), sonnet.in_period.cost) == (1, 2, Decimal("0.015015"))
    assert sonnet.all == task.all
    with pytest.raises(AdeusageError, match="unknown model"):
        usage.task("ma", models="claude-sonet-4-6")
