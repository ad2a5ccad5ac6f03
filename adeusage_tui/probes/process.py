"""Runs a CLI for one short exchange, and leaves nothing of it running."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

import psutil

from adeusage_tui.sources.kit.probing import ProbeError

MAX_OUTPUT_BYTES = 8 * 2**20
# A CLI may be saving a refreshed login, so it gets time to exit by itself, and then time to obey SIGTERM.
_EXIT_GRACE_S = 2.0
_TERMINATE_GRACE_S = 0.3
_LOOK_S = 0.02


class Pipes:
    """A running CLI's input and output. Reads raise ProbeError at the deadline, the size limit, the end, or a stop."""

    def __init__(self, process: subprocess.Popen[bytes], stop: threading.Event, timeout_s: float) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._stop = stop
        self._deadline = time.monotonic() + timeout_s
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._buffer = bytearray()
        self._received = 0
        threading.Thread(target=self._pump, name="probe output", daemon=True).start()  # Windows cannot select on pipes

    def write(self, data: bytes) -> None:
        """Requests are far smaller than a pipe's buffer, so this never blocks."""
        try:
            self._input.write(data)
        except OSError:
            raise ProbeError("exited") from None

    def read_line(self) -> bytes:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            self._receive()
        return self.read(end + 1)

    def read(self, size: int) -> bytes:
        self._check_time()
        while len(self._buffer) < size:
            self._receive()
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def close_input(self) -> None:
        with suppress(OSError):
            self._input.close()

    def _check_time(self) -> None:
        if self._stop.is_set() or time.monotonic() > self._deadline:
            raise ProbeError("hung")

    def _receive(self) -> None:
        while True:
            self._check_time()
            with suppress(queue.Empty):
                if not (chunk := self._chunks.get(timeout=_LOOK_S)):
                    raise ProbeError("garbled" if self._received > MAX_OUTPUT_BYTES else "exited")
                self._buffer += chunk
                return

    def _pump(self) -> None:
        with self._output, suppress(OSError):
            while self._received <= MAX_OUTPUT_BYTES and (chunk := self._output.read(2**16)):
                self._received += len(chunk)
                self._chunks.put(chunk)
            self._chunks.put(b"")


@contextmanager
def running(command: Sequence[str], env: Mapping[str, str], stop: threading.Event, timeout_s: float) -> Iterator[Pipes]:
    """In an empty folder, so that no project's settings apply, and in a session of its own, away from our terminal."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="adeusage-probe-", ignore_cleanup_errors=True))
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env={**env, "PWD": folder},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # a scheduled run has no console to share
            )
        except OSError:
            raise ProbeError("no-start") from None
        family: set[psutil.Process] = set()
        guards: list[subprocess.Popen[bytes]] = []
        stack.callback(_end, process, family, guards)
        if sys.platform != "win32":
            guards.append(_guard(process.pid))
        pipes = Pipes(process, stop, timeout_s)
        patient = False
        try:
            yield pipes
            patient = True
        except ProbeError as error:
            patient = error.cause not in ("hung", "garbled")
            raise
        finally:
            family.update(_family_of(process))  # once it has exited, its children can no longer be traced to it
            pipes.close_input()
            deadline = time.monotonic() + _EXIT_GRACE_S
            while patient and process.poll() is None and time.monotonic() < deadline and not stop.wait(_LOOK_S):
                pass


def _guard(group: int) -> subprocess.Popen[bytes]:
    """A shell that ends the group if we die without the chance to, which closes the pipe that it waits on."""
    script = 'read line; kill -s TERM -- "-$0" && /bin/sleep 1; kill -s KILL -- "-$0"'
    quiet = subprocess.DEVNULL
    command = ["/bin/sh", "-c", script, str(group)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)


def _family_of(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    """Its descendants, those that left its process group too."""
    with suppress(psutil.Error):
        if process.returncode is None:
            return psutil.Process(process.pid).children(recursive=True)
    return []


def _end(process: subprocess.Popen[bytes], family: set[psutil.Process], guards: list[subprocess.Popen[bytes]]) -> None:
    try:
        if process.poll() is None:
            family.update(_family_of(process))
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_TERMINATE_GRACE_S)
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        for child in (process, *guards):
            child.kill()
            child.wait()
            if child.stdin:
                child.stdin.close()
