"""Gemini CLI deletes old chats when it starts."""

import re
from pathlib import Path

from msgspec import Struct

from adeusage_tui.sources.kit.records import decode_neighbour
from adeusage_tui.sources.kit.source import Retention

_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30}


class _Policy(Struct, frozen=True, rename="camel"):
    enabled: bool = True
    max_age: str = ""


class _General(Struct, frozen=True, rename="camel"):
    session_retention: _Policy = _Policy()


class _Settings(Struct):
    general: _General = _General()


def retention_of(folder: Path) -> Retention | None:
    policy = (decode_neighbour(folder / "settings.json", _Settings) or _Settings()).general.session_retention
    if not policy.enabled:
        return None
    age = re.fullmatch(r"([1-9]\d{0,8})([hdwm])", policy.max_age)
    return Retention(int(age[1]) * _DAYS[age[2]] if age else 30, "general.sessionRetention.maxAge", "settings.json")
