import subprocess
import sys
from functools import reduce

import pytest

import adeusage_tui
from adeusage_tui import EMPTY_TOTALS, InputError, SummaryRequest, Totals, Usage, add_totals, total_tokens_of
from tests.support import install


def test_total_tokens_leave_out_the_parts_and_adding_makes_a_new_value():
    totals = Totals(calls=1, input=10, cacheRead=20, cache_write=30, cacheWrite1h=5, output=40, reasoning=8)
    assert total_tokens_of(totals) == 100
    assert add_totals(totals, totals).cache_write_1h == 10
    assert add_totals(EMPTY_TOTALS, totals) == totals
    assert total_tokens_of(EMPTY_TOTALS) == 0


def test_one_object_answers_summary_limits_and_tasks(tmp_path):
    expected = install("codex/subagent", tmp_path)
    with Usage(tmp_path) as usage:
        summary = usage.summary(SummaryRequest(from_="2026-01-01", to="2027-01-01", time_zone="UTC"))
        top = usage.task(usage.tasks()[0].id)
        assert reduce(add_totals, (model.totals for model in summary.models)) == Totals(**expected["totals"])
        assert sum(call.cost for call in top.all_calls) == top.all.cost
        assert float(top.all.cost) == pytest.approx(summary.projects[0].cost_usd)
        assert [entry.plan for entry in usage.limits(probe=False).providers] == [None, expected["limits"]["plan"]]
        assert usage.warnings == []


@pytest.mark.parametrize("wrong", [{"from": "2026-02-30"}, {"timeZone": "Mars/Olympus"}])
def test_a_wrong_date_or_zone_is_an_error_only_when_the_summary_is_made(wrong):
    request = SummaryRequest.model_validate({"from": "2026-01-01", "to": "2026-12-31", "timeZone": "UTC"} | wrong)
    with Usage() as usage, pytest.raises(InputError, match=next(iter(wrong.values()))):
        usage.summary(request)


def test_the_public_names_load_without_textual():
    code = "import sys; from adeusage_tui import *; Usage, even_pace; sys.exit('textual' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert adeusage_tui.USAGE_PROVIDERS[:2] == ("claude", "codex")


def test_a_resolution_that_a_summary_lacks_is_an_input_error():
    with Usage() as usage, pytest.raises(InputError, match="unknown resolution 'week'; use hour or day"):
        usage.summary(resolution="week")


def test_one_account_may_be_given_as_a_string(tmp_path):
    for recording in ("claude/plain", "codex/plain"):
        install(recording, tmp_path)
    with Usage(tmp_path) as usage:
        assert {model.account for model in usage.summary(period="all", accounts="claude").models} == {"claude"}
        assert {task.account for task in usage.tasks(accounts="codex")} == {"codex"}
