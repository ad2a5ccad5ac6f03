"""The rows of Goose's store."""

from typing import Annotated

from msgspec import Meta, Struct

from adeusage_tui.core.sessions import marked_session
from adeusage_tui.sources.kit.records import Milliseconds
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count


class Session(Struct):
    id: str
    session_type: str = ""
    parent_session_id: str = ""
    working_dir: str = ""
    created_at: Timestamp = None
    updated_at: Timestamp = None
    provider_name: str = ""
    model_config_json: str = "{}"
    accumulated_input_tokens: Count = 0
    accumulated_output_tokens: Count = 0
    accumulated_cache_read_tokens: Count = 0
    accumulated_cache_write_tokens: Count = 0

    @property
    def started_at(self) -> int:
        return epoch_ms_or_zero(self.created_at)

    @property
    def name(self) -> str:
        return marked_session(self.id, self.started_at)

    @property
    def counts(self) -> tuple[int, ...]:
        return (
            self.accumulated_input_tokens,
            self.accumulated_output_tokens,
            self.accumulated_cache_read_tokens,
            self.accumulated_cache_write_tokens,
        )


class ModelConfig(Struct):
    model_name: str | None = None


class UsageRow(Struct):
    id: int
    created_timestamp: Timestamp
    model: str = ""
    input_tokens: Count = 0
    output_tokens: Count = 0
    total_tokens: Count = 0
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0
    cost: Annotated[float, Meta(ge=0, le=1e6)] = 0
    cost_source: str = ""
    is_compaction: bool = False

    @property
    def counts(self) -> tuple[int, ...]:
        return self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens


class _AnswerUsage(Struct, rename="camel"):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    elapsed_ms: Milliseconds | None = None


class _Inference(Struct):
    provider: str | None = None


class Metadata(Struct, rename="camel"):
    user_visible: bool = True
    usage: _AnswerUsage | None = None
    inference: _Inference | None = None
