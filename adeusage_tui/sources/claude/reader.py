"""Reads the transcript of a session or a sub-agent."""

from copy import copy
from pathlib import Path
from typing import Any

from msgspec import DecodeError, Struct, ValidationError, field
from msgspec.json import Decoder, encode
from msgspec.structs import replace

from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.core.shortfalls import OUTPUT_NOT_FINAL, UNRECORDED_CALL
from adeusage_tui.sources.claude import calls, records
from adeusage_tui.sources.claude.calls import Response, response_key, side_calls
from adeusage_tui.sources.claude.items import Items
from adeusage_tui.sources.claude.limits import limit_reading
from adeusage_tui.sources.claude.records import Answer, Line, is_prompt, is_usual_tool_result, tool_result_time
from adeusage_tui.sources.claude.tasks import SPAWN_TOOLS, Owner, Spawn, Spawns, branch_of, is_unmarked_copy, session_of
from adeusage_tui.sources.claude.titles import Titles, renamed_to
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.times import Stamp, epoch_ms, epoch_ms_or_zero

_LINE = Decoder(Line, strict=False)
_ANY = Decoder(dict[str, Any])
_OUTLINE = Decoder(records.Outline)
_ASSISTANT = Decoder(records.AssistantLine)
_SYNTHETIC = Decoder(records.SyntheticLine)
_USER = Decoder(records.UserLine)
_SYSTEM = Decoder(records.SystemLine)
_REQUEST = Decoder(records.RequestLine)
_TITLE = Decoder(records.TitleLine)

_MOST_OPEN = 3  # responses, and requests, that are remembered


class _State(Struct, omit_defaults=True):
    responses: dict[str, Response] = field(default_factory=dict)  # by message id, oldest first
    requests: dict[str, Stamp] = field(default_factory=dict)  # when each went out, by id
    spawns: Spawns = field(default_factory=Spawns)
    items: Items = field(default_factory=Items)
    asked_at: Stamp = None  # the latest user line, until it is answered
    model: str = ""  # the latest, for failures
    prompt: int = 0
    prompt_key: int = 0
    compacted: bool = False
    forked_from: str = ""  # a session id
    announced: bool = False  # whether the file's own task has its start
    opened_at: int | None = None  # of the queued prompt with which the file opens; 0 if it opens otherwise
    titles: Titles = field(default_factory=Titles)
    in_turn: bool = False  # a prompt awaits the answer that ends its turn
    after_command: bool = False  # the latest thing typed was a slash command
    command_key: int = 0


class Reader:
    def __init__(self, path: Path, state: bytes | None, found: Found) -> None:
        self._file = Owner.of_file(path)
        self._state = restored(state, _State())
        self._found = found
        self._owner = Owner("")  # of the latest call
        self._task_id = ""

    def feed(self, raw: bytes) -> None:
        if result := is_usual_tool_result(raw):
            spawns = self._state.spawns
            if not spawns.waiting and not spawns.links and (timestamp := tool_result_time(raw)):
                self._state.asked_at = timestamp
                self._state.items.add_usual_results(raw, result.end())
                return
        try:
            line = _LINE.decode(raw)
        except (DecodeError, UnicodeDecodeError):
            if (mended := _decode_odd(raw)) is None:
                return
            line = mended
        if self._state.titles.in_desktop is None and line.uuid and line.type != "queue-operation":
            self._read_opening(line)
        if line.type == "assistant":
            self._read_assistant(line, raw)
        elif line.type == "user":
            self._read_user(line, decode_line(_USER, raw))
            if not self._is_inline(line):
                self._state.items.add_user_line(raw)
        elif line.type == "attachment":
            self._state.items.add_attachment(raw)
        elif line.type == "api-request-shape":
            self._state.items.add_shape(raw)
        elif line.type == "api-request":
            self._read_request(line, decode_line(_REQUEST, raw))
        elif line.type == "system":
            self._read_system(line, decode_line(_SYSTEM, raw), raw)
        elif line.type == "ai-title":
            self._name(line, decode_line(_TITLE, raw).ai_title or "", self._state.titles.next_order())
        elif line.type == "custom-title" and self._found.keeps_titles:
            if title := self._state.titles.offer(decode_line(_TITLE, raw).custom_title or ""):
                self._name(line, title, self._state.titles.next_order(is_custom=True))
        elif line.type == "queue-operation" and self._state.opened_at is None:
            self._state.opened_at = epoch_ms_or_zero(line.timestamp)
        elif line.message and line.message.usage and line.type != "api-request-blob":
            raise BadRecordError("usage on a line of an unknown type")

    def checkpoint(self) -> bytes:
        for response in self._state.responses.values():
            response.handed_over = True
        if not self._found.keeps_titles:
            self._state.items.drop_names()
        return encode(self._state)

    def _read_opening(self, line: Line) -> None:
        """The first line of the conversation itself."""
        state = self._state
        state.opened_at = state.opened_at or 0
        if title := state.titles.note_writer(line.entrypoint):
            self._name(line, title, state.titles.next_order(is_custom=True))

    def _read_assistant(self, line: Line, raw: bytes) -> None:
        answer = line.message
        if answer is not None and answer.model == "<synthetic>":
            self._read_synthetic(line, decode_line(_SYNTHETIC, raw))
            return
        if answer is None or (usage := answer.usage) is None:
            raise BadRecordError("an answer without usage")
        at = epoch_ms(line.timestamp)
        response = self._state.responses.get(answer.id or "")
        if response is not None and self._goes_on(response, line, answer, usage):
            call = response.call = copy(response.call) if response.handed_over else response.call
            response.take(answer, usage, is_first=False)
            if call.requested_at and at - call.requested_at > call.duration_ms:
                call.duration_ms = at - call.requested_at
            if response.handed_over:
                self._found.add_call(call)
                response.handed_over = False
            if self._state.spawns.links and self._is_inline(line):
                self._state.spawns.follow(line)
        else:
            response = self._start_response(line, raw, answer, usage, at, id_was_reused=response is not None)
        if not (line.is_sidechain and self._is_inline(line)):
            self._state.items.note_answer(answer, response.call)
        response.open_end = None if answer.stop_reason else line.uuid
        if not line.is_sidechain:
            self._state.in_turn = answer.stop_reason != "end_turn"
        for block in answer.content or ():
            if type(block) is not records.BlockHead:
                continue
            if block.trigger:
                response.refusal_is_billed |= calls.is_billed_refusal(block.trigger)
            if block.name in SPAWN_TOOLS:
                self._state.spawns.note(decode_line(_ASSISTANT, raw).message.blocks, self._found.keeps_titles)
                break
        if usage.iterations:
            for side in side_calls(response.call, usage.iterations, response.refusal_is_billed):
                self._found.add_call(side)

    def _goes_on(self, response: Response, line: Line, answer: Answer, usage: records.TokenCounts) -> bool:
        if response.goes_on_in(line, answer, usage):
            return True
        if not response.plainly_goes_on_in(line, answer, usage):
            return False
        # Version 1 of this reader stored such a line as a call of its own.
        if (apart := response_key(line, answer.id or "", id_was_reused=True)) != response.call.key:
            self._found.reject(apart)
        return True

    def _start_response(
        self, line: Line, raw: bytes, answer: Answer, usage: records.TokenCounts, at: int, id_was_reused: bool
    ) -> Response:
        state, message_id = self._state, answer.id or ""
        state.model = answer.model or ""
        if line.request_id and (last := self._last_response()) and last.broke_before(line):
            self._amend_last(error="broken_stream")
        if state.after_command and not state.in_turn:
            self._count_prompt(state.command_key)
        asked_at = state.requests.pop(line.request_ref, None) if line.request_ref else None
        call = self._place(line, raw, response_key(line, message_id, id_was_reused), at, asked_at or state.asked_at)
        response = Response(call, line.request_id)
        response.take(answer, usage, is_first=True)
        self._found.add_call(call)
        if not (line.is_sidechain and self._is_inline(line)):
            state.items.give_to(call, answer, self._found.keeps_titles)
        state.after_command = False
        call.after_compaction, state.compacted, state.asked_at = state.compacted, False, None
        if id_was_reused:
            del state.responses[message_id]
        elif len(state.responses) == _MOST_OPEN:
            del state.responses[next(iter(state.responses))]
        if message_id or line.request_id:
            state.responses[message_id] = response
        return response

    def _place(self, line: Line, raw: bytes, key: int, at: int, asked_at: Stamp) -> Call:
        """A call without counts, in its task and its prompt."""
        state, file = self._state, self._file
        session, agent = session_of(line, file), file.agent or line.agent_id or ""
        if line.is_sidechain and not agent:
            before = state.spawns.follow(line)
            agent, asked_at = before.agent, before.timestamp
        if session != self._owner.session or agent != self._owner.agent:
            self._owner = Owner(session, agent)
            self._task_id = self._owner.id
            self._found.add_task(self._owner.task())
        call = Call(key, at, self._task_id, state.model, line.cwd or "", branch_of(line))
        call.prompt_key = state.prompt_key
        if agent:
            call.secondary = True
        else:
            call.prompt = state.prompt
            if session != file.session:
                call.copied = True
                self._note_fork(line)
            else:
                # Claude Desktop marks no copy, but each is older than the line with which the new file opens.
                call.copied = at < (state.opened_at or 0) or is_unmarked_copy(raw)
                call.secondary = bool(state.forked_from)
        if 0 < (asked_ms := epoch_ms_or_zero(asked_at) if asked_at else 0) <= at:
            call.requested_at, call.duration_ms = asked_ms, at - asked_ms
        if not state.announced and not call.copied and agent == file.agent:
            state.announced = True
            self._announce(call)
        return call

    def _announce(self, first: Call) -> None:
        task = self._owner.task()
        task.folder, task.branch, task.started_at = first.folder, first.branch, first.requested_at or first.at
        if self._state.forked_from:
            task.forked_from = Owner(self._state.forked_from).id
        self._found.add_task(task)

    def _note_fork(self, line: Line) -> None:
        """The latest other session wins: a fork of a fork holds the lines of its parent last."""
        parent = (line.forked_from and line.forked_from.session_id) or session_of(line, self._file)
        if parent not in (self._file.session, self._state.forked_from) and not self._file.agent:
            self._state.forked_from, self._state.announced = parent, False

    def _is_inline(self, line: Line) -> bool:
        return bool(line.is_sidechain and not line.agent_id and not self._file.agent)

    def _read_user(self, line: Line, user: records.UserLine) -> None:
        state, content = self._state, user.message or records.Content()
        if self._is_inline(line):
            self._read_inline_user(line, content)
            return
        state.asked_at = line.timestamp
        if is_prompt(user):
            self._note_fork(line)
            self._count_prompt(key_of(user.prompt_id) if user.prompt_id else 0)
            if state.spawns.waiting or state.spawns.links:
                state.spawns = Spawns()
            if self._file.agent and content.content == "Warmup":
                self._describe_agent(line, self._file.agent, Spawn("warmup"))
            state.items.note_prompt(line.parent_uuid)
            state.requests.clear()
            for response in state.responses.values():
                response.open_end = None
        elif match := renamed_to(content.text):
            self._name(line, match[1], epoch_ms_or_zero(line.timestamp))
        elif not user.is_compact_summary:
            self._read_untyped(user, content.text)
        for block in content.blocks:
            spawn = state.spawns.waiting.pop(block.tool_use_id or "", None)
            result = user.tool_use_result
            if spawn and isinstance(result, records.ToolResult) and isinstance(result.agent_id, str):
                self._describe_agent(line, result.agent_id, spawn)

    def _count_prompt(self, key: int) -> None:
        state = self._state
        state.prompt, state.prompt_key, state.in_turn, state.after_command = state.prompt + 1, key, True, False

    def _read_untyped(self, user: records.UserLine, text: str) -> None:
        """A slash command is a prompt if the model answers it, which only later lines show."""
        state = self._state
        if text.startswith("<command-name>"):
            state.after_command, state.command_key = True, key_of(user.prompt_id) if user.prompt_id else 0
        elif text.startswith("<task-notification>") or user.turn_origin:
            state.after_command = False
        elif user.is_meta and state.after_command and not text.startswith("<local-command-"):
            state.in_turn = False  # the command's own words to the model
        elif user.own_note and (last := self._last_response()) and last.may_have_broken:
            self._amend_last(shortfall=OUTPUT_NOT_FINAL)

    def _last_response(self) -> Response | None:
        return next(reversed(self._state.responses.values()), None)

    def _amend_last(self, **changes: object) -> None:
        """For what a later line tells of the latest answer."""
        if last := self._last_response():
            last.call = replace(last.call, **changes)
            self._found.add_call(last.call)

    def _read_inline_user(self, line: Line, content: records.Content) -> None:
        spawns = self._state.spawns
        if line.parent_uuid:
            spawns.follow(line)
            return
        tool_use_id, spawn = spawns.claim(content.text)
        task = Owner(session_of(line, self._file), spawns.follow(line, tool_use_id).agent).task()
        task.role, task.title = spawn.role, spawn.title
        task.folder, task.branch, task.started_at = line.cwd or "", branch_of(line), epoch_ms_or_zero(line.timestamp)
        self._found.add_task(task)

    def _describe_agent(self, line: Line, agent: str, spawn: Spawn) -> None:
        session = session_of(line, self._file)
        task = Owner(session, agent).task()
        task.role, task.title = spawn.role, spawn.title
        if self._file.agent not in ("", agent):
            task.parent = Owner(session, self._file.agent).id
        self._found.add_task(task)

    def _read_request(self, line: Line, request: records.RequestLine) -> None:
        state = self._state
        state.requests[request.id or ""] = line.timestamp
        state.items.note_request(request.shape_hash)
        if len(state.requests) > _MOST_OPEN:
            del state.requests[next(iter(state.requests))]
        if request.params and request.params.model:
            state.model = request.params.model

    def _read_system(self, line: Line, system: records.SystemLine, raw: bytes) -> None:
        if system.subtype == "api_error":
            # Older versions write these after the answer, so the user line does not tell when they went out.
            self._fail(line, calls.retry_error(system.error), None)
        elif system.subtype == "away_summary":
            if (last := self._last_response()) and not last.call.shortfall:
                self._amend_last(shortfall=UNRECORDED_CALL)
        elif system.subtype == "compact_boundary":
            self._state.compacted = True
            self._state.items.note_compaction(raw)
        elif system.subtype == "local_command" and (match := renamed_to(str(system.content))):
            self._name(line, match[1], epoch_ms_or_zero(line.timestamp))
        elif self._is_inline(line):
            self._state.spawns.follow(line)

    def _read_synthetic(self, line: Line, synthetic: records.SyntheticLine) -> None:
        if not synthetic.is_api_error_message:
            return
        last = self._last_response()
        follows = bool(last and last.open_end and last.open_end == line.parent_uuid and not last.call.provisional)
        if calls.reports_output_limit(synthetic, ends_whole_answer=follows):
            self._amend_last(truncated=True)
            return
        at = self._fail(line, calls.final_error(synthetic), self._state.asked_at)
        if reading := limit_reading(synthetic, at):
            self._found.readings.append(reading)

    def _fail(self, line: Line, error: str, asked_at: Stamp) -> int:
        sent_at = self._state.requests.popitem()[1] if self._state.requests else None
        key = key_of(f"claude:{line.uuid or (line.session_id, line.timestamp)}")
        call = self._place(line, b"", key, epoch_ms(line.timestamp), sent_at or asked_at)
        call.calls, call.error = 0, error
        call.secondary |= sent_at is None  # a fork copies the failure unmarked, but not its request
        self._found.add_call(call)
        return call.at

    def _name(self, line: Line, title: str, order: int) -> None:
        """A name that the user chose has its time as its order, and so outranks the CLI's, which are counted."""
        if not self._file.agent:
            task = Owner(session_of(line, self._file)).task()
            task.title, task.title_order = title, order
            self._found.add_task(task)


def _decode_odd(raw: bytes) -> Line | None:
    """A line that did not decode at once. Types that we do not read may use our field names in other ways."""
    try:
        return decode_line(_LINE, raw)
    except ValidationError:
        outline = decode_line(_OUTLINE, raw)
        if isinstance(outline.message, dict) and "usage" in outline.message:
            whole = decode_line(_ANY, raw)
            records.with_possible_counts(whole["message"]["usage"])
            return _LINE.decode(encode(whole))
        if outline.type in ("assistant", "user"):
            raise
        return None
