"""Input that comes sooner, oftener or in less room than a screen expects."""

import pytest
from rich.style import Style
from textual import events
from textual.widgets import OptionList

from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.pages import PAGES
from adeusage_tui.ui.screens.frame import Frame
from adeusage_tui.ui.shared import Asker
from tests.reports.plans import Plans
from tests.ui.driving import in_one_read, opened, press, resize, screen_text, settle


@pytest.mark.parametrize("page", PAGES)
async def test_every_action_can_run_before_the_first_answer(page, plans, monkeypatch):
    monkeypatch.setattr(Asker, "ask", lambda asker: None)
    async with opened(plans.workspace, page) as pilot:
        app = pilot.app
        actions = [
            (node, binding.action)
            for node in (app.frame, *app.frame.walk_children())
            for base in type(node).__mro__
            for binding in vars(base).get("BINDINGS", ())
            if base.__module__.startswith("adeusage") and not binding.action.startswith(("app.", "show_page"))
        ]
        for node, action in actions:
            await node.run_action(action)
            assert (action, app.shared.warnings) == (action, {})
        await settle(pilot)
        assert len(actions) > 10


async def test_the_next_view_of_a_task_that_is_being_closed(plans):
    async with opened(plans.workspace, "tasks") as pilot:
        await press(pilot, "enter")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pilot.app.frame.page._asker, "_show", lambda answer: None)
            await press(pilot, "escape", "v")
        await press(pilot, "r")
        assert "Add paging" in screen_text(pilot)


async def test_an_error_in_an_action_is_a_warning(plans, monkeypatch):
    monkeypatch.setattr(Frame, "action_stretch", lambda frame, by: 1 / 0)
    async with opened(plans.workspace) as pilot:
        await pilot.press("minus")
        await settle(pilot, warnings=True)
        assert "ZeroDivisionError" in screen_text(pilot)


@pytest.mark.parametrize(
    ("opener", "closer"),
    [("P", "enter"), ("p", "enter"), ("p", "escape"), ("i", "escape"), ("ctrl+p", "escape"), ("T", "escape")],
)
async def test_a_screen_closed_twice_in_one_read_closes_once(opener, closer, plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, opener)
        overlay = pilot.app.screen
        in_one_read(pilot, closer, closer)
        await settle(pilot)
        overlay.dismiss()
        assert pilot.app.screen_stack == [pilot.app.frame]


@pytest.mark.parametrize("opener", ["p", "ctrl+p"])
async def test_two_clicks_outside_a_menu_close_it_once(opener, plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, opener)
        menu = pilot.app.screen
        for _ in range(2):
            menu.post_message(events.Click(menu, 0, 33, 0, 0, 1, False, False, False))
        await settle(pilot)
        assert pilot.app.screen_stack == [pilot.app.frame]


@pytest.mark.parametrize("opener", ["ctrl+p", "T"])
async def test_paging_a_palette_before_and_after_it_is_laid_out(opener, plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, opener)
        commands = pilot.app.screen.query_one(OptionList)
        await press(pilot, "pagedown")
        assert commands.highlighted > 1
        commands.display = False
        await settle(pilot)
        commands.set_options(["one", "two"]).highlighted = 0
        await press(pilot, "pagedown", "pageup")
        assert commands.highlighted == 0


async def test_a_click_on_a_line_that_typing_has_just_removed_chooses_nothing(plans):
    async with opened(plans.workspace) as pilot:
        await press(pilot, "T", *"gruv")
        themes = pilot.app.screen.query_one(OptionList)
        themes.post_message(events.Click(themes, 0, 5, 0, 0, 1, False, False, False, style=Style(meta={"option": 5})))
        await settle(pilot)
        assert (pilot.app.theme, themes.is_attached) == ("adeusage", True)


@pytest.mark.parametrize("size", [(1, 1), (2, 24), (3, 10)])
async def test_every_screen_opens_in_a_sliver_of_a_pane(size, plans):
    async with Dashboard(plans.workspace).run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        for key in ("p", "P", "i", "question_mark", "ctrl+p"):
            await press(pilot, key)
            assert pilot.app.screen is not pilot.app.frame
            await press(pilot, "escape")
        await press(pilot, "r", "0", "2", "3")
        await resize(pilot, 80, 24)
        assert "Add paging" in screen_text(pilot)


@pytest.mark.parametrize("size", [(40, 10), (200, 50)])
async def test_only_unpriced_calls_draw_on_every_page(size, open_workspace, places):
    plans = Plans(open_workspace, places)
    plans.spend({-1: 1}, model="acme-coder-9")
    async with opened(plans.workspace, "overview", size) as pilot:
        assert "no price is known" in screen_text(pilot)
        await press(pilot, "1", "2", "3", "enter")
        assert "acme" in screen_text(pilot)
