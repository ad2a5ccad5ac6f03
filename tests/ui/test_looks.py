import random

import pytest
from rich.cells import cell_len
from textual.theme import BUILTIN_THEMES

from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.pages import PAGES
from tests.ui.driving import opened, press, screen_strips, screen_text, settle

SIZES = [(200, 50), (120, 35), (80, 24), (60, 15), (40, 10)]
KEYS = [*"0123jkhlvvzmbctofdsS[]+-xgG", "enter", "enter", "enter", "tab", "tab", "escape", "space", "pagedown"]
KEYS += ["slash"]


@pytest.mark.parametrize("size", [(120, 35), (80, 24), (40, 10)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("page", PAGES)
def test_snapshot(page, size, demo, snap_compare):
    assert snap_compare(Dashboard(demo, page), terminal_size=size, run_before=settle)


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
