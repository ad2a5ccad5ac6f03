"""What each account's answer rests on."""

import pytest

from adeusage_tui.reports.limits.percent_worth import weekly_percent_worth
from adeusage_tui.reports.limits.planning import cards_to_answer, limits_answer, most_telling_first
from tests.reports.plans import USD, Plans

WEEK = {"hours": 168, "resets": 3 * 1440}


def cards(plans):
    return {card.name: card for card in plans.ask(limits_answer).cards}


def answer(plans):
    return cards(plans)["claude"].answer


def evidence(plans):
    return plans.ask(limits_answer).close_up.evidence


def ended_at(percent):
    """Readings that rose by six points and have stood still for 40 minutes."""
    return {-70: percent - 6, -60: percent - 4, -50: percent - 2, -40: percent, 0: percent}


@pytest.mark.parametrize(("short", "week", "name"), [(20, 85, "weekly"), (85, 20, "5-hour")])
def test_without_calls_to_price_them_the_fullest_window_decides(short, week, name, plans):
    plans.read({0: short})
    plans.read({0: week}, **WEEK)
    assert answer(plans).text == f"Go ahead: 15% left of the {name} limit, and nothing else is using it"


def test_one_reading_does_not_size_a_plan(plans):
    plans.usual_tasks()
    plans.spend({-20: 0.6})
    plans.read({0: 5})
    plans.read({0: 40}, **WEEK)
    assert (evidence(plans).worth, answer(plans).brief, answer(plans).tone) == (None, "Go ahead: 60% left", "good")
    assert "task" not in answer(plans).text


@pytest.mark.parametrize(
    ("readings", "worth"),
    [({-9: 50, -6: 60, -3: 70}, None), ({-9: 1, -6: 2, -3: 3, 0: 4}, None), (ended_at(56), 0.7 * USD)],
)
def test_a_plan_is_sized_by_enough_rises(readings, worth, plans):
    plans.work(readings, 0.7, **WEEK)
    assert plans.ask(lambda view: weekly_percent_worth(view, "claude")) == pytest.approx(worth)


@pytest.mark.parametrize("morning", [{}, {-1: 0.5}, {-700: 3, -1: 0.5}])
def test_a_rise_from_another_device_overnight_is_told_and_left_out(morning, plans):
    plans.work({-930: 10, -920: 12, -910: 14, -900: 16}, 0.5, **WEEK)
    plans.spend(morning)
    plans.read({0: 41}, **WEEK)
    assert (evidence(plans).elsewhere, evidence(plans).worth.per_percent) == pytest.approx((0.25, 0.5 * USD))


def test_calls_without_a_price_size_nothing(plans):
    plans.work(ended_at(20), 1)
    plans.spend({-61: 1, -51: 1}, model="acme-coder-9")
    assert (evidence(plans).worth, evidence(plans).elsewhere) == (None, 0)


def test_a_young_window_is_sized_by_earlier_ones(plans):
    plans.work({-400: 0, -390: 2, -380: 4, -370: 6}, 0.4, resets=-200)
    plans.read({0: 1})
    assert evidence(plans).worth.per_percent == pytest.approx(0.4 * USD)


@pytest.mark.parametrize(
    ("percent", "word", "ending"),
    [
        (80, "Go ahead", "; a large task fits"),
        (92, "Go ahead", "; a typical task fits, a large one does not"),
        (96, "Barely", "; a typical task takes about 6%"),
        (100, "Hold off", "full until 17:00, 3 h from now; the 5-hour limit is used up"),
    ],
)
def test_whether_a_task_fits(percent, word, ending, plans):
    plans.usual_tasks()
    plans.work(ended_at(percent), 1)
    assert (answer(plans).word, answer(plans).text[-len(ending) :]) == (word, ending)


def test_running_work_counts_against_the_room(plans):
    plans.usual_tasks()
    plans.work({-30: 60, -20: 66, -10: 72, 0: 76}, 1, **WEEK)  # $16 in half an hour, and $24 are left
    assert answer(plans).more[1:3] == (
        ", of which running work at $32.00/h will take about 16%",
        "; a typical task fits, a large one does not",
    )
    plans.minute = 1
    plans.spend({1: 6}, task="another")
    plans.read({1: 82}, **WEEK)
    assert answer(plans).text == "Hold off: running work will take the last 18% at the present $44.00/h"


def test_a_rate_that_is_too_low_to_fill_the_window_is_not_named_as_the_cause(plans):
    plans.work({minute: 100 + minute / 2 for minute in range(-120, -39, 10)}, 2)
    plans.spend({-1: 0.05})  # $0.10 an hour, where the gauge rose by 18 points of $2 in the last hour
    plans.read({0: 88})
    assert answer(plans).word == "Hold off"
    assert answer(plans).more[0] == " at its recent rate"


def test_the_account_that_is_about_to_fill_is_not_starred(plans):
    plans.work({minute: 60 + minute / 2 for minute in range(-120, 1, 10)}, 2, "work")
    plans.work(ended_at(14), 0.2)
    seen = cards(plans)
    assert [name for name, card in seen.items() if card.has_most_room] == ["claude"]
    assert seen["Day job"].answer.text.startswith("Hold off: full at 15:20 at the present $")
    assert seen["Day job"].answer.text.endswith("/h, 1 h 40 min before its reset")


def test_most_room_is_found_in_money(plans):
    plans.work(ended_at(20), 0.1)
    plans.work(ended_at(60), 1, "work")
    assert [name for name, card in cards(plans).items() if card.has_most_room] == ["Day job"]


def test_the_window_with_the_least_money_left_decides_although_another_is_fuller(plans):
    plans.work({-70: 0, -60: 20, -50: 40, -40: 50, 0: 50}, 0.6)
    plans.read({-70: 70, -60: 72, -50: 74, -40: 75, 0: 75}, **WEEK)  # $150 are left of this, and $30 of the other
    assert answer(plans).gauge == "claude/5h"


def test_an_account_with_two_full_windows_waits_for_the_later_reset(plans):
    plans.read({0: 100})
    plans.read({0: 100}, **WEEK)
    assert answer(plans).brief == "Hold off: full until Sat 14:00"


def test_a_models_full_window_is_named_but_stops_no_other(plans):
    plans.read({0: 10})
    plans.read({0: 100}, scope="sonnet", **WEEK)
    assert answer(plans)[:2] == ("warn", "Go ahead")
    assert answer(plans).text.endswith("; the weekly Sonnet limit is full until Sat 14:00")


def test_no_reading_an_old_one_and_an_ended_window_are_not_room(plans):
    assert answer(plans).text == "Cannot tell: no reading yet"
    plans.read({-20: 5}, resets=-10)
    assert answer(plans).text == "Cannot tell: no reading since the reset 10 min ago"
    plans.read({-5: 5})
    plans.minute = 55
    assert answer(plans).text == "Cannot tell: 95% was left 1 h ago"


@pytest.mark.parametrize("readings", [{}, {0: 10}])
def test_a_spent_budget_leads_with_or_without_a_plan(readings, open_workspace, places):
    plans = Plans(open_workspace, places, "[budgets]\ndaily = 5")
    plans.spend({-1: 9.1})
    plans.read(readings)
    heads = most_telling_first(cards_to_answer(plans.ask(limits_answer).cards))
    assert heads[0].answer.brief == "Hold off: the daily budget is at 182%"
    assert {card.answer.word for card in heads} == {"Hold off"}
