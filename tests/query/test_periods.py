from datetime import date
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.query.periods import Period, named_period, parse_day
from tests.lines import NOON


def hours(zone, day):
    return Period(date.fromisoformat(day), date.fromisoformat(day), ZoneInfo(zone)).buckets("hour")


def test_a_repeated_hour_gives_two_buckets():
    names = [bucket.name for bucket in hours("Europe/Berlin", "2026-10-25")]
    assert names[2:4] == ["2026-10-25T02:00:00+02:00", "2026-10-25T02:00:00+01:00"]
    assert len(names) == 25


def test_a_day_whose_midnight_is_skipped_starts_at_one():
    buckets = hours("America/Santiago", "2026-09-06")
    assert (buckets[0].name, len(buckets)) == ("2026-09-06T01:00:00-03:00", 23)


def test_a_clock_change_of_half_an_hour_gives_one_short_bucket():
    lengths = [b.start - a.start for a, b in pairwise(hours("Australia/Lord_Howe", "2026-10-04"))]
    assert lengths[:4] == [HOUR_MS, HOUR_MS, HOUR_MS // 2, HOUR_MS]


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("today", "2026-12-18", "2026-12-18"),
        ("yesterday", "2026-12-17", "2026-12-17"),
        ("7d", "2026-12-12", "2026-12-18"),
        ("30d", "2026-11-19", "2026-12-18"),
        ("90d", "2026-09-20", "2026-12-18"),
        ("week", "2026-12-14", "2026-12-18"),
        ("month", "2026-12-01", "2026-12-18"),
        ("all", "2026-12-18", "2026-12-18"),
    ],
)
def test_named_periods_go_by_the_zones_own_day(name, first, last):
    period = named_period(name, NOON, ZoneInfo("Pacific/Auckland"), None)
    assert (str(period.first), str(period.last)) == (first, last)


@pytest.mark.parametrize("text", ["2026-03-07", " 2026-3-7 ", "2026/03/07", "2026.03.07", "20260307"])
def test_a_date_may_be_spelled_in_any_way_that_starts_with_its_year(text):
    assert parse_day(text) == date(2026, 3, 7)


@pytest.mark.parametrize("text", ["03/07/2026", "2026-02-30", "0001-01-01", "9999-12-31", ""])
def test_an_ambiguous_or_impossible_date_is_named(text):
    with pytest.raises(InputError, match=repr(text)):
        parse_day(text)
