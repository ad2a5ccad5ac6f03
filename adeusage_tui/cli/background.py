"""The detached scan that `status` and `statusline` start. All but one call a minute only look at one file's time."""

import sys
from contextlib import suppress

from adeusage_tui.core.clock import MINUTE_MS, now_ms
from adeusage_tui.core.places import Places
from adeusage_tui.scan.marks import marked_at, set_mark

NO_BACKGROUND_SCAN = "ADEUSAGE_NO_BACKGROUND_SCAN"


def scan_in_background(places: Places) -> None:
    """Returns at once, and never fails: the status line matters more."""
    if places.env.get(NO_BACKGROUND_SCAN) or not _is_due(places):
        return
    from adeusage_tui.core.locks import file_lock

    with suppress(Exception):
        places.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with file_lock(places.data_dir / "start.lock", keeps_touching=False) as held:
            if not (held and _is_due(places)):  # another status bar got here first
                return
            set_mark(places, "scan-started")
        if not _is_turned_off(places):
            _start([sys.executable, "-P", "-m", "adeusage_tui", "collect", "--for-status"], places)


def _is_due(places: Places) -> bool:
    started_at = marked_at(places, "scan-started")
    return started_at is None or abs(now_ms() - started_at) >= MINUTE_MS


def _is_turned_off(places: Places) -> bool:
    """Loading the config would take longer than the whole command. The scan loads it, and has the last word."""
    text = places.config_file.read_text(encoding="utf-8-sig") if places.config_file.exists() else ""
    settings = (line.partition("#")[0].replace(" ", "") for line in text.splitlines())
    return "background_scan=false" in settings


def _start(command: list[str], places: Places) -> None:
    """In a session of its own and without our pipes, or the caller would wait for it, or end it along with us."""
    if sys.platform == "win32":
        import subprocess

        quiet, flags = subprocess.DEVNULL, subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, creationflags=flags)
        return
    import os  # importing subprocess would add a fifth to the command's time

    if not os.fork():
        try:
            os.setsid()
            nowhere = os.open(os.devnull, os.O_RDWR)
            for stream in range(3):
                os.dup2(nowhere, stream)
            os.closerange(3, 256)
            os.nice(10)
            os.execve(command[0], command, places.env)
        finally:
            os._exit(1)
