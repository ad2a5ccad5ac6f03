import re

import pytest

from tests.ui.driving import opened, press, screen_text


@pytest.mark.parametrize("size", [(200, 50), (80, 24), (40, 10)])
@pytest.mark.parametrize("page", ["limits", "overview"])
async def test_fresh_stale_and_ended_readings_look_different(page, size, plans):
    plans.read({-60: 30, 0: 91})
    plans.read({-60: 20}, "work")
    plans.read({-20: 5}, "codex", resets=-10)
    async with opened(plans.workspace, page, size) as pilot:
        body = screen_text(pilot).partition("\n")[2]
        assert all(re.search(gauge, body) for gauge in (r"■ *91%!!|━ *91%!!", r"╱ +~20%", r"╱╱╱ +\? "))


async def test_each_trouble_says_what_to_do(plans, home):
    plans.read({-50: 30})
    plans.fail("hung")
    plans.fail("api-key", "work")
    (home / "bin/codex").unlink()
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


async def test_the_smallest_overview_answers_all_three_questions(plans):
    plans.read({0: 60})
    async with opened(plans.workspace, "overview", (40, 10)) as pilot:
        wanted = (
            r"Today +\$23.00",
            r"Month +\$33.00 +≈",
            r"Burn +\$6.00/h",
            r"claude 5h .* 60%",
            r"● api · Add.* \$3.00",
        )
        assert [text for text in wanted if not re.search(text, screen_text(pilot))] == []
        await press(pilot, "enter")
        assert pilot.app.shared.choices.task == "codex:two"
