"""Reads a Grok transcript: one row per turn and model, and one per failed attempt."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import NO_DURATION, Call, Task, task_id
from adeusage_tui.sources.grok.folder import updates_of, working_folder
from adeusage_tui.sources.grok.turns import Sums, Turn, Update, own_share, turns_between
from adeusage_tui.sources.kit.failures import failure
from adeusage_tui.sources.kit.records import decode, refuse_unknown_usage
from adeusage_tui.sources.kit.source import BadRecordError, Found
from adeusage_tui.sources.kit.thread import Thread, has_usage, restored

_UNITS_PER_TICK = UNITS_PER_USD // 10**10
_ANSWERING = ("agent_message_chunk", "agent_thought_chunk", "tool_call")


class _PromptMeta(Struct, rename="camel"):
    model_id: str | None = None
    hide_from_scrollback: bool | None = None  # Grok's own note, such as that a sub-agent has finished
    host_turn: bool | None = None  # a slash command


class _Prompt(Struct):
    meta: _PromptMeta = field(default_factory=_PromptMeta, name="_meta")


class _Spawn(Struct):
    child_session_id: str
    subagent_type: str | None = None
    description: str | None = None


class _Retry(Struct):
    type: object = None
    error_type: object = None
    reason: object = None
    message: object = None


class _State(Thread):
    model: str = ""
    prompting: bool = False  # a prompt comes in several chunks
    answered_at: int = 0
    children: dict[str, int] = {}  # noqa: RUF012 - started in this turn, and when


class UpdatesReader:
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        self._folder = path.parent
        self._state = restored(saved, _State("grok", self._folder.name))
        self._state.folder = self._state.folder or working_folder(self._folder)
        self._found = found

    def feed(self, line: bytes) -> None:
        state, update = self._state, decode(line, Update)
        kind, payload = update.kind, update.params.update
        if kind == "user_message_chunk":
            meta = decode(payload, _Prompt).meta
            state.model = meta.model_id or state.model
            if not (state.prompting or meta.hide_from_scrollback or meta.host_turn):
                state.prompt, state.prompting = state.prompt + 1, True
        elif kind in _ANSWERING:
            state.prompting, state.answered_at = False, state.answered_at or update.at
        elif kind == "subagent_spawned":
            self._spawned(update, decode(payload, _Spawn))
        elif kind == "retry_state":
            self._failed(update, decode(payload, _Retry))
        elif kind == "auto_compact_completed":
            state.compacted = True
        elif kind == "turn_completed":
            try:
                self._completed(update, decode(payload, Turn))
            finally:
                state.prompting, state.answered_at, state.children = False, 0, {}
        elif kind != "tool_call_update":
            refuse_unknown_usage(payload, b"modelUsage")

    def checkpoint(self) -> bytes:
        return msgspec.json.encode(self._state)

    def _spawned(self, update: Update, spawn: _Spawn) -> None:
        state, child = self._state, spawn.child_session_id
        state.children.setdefault(child, update.at)
        if not self._origin_of(update):
            task = Task(task_id("grok", child), child, child, parent=state.id, started_at=update.at)
            task.role, task.title = spawn.subagent_type or "", spawn.description or ""
            self._found.add_task(state.task())
            self._found.add_task(task)

    def _failed(self, update: Update, retry: _Retry) -> None:
        if retry.type in ("retrying", "failed", "exhausted"):
            call = self._state.call(f"{update.params.meta.event_id}:{update.at}", update.at, self._state.model)
            kind = None if retry.error_type == "api" else retry.error_type
            call.calls, call.error = 0, failure(None, kind, retry.reason or retry.message)
            self._state.add(self._found, call, copied_from=self._origin_of(update))

    def _completed(self, update: Update, turn: Turn) -> None:
        state, ended_at = self._state, update.at
        if not turn.usage:
            if state.answered_at and turn.stop_reason == "end_turn":
                raise BadRecordError("a finished turn without token counts")
            return
        children = (
            usage
            for child, started_at in state.children.items()
            for usage in turns_between(updates_of(child, self._folder), started_at, ended_at)
        )
        own, taken = own_share(turn.usage, state.model, children)
        for model, sums in own.items():
            # Until a sub-agent's file is there, its calls stay in its parent's row. Counts in the ledger
            # never fall, so the smaller row that follows has a key of its own and withdraws the larger.
            *earlier, call = (
                state.call(f"{turn.prompt_id}:{ended_at}:{model}:{count}", state.answered_at or ended_at, model)
                for count in range(taken + 1)
            )
            self._found.rejected += (larger.key for larger in earlier)
            _count(call, sums)
            call.truncated = turn.stop_reason == "max_tokens"
            if has_usage(call):
                state.add(self._found, call, copied_from=self._origin_of(update))

    def _origin_of(self, update: Update) -> str:
        writer = update.written_by(self._state.session)
        return "" if writer == self._state.session else writer


def _count(call: Call, sums: Sums) -> None:
    call.cache_read, call.cache_write = sums.cached_read_tokens or 0, sums.cache_creation_tokens or 0
    call.input = sums.input_tokens - call.cache_read - call.cache_write
    call.output, call.reasoning = sums.output_tokens, min(sums.reasoning_tokens or 0, sums.output_tokens)
    call.calls, call.charge = sums.model_calls or 1, (sums.cost_usd_ticks or 0) * _UNITS_PER_TICK
    call.duration_ms = sums.api_duration_ms or NO_DURATION
