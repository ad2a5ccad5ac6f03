"""Reads an OpenClaw session as pi's, and the index that links the files of earlier versions."""

import re
from itertools import islice
from pathlib import Path

from msgspec import Struct

from adeusage_tui.core.rows import Call, Task, key_of
from adeusage_tui.core.sessions import marked_session
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_file, neighbour_lines
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import epoch_ms_or_zero
from adeusage_tui.sources.pi import reader as pi
from adeusage_tui.sources.pi.records import Line, Message, TokenCounts, call_name

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NO_MODELS = ("delivery-mirror", "gateway-injected")  # what OpenClaw itself says in an answer's place
_CLAUDE_CODE = "claude-cli"  # its own transcripts have these calls


def session_id(cli_id: str, header: Line | None) -> str:
    """Our id for a session.

    One that the user chose, such as `work`, gets a mark, since another machine may use it too.
    """
    return (
        cli_id
        if header is None or _UUID.fullmatch(cli_id)
        else marked_session(cli_id, epoch_ms_or_zero(header.timestamp))
    )


def sub_agent(found: Found, session: str, parent: str, title: str) -> Task:
    return TaskState(found.provider, session).beneath(parent, title=title)


class Reader(pi.Reader):
    """A store feeds it one session's rows, and then tells it what only the store's other tables know."""

    is_sub_agent = False
    forked_from = ""

    @property
    def session(self) -> str:
        return self._state.session

    def _begin(self, header: Line) -> None:
        state = self._state
        state.session = session_id(state.session, header)
        state.forked_from = "" if self.is_sub_agent else self.forked_from or state.forked_from

    def _message(self, entry: Line, message: Message) -> None:
        is_no_call = message.model in _NO_MODELS or message.provider == _CLAUDE_CODE
        if not is_no_call and not (self.is_sub_agent and message.role == "user"):
            super()._message(entry, message)

    def _key(self, entry: Line, usage: TokenCounts) -> int:
        """An import or a fork may give a line a new id and time."""
        if entry.message and entry.message.response_id and (usage.input or usage.output):
            return key_of(f"openclaw:{entry.message.response_id}:{usage.input}:{usage.output}")
        return key_of(f"openclaw:{call_name(entry, usage)}")

    def _add(self, call: Call, *, aside: bool = False) -> None:
        """A sub-agent, or the session that follows a reset, may start with copies too, and not say whose."""
        state = self._state
        copied_from = (state.forked_from or state.session) if call.at < state.started_at else ""
        state.add(self._found, call, copied_from=copied_from, aside=aside)


class _Listed(Struct, rename="camel"):
    session_id: str | None = None
    spawned_by: str | None = None
    label: str | None = None


def read_index(path: Path, _saved: bytes | None, found: Found) -> None:
    def id_of(cli_id: str) -> str:
        lines = () if _UUID.fullmatch(cli_id) else neighbour_lines(path.parent / f"{Path(cli_id).name}.jsonl", Line)
        return session_id(cli_id, next(islice(lines, 1), None))

    listed = decode_file(path, dict[str, _Listed])
    for child in listed.values():
        if child.session_id and (parent := listed.get(child.spawned_by or "")) and parent.session_id:
            found.add_task(sub_agent(found, id_of(child.session_id), id_of(parent.session_id), child.label or ""))
