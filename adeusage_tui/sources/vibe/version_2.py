"""Vibe 2: a session's sum is in its `meta.json`, and nothing tells when its calls were made."""

from glob import escape
from pathlib import Path

import msgspec
from msgspec import Struct, field

from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_file, decode_neighbour, neighbour_lines
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero, local_epoch_ms
from adeusage_tui.sources.kit.tokens import Count, Counting, has_usage

COUNTING = Counting(cache_in_input=True, reasoning_in_output=True)


class _Stats(Struct):
    session_prompt_tokens: Count
    session_completion_tokens: Count
    session_cached_tokens: Count = 0
    steps: Count = 0  # prompts and answers

    @property
    def counts(self) -> list[int]:
        return [self.session_prompt_tokens, self.session_completion_tokens, self.session_cached_tokens]


class _Model(Struct):
    name: str = ""
    alias: str | None = None
    provider: str | None = None


class _Config(Struct):
    active_model: str = ""
    models: dict[str, _Model] | list[_Model] = []

    @property
    def model(self) -> str:
        models = self.models if isinstance(self.models, dict) else {one.alias or one.name: one for one in self.models}
        active = models.get(self.active_model, _Model())
        return with_route(active.provider, active.name or self.active_model)


class _Environment(Struct):
    working_directory: str | None = None


class _Profile(Struct):
    name: str = ""


class _Meta(Struct):
    session_id: str
    stats: _Stats
    start_time: Timestamp = None
    end_time: Timestamp = None
    parent_session_id: str | None = None
    git_branch: str | None = None
    environment: _Environment = field(default_factory=_Environment)
    config: _Config = field(default_factory=_Config)
    agent_profile: _Profile | None = None


class _Message(Struct):
    role: str
    message_id: str | None = None
    injected: bool = False


class _Inherited(Struct):
    """What a session took over from its parent. It is settled once, since the parent may be resumed later."""

    counts: list[int] = field(default_factory=lambda: [0, 0, 0])
    answers: int = 0


def bills_cache_writes(model: str) -> bool:
    """Vibe leaves them in the input, though they cost more."""
    return "claude" in model.lower()


def _messages(meta_path: Path) -> list[_Message]:
    messages = neighbour_lines(meta_path.with_name("messages.jsonl"), _Message)
    return [one for one in messages if one.role in ("user", "assistant") and not one.injected]


def _inherited(path: Path, meta: _Meta, parent_id: str, messages: list[_Message]) -> _Inherited:
    """A fork copies answers. A rewind also goes on with the sum, which shows in more steps than it has messages."""
    for other in path.parent.parent.glob(f"*_{escape(parent_id[:8].replace('/', ''))}/meta.json"):
        if (parent := decode_neighbour(other, _Meta)) and parent.session_id == parent_id:
            theirs = {one.message_id for one in _messages(other)} - {None}
            inherited = _Inherited(
                answers=sum(one.role == "assistant" and one.message_id in theirs for one in messages)
            )
            covers = all(own >= count for own, count in zip(meta.stats.counts, parent.stats.counts, strict=True))
            if covers and meta.stats.steps > len(messages):
                inherited.counts = parent.stats.counts
            return inherited
    return _Inherited()


def read_session(path: Path, saved: bytes | None, found: Found) -> bytes | None:
    meta, messages = decode_file(path, _Meta), _messages(path)
    state = TaskState(found.provider, meta.session_id, folder=meta.environment.working_directory or "")
    state.branch, state.started_at = meta.git_branch or "", epoch_ms_or_zero(meta.start_time)
    inherited = restored(saved, _Inherited())
    if meta.parent_session_id and path.parent.parent.name == "agents":
        task = state.beneath(meta.parent_session_id, (meta.agent_profile or _Profile()).name)
    else:
        state.forked_from = meta.parent_session_id or ""
        task = state.task()
        if state.forked_from and messages and not saved:
            inherited = _inherited(path, meta, state.forked_from, messages)
            saved = msgspec.json.encode(inherited)

    total = state.call(meta.session_id, local_epoch_ms(meta.end_time or meta.start_time), meta.config.model)
    prompt, output, cached = (max(own - less, 0) for own, less in zip(meta.stats.counts, inherited.counts, strict=True))
    COUNTING.fill(total, prompt, output, cache_read=cached)
    total.calls = max(sum(one.role == "assistant" for one in messages) - inherited.answers, 1)
    total.approximate_date, total.approximate_cost = True, bills_cache_writes(total.model)
    if has_usage(total):
        state.add_sum(found, total)
        found.add_task(task)
    return saved
