from datetime import date

import pytest

from adeusage_tui.query.request import Request
from adeusage_tui.reports.savings.expensive_day import expensive_day
from tests.made_tasks import CENT, call, sub_agent
from tests.support import add_calls

DAY = date(2026, 12, 13)  # the day before `NOW`


def on(days_ago, task, cents=15, **fields):
    return call(task, days_ago * 1440, output=cents * 2000 // 3, **fields)


def usual_days(days=range(2, 12)):
    """Each has a task of 30 cents and one of 15."""
    return [one for day in days for one in (on(day, f"large{day}", 30), on(day, f"small{day}"))]


def explained(workspace, first=DAY, last=DAY, **filters):
    return workspace.ask(lambda view: expensive_day(view, Request.parse(**filters), first, last))


def cents(differences, name=str):
    return [(name(one.key), round(one.extra / CENT, 2)) for one in differences]


def test_a_runaway_task_its_model_and_its_cause_are_named(workspace):
    written = {"model": "claude-opus-4-8", "cache_write": 160_000, "output": 0}  # a dollar
    runaway = [call("runaway", 1440 + 20 * at, **written) for at in range(10)]
    calls = [*usual_days(), on(4, "odd", 9000), *runaway, on(1, "errand", 30), on(1, "other")]
    add_calls(workspace, calls, [sub_agent("errand", "runaway")])
    found = explained(workspace)
    assert (found.figures.cost / CENT, found.usual.cost / CENT, found.figures.tasks) == (1045, 45, 2)
    assert cents(found.tasks, lambda node: node.id) == [("claude:runaway", 1000)]
    assert cents(found.models) == [("claude-opus-4-8", 1000)]
    assert cents(found.causes) == [("Cache rebuilds", 828)]  # nine times 160,000 tokens at $5.75 more
    assert found.main_parts["Cache rebuilds"].key.name == "idle"


def test_more_tasks_than_usual_are_named_and_the_usual_ones_are_not(workspace):
    add_calls(workspace, [*usual_days(), on(1, "a", 30), on(1, "b", 15), on(1, "c", 12), on(1, "d", 9)])
    assert cents(explained(workspace).tasks, lambda node: node.id) == [("claude:c", 12), ("claude:d", 9)]


def test_several_days_give_their_most_expensive(workspace):
    add_calls(workspace, [*usual_days(), on(4, "odd", 90)])
    assert explained(workspace, date(2026, 12, 7), DAY).day == date(2026, 12, 10)


def test_the_first_day_is_set_against_those_after_it_but_not_against_today(workspace):
    add_calls(workspace, [on(6, "first", 90), *usual_days(range(3, 6)), on(0, "today")])
    found = explained(workspace, date(2026, 12, 8), date(2026, 12, 8))
    assert (found.compared, found.usual.cost / CENT) == (3, 45)


def test_two_other_days_are_too_few_to_tell_what_is_usual(workspace):
    add_calls(workspace, [*usual_days(range(2, 4)), on(1, "a", 60)])
    found = explained(workspace)
    assert (found.usual, cents(found.models)) == (None, [("claude-sonnet-4-6", 60)])


def test_the_usual_day_is_under_the_same_filters(workspace):
    add_calls(workspace, [*usual_days(), *(on(day, f"api{day}", 3, folder="/work/api") for day in range(1, 9))])
    found = explained(workspace, projects="api")
    assert (found.figures.cost, found.usual.cost, found.tasks) == (3 * CENT, pytest.approx(3 * CENT), [])


def test_a_day_without_calls(workspace):
    add_calls(workspace, usual_days())
    assert explained(workspace).spent.calls == 0


def test_a_day_in_fast_mode_is_put_down_to_that(workspace):
    add_calls(workspace, [*usual_days(), on(1, "a", 30, speed="fast"), on(1, "b", 15)])
    assert cents(explained(workspace).surcharges) == [("Fast mode", 30)]
