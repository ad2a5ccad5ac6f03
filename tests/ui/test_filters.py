"""Filters, groupings, searches and names in the dashboard."""

import pytest

from adeusage_tui.query.filters import Filters, TypedName
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.drawing.inks import OTHER, SeriesInks
from tests.reports.plans import Plans
from tests.ui.driving import click_on, opened, press, screen_text, settle


async def test_a_filter_from_the_menu_narrows_every_page_that_shows_it(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "f", "enter", "down", "down", "enter")
        for page in "130":
            await press(pilot, page)
            text = screen_text(pilot)
            assert ("project api ✕" in text, "$3.00" in text, "shop" in text) == (True, True, False)
        await click_on(pilot, "api ✕")
        assert "shop" in screen_text(pilot)


async def test_a_typed_pattern_takes_in_what_comes_later_and_says_when_nothing_matches(plans):
    async with Dashboard(plans.workspace, "tasks", filters=Filters(projects=(TypedName("ap*x"),))).run_test() as pilot:
        await settle(pilot)
        assert "No project matches 'ap*x'; did you mean api?" in screen_text(pilot)
        plans.spend({-1: 7}, "codex", "three", "apex")
        pilot.app.notice_change()
        await settle(pilot)
        assert "$7.00   1 session" in screen_text(pilot)


async def test_tasks_show_their_cost_in_the_period_and_a_search_sums_what_it_found(plans):
    async with opened(plans.workspace, "tasks", period="today") as pilot:
        assert "$23.00   2 sessions" in screen_text(pilot)
        row = next(line for line in screen_text(pilot).splitlines() if "shop ·" in line)
        assert row.index("$30.00") < row.index("$20.00")
        await press(pilot, "slash", *"paging")
        assert "Found $3.00 of $23.00   1 session" in screen_text(pilot)
        plans.spend({-1: 4}, "codex", "two", "api", "small-sonnet", "Add paging")
        pilot.app.notice_change()
        await settle(pilot)
        assert "Found $7.00 of $27.00" in screen_text(pilot)


async def test_a_task_is_named_on_the_page(plans):
    async with opened(plans.workspace, "tasks") as pilot:
        await press(pilot, "n", "left_square_bracket", "b", "right_square_bracket", "enter")
        await pilot.pause(0.2)
        await settle(pilot)
        assert "shop · [b]" in screen_text(pilot)


async def test_a_model_in_two_clis_has_the_same_name_and_figure_in_the_legend_and_the_table(plans):
    plans.spend({-3: 5}, "codex", "two", "api", "big")
    async with opened(plans.workspace) as pilot:
        lines = [line for line in screen_text(pilot).splitlines() if "big (codex)" in line]
        assert ["$5.00" in line for line in lines] == [True, True]


async def test_the_usage_page_groups_by_any_filter_and_a_row_sets_that_one(plans):
    async with opened(plans.workspace, size=(100, 24)) as pilot:
        assert "Today  Yesterday  7d  30d" in screen_text(pilot)
        await press(pilot, "o", *["down"] * 3, "enter", "enter")
        assert pilot.app.shared.request.filters == Filters(accounts=("claude",))


@pytest.mark.parametrize("key", "fo")
@pytest.mark.parametrize("config", ["", '[[clients]]\nname = "Acme"\nfolders = ["/code/shop"]'])
async def test_the_menus_offer_only_what_tells_calls_apart(open_workspace, places, key, config):
    plans = Plans(open_workspace, places, config)
    plans.spend({-1: 1})
    async with opened(plans.workspace, size=(60, 15)) as pilot:
        await press(pilot, key)
        offered = [word for word in ("Client", "Branch", "Machine", "Person") if word in screen_text(pilot)]
        assert offered == ["Client"] * bool(config) + ["Branch"]


def test_no_two_models_have_one_colour():
    inks, models = SeriesInks(), [f"model {number}" for number in range(12)]
    for shown in (models, models[::-1], models[3:6]):
        assert OTHER not in inks.for_chart(shown)[:8]
        coloured = [ink for ink in map(inks.of_model, models) if ink != OTHER]
        assert len(coloured) == len(set(coloured)) == 8
