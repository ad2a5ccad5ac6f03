"""History that is at risk, and history that is probably lost."""

import json
import os

import pytest

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, now_ms
from adeusage_tui.query.filters import Filters
from adeusage_tui.reports.health.history import unknown_spans
from adeusage_tui.scan.marks import mark_file, set_mark
from tests.limit_lines import SHORT, Rollouts
from tests.lines import NOON, answer, append
from tests.support import install, write_config
from tests.ui.driving import opened, press, screen_text


def work_on(home, *days):
    for day in days:
        append(home, answer(day + 1000, NOON + day * DAY_MS, session=f"s{day}"), name=f"s{day}")


def keep_for(home, days):
    (home / ".claude/settings.json").write_text(json.dumps({"cleanupPeriodDays": days, "env": {}}))


@pytest.fixture
def unknown_after_scan(open_workspace):
    """Scans on that day, and gives the unknown spans in days from NOON."""

    def scan(day, filters=Filters()):  # noqa: B008
        workspace = open_workspace(clock=lambda: NOON + day * DAY_MS)
        workspace.scan()
        spans = workspace.ask(lambda view: unknown_spans(view, filters))
        return [tuple((at - NOON) / DAY_MS if at else None for at in span) for span in spans]

    return scan


@pytest.mark.parametrize(
    ("days", "unknown"),
    [((-29, -10, 0), [(None, -30)]), ((-5, 0), []), ((-200, -29, 0), []), ((-79, -50), [(None, -80)])],
    ids=["history ends where deleting does", "a new user", "nothing is deleted", "not run for a while"],
)
def test_the_first_scan(days, unknown, home, unknown_after_scan):
    work_on(home, *days)
    assert unknown_after_scan(0) == unknown


def test_an_old_file_in_the_clis_folder_shows_that_it_is_not_new(home, unknown_after_scan):
    work_on(home, -5, 0)
    keep_for(home, 60)
    os.utime(home / ".claude/settings.json", ((NOON - 100 * DAY_MS) / 1000,) * 2)
    assert unknown_after_scan(0) == [(None, -60)]


def test_a_pause_longer_than_the_cli_keeps_its_files_stays_unknown_for_that_cli(home, unknown_after_scan):
    work_on(home, 0)
    unknown_after_scan(1)
    work_on(home, 45, 70)
    assert unknown_after_scan(71) == unknown_after_scan(72, Filters(accounts=("claude",))) == [(1, 40)]
    assert unknown_after_scan(72, Filters(providers=("codex",))) == []


def test_a_holiday_through_which_the_scans_went_on_is_known(home, unknown_after_scan):
    work_on(home, 0)
    for day in (1, 25, 50):
        unknown_after_scan(day)
    work_on(home, 70)
    assert unknown_after_scan(71) == []


def test_a_clock_far_ahead_loses_no_day(home, unknown_after_scan):
    work_on(home, 0)
    assert [unknown_after_scan(day) for day in (1, 400, 2)] == [[], [], []]


def test_a_budget_with_unknown_days_is_not_taken_for_room(cli, home, places):
    work_on(home, -9, 0)
    keep_for(home, 10)
    write_config(places, "[budgets]\ndaily = 100\nmonthly = 100")
    budgets = cli("limits", "--no-probe", "--json")["budgets"]
    assert {budget["id"]: budget["partial"] for budget in budgets} == {"daily": False, "monthly": True}
    assert cli("status", "--format", "{today} {month}").count("≥") == 1
    Rollouts(home).call("one", now_ms(), (SHORT, 10, now_ms() + HOUR_MS))
    said = cli("check", "--no-probe", status=4)
    assert said == "Cannot tell. The monthly budget has days that were probably deleted unread.\n"


async def test_unknown_days_are_not_shown_as_nothing_spent(cli, home, open_workspace):
    work_on(home, -29, 0)
    assert cli("summary", "--from", "2026-11-10", "--to", "2026-12-17", "--json")["unknown"] == [
        {"account": "claude", "first": "2026-11-10", "last": "2026-11-17"}
    ]
    cli("summary", "--from", "2026-11-10", "--to", "2026-12-17", "--csv")
    assert "unknown: 2026-11-10 to 2026-11-17 of claude" in cli.stderr
    text = cli("summary", "--from", "2026-10-01", "--to", "2026-10-31")
    assert ("Unknown" in text, "No calls" in text) == (True, False)
    async with opened(open_workspace(clock=lambda: NOON + 1), period="30d") as pilot:
        assert "unknown" not in screen_text(pilot).lower()
        await press(pilot, "plus", "home")
        assert all(words in screen_text(pilot) for words in ("days unknown", "Unknown: probably deleted"))


async def test_the_overview_says_when_the_month_has_unknown_days(home, open_workspace):
    work_on(home, -6, 0)
    keep_for(home, 7)
    workspace = open_workspace(clock=lambda: NOON + 1)
    workspace.scan()
    async with opened(workspace, "overview") as pilot:
        assert all(words in screen_text(pilot) for words in ("Rate", "some days are unknown"))


def test_the_first_run_warns_once_and_doctor_until_something_collects(cli, home, places):
    work_on(home, 0)
    keep_for(home, 14)
    cli("summary")
    assert "after 14 days; `adeusage collect --install`" in cli.stderr
    cli("summary")
    assert cli.stderr == ""
    assert all(words in cli("doctor") for words in ("History is at risk", "cleanupPeriodDays", "collect --install"))
    set_mark(places, "status-scanned")
    assert "at risk" not in cli("doctor")
    os.utime(mark_file(places, "status-scanned"), (1e9, 1e9))
    assert "at risk" in cli("doctor")
    keep_for(home, 3650)
    assert "at risk" not in cli("doctor")


@pytest.mark.parametrize(
    ("policy", "days"), [({}, [30]), ({"maxAge": "2w"}, [14]), ({"maxAge": "soon"}, [30]), ({"enabled": False}, [])]
)
def test_geminis_own_setting_is_followed_and_codex_puts_nothing_at_risk(policy, days, cli, home):
    install("gemini/plain", home)
    install("codex/plain", home)
    (home / ".gemini/settings.json").write_text(json.dumps({"general": {"sessionRetention": policy}}))
    history = cli("doctor", "--json")["history"]
    assert ([folder["keptDays"] for folder in history["deleting"]], history["atRisk"]) == (days, bool(days))
