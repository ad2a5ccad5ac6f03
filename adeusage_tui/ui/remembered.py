"""The page, period, sorts and theme, kept from one run to the next."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from adeusage_tui.core.files import replacing


class Remembered:
    """Only a convenience, so a file that cannot be read or written is passed over."""

    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "dashboard.json"
        self._values = self._load()
        self._changed: dict[str, str] = {}

    def get(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def one_of(self, key: str, options: Sequence[str]) -> str:
        return self._values[key] if self._values.get(key) in options else options[0]

    def set(self, key: str, value: str) -> None:
        if self._values.get(key) != value:
            self._values[key] = self._changed[key] = value

    def save(self) -> None:
        """Only what was changed here, so that the choices made in another pane stay."""
        if self._changed:
            with suppress(OSError), replacing(self._path) as file:
                file.write(msgspec.json.encode(self._load() | self._changed))
            self._changed = {}

    def _load(self) -> dict[str, str]:
        with suppress(OSError, ValueError):
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        return {}
