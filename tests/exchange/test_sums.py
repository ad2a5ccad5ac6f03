"""Sums that their source revises in place."""

from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.core.clock import DAY_MS, HOUR_MS
from adeusage_tui.core.rows import Call, Root, Sum
from adeusage_tui.exchange.exporting import TimeSlice
from adeusage_tui.ledger.growth import growth_of, totals_of
from adeusage_tui.ledger.merge import merge_rows
from adeusage_tui.ledger.writer import store
from tests.exchange.machines import NOON, exported, forget_in, imported, marks
from tests.support import ledger_calls

ROOT = Root("far", "claude", "/c")


def reading(hour, output, hours=(), version=1, **counts):
    total = Call(7, NOON + hour * HOUR_MS, "claude:s", "m", output=output, root=ROOT, version=version, **counts)
    total.calls = len(hours) or 1
    return Sum(total, [NOON + one * HOUR_MS for one in hours])


def read(workspace, *readings):
    for one in readings:
        with workspace.writing() as db:
            store(db, [], sums=[one])
    return outputs(workspace)


def outputs(workspace):
    return {(call.at - NOON) // HOUR_MS: call.output for call in ledger_calls(workspace) if call.output}


def test_growth_is_dated_by_the_last_update_and_no_change_adds_nothing(workspace):
    assert read(workspace, reading(0, 10), reading(24, 25)) == {0: 10, 24: 15}
    before = marks(workspace)
    assert read(workspace, reading(24, 25), reading(30, 25)) == {0: 10, 24: 15}
    assert marks(workspace) == before


def test_growth_is_spread_over_the_new_times_of_the_source(workspace):
    assert read(workspace, reading(1, 10, [0]), reading(9, 100, [0, 2, 2, 5])) == {0: 10, 2: 60, 5: 30}
    assert [call.calls for call in ledger_calls(workspace)] == [1, 2, 1]


def test_a_lowered_sum_comes_off_the_latest_calls(workspace):
    assert read(workspace, reading(0, 10), reading(1, 25), reading(2, 30), reading(3, 20)) == {0: 10, 1: 10}


def test_a_sum_that_is_revised_with_no_new_call_corrects_the_last_one(workspace):
    assert read(workspace, reading(1, 20, [0, 1]), reading(2, 26, [0, 1])) == {0: 10, 1: 16}
    assert read(workspace, reading(3, 22, [0, 1])) == {0: 10, 1: 12}


def test_a_newer_reader_replaces_the_whole_sum(workspace):
    readings = reading(0, 10), reading(5, 50), reading(5, 8, [1, 2], version=2), reading(6, 60)
    assert read(workspace, *readings) == {1: 4, 2: 4}


def test_a_newer_reader_without_times_keeps_the_dates(workspace):
    assert read(workspace, reading(0, 10), reading(5, 50), reading(5, 40, version=2)) == {0: 10, 5: 30}


def test_a_newer_reader_does_not_bring_back_what_was_forgotten(workspace):
    read(workspace, reading(0, 10))
    forget_in(workspace, first="2026-12-16", last="2026-12-18")
    assert read(workspace, reading(72, 25), reading(72, 25, [-1, 72], version=2)) == {72: 15}


def test_machines_that_read_it_at_different_moments_agree(machine):
    one, other = machine("one"), machine("other")
    read(one, reading(0, 10), reading(2, 30))
    read(other, reading(1, 15), reading(2, 30))
    imported(one, exported(other))
    imported(other, exported(one))
    assert outputs(one) == outputs(other) == {0: 10, 1: 5, 2: 15}
    assert imported(one, exported(other)).changed == 0


def test_an_export_of_one_day_brings_only_that_days_growth(machine):
    one, other = machine("one"), machine("other")
    read(one, reading(0, 10), reading(24, 25))
    imported(other, exported(one, part=TimeSlice(NOON + DAY_MS, NOON + 2 * DAY_MS, tombstones=False)))
    assert outputs(other) == {24: 15}


def test_what_was_forgotten_does_not_come_back_as_growth(workspace):
    read(workspace, reading(0, 10))
    forget_in(workspace, first="2026-12-16", last="2026-12-18")
    assert read(workspace, reading(0, 10), reading(72, 25)) == {72: 15}


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 50), st.lists(st.integers(0, 5))), min_size=1, max_size=6))
def test_the_steps_are_possible_counts_and_add_up_to_the_last_reading(history):
    totals = {}
    for hour, (text, reasoning, hours) in enumerate(history):
        last = reading(hour, text + reasoning, hours, reasoning=reasoning)
        for total, _ in list(totals_of(last, list(totals.values()))):
            totals[total.key] = merge_rows(totals.get(total.key, total), total)
    steps = growth_of(totals.values()).values()
    assert all(0 <= step["reasoning"] <= step["output"] for step in steps)
    for name in ("output", "reasoning", "calls"):
        assert sum(step[name] for step in steps) == getattr(last.total, name)
