"""The real program on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
import time

import psutil
import pytest

from adeusage_tui.core.clock import now_ms
from adeusage_tui.scan.scanner import POOL_FROM_BYTES
from tests.lines import answer, append
from tests.support import eventually, write_config

termios = pytest.importorskip("termios", reason="Windows: there are no pseudo-terminals")

LEAVE_SCREEN, SHOW_CURSOR, MOUSE_OFF = "\x1b[?1049l", "\x1b[?25h", "\x1b[?1000l"


class Pane:
    def __init__(self, *words, **env):
        self.terminal, self.inner = os.openpty()
        termios.tcsetwinsize(self.inner, (24, 80))
        self.modes, self.output = termios.tcgetattr(self.inner), b""
        self.process = subprocess.Popen(
            [sys.executable, "-m", "adeusage_tui", *words],
            env=os.environ | {"TERM": "xterm-256color"} | env,
            preexec_fn=lambda: os.login_tty(self.inner),
        )

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text.encode() not in self.output:
            assert time.monotonic() < deadline, self.output[-2000:]
            if select.select([self.terminal], [], [], 0.1)[0]:
                self.output += os.read(self.terminal, 2**16)


@pytest.fixture
def pane():
    panes = []
    yield lambda *words, **env: panes.append(Pane(*words, **env)) or panes[-1]
    for one in panes:
        one.process.kill()
        one.process.wait()


def test_the_figures_follow_a_folder_that_appears_later_and_an_alert_gets_through_tmux(home, places, pane):
    write_config(places, "[alerts]\ntask_cost = 2")
    shown = pane(TMUX="/nowhere,1,0")
    shown.wait_for("No calls found yet")
    append(home, answer(1, now_ms(), output=100_000))
    shown.wait_for("$1.50")
    append(home, answer(2, now_ms(), output=100_000))
    shown.wait_for("$3.00")
    shown.wait_for("\x1bPtmux;\x1b\x1b]9;adeusage: A task has passed $2.00")
    os.write(shown.terminal, b"q")
    shown.wait_for(LEAVE_SCREEN)
    assert shown.process.wait(30) == 0


@pytest.mark.parametrize("ending", ["terminate", "ctrl-c", "close"])
def test_ending_a_first_scan_leaves_no_process_and_the_terminal_as_it_was(ending, home, pane):
    for name in ("a", "b"):
        append(home, b"{}\n" * (POOL_FROM_BYTES // 3), name=name)
    shown = pane()
    shown.wait_for("Reading your transcripts")
    workers = eventually(psutil.Process(shown.process.pid).children)
    if ending == "close":
        os.close(shown.terminal)
    else:
        os.write(shown.terminal, b"\x03") if ending == "ctrl-c" else shown.process.send_signal(signal.SIGTERM)
        for sequence in (LEAVE_SCREEN, SHOW_CURSOR, MOUSE_OFF):
            shown.wait_for(sequence)
    shown.process.wait(30)
    assert psutil.wait_procs(workers, 10)[1] == []
    assert ending == "close" or termios.tcgetattr(shown.inner) == shown.modes


def test_the_demo_touches_nothing_of_the_users(home, pane, tmp_path):
    shown = pane("--demo", "--page", "overview", TMPDIR=str(tmp_path))
    shown.wait_for("storefront")
    os.write(shown.terminal, b"q")
    shown.wait_for(LEAVE_SCREEN)
    assert (shown.process.wait(30), os.listdir(home), os.listdir(tmp_path)) == (0, ["bin"], [])
