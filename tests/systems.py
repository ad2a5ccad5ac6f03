"""What some system cannot do. A test that needs it is skipped there, with the reason."""

import ctypes
import os
import sqlite3
import sys

import pytest

ON_WINDOWS = sys.platform == "win32"
ON_WINE = ON_WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
PROGRAM_ENDING = ".cmd" if ON_WINDOWS else ""


def native(text):
    """Text with this system's separator in its paths."""
    return text.replace("/", os.sep)


def not_on_windows(reason):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows: {reason}")


def not_on_wine(reason):
    return pytest.mark.skipif(ON_WINE, reason=f"Wine: {reason}")


def can_open(provider):
    """OpenClaw's store has STRICT tables."""
    return provider != "openclaw" or sqlite3.sqlite_version_info >= (3, 37)


only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows behaves so")
needs_modes = not_on_windows("files have no POSIX permissions")
needs_sh = not_on_windows("the test's commands are written for sh")


def skip_at_missing_calls(monkeypatch):
    """Ends a test at the point where it makes a kind of file that this system lacks."""
    if ON_WINDOWS:
        monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("Windows: folders hold no named pipes"), raising=False)
    if ON_WINE:
        monkeypatch.setattr(os, "symlink", _skip_at_link)


def _skip_at_link(target, link, *_, **__):
    if not os.fspath(link).endswith("current"):  # pytest tries to make such a link for every `tmp_path`
        pytest.skip("Wine: it makes no symbolic links")
