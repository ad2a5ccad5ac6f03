"""What Claude Code hands to its status line command. It runs on every turn, so this imports little."""

import json
import os
import zlib
from sqlite3 import Connection
from typing import Any, NamedTuple

from adeusage_tui.core.clock import SECOND_MS, WEEK_MS
from adeusage_tui.core.readings import SESSION_COST, SPEND_CAP, Fact, Reading, claude_window, possible_reading
from adeusage_tui.core.rivals import same_reset
from adeusage_tui.core.windows import Window, merged_windows
from adeusage_tui.ledger import limits as stored
from adeusage_tui.ledger.connection import transaction

_LAST_SEEN = "turn:"
_REMEMBERED = 8  # values of a session, which may leave a window out and bring it back unchanged


class TurnReport(NamedTuple):
    model: str = ""
    session_usd: float | None = None
    context_percent: float | None = None
    readings: tuple[Reading, ...] = ()
    session: str = ""
    transcript: str = ""


def parse_report(data: bytes, now: int) -> TurnReport:
    """Reads a report. A field that is missing or impossible is left out, and the others still count."""
    document, readings = json.loads(data), list[Reading]()
    for key in _field(document, dict, "rate_limits") or ():
        percent, resets_s = (_number(document, "rate_limits", key, name) for name in ("used_percentage", "resets_at"))
        scope, duration_ms = claude_window(key[:100])
        if percent is not None and (duration_ms or scope == SPEND_CAP):  # other keys are one-time credit
            resets_at = round(resets_s or 0) * SECOND_MS
            readings += filter(None, [possible_reading(now, percent, resets_at, duration_ms, scope)])
    return TurnReport(
        _field(document, str, "model", "display_name") or "",
        _number(document, "cost", "total_cost_usd"),
        _number(document, "context_window", "used_percentage"),
        tuple(readings),
        _field(document, str, "session_id") or "",
        _field(document, str, "transcript_path") or "",
    )


def keep_report(db: Connection, root_id: int, report: TurnReport, now: int) -> None:
    """Stores what is new in a report.

    A session repeats its last values, which must not pass for new ones, nor hide what another has seen since.
    """
    name, cost = f"{_LAST_SEEN}{_checksum(report.session)}", _checksum(report.session_usd)
    values = {_checksum(reading[1:]): reading for reading in report.readings}  # without its time, as in format 1
    seen = stored.fact_of(db, [root_id], name)
    cost_before, *before = seen.value.split() if seen else [""]
    if (cost == cost_before and values.keys() <= set(before)) or not (values or report.session_usd):
        return
    known, _ = merged_windows(stored.latest_readings(db, [root_id], now), now)

    def is_fresh(reading: Reading, repeated: bool) -> bool:
        own = [w for w in known if (w.scope, w.duration_ms) == (reading.scope, reading.duration_ms)]
        if reading.resets_at and reading.resets_at <= now:
            return False
        if report.session_usd == 0:  # after /clear, the new session holds what the old one last heard
            return not own
        return not repeated or (cost != cost_before and not any(_is_behind(reading, window) for window in own))

    unseen = [reading for value, reading in values.items() if is_fresh(reading, value in before)]
    remembered = list(dict.fromkeys([*values, *before]))[: max(_REMEMBERED, len(values))]
    at = now
    if not seen and os.path.isfile(report.transcript):  # it may have been idle since before we first saw it
        at = min(int(os.path.getmtime(report.transcript) * SECOND_MS), now)
    with transaction(db):
        stored.store_readings(db, root_id, [reading._replace(at=at) for reading in unseen])
        if report.session_usd:
            stored.store_facts(db, root_id, [Fact(SESSION_COST, repr(report.session_usd), at)])
        stored.drop_facts(db, root_id, _LAST_SEEN, now - 5 * WEEK_MS)
        stored.replace_facts(db, root_id, [Fact(name, " ".join([cost, *remembered]), now)])


def _is_behind(reading: Reading, window: Window) -> bool:
    return same_reset(reading.resets_at, window.resets_at) and reading.used < window.used


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"


def _field(document: Any, kind: type | tuple[type, ...], *path: str) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, kind) and not isinstance(document, bool) else None


def _number(document: Any, *path: str) -> float | None:
    value = _field(document, (int, float), *path)
    return float(value) if value is not None and 0 <= value < 1e15 else None
