import random

import pytest

from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.reports.tasks.in_period import most_spent_first
from adeusage_tui.reports.tasks.listing import task_listing
from adeusage_tui.reports.tasks.nodes import walk
from tests.made_tasks import CENT, DAY, MINUTE, NOW, call, failure, main_thread, sub_agent
from tests.support import add_calls

TODAY = Request(PeriodChoice("today"))


@pytest.fixture
def workspace(open_workspace):
    return open_workspace(clock=lambda: NOW)


def listed(workspace, request=TODAY):
    return workspace.ask(lambda view: task_listing(view, request))


def described(listing):
    tasks = walk(most_spent_first(listing.top_tasks))
    rows = [(depth, task.node.id, task.node.title, task.node.all, task.spent) for depth, task in tasks]
    return rows, [sorted(figure, key=str) if isinstance(figure, list) else figure for figure in listing.totals]


@pytest.mark.parametrize("seed", range(6))
def test_a_list_that_followed_the_ledger_equals_one_made_afresh(workspace, seed):
    chance, names = random.Random(seed), "abcdefgh"
    filters = [NO_FILTERS, Filters(branches=("main",))][seed % 2]
    between = (NOW - DAY - 7 * MINUTE, NOW - 8 * MINUTE) if seed % 3 == 0 else None
    request = Request(PeriodChoice("7d"), filters, between)
    for step in range(30):
        name, ago = chance.choice(names), chance.choice([1, 10, 600, 1445, 5000, 20_000]) + chance.random()
        calls = [chance.choice([call, call, failure])(name, ago, branch=chance.choice(["main", "fix", ""]))]
        task = sub_agent(name, chance.choice(names)) if chance.random() < 0.5 else main_thread(name, branch="main")
        task.title, task.title_order = f"title {step}", step
        add_calls(workspace, *chance.choice([(calls, []), (calls, []), ([], [task]), (calls, [task])]))
        afresh = workspace.ask(lambda view: task_listing(view.with_own_caches(), request))
        assert described(listed(workspace, request)) == described(afresh)


def test_a_new_call_and_a_new_task_leave_the_other_trees_as_they_are(workspace):
    add_calls(workspace, [call("quiet", 600), call("busy")])
    before = set(listed(workspace).top_tasks)
    add_calls(workspace, [call("busy", 1), call("new", 1)], [main_thread("new")])
    assert [task.node.id for task in listed(workspace).top_tasks if task in before] == ["claude:quiet"]


def test_the_median_is_of_sessions_with_a_known_cost_in_the_period(workspace):
    calls = [call("a", 9000, output=10**6), call("a"), call("helper@b"), call("b"), call("c", output=20_000)]
    add_calls(workspace, [*calls, call("unpriced", model="mystery"), failure("failed")])
    totals = listed(workspace).totals
    assert (totals.median, totals.sessions, totals.sub_agents) == (3 * CENT, 4, 1)


def test_the_smallest_of_very_many_branches_are_summed_as_one(workspace):
    add_calls(workspace, [call("s", branch=f"b{number}", output=2000 * number) for number in range(1, 104)])
    by_branch = listed(workspace).totals.by_branch
    assert (len(by_branch), by_branch[-1].key, by_branch[-1].tally.cost) == (101, None, 3 * (1 + 2 + 3) * CENT)
