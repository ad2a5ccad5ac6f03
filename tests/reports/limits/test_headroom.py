"""Which gauge, and which account, the advice rests on."""

import pytest

from adeusage_tui.reports.limits.planning import limits_answer
from tests.reports.plans import Plans

WEEK = {"hours": 168, "resets": 3 * 1440}


@pytest.fixture
def plans(open_workspace, places):
    return Plans(open_workspace, places)


def advice(plans):
    return plans.ask(limits_answer).advice


@pytest.mark.parametrize(("short", "week", "gauge"), [(20, 85, "claude/7d"), (85, 20, "claude/5h")])
def test_without_calls_to_price_them_the_fullest_window_decides(short, week, gauge, plans):
    plans.read({0: short})
    plans.read({0: week}, **WEEK)
    assert (advice(plans).headline, advice(plans).gauge) == ("15% left on Claude Code", gauge)


def test_the_window_with_the_least_money_left_decides_although_another_is_fuller(plans):
    plans.spend({-2000: 590, -10: 10})
    plans.read({0: 20})  # $10 for 20%, so $40 are left
    plans.read({0: 60}, **WEEK)  # $600 for 60%, so $400 are left
    assert advice(plans).reasons[0] == "5 hours: 80% left, about $40.00 of use"


def test_an_account_with_two_full_windows_waits_for_the_later_reset(plans):
    plans.read({0: 100})
    plans.read({0: 100}, **WEEK)
    assert advice(plans).headline == "No room until Sat 14:00"


def test_of_two_full_accounts_the_one_that_resets_first_is_named(plans):
    plans.read({0: 100})
    plans.read({0: 100}, "work", resets=60)
    assert advice(plans).headline == "No room until 15:00"


def test_of_two_windows_that_run_out_the_first_to_do_so_is_named(plans):
    plans.read({-60: 30, 0: 60})
    plans.read({-1440: 20, 0: 50}, **WEEK)
    assert "full at 15:20 at this rate" in advice(plans).reasons
