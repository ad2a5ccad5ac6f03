"""A size-limited log of unexpected errors."""

import os
from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.errors import AdeusageError

MAX_LOG_BYTES = 500_000


def log_error(log_file: Path, what: str, error: BaseException) -> None:
    """Writes where it happened, but not the error's message, which may quote a transcript."""
    import time
    import traceback

    frames = "".join(traceback.format_tb(error.__traceback__))
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {what}: {cause_of(error)}\n{frames}"
    with suppress(OSError):  # a full disk is the likeliest reason to be here
        if log_file.exists() and log_file.stat().st_size > MAX_LOG_BYTES:
            log_file.replace(log_file.with_suffix(".log.1"))
        with open(log_file, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(entry.encode(errors="replace"))


def cause_of(error: BaseException) -> str:
    """A few words on an error that are safe to store and show."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, AdeusageError) or getattr(error, "sqlite_errorcode", None):
        return str(error)
    return type(error).__name__
