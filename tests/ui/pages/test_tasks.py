import re

import pytest

from tests.support import install
from tests.systems import ON_WINDOWS
from tests.ui.driving import opened, press, screen_text, settle


async def test_a_recorded_tree_unfolds_and_opens_to_own_and_all_calls(home, workspace):
    expected = install("claude/nested-subagent", home)
    workspace.scan()
    async with opened(workspace, "tasks", (160, 45), "all") as pilot:
        await press(pilot, "right", "down", "right")
        assert pilot.app.focused.order.depths == [0, 1, 2]
        await press(pilot, "home", "enter")
        assert f"{len(expected['calls'])} shown" in screen_text(pilot)
        await press(pilot, "o")
        assert f"{sum(not call.get('agent') for call in expected['calls'])} shown" in screen_text(pilot)
        assert "CANARY" not in screen_text(pilot)
        await press(pilot, "c")
        quote = "'" if ON_WINDOWS else ""  # for PowerShell
        assert pilot.app.clipboard.endswith(f"claude --resume {quote}{expected['calls'][0]['session']}{quote}")


async def test_filters_and_the_most_expensive_call(demo):
    async with opened(demo, "tasks") as pilot:
        await press(pilot, "enter", "d")
        table = pilot.app.focused
        assert table.current.tally.cost == max(row.tally.cost for row in table.shown)
        failed = sum(bool(row.error) for row in table.shown)
        await press(pilot, "f")
        assert [bool(row.error) for row in table.shown] == [True] * failed != []
        await press(pilot, "escape", "escape")
        assert pilot.app.shared.choices.task is None


@pytest.mark.parametrize("size", [(120, 35), (40, 10)])
async def test_a_recent_call_is_no_proof_of_work_and_a_cost_ticks_upward(size, plans):
    async with opened(plans.workspace, "tasks", size) as pilot:
        assert re.search(r"api · Add pa.* \$3.00", screen_text(pilot))
        assert "● api" not in screen_text(pilot)
        await press(pilot, "down", "enter", "y")
        plans.spend({0: 4}, "codex", "two", "api")
        pilot.app.notice_change()
        await settle(pilot)
        assert ("$7.00" in screen_text(pilot), pilot.app.clipboard) == (True, "codex:two")


async def test_a_searched_list_is_still_there_after_a_task_was_open(plans):
    async with opened(plans.workspace, "tasks") as pilot:
        await press(pilot, "slash", *"fix", "enter", "enter", "escape")
        assert re.search(r"/fix +1 of 2", screen_text(pilot))
