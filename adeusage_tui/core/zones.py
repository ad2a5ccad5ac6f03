"""Time zones by name."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import tzdata  # type: ignore[import-untyped]

from adeusage_tui.core.errors import InputError


def zone_named(name: str) -> ZoneInfo:
    """The IANA zone of that name, in any letter case."""
    # The list comes first, because Windows and macOS would find the zone's file in any case, and keep that spelling.
    known = {key.lower(): key for key in Path(tzdata.__file__).with_name("zones").read_text("utf-8").split()}
    wanted = name.strip().replace(" ", "_").lower()
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(known.get(wanted, name))
    if offset := re.fullmatch(r"(?:gmt|utc)?_?([+-])_?0?(\d\d??)(?::?(\d\d))?", wanted):
        # The Etc zones have the opposite sign, so the name that is spelled most alike is the wrong one.
        key = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
        fixed = f", or {known[key]} for that offset all year" if key in known and offset[3] in (None, "00") else ""
        raise InputError(f"unknown time zone {name!r}; use an IANA name such as Europe/Berlin{fixed}")
    from difflib import get_close_matches

    near = [key for key in known if key.endswith(f"/{wanted}")] or get_close_matches(wanted, known, 1)
    hint = f"did you mean {known[near[0]]}?" if near else "use an IANA name such as Europe/Berlin"
    raise InputError(f"unknown time zone {name!r}; {hint}")


def local_zone() -> ZoneInfo:
    import tzlocal

    try:
        return zone_named(tzlocal.get_localzone_name() or "UTC")
    except (KeyError, ValueError) as error:
        raise InputError(f"cannot tell the local time zone ({error}); set time_zone in config.toml") from error


def local_time(at: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(at // 1000, zone)
