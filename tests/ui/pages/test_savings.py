import re

import pytest

from adeusage_tui.core import items
from adeusage_tui.workspace import Overrides
from tests.made_tasks import NOW, call, main_thread
from tests.support import add_calls
from tests.ui.driving import in_one_read, opened, press, screen_text, settle

PRIVATE_NAMES = ("figma", "github", "incident-report", "storefront", "Apple Pay")


@pytest.fixture
def fast(open_workspace):
    """One call of $3 in fast mode, of which $1.50 is for the speed."""
    workspace = open_workspace(overrides=Overrides("UTC"), clock=lambda: NOW)
    add_calls(workspace, [call("s", speed="fast", output=100_000)], [main_thread("s", title="Fix [/x] checkout")])
    return workspace


@pytest.mark.parametrize("size", [(140, 40), (40, 10)])
async def test_a_saving_leads_to_its_tasks_and_back(fast, size):
    async with opened(fast, "usage", size) as pilot:
        await press(pilot, "4")
        assert re.search(r"\$1.50 +Use standard speed", screen_text(pilot))
        await press(pilot, "enter")
        assert re.search(r"\$1.50 +shop · Fix \[/x\]", screen_text(pilot))
        await press(pilot, "enter")
        assert pilot.app.shared.choices.task == "claude:s"
        await press(pilot, "escape")
        assert pilot.app.focused.id == "behind"
        await press(pilot, "escape")
        assert pilot.app.focused.id == "savings"


async def test_the_page_follows_the_ledger_and_the_period(fast):
    async with opened(fast, "savings", (140, 40), "today") as pilot:
        assert "Turn fast mode off with /fast" in screen_text(pilot)
        add_calls(fast, [call("s", 1, speed="fast", output=100_000)])
        pilot.app.notice_change()
        await settle(pilot)
        assert re.search(r"(?s)Where the \$6.00 went.*\$3.00 +Use standard speed", screen_text(pilot))
        add_calls(fast, [call("slow", 1, output=20_000_000)])
        pilot.app.notice_change()
        await settle(pilot)
        assert "Nothing would have saved 1% or more" in screen_text(pilot)
        await press(pilot, "p", "down", "enter")
        assert "No calls in this period" in screen_text(pilot)


async def test_the_table_and_the_chart_add_up_to_the_cost(demo):
    async with opened(demo, "savings", (140, 40), "7d") as pilot:
        page = pilot.app.frame.page
        cost = page._answer[0].found.spent.cost
        assert sum(row.cost for row in page.panels.parts.shown) == cost
        assert sum(sum(series.values) for series in page.panels.chart.plot.series) == pytest.approx(cost / 10**11)
        await press(pilot, "m", "m")
        assert sum(series.values[-1] for series in page.panels.chart.plot.series) == pytest.approx(100, abs=0.02)
        page.panels.parts.focus()
        await press(pilot, "enter")
        assert sum(task.amount.high for task in page.panels.tasks.shown) == page.panels.parts.current.cost


async def test_masking_hides_the_names_of_servers_skills_and_tasks(demo):
    async def all_text(pilot):
        panels, texts = pilot.app.frame.page.panels, []
        for saving in ("unused-mcp-servers", "unused-skills"):
            panels.savings.move_to(saving)
            await settle(pilot)
            texts.append(screen_text(pilot))
        panels.parts.order.unfolded |= {row.topic for row in panels.parts.shown}
        await press(pilot, "enter")
        texts += [screen_text(pilot), *(row.name for row in panels.parts.shown)]
        await press(pilot, "escape")
        return "\n".join(texts)

    async with opened(demo, "savings", (160, 50), "7d") as pilot:
        plain = await all_text(pilot)
        await press(pilot, "x")
        masked = await all_text(pilot)
    assert [(name in plain, name in masked) for name in PRIVATE_NAMES] == [(True, False)] * len(PRIVATE_NAMES)
    assert ("Skill 1 " in masked, "Skill skill" in masked) == (True, False)


async def test_one_key_explains_a_bars_day_and_leads_to_its_task(fast):
    add_calls(fast, [call(f"day{day}", day * 1440, output=20_000) for day in range(1, 6)])
    async with opened(fast, "usage", (100, 36), "7d") as pilot:
        in_one_read(pilot, "w", "w")
        await settle(pilot)
        if len(pilot.app.screen_stack) == 1:
            await press(pilot, "w")
        assert "has cost $3.00 so far, which is $2.70 more than your usual $0.30" in screen_text(pilot)
        await press(pilot, "left")
        assert "Sun Dec 13 cost $0.30, about as much as your usual $0.30" in screen_text(pilot)
        await press(pilot, "right", "right", "x")
        assert "checkout" not in screen_text(pilot)
        await press(pilot, "enter")
        assert (pilot.app.shared.navigation.page, pilot.app.shared.choices.task) == ("tasks", "claude:s")


async def test_an_opened_task_shows_what_fills_its_context(fast):
    """The first two of the worked examples, at $0.50 for a cache read and $10 for a write."""
    steps = [
        (80, 0, 30_000, 200, [(items.START, 0, ""), (items.USER, 184, "")]),
        (79, 30_000, 5_200, 100, [(items.TOOL, 11_000, "Read")]),
        (9, 20_000, 18_600, 300, [(items.TOOL, 4_554, "Bash"), (items.TOOL, 2_254, "Grep")]),
    ]
    calls = []
    for ago, read, written, output, entries in steps:
        counts = {"cache_read": read, "cache_write": written, "cache_write_1h": written, "output": output}
        calls.append(call("long", ago, model="claude-opus-4-8", **counts))
        calls[-1].items, calls[-1].item_names = items.packed(entries)
    add_calls(fast, calls)
    async with opened(fast, "tasks", (140, 40)) as pilot:
        pilot.app.frame.page.drill(task="claude:long")
        await settle(pilot)
        await press(pilot, "v")
        text = screen_text(pilot)
        stack = {series.name: series.values[-1] for series in pilot.app.focused.plot.series if series.values[-1]}
        assert stack == {"Base prompt": 29_900, "Your prompts": 100, "Tool results": 8_300, "Earlier output": 300}
        assert re.search(r"↻ the cache had ex.* \+\$0.14", text)
        assert re.search(r"Read result +2 +5K +2 +\$0.05[23] +measured", text)
        assert re.search(r"3 +The cache had expired .* 15.2K +\+\$0.14", text)
        await press(pilot, "tab", "enter")
        assert (pilot.app.focused.id, pilot.app.focused.current.turn) == ("calls", 2)


async def test_a_bar_of_many_calls_is_as_high_as_one_and_the_counts_agree(fast):
    failures = [call("many", 5, output=0, calls=0, error="529 overloaded_error") for _ in range(3)]
    add_calls(fast, [*(call("many", 1000 - at, output=2_000) for at in range(900)), *failures])
    async with opened(fast, "tasks", (140, 40)) as pilot:
        await press(pilot, "enter")
        text = screen_text(pilot)
        assert max(map(float, re.findall(r"\$([\d.]+) ┤", text))) <= 0.04
        assert "900 calls + 3 failed" in text
        assert "900 + 3 failed" in text


@pytest.mark.parametrize("width", [40, 52, 56, 60])
async def test_a_long_line_of_advice_keeps_its_whole_figure(open_workspace, width):
    """A million output tokens cost $25 on Opus 4.6 and $15 on Sonnet 4.6."""
    workspace = open_workspace(overrides=Overrides("UTC"), clock=lambda: NOW)
    add_calls(workspace, [call("s", model="claude-opus-4-6", output=100_000_000)], [main_thread("s")])
    async with opened(workspace, "savings", (width, 30)) as pilot:
        assert re.search(r"instead[\s│]+of[\s│]+claude-opus-4-6[\s│]+≤ \$1,000", screen_text(pilot))
