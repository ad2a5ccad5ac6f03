from adeusage_tui.reports.tasks import detail
from adeusage_tui.ui.pages.tasks import page
from tests.support import install
from tests.ui.driving import opened, press, screen_text


async def test_a_long_task_shows_its_totals_before_its_calls(home, workspace, monkeypatch):
    calls = len(install("claude/nested-subagent", home)["calls"])
    workspace.scan()
    monkeypatch.setattr(detail, "_CALLS_AT_ONCE", calls - 1)
    async with opened(workspace, "tasks", period="all") as pilot:
        meanwhile = []

        def task_detail(*arguments):
            meanwhile.append(pilot.app.frame.page.outline.draw(118, 30))
            return detail.task_detail(*arguments)

        monkeypatch.setattr(page, "task_detail", task_detail)
        await press(pilot, "enter")
        name, figures, note = ("".join(span.text for span in line) for line in meanwhile[0])
        assert (f"{calls} calls" in figures, note) == (True, "Reading the calls…")
        screen = screen_text(pilot)
        assert [text in screen for text in (name, figures, f"{calls} shown", note)] == [True, True, True, False]
        assert pilot.app.focused.id == "calls"
        await press(pilot, "escape")
        assert pilot.app.focused.id == "tasks"
