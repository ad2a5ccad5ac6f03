from datetime import date

import pytest

from adeusage_tui.core.clock import HOUR_MS, WEEK_MS
from adeusage_tui.reports.limits.budgets import billing_month
from adeusage_tui.reports.limits.planning import limits_answer
from adeusage_tui.reports.overview import overview_of
from benchmarks.forecast_error import bursty, idle, office, replay, steady
from tests.reports.plans import USD, Plans, at


@pytest.fixture
def plans(open_workspace, places):
    return Plans(open_workspace, places)


def verdict(plans):
    return plans.ask(limits_answer).close_up.row.verdict


@pytest.mark.parametrize(
    ("readings", "tone", "text", "allowance"),
    [
        ({-60: 30, 0: 60}, "warn", "full at 15:20 at this rate, 1 h 40 min early", "13% an hour would last"),
        ({-60: 30, 0: 40}, "good", "lasts at this rate, with about 30% left", "20% an hour would last"),
        ({-100: 40, 0: 40}, "good", "not rising: 60% left at the reset", "20% an hour would last"),
        ({0: 40}, "unknown", "too few readings for a forecast", "20% an hour would last"),
        ({-60: 90, 0: 100}, "bad", "full until 17:00, 3 h from now", ""),
        ({-90: 10, -40: 20}, "unknown", "the reading is stale, so there may be less left", ""),
    ],
)
def test_verdicts(readings, tone, text, allowance, plans):
    plans.read(readings)
    said = verdict(plans)
    assert (said.tone, said.text, said.allowance) == (tone, text, allowance)


@pytest.mark.parametrize(
    ("habit", "duration_ms", "points"),
    [(steady, 5 * HOUR_MS, 3), (bursty, 5 * HOUR_MS, 20), (idle, 5 * HOUR_MS, 1), (office, WEEK_MS, 20)],
)
def test_the_forecasts_median_error_on_replayed_histories(habit, duration_ms, points):
    assert replay(habit, duration_ms, 60).median_points <= points


def test_no_reading_and_an_ended_window_are_not_room(plans):
    assert plans.ask(limits_answer).advice.headline == "No limit has been read yet"
    plans.read({-20: 5}, resets=-10)
    assert plans.ask(limits_answer).advice[:2] == ("unknown", "Cannot tell how much is left")


def test_what_a_percent_is_worth_and_what_ate_the_window(plans):
    plans.spend({-400: 20})
    plans.read({-399: 50}, resets=-200)
    plans.spend({-100: 6, -50: 9})
    plans.spend({-10: 5}, task="two", project="api", model="small-sonnet")
    plans.spend({-10: 70}, "work", task="three")
    plans.read({-99: 12, -49: 30, -9: 40})
    seen = plans.ask(limits_answer).close_up
    assert (seen.worth.per_percent, seen.past.worth.per_percent) == pytest.approx((0.5 * USD, 0.4 * USD))
    assert seen.past.peaks == ((at(-200), 0.5),)
    assert [(consumer.name, consumer.share) for consumer in seen.consumers.projects] == [("shop", 0.75), ("api", 0.25)]
    assert [consumer.key for consumer in seen.consumers.tasks] == ["claude:one", "claude:two"]


def test_a_rise_without_local_calls_is_told_and_does_not_cheapen_the_percent(plans):
    plans.spend({-100: 10})
    plans.read({-99: 20, -60: 20, 0: 45})
    seen = plans.ask(limits_answer).close_up
    assert (seen.rise_elsewhere, seen.worth.per_percent) == pytest.approx((0.25, 0.5 * USD))


@pytest.mark.parametrize(
    ("percent", "headline"),
    [
        (80, "A large task fits on Claude Code"),
        (92, "A median task fits on Claude Code, a large one not"),
        (96, "Too little left for a median task on Claude Code"),
        (100, "No room until 17:00"),
    ],
)
def test_whether_a_task_fits(percent, headline, plans):
    plans.usual_tasks()
    plans.spend({0: percent})
    plans.read({0: percent})
    assert plans.ask(limits_answer).advice.headline == headline


def test_the_account_with_most_room_is_found_in_money(plans):
    plans.spend({-1: 2})
    plans.read({0: 20})
    plans.spend({-1: 60}, "work", "two")
    plans.read({0: 60}, "work")
    assert plans.ask(limits_answer).advice.roomiest == "work"


def test_working_hours_add_a_pace_to_long_windows(open_workspace, places):
    plans = Plans(
        open_workspace,
        places,
        '[limits]\nworking_days = ["mon", "tue", "wed", "thu", "fri"]\nworking_hours = "09:00-17:00"',
    )
    plans.read({0: 10})
    plans.read({0: 10}, hours=168, resets=(4 * 24 + 10) * 60)  # Monday to Monday
    short, long = (row.gauge for row in plans.ask(limits_answer).cards[0].rows)
    assert (short.working_pace, long.working_pace, long.window.pace) == (None, 53, 37)  # 21 of 40 h, and 62 of 168


@pytest.mark.parametrize(
    ("today", "day", "month"),
    [
        ("2026-03-11", 15, "2026-02-15 2026-03-14"),
        ("2026-03-15", 15, "2026-03-15 2026-04-14"),
        ("2026-03-01", 31, "2026-02-28 2026-03-30"),
        ("2026-01-02", 5, "2025-12-05 2026-01-04"),
    ],
)
def test_billing_months(today, day, month):
    assert " ".join(map(str, billing_month(date.fromisoformat(today), day))) == month


def test_budgets_are_gauges_and_a_plan_has_a_value(open_workspace, places):
    config = "[budgets]\ndaily = 20\nmonthly = 200\nbilling_day = 10"
    plans = Plans(open_workspace, places, config, work="monthly_price = 20")
    plans.spend({-3 * 1440: 500, -1440: 35, -5: 15}, "work")
    budgets, *accounts = plans.ask(limits_answer).cards
    assert [(row.gauge.window.percent, row.gauge.window.pace) for row in budgets.rows] == [(75, 58), (25, 5)]
    assert [(card.value.tally.cost, card.value.price) for card in accounts if card.value] == [(50 * USD, 20 * USD)]
    plans.spend({-1: 1}, model="acme-coder-9")
    assert not any(row.gauge.is_sure for row in plans.ask(limits_answer).cards[0].rows)


def test_the_overview(plans):
    plans.spend({-8 * 1440: 100, -3 * 1440: 62, -120: 5})
    plans.spend({-20: 1, -1: 2}, task="two")
    seen = plans.ask(overview_of)
    assert (seen.today.cost, seen.burn_per_hour, seen.month_spending.tally.cost) == (8 * USD, 6 * USD, 170 * USD)
    assert seen.month_spending.projected == pytest.approx((170 + 10 * (20 + 10 / 24)) * USD)
    assert [(row.task.id, bool(row.running)) for row in seen.tasks] == [("claude:two", True), ("claude:one", False)]


def test_a_spent_budget_is_named_although_the_plan_has_room(open_workspace, places):
    plans = Plans(open_workspace, places, "[budgets]\ndaily = 5")
    plans.spend({-1: 6})
    plans.read({0: 10})
    advice = plans.ask(limits_answer).advice
    assert (advice.tone, advice.reasons[0]) == ("warn", "the daily budget is spent")
