"""Marks for the tests that some system cannot run."""

import ctypes
import sys

import pytest

ON_WINDOWS = sys.platform == "win32"
ON_WINE = ON_WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")


def not_on_windows(reason):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows: {reason}")


def not_on_wine(reason):
    return pytest.mark.skipif(ON_WINE, reason=f"Wine: {reason}")


only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows behaves so")
needs_links = not_on_wine("it makes no symbolic links")
needs_fifos = not_on_windows("folders hold no named pipes")
needs_modes = not_on_windows("files have no POSIX permissions")
needs_sh = not_on_windows("the test's commands are written for sh")
