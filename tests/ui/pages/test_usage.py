import re

import pytest

from tests.systems import native
from tests.ui.driving import click_on, opened, press, screen_text, settle


def shown_days(pilot):
    period = pilot.app.frame.page.usage.period
    return f"{period.first:%m-%d} {period.last:%m-%d}"


@pytest.mark.parametrize("size", [(200, 50), (80, 24), (40, 10)])
async def test_the_headline_and_a_days_hours(size, plans):
    async with opened(plans.workspace, size=size) as pilot:
        assert "$33.00" in screen_text(pilot)
        await press(pilot, "left", "enter")
        assert (shown_days(pilot), pilot.app.frame.page.usage.resolution) == ("03-10 03-10", "hour")
        assert re.search(r"13:00–14:00 +\$10.00", screen_text(pilot))
        await press(pilot, "escape")
        assert shown_days(pilot) == "02-10 03-11"


async def test_periods_by_key_click_and_typing(plans):
    async with opened(plans.workspace, size=(160, 35)) as pilot:
        await click_on(pilot, "Today")
        assert "▲130%" in screen_text(pilot)
        await press(pilot, "left_square_bracket")
        assert shown_days(pilot) == "03-10 03-10"
        await press(pilot, "P")
        await pilot.press(*"2026-02-30")
        await press(pilot, "enter")
        assert "2026-02-30" in screen_text(pilot).partition("First and last day")[2].split("\n", 2)[2]
        await pilot.press("ctrl+u", *"2026-03-01 to 2026-03-05")
        await press(pilot, "enter")
        assert (shown_days(pilot), "No calls in this period" in screen_text(pilot)) == ("03-01 03-05", True)


async def test_today_rolls_over_at_midnight_and_shows_zero(plans):
    async with opened(plans.workspace, size=(80, 24), period="today") as pilot:
        plans.minute = 601
        pilot.app.frame.page.ask_again()
        await settle(pilot)
        assert (shown_days(pilot), "$0.00" in screen_text(pilot)) == ("03-12 03-12", True)


async def test_a_searched_row_narrows_the_page_and_then_leads_to_its_tasks(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "tab", "tab", "slash", "a", "p", "enter", "enter")
        assert [model.name for model in pilot.app.frame.page.usage.models] == ["small-sonnet"]
        await press(pilot, "enter")
        assert pilot.app.shared.navigation.page == "tasks"
        assert ("Add paging" in screen_text(pilot), "Fix checkout" in screen_text(pilot)) == (True, False)


async def test_an_update_keeps_the_cursor_on_its_row(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "tab", "tab", "down")
        plans.spend({0: 100}, task="three", project="new")
        pilot.app.notice_change()
        await settle(pilot)
        assert ("$133.00" in screen_text(pilot), pilot.app.focused.current.name) == (True, "api")


async def test_an_unknown_price_is_never_zero(plans):
    plans.spend({0: 1}, model="acme-coder-9")
    async with opened(plans.workspace) as pilot:
        assert "≥$33.00" in screen_text(pilot)
        assert re.search(r"acme-coder-9 \? .* \? ", screen_text(pilot))


async def test_merged_buckets_are_declared(plans):
    async with opened(plans.workspace, size=(60, 15), period="90d") as pilot:
        assert "2 days a bar" in screen_text(pilot)


async def test_the_heat_maps_add_up_and_a_day_opens(plans):
    async with opened(plans.workspace, size=(200, 50)) as pilot:
        assert "$33.00 on 2 days · most on Mar 11, $23.00" in screen_text(pilot)
        assert "busiest Wed 12:00" in screen_text(pilot)
        await pilot.click("#year", offset=(2 + 4 + 52 * 2, 1 + 2))
        await settle(pilot)
        assert shown_days(pilot) == "03-10 03-10"


async def test_without_transcripts_it_says_where_it_looked(workspace):
    workspace.scan()
    async with opened(workspace) as pilot:
        assert re.search(re.escape(native("~/.claude/projects")) + " +not there", screen_text(pilot))
