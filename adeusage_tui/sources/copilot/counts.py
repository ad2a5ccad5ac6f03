"""Copilot's token counts, and the keys by which its store and its event files name the same thing."""

from msgspec import Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit.source import Count


class Tokens(Struct, rename="camel"):
    input_tokens: Count  # with cache reads and writes
    output_tokens: Count  # with reasoning
    cache_read_tokens: Count | None = None
    cache_write_tokens: Count | None = None
    reasoning_tokens: Count | None = None

    def fill(self, call: Call) -> None:
        call.cache_read, call.cache_write = self.cache_read_tokens or 0, self.cache_write_tokens or 0
        uncached = self.input_tokens - call.cache_read
        # Writes that do not fit into the input were counted beside it.
        call.input = uncached - call.cache_write if uncached >= call.cache_write else uncached
        call.output, call.reasoning = self.output_tokens, min(self.reasoning_tokens or 0, self.output_tokens)


def compaction_name(tokens: Tokens) -> str:
    """A compaction's row and its event share no id, and only the events tell its reasoning."""
    return f"compaction:{tokens.input_tokens}:{tokens.cache_read_tokens or 0}:{tokens.output_tokens}"


def stand_in_name(session: str, model: str) -> str:
    """The sum that stands in for a session's rows while the store is missing, and which those rows withdraw."""
    return f"sum:{session}:{model}"
