"""The parts of Codex's rollout lines that we read."""

from typing import Any, Generic, TypeVar

from msgspec import Raw, Struct

from adeusage_tui.sources.kit.times import Timestamp
from adeusage_tui.sources.kit.tokens import Reported

P = TypeVar("P")


class Line(Struct, Generic[P], gc=False):
    payload: P


class Payload(Struct, gc=False):
    type: Any = None
    usage: Any = None


class Head(Struct, gc=False):
    timestamp: Timestamp = None
    type: Any = None
    payload: Payload | list[Raw] | str | float | bool | None = None


class Git(Struct, gc=False):
    repository_url: str | None = None
    branch: str | None = None


class SessionMeta(Struct, gc=False):
    id: str
    session_id: str | None = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    timestamp: Timestamp = None
    cwd: str | None = None
    cli_version: str | None = None
    model_provider: str | None = None
    source: Any = None
    history_base: Any = None
    history_mode: Any = None
    git: Git | None = None
    base_instructions: Raw = Raw()  # only measured


class TurnContext(Struct, gc=False):
    cwd: str | None = None
    model: str | None = None
    root_turn_id: str | None = None


class Settings(Struct, gc=False):
    model: str | None = None
    model_provider_id: str | None = None
    service_tier: str | None = None


class SettingsApplied(Struct, gc=False):
    thread_settings: Settings


class TurnError(Struct, gc=False):
    message: str | None = None
    codex_error_info: Any = None


class TurnEvent(Struct, gc=False):
    turn_id: str | None = None
    root_turn_id: str | None = None
    error: TurnError | None = None


class ItemCompleted(Struct, gc=False):
    item: Payload | None = None


class Compacted(Struct, gc=False):
    compaction_response_id: str | None = None


class TokenCounts(Struct, gc=False, kw_only=True):
    input_tokens: Reported  # with the cached and the written
    cached_input_tokens: Reported | None = None
    cache_write_input_tokens: Reported | None = None
    output_tokens: Reported
    reasoning_output_tokens: Reported | None = None


class Total(Struct, gc=False):
    """Only a part of a call's identity, so any size will do."""

    input_tokens: int = 0
    output_tokens: int = 0


class Counters(Struct, gc=False):
    total_token_usage: Total
    last_token_usage: TokenCounts


class TokenCount(Struct, gc=False):
    """Both parts are mostly repeats, which are told by their bytes."""

    info: Raw = Raw()
    rate_limits: Raw = Raw()


class Record(Struct, gc=False):
    usage: TokenCounts
    response_id: str | None = None
    thread_id: str | None = None
    session_id: str | None = None
    root_turn_id: str | None = None
    model: str | None = None
