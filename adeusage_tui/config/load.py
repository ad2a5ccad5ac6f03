"""Reads `config.toml`."""

from pathlib import Path

import msgspec

from adeusage_tui.config.settings import Config
from adeusage_tui.core.errors import InputError


def load_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    import tomllib

    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Config)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
