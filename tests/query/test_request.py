from datetime import date

import pytest

from adeusage_tui.core.errors import InputError
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.request import PeriodChoice, Request
from tests.made_tasks import NOW, call
from tests.support import add_calls


@pytest.fixture
def ledger(open_workspace):
    """A call on 12 December in the shop, and one of Codex on the 14th, which is today, in the API."""
    workspace = open_workspace(clock=lambda: NOW)
    add_calls(workspace, [call("a", 2 * 1440), call("codex:b", model="gpt-5.4", folder="/work/api")])
    return workspace


@pytest.mark.parametrize(
    ("asked", "days"),
    [
        ({}, (12, 14)),
        ({"default_period": "yesterday"}, (13, 13)),
        ({"period": "7d", "default_period": "yesterday"}, (8, 14)),
        ({"first": "2026-12-01"}, (1, 14)),
        ({"last": "2026-12-13"}, (12, 13)),
        ({"last": "2026-12-02"}, (2, 2)),
        ({"period": "today", "zone": "pacific/auckland"}, (15, 15)),
    ],
)
def test_the_days_that_a_request_comes_to(asked, days, ledger):
    period = ledger.ask(Request.parse(**asked).resolve).period
    assert (period.first, period.last) == tuple(date(2026, 12, day) for day in days)


@pytest.mark.parametrize(
    ("asked", "named"),
    [
        ({"period": "7d", "last": "2026-12-01"}, "not both"),
        ({"period": "fortnight"}, "fortnight"),
        ({"first": "2026-12-15"}, "after its end on 2026-12-14"),
        ({"accounts": ["claude", "wrok"]}, "unknown account 'wrok'"),
        ({"machines": "attic"}, "unknown machine 'attic'"),
        ({"accounts": 7}, "accounts must be a name or a list of names"),
    ],
)
def test_a_wrong_request_is_named(asked, named, ledger):
    with pytest.raises(InputError, match=named):
        ledger.ask(Request.parse(**asked).resolve)


def test_a_typed_name_may_be_in_any_letter_case(ledger):
    assert ledger.ask(Request.parse(accounts="CODEX").resolve).filters.accounts == ("codex",)


def test_a_picked_name_that_has_since_gone_is_no_error(ledger):
    request = Request(PeriodChoice("all"), Filters(machines=("renamed",)))
    assert ledger.ask(request.resolve).filters == request.filters


@pytest.mark.parametrize(
    "filters", [{"accounts": "codex"}, {"providers": "codex"}, {"models": "gpt-5.4"}, {"projects": "/work/api"}]
)
def test_each_filter_keeps_only_its_calls(filters, ledger):
    with ledger.reading() as view:
        _, start, end, checked = Request.parse(**filters).resolve(view)
        assert [cell.origin.task for cell in view.cells(start, end, checked)] == ["codex:b"]
