import pytest

from adeusage_tui.core.money import UNITS_PER_USD, Currency, decimal_text
from adeusage_tui.text.figures import short_count, short_span


@pytest.mark.parametrize(
    ("count", "text"), [(0, "0"), (999, "999"), (1000, "1K"), (12_345, "12.3K"), (999_500, "1M"), (1.24e9, "1.24B")]
)
def test_short_count(count, text):
    assert short_count(count) == text


@pytest.mark.parametrize(("seconds", "text"), [(-5, "0 s"), (59, "59 s"), (6360, "1 h 46 min"), (90_000, "1 d 1 h")])
def test_short_span(seconds, text):
    assert short_span(seconds * 1000) == text


def test_money_never_shows_an_unknown_or_a_tiny_cost_as_nothing():
    show = Currency().show
    assert [show(None), show(0, partial=True), show(1), show(0)] == ["?", "?", "<$0.01", "$0.00"]
    assert show(1234 * UNITS_PER_USD, partial=True) == "≥$1,234.00"


def test_a_currency_without_cents_gets_two_decimals_fewer():
    yen = Currency("JPY", 155.25)
    shown = [yen.show(UNITS_PER_USD, decimals=decimals) for decimals in (None, 0, 2, 4)]
    assert shown == ["¥155", "¥155", "¥155", "¥155.25"]


def test_exact_dollars_have_no_exponent():
    assert [decimal_text(1), decimal_text(100 * UNITS_PER_USD)] == ["0.00000000001", "100"]
