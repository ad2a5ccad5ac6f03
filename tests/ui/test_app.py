import csv
import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.reports.limits.alerts import Alert
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.updates import Updates
from tests.lines import append
from tests.support import write_config
from tests.ui.driving import click_on, opened, press, screen_text, settle

HOSTILE = "[/x][red]\x1b[2J#(id)漢"


async def test_page_period_sort_and_theme_are_remembered(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "minus", "3", "S")
        pilot.app.theme = "nord"
    async with opened(plans.workspace, None) as pilot:
        app = pilot.app
        assert (app.shared.navigation.page, app.shared.request.period.name, app.theme) == ("tasks", "7d", "nord")
        assert "▴In period" in screen_text(pilot)


async def test_a_saved_config_applies_and_a_wrong_one_is_named(plans, places):
    async with opened(plans.workspace) as pilot:
        for text in ('currency = "EUR"\nexchange_rate = 2\n', "curency = 1\n"):
            write_config(places, text + places.config_file.read_text())
            plans.workspace.reload()
            pilot.app.notice_change()
            await settle(pilot)
            assert "€60.00" in screen_text(pilot)
        assert "⚠" in screen_text(pilot).splitlines()[1]


async def test_the_header_has_each_tightest_window_and_counts_skipped_lines(plans, home):
    plans.read({0: 93})
    append(home, b"{oops\n")
    plans.workspace.scan()
    async with opened(plans.workspace, "tasks") as pilot:
        header, warning, *_ = screen_text(pilot).splitlines()
        assert all(part in header for part in ("claude 5h 93%!!", "⚠ 1", "● live", "1 min"))
        assert "1 line skipped" in warning


async def test_an_error_in_a_page_is_shown_and_logged_and_the_rest_goes_on(plans, places, monkeypatch):
    monkeypatch.setattr("adeusage_tui.ui.pages.limits.page.limits_answer", lambda *_: 1 / 0)
    async with opened(plans.workspace) as pilot:
        await pilot.press("2")
        await settle(pilot, warnings=True)
        assert "cannot show this page: ZeroDivisionError" in screen_text(pilot)
        assert "ZeroDivisionError" in places.log_file.read_text()
        await press(pilot, "1")
        assert "$33.00" in screen_text(pilot)


async def test_masking_hides_names_on_every_page(demo):
    names = ("storefront", "billing", "Apple", "feat/", "/home/dev")
    async with opened(demo, size=(200, 50)) as pilot:
        assert "storefront" in screen_text(pilot)
        for key in ("x", "tab", "tab", "tab", "enter", "0", "2", "3", "space", "enter"):
            await press(pilot, key)
            assert [name for name in names if name in screen_text(pilot)] == [], key


async def test_users_text_stays_text_on_every_page(plans):
    plans.spend({0: 99}, task="odd", project=HOSTILE.replace("/", ""), title=HOSTILE)
    plans.spend({0: 1}, task="odd", model=HOSTILE)
    plans.read({0: 50})
    async with opened(plans.workspace, size=(200, 50)) as pilot:
        for key in ("1", "0", "2", "3", "enter", "i"):
            await press(pilot, key)
            assert ("[/x][red]\ufffd[2J#(id)漢" in screen_text(pilot), "\x1b" in screen_text(pilot)) == (True, False), (
                key
            )


async def test_a_table_is_copied_and_saved_as_csv(plans, tmp_path):
    plans.spend({0: 50}, task="odd", project="=1+1")
    async with opened(plans.workspace) as pilot:
        pilot.app.save_folder = tmp_path
        await press(pilot, "tab", "tab", "C", "e", "e")
        rows = [(row["project"], row["cost_usd"]) for row in csv.DictReader(pilot.app.clipboard.splitlines())]
        assert rows == [("'=1+1", "50.0"), ("shop", "30.0"), ("api", "3.0")]
        assert [path.read_text() for path in tmp_path.iterdir()] == [pilot.app.clipboard] * 2


@pytest.mark.parametrize("size", [(120, 35), (40, 10)])
async def test_help_says_that_cost_is_no_bill_and_lists_the_keys(size, plans):
    async with opened(plans.workspace, size=size) as pilot:
        await press(pilot, "question_mark")
        assert "not your bill" in " ".join(screen_text(pilot).replace("┃", "").replace("│", "").split())
        await press(pilot, "end")
        assert "Quit" in screen_text(pilot).rpartition("\n")[0]
        await press(pilot, "escape")
        assert pilot.app.screen is pilot.app.frame


async def test_the_palette_runs_the_actions_of_the_page(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "ctrl+p", *"Cost chart", "enter")
        assert "Tokens per day" in screen_text(pilot)


async def test_a_theme_is_chosen_by_typing_and_the_arrows_or_by_a_click(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "T", *"adeusageq", "enter")
        assert "Nothing matches" in screen_text(pilot)
        await press(pilot, "backspace", "down", "enter")
        assert pilot.app.theme == "adeusage-light"
        await press(pilot, "T", *"gruv")
        await pilot.click("OptionList", offset=(1, 0))
        await settle(pilot)
        assert (pilot.app.theme, pilot.app.screen) == ("gruvbox", pilot.app.frame)


async def test_the_account_picker_narrows_and_a_click_widens(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "a", "j", "j", "enter")
        assert pilot.app.frame.page.usage.total.tally.calls == 2
        await click_on(pilot, "Codex ✕")
        assert pilot.app.frame.page.usage.total.tally.calls == 5


async def test_an_alert_from_before_the_first_frame_is_a_toast_and_a_bell(plans, monkeypatch):
    updates, bells = Updates(), []
    monkeypatch.setattr(Dashboard, "bell", lambda app: bells.append(1))
    updates.alert(Alert("Nearly full", HOSTILE, "warning"))
    async with Dashboard(plans.workspace, updates=updates).run_test(notifications=True) as pilot:
        await settle(pilot)
        await settle(pilot)
        assert ("Nearly full" in screen_text(pilot), "[/x][red]" in screen_text(pilot), bells) == (True, True, [1])


async def test_masking_takes_down_a_toast(plans):
    async with opened(plans.workspace) as pilot:
        pilot.app.tell("about a secret project")
        await press(pilot, "tab", "x")
        assert "secret" not in screen_text(pilot)


async def test_a_pane_that_closes_later_keeps_anothers_choices(plans):
    early = Dashboard(plans.workspace, "overview")
    async with opened(plans.workspace) as pilot:
        await press(pilot, "minus")
        pilot.app.theme = "nord"
    async with early.run_test() as pilot:
        await settle(pilot)
    later = Dashboard(plans.workspace)
    assert (later.shared.navigation.page, later.shared.request.period.name, later.theme) == ("overview", "7d", "nord")


async def test_an_account_holds_across_pages_and_escape_clears_it_on_any(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "t", "a", "j", "j", "enter", "0")
        assert pilot.app.shared.request.filters.accounts == ("codex",)
        await press(pilot, "escape", "2", "a", "j", "enter")
        assert pilot.app.shared.request.filters.accounts == ("claude",)


async def test_an_open_pane_asks_for_a_restart_once_a_newer_release_has_upgraded_the_ledger(plans, places):
    async with opened(plans.workspace) as pilot:
        with closing(sqlite3.connect(places.ledger_file)) as db:
            db.execute("PRAGMA user_version = 999")
        pilot.app.notice_change()
        await settle(pilot, warnings=True)
        assert "restart adeusage" in screen_text(pilot)
