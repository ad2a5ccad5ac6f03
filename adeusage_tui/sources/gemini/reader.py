"""Gemini CLI: a chat file per session or sub-agent, as JSON Lines or, in old versions, one JSON object."""

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PureWindowsPath

from msgspec import Raw, Struct, field

from adeusage_tui.sources.kit.errors import UNREADABLE, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import (
    NOTHING,
    decode,
    decode_file,
    decode_neighbour,
    refuse_unknown_usage,
    skipping,
)
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage

_COUNTING = Counting(cache_in_input=True, reasoning_in_output=False)
_IMPORTED = re.compile(r"^Imported session from (.+\.jsonl?)$")
_SESSION_ID = re.compile(rb'"sessionId"\s*:\s*"([\w-]+)"')
_CONTEXT_NOTE = "d04923d38bb0f6017037e74183378ef4"  # opens every session, and is no prompt


class _Edit(Struct):
    messages: list[Raw] = []


class _Record(_Edit, rename="camel"):
    """The header, a message or an edit."""

    type: object = None
    session_id: object = None
    start_time: Timestamp = None
    edit: _Edit | None = field(default=None, name="$set")


class _Tokens(Struct):
    input: Reported
    output: Reported
    cached: Reported | None = None
    thoughts: Reported | None = None
    tool: Reported | None = None


class _ToolCall(Struct, rename="camel"):
    agent_id: str | None = None
    args: Raw = NOTHING


class _AgentArguments(Struct):
    agent_name: str | None = None


class _Message(Struct, rename="camel"):
    id: str = ""
    timestamp: Timestamp = None
    model: str | None = None
    tokens: _Tokens | None = None
    tool_calls: list[_ToolCall] | None = None


class _Part(Struct, rename="camel"):
    function_response: Raw = NOTHING


class _Content(Struct):
    content: str | _Part | list[_Part | str] | None = None


class _Projects(Struct):
    projects: dict[str, str]


class _State(TaskState):
    prompted_at: int = 0


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        nested = path.parent.name != "chats"
        self._chats = path.parents[1] if nested else path.parent
        fresh = _State("gemini", path.parent.name, path.stem) if nested else _State("gemini", path.stem)
        super().__init__(saved, fresh, found)
        self._state.folder = self._state.folder or _working_folder(self._chats.parent)

    def feed(self, line: bytes) -> None:
        record = decode(line, _Record)
        if record.type:
            self.message(line)
        elif record.edit:
            # Removals and rewinds refund nothing, so of all edits only a new list of messages matters.
            self._messages(record.edit.messages)
        else:
            self.header(record)
            self._messages(record.messages)

    def header(self, record: _Record) -> None:
        state = self._state
        if isinstance(record.session_id, str) and not state.started_at:
            state.started_at = epoch_ms_or_zero(record.start_time)
            if state.agent:
                state.agent = record.session_id
            else:
                state.session = record.session_id

    def message(self, data: bytes | Raw) -> None:
        match decode(data, _Record).type:
            case "user":
                self._prompt(decode(data, _Message), decode(data, _Content))
            case "gemini":
                self._answer(decode(data, _Message))
            case "error":
                self._failure(decode(data, _Message), decode(data, _Content).content)
            case "info":
                note = decode(data, _Content).content
                if isinstance(note, str) and (imported := _IMPORTED.match(note)) and not self._state.forked_from:
                    self._state.forked_from = self._original(imported[1])
            case _:
                refuse_unknown_usage(data, b"tokens")

    def _original(self, imported: str) -> str:
        """The session in the file that a fork names. That folder may since have been moved or copied."""
        name = PureWindowsPath(imported).name
        projects = sorted(self._chats.parents[1].glob("*/chats"))
        chats = (self._chats / name, *(folder / name for folder in projects), Path(self._state.folder, imported))
        return next((session for session in map(_session_in, chats) if session not in ("", self._state.session)), "")

    def _messages(self, messages: list[Raw]) -> None:
        """Reads a list of messages. A damaged one is reported only after the others have been read."""
        damage = None
        for message in messages:
            try:
                self.message(message)
            except UNREADABLE as error:
                damage = error
        if damage:
            raise damage

    def _prompt(self, message: _Message, content: _Content) -> None:
        state, at = self._state, epoch_ms_or_zero(message.timestamp)
        parts = content.content if isinstance(content.content, list) else [content.content]
        from_tools = any(isinstance(part, _Part) and part.function_response != NOTHING for part in parts)
        if message.id != _CONTEXT_NOTE and not from_tools and at > state.prompted_at:
            state.prompt, state.prompted_at = state.prompt + 1, at

    def _answer(self, message: _Message) -> None:
        if not (tokens := message.tokens):
            return
        state, at = self._state, epoch_ms(message.timestamp)
        call = state.call(message.id or str(at), at, message.model or "")
        prompt = tokens.input + max(tokens.tool or 0, 0) if tokens.input >= 0 else tokens.input
        _COUNTING.fill(call, prompt, tokens.output, cache_read=tokens.cached, reasoning=tokens.thoughts)
        # Written again after later prompts: the first sighting knows which prompt it answered.
        call.secondary = at < state.prompted_at
        if has_usage(call):
            state.add(self._found, call, copied_from=self._copied_from(at))
        for tool in message.tool_calls or ():
            if tool.agent_id and not self._copied_from(at):
                role = decode(tool.args, _AgentArguments).agent_name or ""
                self._found.add_task(state.child(tool.agent_id, parent=state.agent, role=role))

    def _failure(self, message: _Message, text: object) -> None:
        if isinstance(text, str) and "API Error" in text:
            at = epoch_ms(message.timestamp)
            call = self._state.call(message.id or str(at), at, message.model or "")
            call.calls, call.error = 0, failure(message=text)
            self._state.add(self._found, call, copied_from=self._copied_from(at))

    def _copied_from(self, at: int) -> str:
        """The session that a message of this time was copied from, or "". A copy is older than its file."""
        return (self._state.forked_from or self._state.session) if at < self._state.started_at else ""


def read_whole(path: Path, _saved: bytes | None, found: Found) -> None:
    with skipping(found, 1):
        chat, reader = decode_file(path, _Record), Reader(path, None, found)
        reader.header(chat)
        for number, message in enumerate(chat.messages, 1):
            with skipping(found, number):
                reader.message(message)


def _session_in(chat: Path) -> str:
    """The session id at the start of a chat, or "". The file's name holds only a part of it."""
    with suppress(OSError, ValueError):
        if chat.is_file():
            with chat.open("rb") as file:
                if named := _SESSION_ID.search(file.read(4096)):
                    return named[1].decode()
    return ""


def _working_folder(project: Path) -> str:
    """The folder that a project's chats were held in. They are filed under a short name for it, or its hash."""
    marker = project / ".project_root"
    if marker.is_file():
        return marker.read_text(encoding="utf-8-sig", errors="replace").strip()
    known = decode_neighbour(project.parent.parent / "projects.json", _Projects)
    for folder, name in known.projects.items() if known else ():
        if project.name in (name, sha256(folder.encode()).hexdigest()):
            return folder
    return ""
