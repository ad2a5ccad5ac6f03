"""Derives a call's start and duration, which no line holds."""

from msgspec import Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.times import Stamp, epoch_ms_or_zero


class Stopwatch(Struct, gc=False, omit_defaults=True):
    """A request goes out just after the last input that was written before the model's first item."""

    input_at: Stamp = None  # the latest prompt or tool output that no answer has followed
    started_at: Stamp = None  # of the answer under way
    answered_at: Stamp = None  # that answer's latest item

    def restart(self, timestamp: Stamp) -> None:
        self.input_at, self.started_at = timestamp, None

    def note_answer(self, timestamp: Stamp) -> None:
        if self.started_at is None:
            self.started_at = self.input_at
        self.input_at, self.answered_at = None, timestamp

    def stop(self, call: Call) -> None:
        end = call.at
        if self.started_at is None:
            start = epoch_ms_or_zero(self.input_at)
            self.input_at = None
        else:
            start = epoch_ms_or_zero(self.started_at)
            self.started_at = None
            if self.input_at is not None:  # the count waited for the call's tool to finish
                end = epoch_ms_or_zero(self.answered_at)
        if 0 < start <= end:
            call.requested_at, call.duration_ms = start, end - start
