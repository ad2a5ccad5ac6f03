from adeusage_tui.query.request import Request
from adeusage_tui.ui.state import Choices
from tests.reports.plans import Plans
from tests.ui.driving import opened, press, screen_text


def accounts_below_the_header(pilot):
    page = screen_text(pilot).partition("\n")[2].lower()
    return [name for name in ("home", "codex") if name in page]


async def test_a_filter_on_the_cli_narrows_the_limits_page_as_it_does_the_command(demo):
    async with opened(demo, "limits", size=(200, 50)) as pilot:
        assert accounts_below_the_header(pilot) == ["home", "codex"]
        pilot.app.shared.navigation.choices = Choices(Request.parse(providers="codex"))
        await press(pilot, "1", "2")
        assert accounts_below_the_header(pilot) == ["codex"]


async def test_the_tasks_of_a_projects_budget_are_that_projects_alone(open_workspace, places):
    plans = Plans(open_workspace, places, "[budgets.projects.shop]\ndaily = 10")
    plans.spend({-100: 4})
    plans.spend({-100: 50}, task="two", project="api", title="Add paging")
    async with opened(plans.workspace, "limits") as pilot:
        await press(pilot, "t")
        assert [title for title in ("Fix checkout", "Add paging") if title in screen_text(pilot)] == ["Fix checkout"]
