from random import Random

import pytest

from adeusage_tui.query.request import Request
from adeusage_tui.reports.context import threads
from adeusage_tui.reports.savings.listing import savings_listing
from tests.made_tasks import call
from tests.reports.savings.test_savings import odd_call
from tests.support import add_calls


@pytest.fixture
def calls_read(workspace, monkeypatch):
    """Lists the savings, and returns how many calls that took from the ledger."""
    read, real = [], threads.thread_calls
    monkeypatch.setattr(threads, "thread_calls", lambda *arguments: read.append(real(*arguments)) or read[-1])

    def listed(request):
        read.clear()
        workspace.ask(lambda view: savings_listing(view, request))
        return sum(map(len, read))

    return listed


def test_only_what_changed_is_walked_again(workspace, calls_read):
    add_calls(workspace, [call(task, ago + n) for task, ago in (("old", 5000), ("live", 10)) for n in range(100)])
    assert calls_read(Request.parse("30d")) == 200
    assert calls_read(Request.parse("7d")) == 0
    add_calls(workspace, [call("live", 1)])
    assert 0 < calls_read(Request.parse("7d")) <= 16
    add_calls(workspace, [call("old", 0.5)])  # whose steps were not kept
    assert 101 <= calls_read(Request.parse("7d")) <= 101 + 16


@pytest.mark.parametrize("seed", range(4))
def test_kept_figures_equal_fresh_ones_in_any_period_and_filter(workspace, seed):
    chance = Random(seed)
    for _ in range(12):
        add_calls(workspace, [odd_call(chance, chance.uniform(1, 15_000)) for _ in range(chance.choice([0, 1, 20]))])
        request = Request.parse(chance.choice(["yesterday", "7d", "30d"]))
        models = chance.choice([None, None, ("claude-sonnet-4-6",), ("unpriced", "gpt-5.4")])
        request = request._replace(filters=request.filters._replace(models=models))
        with workspace.reading() as view:
            assert savings_listing(view, request) == savings_listing(view.with_own_caches(), request)
