"""Reads a Grok session: a row per turn and model, one per failed attempt, and its summary."""

import codecs
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import NO_DURATION, Call, Task, task_id
from adeusage_tui.sources.grok import UPDATES, children_of, updates_of
from adeusage_tui.sources.grok.records import Summary, Sums, Turn, Update, own_share, turns_between, working_folder
from adeusage_tui.sources.kit.errors import UNREADABLE, BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, decode_file, decode_neighbour, refuse_unknown_usage, skipping
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, has_usage

_UNITS_PER_TICK = UNITS_PER_USD // 10**10
_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True, trims_reasoning=True)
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


class _State(TaskState):
    model: str = ""
    prompting: bool = False  # a prompt comes in several chunks
    answered_at: int = 0
    children: dict[str, int] = {}  # noqa: RUF012 - started in this turn, and when


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        self._folder = path.parent
        super().__init__(saved, _State("grok", self._folder.name), found)
        self._state.folder = self._state.folder or working_folder(self._folder)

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

    def _spawned(self, update: Update, spawn: _Spawn) -> None:
        state, child = self._state, spawn.child_session_id
        state.children.setdefault(child, update.at)
        if not self._copied_from(update):
            task = Task(task_id("grok", child), child, child, parent=state.id, started_at=update.at)
            task.role, task.title = spawn.subagent_type or "", spawn.description or ""
            self._found.add_task(state.task())
            self._found.add_task(task)

    def _failed(self, update: Update, retry: _Retry) -> None:
        if retry.type in ("retrying", "failed", "exhausted"):
            call = self._state.call(f"{update.params.meta.event_id}:{update.at}", update.at, self._state.model)
            kind = None if retry.error_type == "api" else retry.error_type
            call.calls, call.error = 0, failure(None, kind, retry.reason or retry.message)
            self._state.add(self._found, call, copied_from=self._copied_from(update))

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
            for larger in earlier:
                self._found.reject(larger.key)
            _count(call, sums)
            call.truncated = turn.stop_reason == "max_tokens"
            if has_usage(call):
                state.add(self._found, call, copied_from=self._copied_from(update))

    def _copied_from(self, update: Update) -> str:
        writer = update.written_by(self._state.session)
        return "" if writer == self._state.session else writer


def _count(call: Call, sums: Sums) -> None:
    _COUNTING.fill(
        call,
        sums.input_tokens,
        sums.output_tokens,
        cache_read=sums.cached_read_tokens,
        cache_write=sums.cache_creation_tokens,
        reasoning=sums.reasoning_tokens,
    )
    call.calls, call.charge = sums.model_calls or 1, (sums.cost_usd_ticks or 0) * _UNITS_PER_TICK
    call.duration_ms = sums.api_duration_ms or NO_DURATION


class _Link(Struct):
    status: object = None


def _is_running(link: Path) -> bool:
    return decode_neighbour(link, _Link) == _Link("running")


def read_summary(path: Path, saved: bytes | None, found: Found) -> bytes:
    with skipping(found, 1):
        found.add_task(_task(path.parent, decode_file(path, Summary)))
    return _settle(path, saved, found)


def _task(folder: Path, summary: Summary) -> Task:
    task = Task(task_id("grok", folder.name), folder.name, started_at=epoch_ms_or_zero(summary.created_at))
    task.folder, task.branch = working_folder(folder), summary.head_branch or ""
    if summary.parent_session_id and summary.forked_at and not (summary.session_kind or "").startswith("subagent"):
        task.forked_from = task_id("grok", summary.parent_session_id)
    if summary.title_is_manual:  # otherwise it may be the start of the first prompt
        task.title, task.title_order = summary.generated_title or "", epoch_ms_or_zero(summary.updated_at)
    return task


def _settle(path: Path, saved: bytes | None, found: Found) -> bytes:
    """Reads a session again if its finished sub-agents' files have changed, and returns their size as its state.

    Such a file can arrive after its parent's, as in a synced folder, and changes the parent's share.
    """
    transcript = path.with_name(UPDATES)
    ended = [child for link, child in children_of(path) if child.is_file() and not _is_running(link)]
    if not (ended and transcript.is_file()):
        return b""
    state = str(sum(child.stat().st_size for child in ended)).encode()
    if state != saved:
        reader = Reader(transcript, None, found)
        with transcript.open("rb") as lines:
            for line in lines:
                with suppress(*UNREADABLE):  # counted where the transcript is read for itself
                    reader.feed(line.removeprefix(codecs.BOM_UTF8))
    return state
