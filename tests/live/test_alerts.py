from concurrent.futures import ThreadPoolExecutor

import pytest

from adeusage_tui.live.alerts import fire_alerts
from tests.reports.plans import Plans, at
from tests.support import eventually
from tests.systems import needs_sh, only_on_windows


@pytest.fixture
def make(open_workspace, places):
    return lambda config="": Plans(open_workspace, places, config)


def titles(plans):
    return [alert.title for alert in fire_alerts(plans.workspace)]


def test_a_threshold_fires_once_a_window_across_panes_and_restarts(make):
    plans = make("[alerts]\nforecast = false")
    plans.read({0: 91})
    with ThreadPoolExecutor(4) as pool:
        fired = pool.map(titles, [make("[alerts]\nforecast = false") for _ in range(4)])
    assert [title for own in fired for title in own] == ["Claude Code · 5 hours is at 91%"]
    plans.minute = 1
    plans.read({1: 92}, resets=182)  # the same reset, reported a little later
    assert titles(plans) == []
    plans.minute = 300
    plans.read({300: 70}, resets=480)
    assert titles(plans) == ["Claude Code · 5 hours is at 70%"]


def test_a_forecast_to_run_out_and_the_reset_of_a_full_window(make):
    plans = make("[alerts]\nthresholds = []")
    plans.read({-60: 30, 0: 60})
    assert (titles(plans), titles(plans)) == (["Claude Code · 5 hours is running out"], [])
    plans.read({80: 100})
    plans.read({80: 99}, "codex")
    plans.minute = 181
    assert (titles(plans), titles(plans)) == (["Claude Code · 5 hours has reset"], [])


def test_budgets_and_dear_tasks(make):
    plans = make("[alerts]\ntask_cost = 5\nforecast = false\n[budgets]\ndaily = 20")
    plans.spend({-200: 9}, task="ended")
    plans.spend({-1: 4})
    assert titles(plans) == []
    plans.spend({0: 1})
    assert (titles(plans), titles(plans)) == (["Daily budget is at 70%", "A task has passed $5.00"], [])


@pytest.mark.parametrize(("config", "minute"), [("[alerts]\nenabled = false", 0), ("", -45)])
def test_no_alert_when_switched_off_or_from_a_stale_reading(config, minute, make):
    plans = make(config)
    plans.read({minute: 95})
    assert titles(plans) == []


@needs_sh
def test_the_users_command_gets_values_as_variables_and_runs_none(make, home):
    variables = " ".join(f"$ADEUSAGE_ALERT_{name}" for name in ("KIND", "PROJECT", "COST_USD", "PERCENT", "RESETS_AT"))
    plans = make(f"[alerts]\ntask_cost = 5\ncommand = 'echo \"{variables}\" >> told; exit 7'")
    plans.spend({0: 6}, project="$(echo ran)")
    plans.read({0: 70})
    fire_alerts(plans.workspace)
    told = home / "told"
    eventually(lambda: told.exists() and told.read_text().count("\n") == 2)
    assert told.read_text().splitlines() == [f"threshold   70 {at(180)}", "task $(echo ran) 6.00  "]
    assert "status 7" in eventually(lambda: plans.workspace.warnings.get("alert command"))


@only_on_windows
def test_no_value_gets_out_of_its_quotes_in_cmd(make, home):
    plans = make("[alerts]\ntask_cost = 5\ncommand = 'echo \"%ADEUSAGE_ALERT_PROJECT%\">told& exit 7'")
    plans.spend({0: 6}, project='a" & mkdir ran & "b')
    fire_alerts(plans.workspace, wait=True)
    assert not (home / "ran").exists()
    assert (home / "told").read_text() == "\"a' & mkdir ran & 'b\"\n"
    assert "status 7" in plans.workspace.warnings["alert command"]


def test_a_raised_budget_alerts_again(make):
    plans = make("[budgets]\ndaily = 5")
    plans.spend({-1: 8})
    assert (titles(plans), titles(make("[budgets]\ndaily = 8"))) == (
        ["Daily budget is at 160%"],
        ["Daily budget is at 100%"],
    )
