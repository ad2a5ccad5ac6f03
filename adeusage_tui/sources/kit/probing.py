"""What a CLI's probe is made of: JSON messages to and from the CLI, and the readings that it makes of them."""

import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Protocol

import msgspec
from msgspec import Meta

from adeusage_tui.core.clock import SECOND_MS, Clock
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.readings import (
    EXTRA_CAP,
    EXTRA_USAGE,
    LOGIN,
    SPEND_CAP,
    ExtraUsage,
    Fact,
    Reading,
    possible_reading,
)
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero, latest_possible_ms

Frame = dict[str, Any]
Amount = Annotated[float, Meta(ge=0, le=1e15)]
Name = Annotated[str, Meta(max_length=100)]

_MOST_NOISE = 200  # lines that are not JSON: a wrapper script may print a few


class ProbeError(Exception):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause  # a key of `probes.errors.ADVICE`


class Stream(Protocol):
    """A running CLI's input and output."""

    def write(self, data: bytes) -> None: ...
    def read_line(self) -> bytes: ...
    def read(self, size: int) -> bytes: ...


class ProbeResult:
    """The readings and facts that one probe brought."""

    def __init__(self, at: int) -> None:
        self.at = at
        self.readings: list[Reading] = []
        self.facts: list[Fact] = []
        self.is_complete = True  # whether a window that it lacks is no part of the plan

    def add_window(
        self, percent: float, resets: Timestamp, length_ms: int | None, scope: str = "", name: str = ""
    ) -> None:
        # Reset times jitter by fractions of a second, which would make every reading a new row.
        resets_at = round(epoch_ms_or_zero(resets) / SECOND_MS) * SECOND_MS
        known = resets_at if EARLIEST_MS <= resets_at <= latest_possible_ms() else None
        if reading := possible_reading(self.at, percent, known, length_ms, scope.lower(), name):
            self.readings.append(reading._replace(source="probe"))
        else:
            self.is_complete = False

    def add_extra_usage(self, extra: ExtraUsage | None) -> None:
        """Notes the paid usage beyond the plan. Call it after `add_window`: without windows, its cap stops all work."""
        self.add_fact(EXTRA_USAGE, extra.to_text() if extra else None)
        if extra and extra.used is not None:
            has_windows = not self.is_complete or any(not reading.scope for reading in self.readings)
            self.add_window(100 * extra.used, None, None, EXTRA_CAP if has_windows else SPEND_CAP)

    def add_login(self, *names: object) -> None:
        """Notes who is signed in, if the CLI says, by a checksum alone."""
        if any(names):
            self.add_fact(LOGIN, f"{zlib.crc32(ascii(names).encode()):08x}")

    def add_fact(self, name: str, value: str | None) -> None:
        self.facts.append(Fact(name, value or "", self.at))


class Channel:
    """Messages to and from a CLI: one JSON object a line or, with `headers`, each behind a Content-Length header."""

    def __init__(self, pipes: Stream, headers: bool) -> None:
        self._pipes = pipes
        self._headers = headers
        self._noise = 0

    def send(self, frame: Frame) -> None:
        body = msgspec.json.encode(frame)
        self._pipes.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) if self._headers else body + b"\n")

    def wait_for(self, is_wanted: Callable[[Frame], bool]) -> Frame:
        """The next frame that is wanted. Any before it are dropped."""
        try:
            while not is_wanted(frame := self._receive()):
                pass
        except ProbeError as error:
            raise ProbeError("garbled") if self._noise and error.cause == "exited" else error from None
        return frame

    def call(self, request: Frame) -> Any:
        """The result of a JSON-RPC request."""
        self.send(request)
        reply = self.wait_for(lambda frame: frame.get("id") == request["id"] and "method" not in frame)
        if error := reply.get("error"):
            raise ProbeError(cause_in(str(error)))
        return reply.get("result")

    def _receive(self) -> Frame:
        while self._noise <= _MOST_NOISE:
            text = self._pipes.read_line()
            if self._headers and (header := re.match(rb"(?i)content-length: *(\d{1,9})\s", text)):
                while self._pipes.read_line().strip():
                    pass
                text = self._pipes.read(int(header[1]))
            with suppress(ValueError, RecursionError, msgspec.DecodeError):
                return msgspec.json.decode(text, type=Frame)
            self._noise += 1
        raise ProbeError("garbled")


class Probe(NamedTuple):
    """How one CLI is asked."""

    arguments: tuple[str, ...]
    ask: Callable[[Channel, Clock], ProbeResult]
    env: Mapping[str, str] = {}
    headers: bool = False
    login_variables: tuple[str, ...] = ()  # a login in one of these outranks the one in the CLI's folder
    unset: tuple[str, ...] = ()  # variables that would keep the CLI from answering
    traffic_switch: str = ""  # a variable of the user's with which the CLI fetches no limits
    # Given the CLI's folder and environment, the cause for which its login can have no plan, if they show one.
    rules_out: Callable[[Path, Mapping[str, str]], str] = lambda _folder, _env: ""
    managed_rules_out: Callable[[Path], str] = lambda _folder: ""  # the same, given `Places.shared_config`


_CAUSES = (
    (r"\b429\b(?![/:])|too many requests", "rate-limited"),
    (r"\b40[13]\b(?![/:])|unauthorized", "expired"),
    (r"\b5\d\d\b(?![/:])|fetch failed|failed to fetch|network|timed? ?out", "unreachable"),
    (r"chatgpt authentication required", "api-key"),
    (r"authentication required|not authenticated", "signed-out"),
    (r"-32601|unsupported|unknown variant|method not found", "unsupported"),
)


def cause_in(error: str) -> str:
    """The cause of a `ProbeError` that a CLI's error text points to. None of the text is kept."""
    return next((cause for pattern, cause in _CAUSES if re.search(pattern, error, re.I)), "unreachable")
