import re
import sys
from itertools import product

import pytest

from adeusage_tui.ui.pages.overview.heights import Needs, share_out
from tests.situations import Replay
from tests.ui.driving import opened, press, resize, screen_text, settle


@pytest.fixture
def replay(places, open_workspace):
    replay = Replay(places, open_workspace)
    for name in ("claude/tool-running", "codex/turn-finished", "claude/limit-reached", "claude/permission-prompt"):
        replay.add(name)
    return replay


@pytest.mark.parametrize("size", [(200, 50), (120, 35), (60, 15), (40, 10)])
async def test_the_board_keeps_the_spend_and_a_limit_in_sight(replay, size):
    async with opened(replay.open(), "overview", size) as pilot:
        header, _, body = screen_text(pilot).partition("\n")
        assert re.search(r"◆ ?1", header)
        rows = r"◆ (needs )?permission [^·]+shop.*✕ limit( until |→)12:23.*◇ idle [^·]+parser.*● working [^·]+shop"
        assert re.search(rf"Today.*claude 5h.*{rows}", body, re.DOTALL)


async def test_a_pane_that_was_shrunk_shows_as_much_as_one_that_began_small(replay):
    async with opened(replay.open(), "overview", (120, 35)) as pilot:
        await resize(pilot, 60, 15)
        assert re.search(r"◆ permission +\d+[sm]  shop.* 15% +\$0.06", screen_text(pilot))


async def test_a_change_of_state_reaches_every_page_and_the_header(replay):
    async with opened(replay.open(), "tasks", (160, 40), "all") as pilot:
        assert re.search(r"◆ shop · Tidy the checkout page +needs permission", screen_text(pilot))
        del replay.table.running[3480]
        pilot.app.notice_change()
        await settle(pilot)
        assert "◆" not in screen_text(pilot)
        await press(pilot, "0")
        assert "○ ended: killed" in screen_text(pilot)


async def test_the_mask_hides_the_agents_names(replay):
    async with opened(replay.open(), "overview") as pilot:
        await press(pilot, "x", "j", "j")
        assert not re.search("shop|parser|Tidy|feature/", screen_text(pilot))


@pytest.mark.skipif(sys.platform == "win32", reason="tmux is a shell script here")
async def test_one_key_goes_to_the_agents_pane_where_that_is_certain(replay, home):
    (home / "bin/tmux").write_text('#!/bin/sh\necho "$@" >> "$HOME/asked"\n')
    (home / "bin/tmux").chmod(0o755)
    replay.places = replay.places._replace(env={**replay.places.env, "TMUX": "socket,1,0"})
    async with opened(replay.open(), "overview") as pilot:
        await press(pilot, "o")
        asked = (home / "asked").read_text()
        assert "select-pane -t %3\n" in asked
        replay.table.tmux_panes = []
        await press(pilot, "o")
        assert ("No pane is sure" in screen_text(pilot), (home / "asked").read_text()) == (True, asked)


async def test_outside_tmux_the_key_is_not_offered(replay):
    async with opened(replay.open(), "overview") as pilot:
        assert "Go to pane" not in screen_text(pilot)


def test_the_parts_fill_the_height_exactly():
    for agents, gauges, earlier, height, width in product((0, 1, 30), (0, 4), (0, 2, 40), range(8, 60), (40, 200)):
        heights = share_out(Needs(agents, gauges, 2 * gauges, earlier), width, height, 2 * (height > 17))
        assert (sum(heights[:5]), heights.tiles > 0, bool(heights.gauges)) == (height, True, bool(gauges))
