import os
import random

import pytest
from rich.cells import cell_len
from textual.theme import BUILTIN_THEMES
from textual.widgets import Input

from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.pages import PAGES
from tests.ui.driving import opened, press, resize, screen_strips, screen_text, settle

SIZES = [(200, 50), (120, 35), (80, 24), (60, 15), (40, 10)]
KEYS = [*"0123jkhlvvzmbctofdsS[]+-xgG", "enter", "enter", "enter", "tab", "tab", "escape", "space", "pagedown"]
KEYS += ["slash"]


# By name: the page, the size, and the keys that lead there.
SNAPSHOTS = {
    **{page: (page, (120, 35), ()) for page in PAGES},
    **{f"{page}-small": (page, (40, 10), ()) for page in PAGES},
    "limits-80x24": ("limits", (80, 24), ()),
    "task": ("tasks", (120, 35), ("enter",)),
    "task-context": ("tasks", (80, 24), ("enter", "v")),
    "help": ("usage", (80, 24), ("question_mark",)),
    "sources": ("usage", (80, 15), ("i",)),
    "expensive-day": ("usage", (80, 24), ("w",)),
    "period-menu": ("usage", (60, 15), ("p",)),
    "custom-period": ("usage", (60, 15), ("P",)),
    "filter-menu": ("usage", (60, 15), ("f", "enter")),
    "palette": ("usage", (60, 15), ("ctrl+p", *"period")),
    "name-task": ("tasks", (60, 15), ("n",)),
}


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_snapshot(name, demo, snap_compare, monkeypatch):
    if name == "sources" and os.sep != "/":
        pytest.skip("its paths are written with this system's separator")
    page, size, keys = SNAPSHOTS[name]
    monkeypatch.setattr("adeusage_tui.ui.screens.help.__version__", "1.2.3")

    async def arrive(pilot):
        await settle(pilot)
        await press(pilot, *keys)
        for box in pilot.app.screen.query(Input):
            box.cursor_blink = False

    assert snap_compare(Dashboard(demo, page), terminal_size=size, run_before=arrive)


async def test_the_top_line_names_the_pages_before_it_lists_every_limit(demo):
    async with opened(demo, "tasks", (120, 35)) as pilot:
        for width, named in ((120, PAGES), (80, PAGES), (60, ["tasks"]), (40, ["tasks"])):
            await resize(pilot, width, 24)
            top = screen_text(pilot).splitlines()[0]
            assert ([page for page in PAGES if page.title() in top], "codex 74%!" in top) == (list(named), True)


async def wander(workspace, seed, steps):
    chance = random.Random(seed)
    async with opened(workspace, chance.choice(PAGES), chance.choice(SIZES)) as pilot:
        for _ in range(steps):
            if chance.random() < 0.1:
                await pilot.resize_terminal(*chance.choice([*SIZES, (chance.randint(10, 170), chance.randint(3, 60))]))
            await press(pilot, chance.choice(KEYS))
            assert max(map(cell_len, screen_text(pilot).splitlines())) == pilot.app.size.width


@pytest.mark.parametrize("seed", range(2))
async def test_any_keys_at_any_size_draw_without_a_fault(seed, demo):
    await wander(demo, seed, 30)


async def test_so_does_an_empty_ledger(workspace):
    workspace.scan()
    await wander(workspace, 0, 20)


async def test_no_theme_draws_text_in_the_colour_of_its_ground(demo):
    async with opened(demo, size=(80, 24)) as pilot:
        for pilot.app.theme in (*BUILTIN_THEMES, "adeusage-light"):
            await settle(pilot)
            segments = [segment for strip in screen_strips(pilot.app) for segment in strip]
            words = [(text, style) for text, style, _ in segments if any(sign.isalnum() for sign in text)]
            hidden = [text for text, style in words if style.color == style.bgcolor and not style.color.is_default]
            assert (len(words) > 50, hidden) == (True, []), pilot.app.theme


async def test_without_colour_series_differ_in_texture(demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(demo) as pilot:
        assert all(f"{texture} " in screen_text(pilot) for texture in "█▒▓░")
