from datetime import date

import pytest

from adeusage_tui.core.clock import HOUR_MS, now_ms
from adeusage_tui.query.filters import Filters
from adeusage_tui.reports.limits.budgets import billing_month
from adeusage_tui.reports.limits.planning import limits_answer
from adeusage_tui.reports.overview import overview_of
from tests.limit_lines import SHORT, Rollouts
from tests.reports.plans import USD, Plans, at


def verdict(plans):
    return plans.ask(limits_answer).close_up.row.verdict


@pytest.mark.parametrize(
    ("readings", "tone", "text"),
    [
        ({-60: 30, 0: 60}, "bad", "full at 15:20"),
        ({-60: 30, 0: 40}, "good", "on course for 55%"),
        ({-60: 0, 0: 46}, "warn", "on course for 92%"),
        ({-120: 0, -60: 30, -15: 60, 0: 60}, "good", "not rising"),
        ({0: 52.5}, "good", "47% left"),  # beside 53% used
        ({0: 93}, "bad", "7% left"),
        ({-60: 90, 0: 100}, "bad", "full until 17:00"),
        ({-90: 10, -40: 20}, "unknown", "as of 40 min ago"),
    ],
)
def test_verdicts(readings, tone, text, plans):
    plans.read(readings)
    assert verdict(plans) == (tone, text)


@pytest.mark.parametrize(
    ("readings", "text"),
    [
        ({-1440: 20, 0: 44}, "on course for 50%"),  # one sitting: a point an hour for six hours
        ({-4320: 8, -1440: 24, 0: 34}, "on course for 55%"),  # a habit: ten points a day for 2.1 days
    ],
)
def test_a_weeks_rate_is_carried_further_once_it_is_a_habit(readings, text, plans):
    plans.read(readings, hours=168, resets=3 * 1440)
    assert verdict(plans).text == text


def test_what_ate_the_window_and_how_high_the_last_one_got(plans):
    plans.read({-399: 50}, resets=-200)
    plans.spend({-100: 6, -50: 9})
    plans.spend({-10: 5}, task="two", project="api", model="small-sonnet")
    plans.spend({-10: 70}, "work", task="three")
    plans.read({-99: 12, -49: 30, -9: 40})
    seen = plans.ask(limits_answer).close_up
    assert seen.evidence.peaks == ((at(-200), 0.5),)
    assert [(consumer.name, consumer.share) for consumer in seen.consumers.projects] == [("shop", 0.75), ("api", 0.25)]
    assert [consumer.key for consumer in seen.consumers.tasks] == ["claude:one", "claude:two"]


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


def test_the_overviews_figures(plans):
    plans.spend({-8 * 1440: 100, -3 * 1440: 62, -120: 5})
    plans.spend({-20: 1, -1: 2}, task="two")
    seen = plans.ask(overview_of)
    assert (seen.today.cost, seen.burn_per_hour, seen.month_spending.tally.cost) == (8 * USD, 6 * USD, 170 * USD)
    assert seen.month_spending.projected == pytest.approx((170 + 10 * (20 + 10 / 24)) * USD)


def test_a_projects_budget_counts_its_calls_alone_and_its_name_can_be_masked(open_workspace, places):
    plans = Plans(open_workspace, places, "[budgets.projects.shop]\ndaily = 10")
    plans.spend({-1: 4})
    plans.spend({-1: 50}, task="two", project="api")
    answer = plans.ask(lambda view: limits_answer(view, mask=lambda noun, name: f"{noun} 1"))
    assert [(row.gauge.window.label, row.gauge.window.percent) for row in answer.cards[0].rows] == [
        ("Day · project 1", 40)
    ]
    assert [consumer.name for consumer in answer.close_up.consumers.projects] == ["shop"]
    assert "shop" not in answer.cards[0].answer.text


def test_a_clients_budget_is_masked_as_a_client(open_workspace, places):
    config = '[[clients]]\nname = "Acme"\nfolders = ["/code/shop"]\n[budgets.clients.Acme]\ndaily = 10'
    plans = Plans(open_workspace, places, config)
    plans.spend({-1: 4})
    answer = plans.ask(lambda view: limits_answer(view, mask=lambda noun, name: f"{noun} 1"))
    assert [row.gauge.window.label for row in answer.cards[0].rows] == ["Day · client 1"]


def test_a_filter_on_the_cli_narrows_the_overviews_gauges_as_it_does_the_limits_page(plans):
    plans.read({0: 50})
    plans.read({0: 20}, "codex")
    seen = plans.ask(lambda view: overview_of(view, Filters(providers=("codex",))))
    assert [card.name for card in seen.cards] == ["codex"]


@pytest.mark.parametrize(
    ("plan", "shown"),
    [("prolite", "Pro Lite"), ("pro", "Pro"), ("edu_plus", "Edu Plus"), ("SuperGrok Heavy", "SuperGrok Heavy")],
)
def test_a_plan_is_named_in_words(plan, shown, home, cli):
    Rollouts(home).call("one", now_ms(), (SHORT, 10, now_ms() + HOUR_MS), plan_type=plan)
    assert f" · {shown}\n" in cli("limits", "--no-probe")
