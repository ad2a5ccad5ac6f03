"""What a CLI's probe is made of: JSON messages to and from the CLI, and the readings that it makes of them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Protocol

import msgspec
from msgspec import Meta

from adeusage_tui.core.clock import SECOND_MS, Clock
from adeusage_tui.core.fields import EARLIEST_MS
from adeusage_tui.core.readings import Fact, Reading
from adeusage_tui.sources.kit.times import Stamp, epoch_ms_or_zero, latest_possible_ms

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
    def __init__(self, at: int) -> None:
        self.at = at
        self.readings: list[Reading] = []
        self.facts: list[Fact] = []

    def add_window(self, percent: float, resets: Stamp, length_ms: int | None, scope: str = "", name: str = "") -> None:
        # Reset times jitter by fractions of a second, which would make every reading a new row.
        resets_at = round(epoch_ms_or_zero(resets) / SECOND_MS) * SECOND_MS
        known = resets_at if EARLIEST_MS <= resets_at <= latest_possible_ms() else None
        used = min(max(percent / 100, 0.0), 1.0)
        self.readings.append(Reading(self.at, used, known, length_ms or None, scope.lower(), name, "probe"))

    def add_fact(self, name: str, value: str | None) -> None:
        self.facts.append(Fact(name, value or "", self.at))


class Channel:
    """One JSON object a line or, with `headers`, each behind a Content-Length header."""

    def __init__(self, pipes: Stream, headers: bool) -> None:
        self._pipes = pipes
        self._headers = headers
        self._noise = 0

    def send(self, frame: Frame) -> None:
        body = msgspec.json.encode(frame)
        self._pipes.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) if self._headers else body + b"\n")

    def wait_for(self, is_wanted: Callable[[Frame], bool]) -> Frame:
        """Other frames come in between."""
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


_CAUSES = (
    (r"\b429\b(?![/:])|too many requests", "rate-limited"),
    (r"\b40[13]\b(?![/:])|unauthorized", "expired"),
    (r"chatgpt authentication required", "api-key"),
    (r"authentication required|not authenticated", "signed-out"),
    (r"-32601|unsupported|unknown variant|method not found", "unsupported"),
)


def cause_in(error: str) -> str:
    """Sorts a CLI's error text, none of which is kept."""
    return next((cause for pattern, cause in _CAUSES if re.search(pattern, error, re.I)), "unreachable")
