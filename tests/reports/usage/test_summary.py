from collections import Counter
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from msgspec import to_builtins

from adeusage_tui.contracts.summary import Summary
from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import add_up, total_of
from adeusage_tui.reports.usage.summary import summary_of
from adeusage_tui.workspace import Workspace
from benchmarks.history import History
from tests.lines import NOON, answer, append
from tests.support import add_calls, install, ledger_calls, recordings

ZONES = ["UTC", "Europe/Berlin", "America/Los_Angeles", "Asia/Kathmandu", "America/Havana", "Australia/Lord_Howe"]
CLOCK_CHANGES = ["2026-03-08", "2026-03-29", "2026-04-04", "2026-10-03", "2026-10-25", "2026-11-01"]


def summary(workspace, *period, resolution="day", zone=None):
    request = Request.parse(*period, zone=zone)
    return to_builtins(workspace.ask(lambda view: summary_of(view, request, resolution)))


def totals(rows):
    return sum((Counter(row["totals"]) for row in rows), Counter())


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    home, maker = tmp_path_factory.mktemp("history"), History(text_scale=0.01)
    ends = [int(datetime.fromisoformat(f"{day}T20:00Z").timestamp() * 1000) for day in CLOCK_CHANGES]
    truth = [call for end in ends for made in maker.write(home, 700, 1, end) for call in made]
    with closing(Workspace(Places.under(home))) as workspace:
        workspace.scan()
        yield workspace, truth


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("resolution", ["day", "hour"])
def test_buckets_equal_the_true_calls_and_add_up_to_models_and_projects(history, zone, resolution):
    workspace, truth = history
    expected, got = Counter(), Counter()
    for call in truth:
        moment = datetime.fromtimestamp(call.at // 1000, ZoneInfo(zone)).isoformat()
        expected[moment[:10] if resolution == "day" else moment[:13] + moment[19:], call.model] += sum(call[-4:])
    document = summary(workspace, resolution=resolution, zone=zone)
    for bucket in document["buckets"]:
        tokens = sum(bucket["totals"][kind] for kind in ("input", "cacheRead", "cacheWrite", "output"))
        got[bucket["slot"][:13] + bucket["slot"][19:], bucket["model"]] += tokens
    assert got == expected
    assert totals(document["buckets"]) == totals(document["models"]) == totals(document["projects"])
    assert document["sessions"] == len({call.session for call in truth})


def test_grouped_costs_equal_the_sum_over_calls_to_the_last_unit(history):
    workspace, _ = history
    calls = ledger_calls(workspace)
    start, end = calls[100].at, calls[-100].at
    with workspace.reading() as view:
        assert total_of(view.cells(start, end)) == add_up(view.tally_of(c) for c in calls if start <= c.at < end)


@pytest.mark.parametrize("recording", recordings())
def test_every_recording_adds_up_to_what_the_api_billed(recording, home, places, workspace):
    expected = install(recording, home)
    workspace.scan()
    document = summary(workspace)
    assert totals(document["buckets"]) == +Counter(expected["totals"])
    assert Summary.model_validate(document).model_dump() == document
    assert not any(b"CANARY-" in path.read_bytes() for path in places.data_dir.iterdir())


def test_only_the_call_over_the_long_context_threshold_costs_more(workspace):
    calls = [Call(n, NOON, "codex:a", "gpt-5.4", input=2000 + n, cache_read=270_000, output=1500) for n in (0, 1)]
    add_calls(workspace, calls)
    assert summary(workspace)["models"][0]["costUsd"] == 0.273755  # 0.095 + 0.178755


def test_an_unknown_price_is_null_and_a_projects_cost_says_what_it_lacks(home, workspace):
    append(home, answer(1, output=1_000_000), answer(2, model="acme-coder-9"))
    workspace.scan()
    document = summary(workspace)
    assert [(m["costUsd"], m["priceBasis"]) for m in document["models"]] == [(15.000003, "exact"), (None, "unknown")]
    assert (document["projects"][0]["costUsd"], document["projects"][0]["unpricedCalls"]) == (15.000003, 1)


def test_a_period_holds_its_last_evening_and_no_other_day_of_a_long_session(home, workspace):
    late = NOON + 20 * HOUR_MS - 1  # a moment before midnight in Los Angeles
    append(home, answer(1, late - DAY_MS), answer(2, late, output=20), answer(3, late + 1))
    workspace.scan()
    buckets = summary(workspace, None, "2026-12-17", "2026-12-17", zone="America/Los_Angeles")["buckets"]
    assert [(bucket["slot"], bucket["totals"]["output"]) for bucket in buckets] == [("2026-12-17", 20)]


def test_today_without_calls_is_empty(home, open_workspace):
    append(home, answer(1))
    workspace = open_workspace(clock=lambda: NOON + DAY_MS)
    workspace.scan()
    assert summary(workspace, "today", None, None)["buckets"] == []


def test_cached_sums_follow_a_call_that_moves_to_another_day(workspace):
    add_calls(workspace, [Call(1, NOON, "claude:fork", "m", output=5), Call(2, NOON + DAY_MS, "claude:fork", "m")])
    summary(workspace)
    add_calls(workspace, [Call(1, NOON - DAY_MS, "claude:first", "m", output=7)])
    found = [(bucket["slot"], bucket["totals"]["output"]) for bucket in summary(workspace)["buckets"]]
    assert found == [("2026-12-16", 7), ("2026-12-18", 0)]


def test_a_sub_agent_joins_its_session_when_the_task_between_them_arrives(workspace):
    tasks = [Task("codex:a", "a"), Task("codex:c", "b", "c", "codex:b")]
    add_calls(workspace, [Call(1, NOON, "codex:a", "m"), Call(2, NOON, "codex:c", "m")], tasks)
    assert summary(workspace)["sessions"] == 2
    add_calls(workspace, [], [Task("codex:b", "a", "b", "codex:a")])
    assert summary(workspace)["sessions"] == 1


def test_a_session_that_lasts_a_year_counts_once_and_each_of_its_days_once(workspace):
    calls = [Call(n, NOON - n * DAY_MS, "codex:a", "gpt-5.4", folder="/code/shop", output=1000) for n in range(361)]
    add_calls(workspace, calls)
    document = summary(workspace, zone="UTC")
    assert [bucket["totals"]["output"] for bucket in document["buckets"]] == [1000] * 361
    assert [row["totals"]["output"] for row in (*document["models"], *document["projects"])] == [361_000] * 2
    assert document["sessions"] == 1
