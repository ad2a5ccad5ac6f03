"""Values that people write in many ways, each brought to one form."""

import re
from decimal import Decimal

from adeusage_tui.core.errors import InputError

WINDOWS_PATH_ADVICE = "a backslash in double quotes starts an escape; put a Windows path in single quotes"

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DASH = r"\s*(?:[-–—]|\bto\b)\s*"
_COLORS = {
    "red": "#e5484d",
    "orange": "#f08a24",
    "yellow": "#d9b310",
    "green": "#30a46c",
    "teal": "#12a594",
    "cyan": "#00a2c7",
    "blue": "#3e8bf0",
    "purple": "#9a5cd0",
    "magenta": "#d6409f",
    "pink": "#ec7fb0",
    "brown": "#ad7f58",
    "gray": "#8b8d98",
}
_LEAST_PRICE, _MOST_PRICE = Decimal("0.0001"), 10_000

# ISO 4217, without funds and metals.
_CURRENCIES = """
AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP
CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD
IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR
MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP
SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF
XPF YER ZAR ZMW ZWG
"""


def name(text: str) -> str:
    if not text.strip():
        raise InputError("it is empty")
    if _has_controls(text):
        raise InputError("it holds a control character")
    return text.strip()


def keyword(text: str) -> str:
    return name(text).lower()


def folder(text: str) -> str:
    if _has_controls(text):
        raise InputError(WINDOWS_PATH_ADVICE)
    return re.sub(r"^(\$HOME|\$\{HOME\}|%USERPROFILE%)(?=$|[/\\])", "~", name(text))


def color(text: str) -> str:
    text = text.strip().lower().replace("grey", "gray")
    if text in _COLORS:
        return _COLORS[text]
    if not re.fullmatch(r"#?([0-9a-f]{3}){1,2}", text):
        raise InputError(f'expected a colour such as "#d97757", or one of {", ".join(_COLORS)}')
    digits = text.removeprefix("#")
    return "#" + "".join(digit * (6 // len(digits)) for digit in digits)


def zone(text: str) -> str:
    from adeusage_tui.core.zones import zone_named

    return zone_named(name(text)).key


def currency_code(text: str) -> str:
    code = text.strip().upper()
    if code not in _CURRENCIES.split():
        raise InputError(f"unknown currency {text!r}; use a three-letter code such as EUR")
    return code


def price(dollars: Decimal) -> Decimal:
    if not dollars.is_finite() or not 0 <= dollars <= _MOST_PRICE:
        raise InputError(f"expected dollars from 0 to {_MOST_PRICE}")
    if 0 < dollars < _LEAST_PRICE:
        raise InputError("this looks like the price of one token; give dollars per million tokens")
    return dollars


def days(entries: tuple[str, ...]) -> tuple[str, ...]:
    """Names, lists and ranges of days as "mon" … "sun", in the order of the week."""
    chosen: set[int] = set()
    for part in re.sub(_DASH, "-", ",".join(entries).lower()).replace(",", " ").replace(";", " ").split():
        first, dash, last = part.replace("weekdays", "mon-fri").partition("-")
        start, end = _day(first), _day(last if dash else first)
        chosen.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(_WEEK[day][:3] for day in sorted(chosen))


def hours(text: str) -> str:
    """A span of the day as "HH:MM-HH:MM". One that ends before it starts runs through midnight."""
    ends = re.split(_DASH, text.strip().lower())
    if len(ends) != 2:
        raise InputError('expected a span such as "09:00-17:30"')
    (start, start_half), (end, end_half) = map(_time_of_day, ends)
    noon, day = 12 * 60, 24 * 60
    start, end = start % day, end or day
    if start == end:
        raise InputError("it starts when it ends")
    if (not end_half and end < start < noon + 60) or (end_half and not start_half and 60 <= start < end - noon):
        raise InputError('it could mean morning or afternoon; write it like "09:00-17:00" or "9am-5pm"')
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (start, end))


def _day(word: str) -> int:
    found = [index for index, day in enumerate(_WEEK) if day.startswith(word.rstrip("."))]
    if len(found) != 1:
        raise InputError(f"{word!r} is no day; use mon, tue, wed, thu, fri, sat or sun")
    return found[0]


def _time_of_day(text: str) -> tuple[int, bool]:
    """Minutes after midnight, and whether am or pm was given."""
    if parts := re.fullmatch(r"([0-9]{1,2})(?:[:.h]?([0-5][0-9])(?::00)?|h)?\s*(?:([ap])\.?m\.?)?", text):
        hour, minute, half = int(parts[1]), int(parts[2] or 0), parts[3]
        if half and 1 <= hour <= 12:
            return (hour % 12 + (12 if half == "p" else 0)) * 60 + minute, True
        if not half and (hour, minute) <= (24, 0):
            return hour * 60 + minute, False
    raise InputError(f'{text!r} is no time of day; expected a span such as "09:00-17:30"')


def _has_controls(text: str) -> bool:
    return any(character < " " for character in text)
