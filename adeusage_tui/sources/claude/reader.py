"""Reads the transcript of a session or a sub-agent."""

from copy import copy
from pathlib import Path

from msgspec import DecodeError
from msgspec.json import Decoder, encode
from msgspec.structs import replace

from adeusage_tui.core.rows import key_of
from adeusage_tui.core.shortfalls import OUTPUT_NOT_FINAL, UNRECORDED_CALL
from adeusage_tui.sources.claude import calls, records
from adeusage_tui.sources.claude.calls import Response, response_key, side_calls
from adeusage_tui.sources.claude.limits import limit_reading
from adeusage_tui.sources.claude.placing import Placer
from adeusage_tui.sources.claude.records import LINE, Answer, Line, is_prompt, is_usual_tool_result, tool_result_time
from adeusage_tui.sources.claude.state import State
from adeusage_tui.sources.claude.tasks import SPAWN_TOOLS, Owner, Spawn, Spawns
from adeusage_tui.sources.claude.titles import renamed_to
from adeusage_tui.sources.kit.errors import UNKNOWN_USAGE, BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.state import restored
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero

_ASSISTANT = Decoder(records.AssistantLine)
_SYNTHETIC = Decoder(records.SyntheticLine)
_USER = Decoder(records.UserLine)
_SYSTEM = Decoder(records.SystemLine)
_REQUEST = Decoder(records.RequestLine)
_TITLE = Decoder(records.TitleLine)

_MOST_OPEN = 3  # responses, and requests, that are remembered


class Reader:
    def __init__(self, path: Path, state: bytes | None, found: Found) -> None:
        self._file = Owner.of_file(path)
        self._state = restored(state, State())
        self._found = found
        self._placer = Placer(self._file, self._state, found)

    def feed(self, raw: bytes) -> None:
        if result := is_usual_tool_result(raw):
            spawns = self._state.spawns
            if not spawns.waiting and not spawns.links and (timestamp := tool_result_time(raw)):
                self._state.asked_at = timestamp
                self._state.items.add_usual_results(raw, result.end())
                return
        try:
            line = LINE.decode(raw)
        except (DecodeError, UnicodeDecodeError):
            if (mended := records.decode_odd(raw)) is None:
                return
            line = mended
        if self._state.titles.in_desktop is None and line.uuid and line.type != "queue-operation":
            self._read_opening(line)
        if line.type == "assistant":
            self._read_assistant(line, raw)
        elif line.type == "user":
            self._read_user(line, decode_line(_USER, raw))
            if not self._placer.is_inline(line):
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
            self._placer.set_title(line, decode_line(_TITLE, raw).ai_title or "", self._state.titles.next_order())
        elif line.type == "custom-title" and self._found.keeps_titles:
            if title := self._state.titles.offer(decode_line(_TITLE, raw).custom_title or ""):
                self._placer.set_title(line, title, self._state.titles.next_order(is_custom=True))
        elif line.type == "queue-operation" and self._state.opened_at is None:
            self._state.opened_at = epoch_ms_or_zero(line.timestamp)
        elif line.message and line.message.usage and line.type != "api-request-blob":
            raise BadRecordError(UNKNOWN_USAGE)

    def checkpoint(self) -> bytes:
        for response in self._state.responses.values():
            response.handed_over = True
        if not self._found.keeps_titles:
            self._state.items.drop_names()
        # A waiting title may be a piece of a prompt, so it is never saved.
        return encode(replace(self._state, titles=replace(self._state.titles, waiting="")))

    def _read_opening(self, line: Line) -> None:
        """Notes the first line of the conversation itself, which tells what program wrote the file."""
        state = self._state
        state.opened_at = state.opened_at or 0
        if title := state.titles.note_writer(line.entrypoint):
            self._placer.set_title(line, title, state.titles.next_order(is_custom=True))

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
            if self._state.spawns.links and self._placer.is_inline(line):
                self._state.spawns.follow(line)
        else:
            response = self._start_response(line, raw, answer, usage, at, id_was_reused=response is not None)
        if not (line.is_sidechain and self._placer.is_inline(line)):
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
        """Whether a line with a known message id is more of that response."""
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
        call = self._placer.place(
            line, raw, response_key(line, message_id, id_was_reused), at, asked_at or state.asked_at
        )
        response = Response(call, line.request_id)
        response.take(answer, usage, is_first=True)
        self._found.add_call(call)
        if not (line.is_sidechain and self._placer.is_inline(line)):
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

    def _read_user(self, line: Line, user: records.UserLine) -> None:
        state, content = self._state, user.message or records.Content()
        if self._placer.is_inline(line):
            self._placer.read_inline_user(line, content)
            return
        state.asked_at = line.timestamp
        if is_prompt(user):
            self._placer.note_fork(line)
            self._count_prompt(key_of(user.prompt_id) if user.prompt_id else 0)
            if state.spawns.waiting or state.spawns.links:
                state.spawns = Spawns()
            if self._file.agent and content.content == "Warmup":
                self._placer.describe_agent(line, self._file.agent, Spawn("warmup"))
            state.items.note_prompt(line.parent_uuid)
            state.requests.clear()
            for response in state.responses.values():
                response.open_end = None
        elif match := renamed_to(content.text):
            self._placer.set_title(line, match[1], epoch_ms_or_zero(line.timestamp))
        elif not user.is_compact_summary:
            self._read_untyped(user, content.text)
        for block in content.blocks:
            spawn = state.spawns.waiting.pop(block.tool_use_id or "", None)
            result = user.tool_use_result
            if spawn and isinstance(result, records.ToolResult) and isinstance(result.agent_id, str):
                self._placer.describe_agent(line, result.agent_id, spawn)

    def _count_prompt(self, key: int) -> None:
        state = self._state
        state.prompt, state.prompt_key, state.in_turn, state.after_command = state.prompt + 1, key, True, False

    def _read_untyped(self, user: records.UserLine, text: str) -> None:
        """Reads a user line that is no prompt.

        A slash command becomes one if the model answers it, as later lines show.
        """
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
        """Adds the latest call again, with what a later line has told of it."""
        if last := self._last_response():
            last.call = replace(last.call, **changes)
            self._found.add_call(last.call)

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
            self._placer.set_title(line, match[1], epoch_ms_or_zero(line.timestamp))
        elif self._placer.is_inline(line):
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

    def _fail(self, line: Line, error: str, asked_at: Timestamp) -> int:
        """Adds a failed call, and returns its time."""
        sent_at = self._state.requests.popitem()[1] if self._state.requests else None
        key = key_of(f"claude:{line.uuid or (line.session_id, line.timestamp)}")
        call = self._placer.place(line, b"", key, epoch_ms(line.timestamp), sent_at or asked_at)
        call.calls, call.error = 0, error
        call.secondary |= sent_at is None  # a fork copies the failure unmarked, but not its request
        self._found.add_call(call)
        return call.at
