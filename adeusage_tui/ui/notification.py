"""Desktop notifications by way of the terminal (OSC 9), also from inside tmux."""

import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress

from adeusage_tui.core.safe_text import printable

_TMUX_WAIT_S = 2


def notification(text: str) -> str:
    return f"\x1b]9;adeusage: {printable(text)}\x07"


def for_this_terminal(sequence: str, env: Mapping[str, str]) -> str:
    """The sequence, wrapped in tmux, which drops one that it does not know."""
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\" if "TMUX" in env else sequence


def send_around_tmux(sequence: str, env: Mapping[str, str]) -> None:
    """Writes to the terminals of tmux's clients where it passes nothing on: by default, and from a hidden window."""
    if "TMUX" not in env or not (pane := env.get("TMUX_PANE")):
        return
    passes = ["display-message", "-p", "-t", pane, "#{allow-passthrough} #{window_active}"]
    command = ["tmux", *passes, ";", "list-clients", "-t", pane, "-F", "#{client_tty}"]
    with suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.check_output(
            command, env=env, text=True, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=_TMUX_WAIT_S
        )
        state, _, terminals = answer.partition("\n")
        if state not in ("1 1", "on 1", "all 0", "all 1"):
            for path in terminals.split():
                with open(os.open(path, os.O_WRONLY | os.O_NOCTTY), "wb", buffering=0) as terminal:
                    terminal.write(sequence.encode())
