"""A real tmux pane, driven through tmux's control mode."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import psutil

from benchmarks.bench import Home

_GIVE_UP_S = 60
_servers = count()


class Pane:
    def __init__(self, client: subprocess.Popen[str]) -> None:
        self._client = client
        self._printed = self._running = False
        self._reply()

    def tell(self, *command: str) -> str:
        print(shlex.join(command), file=self._client.stdin, flush=True)
        return self._reply()

    def start(self, *command: str, until: str) -> float:
        """Seconds until the screen matches a pattern."""
        self.stop()
        self._running = True
        return self._timed(("new-window", *command), until)

    def press(self, key: str, until: str) -> float:
        assert not re.search(until, self.screen()), f"{until} is there before {key}"
        return self._timed(("send-keys", key), until)

    def stop(self) -> None:
        if self._running:
            process, self._running = self.process, False
            self.tell("kill-window")
            process.wait(10)

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(int(self.tell("display-message", "-p", "#{pane_pid}")))

    def screen(self) -> str:
        self._printed = False
        return self.tell("capture-pane", "-p")

    def wait_for(self, pattern: str) -> None:
        def give_up(*_: object) -> None:
            raise TimeoutError(f"{pattern} never showed on:\n{screen}")

        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(_GIVE_UP_S)
        while not re.search(pattern, screen := self.screen()):
            while not self._printed:
                self._line()
        signal.alarm(0)

    def rest(self, seconds: float) -> None:
        """Keeps reading, or tmux would hold the pane up."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.5))
            self.screen()

    def _timed(self, command: tuple[str, ...], until: str) -> float:
        started = time.perf_counter()
        self.tell(*command)
        self.wait_for(until)
        return time.perf_counter() - started

    def _line(self) -> str:
        line = self._client.stdout.readline()
        assert line, "tmux has ended"
        self._printed |= line.startswith("%output")
        return line

    def _reply(self) -> str:
        while not self._line().startswith("%begin"):
            pass
        lines = []
        while not (line := self._line()).startswith(("%end", "%error")):
            lines.append(line)
        assert line.startswith("%end"), lines
        return "".join(lines)


@contextmanager
def tmux_pane(home: Home) -> Iterator[Pane]:
    tmux = [
        shutil.which("tmux") or "tmux",
        "-u",
        "-L",
        f"adeusage-benchmark-{os.getpid()}-{next(_servers)}",
        "-f",
        os.devnull,
    ]
    command = [*tmux, "-C", "new-session", "-x", "120", "-y", "36", "/bin/sleep", "9999"]
    with subprocess.Popen(
        command, env=home.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="replace"
    ) as client:
        try:
            yield (pane := Pane(client))
            pane.stop()
        finally:
            client.kill()
            subprocess.run([*tmux, "kill-server"], env=home.env, check=False)
