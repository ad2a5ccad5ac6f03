"""What Claude Code hands to its status line command. It runs on every turn, so this imports little."""

import json
import os
import zlib
from sqlite3 import Connection
from typing import Any, NamedTuple

from adeusage_tui.core.clock import DAY_MS, SECOND_MS, WEEK_MS
from adeusage_tui.core.readings import SESSION_COST, Fact, Reading, claude_window
from adeusage_tui.ledger import limits as stored
from adeusage_tui.ledger.connection import transaction

_LAST_SEEN = "turn:"
_FURTHEST_RESET_MS = 400 * DAY_MS


class TurnReport(NamedTuple):
    model: str = ""
    session_usd: float | None = None
    context_percent: float | None = None
    readings: tuple[Reading, ...] = ()
    session: str = ""
    transcript: str = ""


def parse_report(data: bytes, now: int) -> TurnReport:
    """A field that is missing or impossible is left out, and the others still count."""
    document, readings = json.loads(data), []
    for key in _field(document, dict, "rate_limits") or ():
        percent, resets_s = (_number(document, "rate_limits", key, name) for name in ("used_percentage", "resets_at"))
        if percent is not None:
            scope, duration_ms = claude_window(key[:100])
            resets_at = round(resets_s) * SECOND_MS if resets_s else None
            if resets_at is None or resets_at < now + _FURTHEST_RESET_MS:
                readings.append(Reading(now, min(percent / 100, 1), resets_at, duration_ms, scope))
    return TurnReport(
        _field(document, str, "model", "display_name") or "",
        _number(document, "cost", "total_cost_usd"),
        _number(document, "context_window", "used_percentage"),
        tuple(readings),
        _field(document, str, "session_id") or "",
        _field(document, str, "transcript_path") or "",
    )


def keep_report(db: Connection, root_id: int, report: TurnReport, now: int) -> None:
    """A session repeats its last values, which must not pass for new ones, nor hide what another has seen since."""
    name, readings = f"{_LAST_SEEN}{_checksum(report.session)}", report.readings
    values = [_checksum(report.session_usd), *(_checksum(reading[1:]) for reading in readings)]
    seen = stored.fact_of(db, [root_id], name)
    before = seen.value.split() if seen else []
    if values == before or not (readings or report.session_usd):
        return
    latest = {(known.scope, known.duration_ms): known.used for known in stored.latest_readings(db, [root_id], now)}
    unseen = [
        reading
        for reading, value in zip(readings, values[1:], strict=True)
        if (value not in before or reading.used >= latest.get((reading.scope, reading.duration_ms), 0))
        and (reading.resets_at is None or reading.resets_at > now)
    ]
    at = now
    if not seen and os.path.isfile(report.transcript):  # it may have been idle since before we first saw it
        at = min(int(os.path.getmtime(report.transcript) * SECOND_MS), now)
    with transaction(db):
        stored.store_readings(db, root_id, [reading._replace(at=at) for reading in unseen])
        if report.session_usd:
            stored.store_facts(db, root_id, [Fact(SESSION_COST, repr(report.session_usd), at)])
        stored.drop_facts(db, root_id, _LAST_SEEN, now - 5 * WEEK_MS)
        stored.replace_facts(db, root_id, [Fact(name, " ".join(values), now)])


def _checksum(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"


def _field(document: Any, kind: type | tuple[type, ...], *path: str) -> Any:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, kind) and not isinstance(document, bool) else None


def _number(document: Any, *path: str) -> float | None:
    value = _field(document, (int, float), *path)
    return float(value) if value is not None and 0 <= value < 1e15 else None
