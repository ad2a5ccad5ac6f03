import pytest

from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.times import epoch_ms, epoch_ms_or_zero

MOMENT_MS = 1_798_218_805_123  # date -ud @1798218805 gives 2026-12-25 17:13:25


@pytest.mark.parametrize(
    "stamp",
    [
        "2026-12-25T17:13:25.123Z",
        "2026-12-25t17:13:25.123z",
        "2026-12-25T17:13:25.123999999Z",
        "2026-12-25T17:13:25,123+0000",
        "2026-12-25T22:43:25.123+05:30",
        "2026-12-25 09:13:25.123 -08:00",
        "2026-12-25 17:13:25.123 UTC",
        "2026/12/25 17:13:25.123",
        " 2026-12-25T17:13:25.123 ",
        "20261225T171325.123Z",
        1798218805.123,
        1798218805123,
        1798218805123456,
        1798218805123456789,
        "1798218805.123",
        "1798218805123",
    ],
)
def test_every_spelling_is_the_same_moment(stamp):
    assert epoch_ms(stamp) == MOMENT_MS


def test_digits_that_also_read_as_a_date_are_a_number():
    assert epoch_ms("1798010512345") == 1798010512345


@pytest.mark.parametrize("stamp", [None, "", "soon", "01/02/2026", "2026-13-01T00:00:00Z", -1, 1e300, "9" * 5000, "²"])
def test_what_is_no_time_is_refused(stamp):
    with pytest.raises(BadRecordError):
        epoch_ms(stamp)
    assert epoch_ms_or_zero(stamp) == 0
