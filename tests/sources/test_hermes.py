import shutil

import pytest

from adeusage_tui.core.clock import DAY_MS
from tests.sources.others import execute, scanned, skips, totals_of
from tests.support import install


@pytest.fixture
def store(home):
    return home / ".hermes/state.db"


def resume_next_day(store):
    """One more call, of 100 output tokens, in `hermes/errors`."""
    growth = "api_call_count = api_call_count + 1, output_tokens = output_tokens + 100"
    execute(
        store,
        f"""update sessions set {growth}; update session_model_usage set {growth}, last_seen = last_seen + 86400;
            insert into messages (session_id, role, timestamp)
            select session_id, role, timestamp + 86400 from messages where id > 5""",
    )


def test_growth_goes_to_the_day_of_its_call_and_earlier_days_stay(home, store, workspace):
    install("hermes/errors", home)
    before = scanned(workspace)
    resume_next_day(store)
    *earlier, last = scanned(workspace)
    assert earlier == before
    assert (last.at, last.calls, last.input, last.output) == (1798278723211 + DAY_MS, 1, 0, 100)


def test_a_sum_first_read_later_is_spread_over_its_days(home, store, workspace):
    install("hermes/errors", home)
    resume_next_day(store)
    calls = scanned(workspace)
    days = [call.at // DAY_MS - calls[0].at // DAY_MS for call in calls for _ in range(call.calls)]
    assert days == [0, 0, 0, 1]


def test_a_compactions_copies_are_not_the_times_of_calls(home, store, workspace):
    install("hermes/compact", home)
    execute(
        store,
        """update messages set timestamp = timestamp + 86400 * (1 + (id > 25)) where id > 16;
           update session_model_usage set last_seen = last_seen + 2 * 86400 where task = ''""",
    )
    calls = scanned(workspace)
    assert {call.at // DAY_MS - calls[0].at // DAY_MS for call in calls} == {0, 2}


@pytest.mark.parametrize("old_model", ["gpt-4.1", "another"])
def test_a_store_read_before_and_after_its_upgrade_counts_once(old_model, home, store, workspace):
    expected = install("hermes/plain", home)
    upgraded = shutil.copy(store, home / "upgraded.db")
    execute(store, f"drop table session_model_usage; update sessions set model = '{old_model}'")
    assert totals_of(scanned(workspace)) == expected["totals"]
    shutil.copy(upgraded, store)
    calls = scanned(workspace)
    assert totals_of(calls) == totals_of([call for call in calls if call.model == "gpt-4.1"]) == expected["totals"]


def test_a_row_seeded_by_the_upgrade_is_not_dated_by_the_sessions_end(home, store, workspace):
    install("hermes/plain", home)
    execute(
        store,
        """update sessions set ended_at = started_at + 864000;
           update session_model_usage set (first_seen, last_seen) = (select started_at, ended_at from sessions)""",
    )
    assert {call.at // DAY_MS for call in scanned(workspace)} == {1798278723211 // DAY_MS}


def test_profiles_count_and_snapshots_do_not(home, workspace):
    counted = [install("hermes/plain", home), install("hermes/errors", home, ".hermes/profiles/work")]
    install("hermes/fork", home, ".hermes/state-snapshots/old")
    assert totals_of(scanned(workspace))["output"] == sum(one["totals"]["output"] for one in counted)


def test_a_damaged_sum_costs_its_session_alone(home, store, workspace):
    install("hermes/fork", home)
    execute(store, "update session_model_usage set output_tokens = 'many' where output_tokens = 1376")
    assert totals_of(scanned(workspace))["output"] == 1461
    assert len(skips(workspace)) == 1
