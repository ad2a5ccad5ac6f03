import re

import pytest

from tests.ui.driving import opened, press, screen_strips, screen_text


@pytest.mark.parametrize("size", [(200, 50), (80, 24), (40, 10)])
@pytest.mark.parametrize("page", ["limits", "overview"])
async def test_fresh_stale_and_ended_readings_look_different(page, size, plans):
    plans.read({-60: 30, 0: 91})
    plans.read({-60: 20}, "work")
    plans.read({-20: 5}, "codex", resets=-10)
    async with opened(plans.workspace, page, size) as pilot:
        body = screen_text(pilot).partition("\n")[2]
        gauges = (r"91%.* full at 14:08", r"~20%.* as of 1 h ago", r"\?.* not read since reset")
        assert [gauge for gauge in gauges if not re.search(gauge, body)] == []


async def test_each_trouble_says_what_to_do(plans, home):
    plans.read({-50: 30})
    plans.fail("hung")
    plans.fail("api-key", "work")
    next(home.glob("bin/codex*")).unlink()
    async with opened(plans.workspace, "limits", (200, 50)) as pilot:
        wanted = (
            "~30%",
            "Probe failed. `claude` did not answer",
            "This login has no plan limits",
            "Not installed. `codex`",
        )
        assert [text for text in wanted if text not in screen_text(pilot)] == []


async def test_what_ate_a_window_leads_to_its_tasks(plans):
    plans.read({-60: 30, 0: 60})
    plans.read({0: 10}, "codex")
    async with opened(plans.workspace, "limits") as pilot:
        await press(pilot, "home")
        assert re.search(r"shop +\$20.00 +100%", screen_text(pilot))
        assert "full at 15:20" in screen_text(pilot)
        await press(pilot, "tab", "enter")
        assert all(text in screen_text(pilot) for text in ("Fix checkout", "Mar 11 12:00–17:00"))
        assert "Add paging" not in screen_text(pilot)
        await press(pilot, "escape")
        assert pilot.app.shared.navigation.page == "limits"


@pytest.mark.parametrize("width", [120, 80, 40, 24])
async def test_the_verdict_colours_the_gauge_and_is_the_last_thing_to_go(width, plans):
    plans.read({-60: 30, 0: 60})
    async with opened(plans.workspace, "limits", (width, 24)) as pilot:
        _, answer, *rest = screen_strips(pilot.app)
        gauge = next(strip for strip in rest if "full at 15:20" in "".join(part.text for part in strip))
        red = next(part.style.color for part in answer if "Hold off" in part.text)
        assert {part.style.color for part in gauge if "■" in part.text or "full" in part.text} == {red}
        assert ("┃" in screen_text(pilot)) == (width >= 40)


async def test_a_cli_that_the_user_never_had_has_no_card(open_workspace, home):
    (home / ".claude").mkdir()
    async with opened(open_workspace(), "limits", (200, 50)) as pilot:
        assert ("Not installed. `claude`" in screen_text(pilot), "`codex`" in screen_text(pilot)) == (True, False)
