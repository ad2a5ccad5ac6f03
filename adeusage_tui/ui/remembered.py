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
        self._values: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._values = msgspec.json.decode(self._path.read_bytes(), type=dict[str, str])
        self._saved = dict(self._values)

    def get(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def one_of(self, key: str, options: Sequence[str]) -> str:
        return self._values[key] if self._values.get(key) in options else options[0]

    def set(self, key: str, value: str) -> None:
        self._values[key] = value

    def save(self) -> None:
        if self._values != self._saved:
            self._saved = dict(self._values)
            with suppress(OSError), replacing(self._path) as file:
                file.write(msgspec.json.encode(self._saved))
