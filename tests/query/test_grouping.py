from adeusage_tui.query.grouping import columns_of, groups_of
from adeusage_tui.query.request import Request
from tests.made_tasks import CENT, call
from tests.support import add_calls


def grouped(workspace, *by):
    with workspace.reading() as view:
        period = Request.parse().resolve(view).period
        return [(*group.names, group.tally.cost // CENT) for group in groups_of(view.all_cells(), by, period)]


def test_two_groupings_go_by_time_if_it_comes_first_and_else_by_cost(workspace):
    calls = [call("a", 1440, output=2000), call("a", output=6000), call("b", output=4000, folder="/work/api")]
    add_calls(workspace, calls)
    assert columns_of(["week", "project"]) == ["week", "project", "folder"]
    assert grouped(workspace, "week", "project") == [
        ("2026-12-07", "shop", "/work/shop", 3),
        ("2026-12-14", "api", "/work/api", 6),
        ("2026-12-14", "shop", "/work/shop", 9),
    ]
    assert grouped(workspace, "account", "day") == [("claude", "2026-12-14", 15), ("claude", "2026-12-13", 3)]
