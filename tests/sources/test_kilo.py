import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.shortfalls import PARTLY_RECORDED
from tests.sources.others import scanned, totals_of
from tests.support import install


def test_a_compaction_without_counts_is_no_call_but_the_next_one_bears_the_mark(home, workspace):
    install("kilo/compact", home)
    marks = [(call.shortfall, call.after_compaction) for call in scanned(workspace)]
    assert marks == [("", False)] * 3 + [(PARTLY_RECORDED, True)]


def test_kilos_own_cost_is_no_charge_since_it_includes_that_of_sub_agents(home, workspace):
    install("kilo/subagent", home)
    assert {call.charge for call in scanned(workspace)} == {0}


@pytest.mark.parametrize(("variable", "named"), [("XDG_DATA_HOME", "moved"), ("KILO_DB", "moved/kilo/kilo.db")])
def test_each_variable_moves_the_store(variable, named, home, open_workspace):
    expected = install("kilo/plain", home, "moved/kilo")
    workspace = open_workspace(Places.under(home, {variable: str(home / named)}))
    assert totals_of(scanned(workspace)) == expected["totals"]
