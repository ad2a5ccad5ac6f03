"""Which warnings the user has dismissed. The file is shared by all panes and commands, and holds no names."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, json

from adeusage_tui.core.files import replacing
from adeusage_tui.core.places import Places


class LastingWarning(NamedTuple):
    """A warning that may never be mended. Once dismissed, it comes back only for a new cause, or one that has grown."""

    text: str
    causes: Mapping[str, int]  # such as the number of skipped lines, by file

    @classmethod
    def of(cls, text: str) -> "LastingWarning":
        return cls(text, {text: 1})


def undismissed(places: Places, warnings: list[LastingWarning]) -> list[str]:
    """The texts of the warnings that have a cause which is new, or has grown since it was dismissed."""
    if not warnings or not (dismissed := _dismissed(places)):
        return [warning.text for warning in warnings]
    return [text for text, causes in warnings if any(n > dismissed.get(_key(cause), 0) for cause, n in causes.items())]


def dismiss(places: Places, warnings: Iterable[LastingWarning]) -> None:
    added = {_key(cause): count for warning in warnings for cause, count in warning.causes.items()}
    with replacing(_file(places)) as file:
        file.write(json.encode(_dismissed(places) | added))


def undo_dismissals(places: Places) -> None:
    _file(places).unlink(missing_ok=True)


def _file(places: Places) -> Path:
    return places.data_dir / "dismissed.json"


def _dismissed(places: Places) -> dict[str, int]:
    try:
        return json.decode(_file(places).read_bytes(), type=dict[str, int])
    except (OSError, DecodeError):
        return {}


def _key(cause: str) -> str:
    from hashlib import blake2b

    return blake2b(ascii(cause).encode(), digest_size=8).hexdigest()
