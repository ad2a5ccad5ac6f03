"""Runs a shell command from the config, away from our terminal and for a limited time."""

import atexit
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from adeusage_tui.core.log import cause_of


def run_command(command: str, env: Mapping[str, str], folder: Path, timeout_s: float) -> str | None:
    """Returns what went wrong, if anything did."""
    quiet = subprocess.DEVNULL
    try:
        process = psutil.Popen(
            command, shell=True, env=env, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    except (OSError, ValueError) as error:
        return f"could not be started: {cause_of(error)}"
    end = atexit.register(partial(_end, process))
    try:
        status = process.wait(timeout_s)
    except psutil.TimeoutExpired:
        end()
        process.wait()
        return f"was ended after {timeout_s:g} s"
    finally:
        atexit.unregister(end)
    return f"exited with status {status}" if status else None


def _end(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                member.kill()
