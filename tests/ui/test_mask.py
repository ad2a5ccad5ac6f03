from adeusage_tui.core.rows import Call, Root
from adeusage_tui.ledger.accounts import name_machine
from adeusage_tui.query.filters import Filters
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.state import Mask
from tests.reports.plans import NOW, Plans
from tests.support import add_calls
from tests.ui.driving import opened, press, screen_text, settle


def test_the_mask_hides_a_machines_name_which_can_hold_its_persons():
    mask = Mask()
    mask.is_on = True
    assert [mask.of_filter("machines", "laptop (Ada)"), mask.of_filter("models", "opus")] == ["machine 1", "opus"]


async def test_a_filter_on_a_machine_is_shown_once_on_the_overview_and_masked(demo):
    async with Dashboard(demo, "overview", filters=Filters(machines=("laptop",))).run_test(size=(120, 35)) as pilot:
        await settle(pilot)
        plain = screen_text(pilot)
        await press(pilot, "x")
        assert ("laptop" in screen_text(pilot), plain.count("laptop ✕")) == (False, 1)


async def test_the_sources_screen_masks_an_imported_machine_and_its_folder(plans):
    root = Root("0123456789abcdef", "claude", "/home/ada/.claude")
    add_calls(plans.workspace, [Call(99, NOW, "claude:hers", "big", input=1, root=root)])
    with plans.workspace.writing() as db:
        name_machine(db, root.machine, "adas-laptop")
    async with opened(plans.workspace, size=(140, 50)) as pilot:
        await press(pilot, "i")
        assert "adas-laptop:/home/ada/.claude" in screen_text(pilot)
        await press(pilot, "x")
        assert [name for name in ("adas-laptop", "/home/ada") if name in screen_text(pilot)] == []


async def test_the_sources_screen_masks_the_projects_that_a_budgets_warning_lists(open_workspace, places):
    plans = Plans(open_workspace, places, "[budgets.projects.secrett]\ndaily = 10")
    plans.spend({-1: 4}, project="secret")
    async with opened(plans.workspace, size=(140, 50)) as pilot:
        await press(pilot, "i")
        assert "did you mean secret?" in screen_text(pilot)
        await press(pilot, "x")
        assert ("counts nothing" in screen_text(pilot), "secret" in screen_text(pilot)) == (True, False)
