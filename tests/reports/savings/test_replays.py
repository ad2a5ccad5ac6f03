"""Holds the replays to a simulation that plays the changed conversation through."""

import pytest

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.query.request import Request
from adeusage_tui.reports.savings.compacting import REFILLS
from adeusage_tui.reports.savings.digests import digests_of
from tests.made_tasks import MINUTE, NOW, call
from tests.reports.savings.simulation import as_calls, bill, simulate, turns
from tests.support import add_calls

OPUS = "claude-opus-4-8"
SEEDS = range(12)


def replayed(workspace, since=0):
    start = NOW - (10_000 - since) * MINUTE
    with workspace.reading() as view:
        selection = Request.parse("all").resolve(view)._replace(start=start, end=NOW)
        found = [digest.replay for digest in digests_of(view, selection)]
    return {replay.task.partition(":")[2]: replay for replay in found}


def add_threads(workspace, model, lifetime):
    threads = (as_calls(simulate(turns(seed), lifetime), model, lifetime, str(seed)) for seed in SEEDS)
    add_calls(workspace, [one for calls in threads for one in calls])


@pytest.mark.parametrize(("model", "lifetime"), [(OPUS, 5), (OPUS, 60), ("gpt-5.4", 5)])
@pytest.mark.parametrize("since", [0, 400])
def test_compacting_saves_what_the_simulation_does(workspace, model, lifetime, since):
    add_threads(workspace, model, lifetime)
    found = replayed(workspace, since)
    for seed in SEEDS:
        real = bill(simulate(turns(seed), lifetime), model, lifetime, since)
        for cap in (500_000, 300_000, 200_000, 150_000):
            capped = [bill(simulate(turns(seed), lifetime, cap, refill), model, lifetime, since) for refill in REFILLS]
            saved = [units / UNITS_PER_USD for units in found[str(seed)].compacting[cap]]
            assert saved == pytest.approx([real - cost for cost in capped], abs=1e-6), (seed, cap)


@pytest.mark.parametrize(("lifetime", "other"), [(5, 60), (60, 5)])
def test_the_other_cache_lifetime_saves_what_the_simulation_does(workspace, lifetime, other):
    add_threads(workspace, OPUS, lifetime)
    found = replayed(workspace)
    for seed in SEEDS:
        real, changed = (bill(simulate(turns(seed), minutes), OPUS, minutes) for minutes in (lifetime, other))
        an_hour, five_minutes = (units / UNITS_PER_USD for units in found[str(seed)].lifetimes)
        assert {60: an_hour, 5: five_minutes} == pytest.approx({other: real - changed, lifetime: 0}, abs=1e-6)


def test_rebuilds_cost_what_a_cache_that_never_expires_saves(workspace):
    add_threads(workspace, OPUS, 5)
    found = replayed(workspace)
    for seed in SEEDS:
        real, ideal = (bill(simulate(turns(seed), minutes), OPUS, 5) for minutes in (5, 10**6))
        assert found[str(seed)].rebuilds.total() / UNITS_PER_USD == pytest.approx(real - ideal, abs=1e-6)


def test_a_real_compaction_starts_the_replay_afresh(workspace):
    sent = simulate(turns(1, 70), 5)
    first, again = as_calls(sent, OPUS, 5, "twice"), as_calls(sent, OPUS, 5, "twice", minutes_ago=5_000)
    again[0].after_compaction = True
    add_calls(workspace, [*first, *again, *as_calls(sent, OPUS, 5, "once")])
    found = replayed(workspace)
    assert found["twice"].compacting[200_000] == [2 * saved for saved in found["once"].compacting[200_000]] != [0, 0]


def test_a_resumed_thread_is_not_compacted_again_and_again(workspace):
    add_calls(workspace, [call("s", 100 - at, model=OPUS, cache_read=400_000, output=0) for at in range(50)])
    # One compaction of $0.125 for the summary, $0.015 for 30K of base and $0.20 for 40K; then 49 calls without 330K.
    assert replayed(workspace)["s"].compacting[200_000][0] / UNITS_PER_USD == pytest.approx(49 * 0.165 - 0.34)


def test_a_live_call_replays_its_own_thread_alone(workspace):
    add_threads(workspace, OPUS, 5)
    before = replayed(workspace)
    add_calls(workspace, [call("3", 1, model=OPUS, cache_write=700_000)])
    after = replayed(workspace)
    assert [task for task in after if after[task] is not before[task]] == ["3"]
    assert after["3"].cost - before["3"].cost == round(4.4 * UNITS_PER_USD)
