"""Reads a thread's rollout file."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec.json import Decoder, encode
from msgspec.structs import replace

from adeusage_tui.core.rows import Task, key_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.sources.codex import originals, records, tasks
from adeusage_tui.sources.codex.calls import describe_error, hit_output_limit
from adeusage_tui.sources.codex.counting import CallCounter
from adeusage_tui.sources.codex.limits import LimitsReader
from adeusage_tui.sources.codex.records import Line
from adeusage_tui.sources.codex.state import State
from adeusage_tui.sources.kit.errors import UNKNOWN_USAGE, BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

_HEAD = Decoder(records.Head)
_META = Decoder(Line[records.SessionMeta])
_CONTEXT = Decoder(Line[records.TurnContext])
_SETTINGS = Decoder(Line[records.SettingsApplied])
_TURN_EVENT = Decoder(Line[records.TurnEvent])
_ITEM = Decoder(Line[records.ItemCompleted])
_COMPACTED = Decoder(Line[records.Compacted])

# The start of an item or an event just as the CLI writes it. Any other line is decoded to find its kind.
_usual_head = re.compile(
    rb'\{"timestamp":"([-:.0-9TZ]{24})",(?:"ordinal":[0-9]+,)?'
    rb'"type":"((?:response_item|event_msg)","payload":\{"type":"[a-z_]+)"'
).match
_thread_in_name = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}").search
_MOST_ANCESTORS = 32

_Handler = Callable[["Reader", bytes, Timestamp], None]


class Reader:
    def __init__(self, path: Path, state: bytes | None, found: Found) -> None:
        self._state = restored(state, State())
        self._path = path
        self._found = found
        self._limits = LimitsReader(found, self._state.limits)
        match = _thread_in_name(path.name)
        thread = self._state.lineage[0] if self._state.lineage else match[0] if match else printable(path.name)
        self._counter = CallCounter(thread, self._state, self._limits, found)

    def feed(self, raw: bytes) -> None:
        if (match := _usual_head(raw)) and raw.endswith(b"}\n"):
            timestamp, kinds = match.groups()
            if handle := _BY_HEAD.get(kinds):
                handle(self, raw, timestamp.decode())
            return
        head = decode_line(_HEAD, raw)
        payload = head.payload if isinstance(head.payload, records.Payload) else records.Payload()
        if handle := _BY_KIND.get((str(head.type), str(payload.type))) or _BY_TYPE.get(str(head.type)):
            handle(self, raw, head.timestamp)
        elif isinstance(payload.usage, dict) and head.type not in ("event_msg", "response_item"):
            raise BadRecordError(UNKNOWN_USAGE)

    def checkpoint(self) -> bytes:
        self._limits.flush()
        if not self._found.keeps_titles:
            self._state.items.drop_names()
        return encode(self._state)

    def _read_meta(self, raw: bytes, timestamp: Timestamp) -> None:
        meta, state = decode_line(_META, raw).payload, self._state
        if meta.id in state.lineage or len(state.lineage) > _MOST_ANCESTORS:
            return
        task = tasks.describe(meta)
        if state.lineage:
            if not state.fork_named:  # in version 0.80 this copy of an ancestor's line is the only link
                self._found.add_task(Task(tasks.thread_task_id(state.lineage[-1]), forked_from=task.id))
            state.copying = True
            state.copy_has_records |= tasks.writes_records(meta)
        else:
            self._counter.own(meta.id)
            state.items.add_meta(meta.base_instructions, continues=bool(meta.history_base))
            state.is_agent, state.route = bool(task.agent), meta.model_provider or ""
            state.copying = bool(task.forked_from) and not meta.history_base
            # A file that continues another may open with a repeat of that one's last count.
            state.has_records = bool(meta.history_base) and tasks.writes_records(meta)
            task.folder = state.folder = meta.cwd or ""
            if task.folder and meta.git and meta.git.repository_url:
                self._found.remotes.append((task.folder, meta.git.repository_url))
            task.branch = state.branch = (meta.git and meta.git.branch) or ""
            task.started_at = epoch_ms_or_zero(meta.timestamp or timestamp)
            state.opened_at, state.history_base = epoch_ms_or_zero(timestamp), meta.history_base
            state.unnamed_origin = "" if task.forked_from else task.parent
            if tasks.may_have_lost_its_link(meta) and originals.opens_with_a_copy(self._path, state.opened_at):
                self._relink(task)
        state.lineage.append(meta.id)
        state.fork_named = bool(task.forked_from)
        self._found.add_task(task)

    def _relink(self, fork: Task) -> None:
        """Finds the original of a fork whose file no longer names it."""
        self._state.copying = True
        if original := originals.thread_copied_by(self._path, self._counter.thread):
            fork.forked_from = tasks.thread_task_id(original)
        else:
            fork.started_at = 0  # or it would deny the link that the ledger may have from before the migration

    def _read_context(self, raw: bytes, _timestamp: Timestamp) -> None:
        context, state = decode_line(_CONTEXT, raw).payload, self._state
        state.folder = context.cwd or state.folder
        state.chosen_model = state.context_model = context.model or state.chosen_model
        state.turn_has_context = True
        if state.history_base:
            if state.last_record and state.last_record.compaction:
                before = originals.model_before(self._path, state.history_base)
                state.model_before_turn = before or state.model_before_turn
            state.history_base = None
        if context.root_turn_id:
            state.turn_key = key_of(context.root_turn_id)

    def _read_settings(self, raw: bytes, _timestamp: Timestamp) -> None:
        settings, state = decode_line(_SETTINGS, raw).payload.thread_settings, self._state
        state.route = settings.model_provider_id or state.route
        state.chosen_model = settings.model or state.chosen_model
        state.context_model = state.context_model or state.chosen_model
        tier = (settings.service_tier or "").lower()
        state.tier = {"default": "", "auto": "", "fast": "priority"}.get(tier, tier)

    def _start_turn(self, raw: bytes, timestamp: Timestamp) -> None:
        event, state = decode_line(_TURN_EVENT, raw).payload, self._state
        state.turn = event.turn_id or ""
        state.items.start_turn()
        users_turn = event.root_turn_id or ("" if state.is_agent else state.turn)
        state.turn_key = key_of(users_turn) if users_turn else 0
        inherited = tasks.is_inherited(state.turn, self._counter.thread) if state.copying else False
        state.copying, state.turn_is_copy = inherited is not False, inherited is True
        state.turn_has_context = state.turn_has_prompt = False
        state.last_record, state.model_before_turn = None, state.context_model
        state.stopwatch.restart(timestamp)

    def _end_turn(self, raw: bytes, timestamp: Timestamp) -> None:
        event, state = decode_line(_TURN_EVENT, raw).payload, self._state
        last_record, state.last_record, state.turn = state.last_record, None, ""
        if event.error is None:
            return
        if last_record and hit_output_limit(event.error):
            self._found.add_call(replace(last_record, truncated=True))
            return
        if not (state.copying or state.turn_is_copy):
            self._limits.see_error(event.error.message, timestamp)
        # A turn keeps its id in a fork's copy, so the copy merges with the original.
        name = event.turn_id if len(event.turn_id or "") > 20 else f"{self._counter.thread}:{timestamp}"
        call = self._counter.new_call(key_of(f"codex:turn:{name}"), timestamp)
        call.calls, call.error = 0, describe_error(event.error)
        self._found.add_call(call)

    def _read_prompt(self, _raw: bytes, timestamp: Timestamp) -> None:
        state = self._state
        state.stopwatch.restart(timestamp)
        if state.turn and state.turn_has_prompt:
            return  # more words for the running turn
        state.turn_has_prompt = True
        if not state.is_agent:
            state.prompt, state.prompt_key = state.prompt + 1, state.turn_key
        self._counter.settle_early_call()

    def _read_item(self, raw: bytes, timestamp: Timestamp) -> None:
        if self._state.items.inner_calls is not None:
            self._state.items.note_inner_call(raw)
        if b'"UserMessage"' in raw:
            item = decode_line(_ITEM, raw).payload.item
            if item and item.type == "UserMessage":
                self._read_prompt(raw, timestamp)

    def _read_message(self, raw: bytes, timestamp: Timestamp) -> None:
        if self._state.items.add_item(raw) == "assistant":
            self._state.stopwatch.note_answer(timestamp)
        else:
            self._state.stopwatch.input_at = timestamp

    def _note_input(self, raw: bytes, timestamp: Timestamp) -> None:
        self._state.items.add_output(raw)
        self._state.stopwatch.input_at = timestamp

    def _note_tools(self, raw: bytes, _timestamp: Timestamp) -> None:
        self._state.items.add_item(raw)

    def _note_tool_call(self, raw: bytes, timestamp: Timestamp) -> None:
        self._state.items.note_tool_call(raw)
        self._state.stopwatch.note_answer(timestamp)

    def _note_answer(self, _raw: bytes, timestamp: Timestamp) -> None:
        self._state.items.note_answer()
        self._state.stopwatch.note_answer(timestamp)

    def _read_compacted(self, raw: bytes, timestamp: Timestamp) -> None:
        response_id, state = decode_line(_COMPACTED, raw).payload.compaction_response_id, self._state
        state.compacted = True
        state.items.note_compaction(raw)
        state.stopwatch.restart(timestamp)
        if state.last_record and state.last_record.key == key_of(f"codex:{response_id}"):
            state.last_record = replace(state.last_record, compaction=True)
            self._found.add_call(state.last_record)

    def _read_count(self, raw: bytes, timestamp: Timestamp) -> None:
        self._counter.read_count(raw, timestamp)

    def _read_record(self, raw: bytes, timestamp: Timestamp) -> None:
        self._counter.read_record(raw, timestamp)


_ANSWERS = ("reasoning", "web_search_call")
_TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "tool_search_call")
_INPUTS = ("agent_message", "function_call_output", "custom_tool_call_output", "tool_search_output")
_BY_TYPE: dict[str, _Handler] = {
    "session_meta": Reader._read_meta,
    "turn_context": Reader._read_context,
    "compacted": Reader._read_compacted,
    "token_usage_record": Reader._read_record,
}
_BY_KIND: dict[tuple[str, str], _Handler] = {
    ("event_msg", "token_count"): Reader._read_count,
    ("event_msg", "thread_settings_applied"): Reader._read_settings,
    ("event_msg", "task_started"): Reader._start_turn,
    ("event_msg", "task_complete"): Reader._end_turn,
    ("event_msg", "user_message"): Reader._read_prompt,
    ("event_msg", "item_completed"): Reader._read_item,
    ("response_item", "message"): Reader._read_message,
    ("response_item", "additional_tools"): Reader._note_tools,
    **{("response_item", kind): Reader._note_tool_call for kind in _TOOL_CALLS},
    **{("response_item", kind): Reader._note_answer for kind in _ANSWERS},
    **{("response_item", kind): Reader._note_input for kind in _INPUTS},
}
_BY_HEAD = {'","payload":{"type":"'.join(kinds).encode(): handle for kinds, handle in _BY_KIND.items()}
