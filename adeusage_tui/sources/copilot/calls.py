"""Copilot's token counts, the sums that it writes on exit, and the names that its store and its events share."""

from msgspec import Raw, Struct, structs

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.records import NOTHING, Charge
from adeusage_tui.sources.kit.tokens import Count, Counting, Reported, reported

_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True, trims_reasoning=True)


class Tokens(Struct, rename="camel"):
    input_tokens: Reported  # with cache reads and writes
    output_tokens: Reported  # with reasoning
    cache_read_tokens: Reported | None = None
    cache_write_tokens: Reported | None = None
    reasoning_tokens: Reported | None = None

    def fill(self, call: Call) -> None:
        read, written = self.cache_read_tokens or 0, self.cache_write_tokens or 0
        # Writes that do not fit into the input were counted beside it.
        beside = written if 0 <= read <= self.input_tokens < read + written else 0
        _COUNTING.fill(
            call,
            self.input_tokens + beside,
            self.output_tokens,
            cache_read=read,
            cache_write=written,
            reasoning=self.reasoning_tokens,
        )

    @classmethod
    def of(cls, *counts: float | None) -> "Tokens":
        """From counts in the order of the fields, which did not come from a decoder."""
        return cls(*(reported(count or 0) for count in counts))


def compaction_name(tokens: Tokens) -> str:
    """The name by which a compaction's row and its event merge. They share no id, and only the event has reasoning."""
    return f"compaction:{tokens.input_tokens}:{tokens.cache_read_tokens or 0}:{tokens.output_tokens}"


def stand_in_name(session: str, model: str) -> str:
    """The name of the sum that stands in for a session's rows while the store has none. Those rows withdraw it."""
    return f"sum:{session}:{model}"


def unfinished_name(session: str, run: int) -> str:
    """The name of what stands in for a run until it writes its sums, or the store has its rows."""
    return f"unfinished:{session}:{run}"


# By model: calls, charge, then the fields of `Tokens`.
Sums = dict[str, list[int]]


class _Requests(Struct):
    count: Count


class _Metrics(Struct, rename="camel"):
    requests: _Requests
    usage: Tokens
    total_nano_aiu: Charge | None = None


class Shutdown(Struct, rename="camel"):
    """All that is known of a session without rows in the store."""

    model_metrics: dict[str, _Metrics]
    events_file_size_bytes: object = None  # missing in versions that are too old to carry sums over
    agent_metrics: Raw = NOTHING  # written only by versions that fill the store

    def sums(self) -> Sums:
        return {
            model: [int(n or 0) for n in (used.requests.count, used.total_nano_aiu, *structs.astuple(used.usage))]
            for model, used in self.model_metrics.items()
        }

    def since(self, before: Sums, answers: int) -> Sums:
        """What the process that gave `answers` answers added to the sums of the shutdown before.

        Up to 1.0.63 the sums cover one process, and from 1.0.68 on they go on from the last. A resume does not
        say which version it is, so the reading whose number of calls is nearer to the answers is taken.
        """
        now = self.sums()
        added = {
            model: [new - old for new, old in zip(sums, before.get(model, [0] * len(sums)), strict=True)]
            for model, sums in now.items()
        }
        possible = before.keys() <= now.keys() and all(min(sums) >= 0 for sums in added.values())
        nearer = abs(_calls(added) - answers) < abs(_calls(now) - answers)
        return added if possible and nearer and self.events_file_size_bytes is not None else now


def _calls(sums: Sums) -> int:
    return sum(calls for calls, *_ in sums.values())
