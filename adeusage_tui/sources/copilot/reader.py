"""A Copilot session's `events.jsonl`: its tree, failures and compactions, and sums where the store has no rows."""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.core.rows import key_of
from adeusage_tui.sources.copilot import STORE
from adeusage_tui.sources.copilot.calls import Shutdown, Sums, Tokens, compaction_name, stand_in_name, unfinished_name
from adeusage_tui.sources.copilot.stand_ins import withdraw_spans
from adeusage_tui.sources.copilot.store import first_row_time
from adeusage_tui.sources.copilot.unfinished import Answer, Credits, Run, SessionCredits
from adeusage_tui.sources.kit.errors import failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import NOTHING, Milliseconds, Typed, decode, version_numbers
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Count, Reported, has_usage

_FIRST_WITH_ROWS = (1, 0, 69)
_FORKED_FROM = re.compile(r'^Forked from (?:".*?" \()?([0-9a-f]{8}-[0-9a-f-]{27})', re.DOTALL)


class _Event(Struct, rename="camel"):
    id: str = ""
    timestamp: Timestamp = None
    agent_id: str | None = None
    data: Raw = NOTHING


class _Context(Struct):
    cwd: str | None = None
    branch: str | None = None


class _Start(Struct, rename="camel"):
    session_id: str | None = None
    copilot_version: str | None = None
    start_time: Timestamp = None
    selected_model: str | None = None
    new_model: str | None = None
    context: _Context | None = None


class _Agent(Struct, rename="camel"):
    agent_name: str | None = None
    agent_display_name: str | None = None
    parent_id: str | None = None


class _Note(Struct, rename="camel"):
    info_type: object = None
    error_type: object = None
    status_code: object = None
    message: object = None


class _Spent(Tokens, rename="camel"):
    model: str | None = None
    duration: Milliseconds | None = None
    copilot_usage: Credits | None = None


class _Compaction(Struct, rename="camel"):
    compaction_tokens_used: Raw = NOTHING
    copilot_usage: Credits | None = None


class _OldSpent(Struct, rename="camel"):
    input: Reported | None = None
    output: Reported = Reported(0)
    cached_input: Reported | None = None


class _Details(Struct):
    reasoning_tokens: Count | None = None


class _ResponseUsage(Struct):
    completion_tokens: Count | None = None
    completion_tokens_details: _Details | None = None


class _Response(Struct, rename="camel"):
    response_usage: _ResponseUsage | None = None


class _State(TaskState):
    model: str = ""
    fills_store: bool = False  # a version that writes rows has had the session
    inherited: bool = False  # its sums include calls that are counted under another key
    answers: int = 0  # since the process started
    run: Run = field(default_factory=Run)
    sums: Sums = {}  # noqa: RUF012 - of the last shutdown
    reasoning: dict[int, int] = {}  # noqa: RUF012 - of the last side call, by its output


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, _State("copilot", path.parent.name), found)
        self._store = path.parents[2] / STORE

    def feed(self, line: bytes) -> None:
        state = self._state
        match kind := decode(line, Typed).type:
            case "session.start" | "session.resume" | "session.model_change":
                self._started(kind, decode(line, _Event))
            case "user.message":
                event = decode(line, _Event)
                state.prompt += not (event.agent_id or self._is_copy(event))
            case "assistant.message":
                state.answers += 1
                self._answered(decode(line, _Event))
            case "session.usage_checkpoint":
                self._checked(decode(line, _Event))
            case "session.usage_record":
                state.fills_store = True
            case "subagent.started":
                self._delegated(decode(line, _Event))
            case "session.info":
                note = decode(decode(line, _Event).data, _Note)
                if note.info_type == "fork" and (forked := _FORKED_FROM.match(str(note.message))):
                    self._forked(decode(line, _Event), forked[1])
            case "session.error":
                self._failed(decode(line, _Event))
            case "model.model_call_success":
                usage = decode(decode(line, _Event).data, _Response).response_usage
                if usage and usage.completion_tokens_details:
                    state.reasoning = {
                        usage.completion_tokens or 0: usage.completion_tokens_details.reasoning_tokens or 0
                    }
            case "session.compaction_complete":
                self._compacted(decode(line, _Event))
            case "session.shutdown":
                self._exited(decode(line, _Event))

    def _is_copy(self, event: _Event) -> bool:
        """Whether a fork copied this event.

        Copies keep their times, and come before the line that names their original.
        """
        return 0 < epoch_ms_or_zero(event.timestamp) < self._state.started_at

    def _started(self, kind: str, event: _Event) -> None:
        state, start = self._state, decode(event.data, _Start)
        if not event.agent_id:
            state.model = start.new_model or start.selected_model or state.model
        if kind == "session.resume":
            state.answers, state.run = 0, state.run.next()
        elif kind == "session.start":
            state.session, state.started_at = start.session_id or state.session, epoch_ms_or_zero(start.start_time)
            state.fills_store = version_numbers(start.copilot_version) >= _FIRST_WITH_ROWS
            withdraw_spans(self._store.parent, state.session, self._found)
            if start.context:
                state.folder, state.branch = start.context.cwd or "", start.context.branch or ""

    def _answered(self, event: _Event) -> None:
        if not self._is_copy(event):
            self._state.run.note(decode(event.data, Answer))
            if not self._state.fills_store:  # or its row is about to come
                self._add_unfinished(event)

    def _checked(self, event: _Event) -> None:
        run = self._state.run
        run.credits = decode(event.data, SessionCredits).total
        if self._is_copy(event):
            run.counted = run.credits
        else:
            self._add_unfinished(event)

    def _add_unfinished(self, event: _Event) -> None:
        state, at = self._state, epoch_ms_or_zero(event.timestamp)
        call = state.call(unfinished_name(state.session, state.run.number), at, state.run.model or state.model)
        state.run.fill(call)
        if at and (call.output or call.charge) and not self._has_rows(at):
            state.run.is_stored = True
            state.add(self._found, call)

    def _forked(self, event: _Event, forked_from: str) -> None:
        if not self._is_copy(event):
            self._state.forked_from = forked_from
            self._found.add_task(self._state.task())

    def _delegated(self, event: _Event) -> None:
        if event.agent_id and not self._is_copy(event):
            agent = decode(event.data, _Agent)
            task = self._state.child(event.agent_id, parent=agent.parent_id or "", role=agent.agent_name or "")
            task.title, task.started_at = agent.agent_display_name or "", epoch_ms_or_zero(event.timestamp)
            self._found.add_task(self._state.task())
            self._found.add_task(task)

    def _failed(self, event: _Event) -> None:
        if not self._is_copy(event):
            state, note, at = self._state, decode(event.data, _Note), epoch_ms(event.timestamp)
            call = state.call(event.id or f"{state.session}:{at}", at, state.model)
            kind = None if note.error_type == "query" else note.error_type
            call.calls, call.error = 0, failure(note.status_code, kind, note.message)
            state.add(self._found, call, agent=event.agent_id or "")

    def _compacted(self, event: _Event) -> None:
        """Adds a compaction's call, which no shutdown's sums include."""
        state, compaction = self._state, decode(event.data, _Compaction)
        raw = compaction.compaction_tokens_used
        if self._is_copy(event) or bytes(raw) in (b"{}", b"null"):
            return
        old = decode(raw, _OldSpent)
        spent = decode(raw, _Spent) if old.input is None else _Spent(old.input, old.output, old.cached_input)
        spent.reasoning_tokens = spent.reasoning_tokens or Reported(state.reasoning.get(spent.output_tokens, 0))
        call = state.call(compaction_name(spent), epoch_ms(event.timestamp), spent.model or state.model, spent.duration)
        spent.fill(call)
        credits = spent.copilot_usage or compaction.copilot_usage or Credits()
        call.compaction, call.charge = True, credits.total_nano_aiu or 0
        state.run.counted += call.charge
        if has_usage(call):
            state.add(self._found, call, agent=event.agent_id or "")

    def _exited(self, event: _Event) -> None:
        state, shutdown, at = self._state, decode(event.data, Shutdown), epoch_ms(event.timestamp)
        added = shutdown.since(state.sums, state.answers)
        state.sums, state.answers = shutdown.sums(), 0
        state.fills_store = state.fills_store or shutdown.agent_metrics != NOTHING
        run, found_before = state.run, len(self._found.calls)
        state.run = run.next(decode(event.data, SessionCredits).total)
        if self._is_copy(event):
            state.inherited = True
        elif self._has_rows(at):
            state.fills_store = state.inherited = True
        elif not state.fills_store:
            state.inherited = True
            self._add_sums({f"{event.id or state.session}:{at}:{model}": model for model in added}, added, at)
        elif not (state.inherited or state.forked_from):
            self._add_sums({stand_in_name(state.session, model): model for model in state.sums}, state.sums, at)
        if run.is_stored and len(self._found.calls) > found_before:
            self._found.reject(key_of(f"copilot:{unfinished_name(state.session, run.number)}"))

    def _has_rows(self, until: int) -> bool:
        """Whether the store had begun to record this session's calls by that time."""
        if self._state.fills_store and self._state.inherited:
            return True
        with suppress(sqlite3.Error):  # reported where the store is read for itself
            first = first_row_time(self._store, self._state.session)
            return first is not None and first <= until
        return False

    def _add_sums(self, names: dict[str, str], sums: Sums, at: int) -> None:
        for name, model in names.items():
            call = self._state.call(name, at, model)
            calls, call.charge, *tokens = sums[model]
            Tokens.of(*tokens).fill(call)
            call.calls, call.prompt, call.prompt_key = calls or 1, 0, 0
            if has_usage(call):
                self._state.add(self._found, call)
