"""Continue: calls have neither a time nor an id, and a fork copies them without naming its original."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct, field

from adeusage_tui.core.rows import NO_ROOT, Call, key_of
from adeusage_tui.core.shortfalls import PARTLY_RECORDED
from adeusage_tui.sources.kit.endings import stamp_of
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, decode_file, decode_neighbour, skipping
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage


class _PromptDetails(Struct):
    cached_tokens: Reported | None = None
    cache_read_tokens: Reported | None = None
    cache_write_tokens: Reported | None = None


class _OutputDetails(Struct):
    reasoning_tokens: Reported | None = None


class _Usage(Struct):
    prompt_tokens: Reported
    completion_tokens: Reported
    model: str | None = None
    prompt_tokens_details: dict[str, Raw] | None = None  # in the order written
    completion_tokens_details: _OutputDetails | None = None

    @property
    def cache(self) -> _PromptDetails:
        return decode(msgspec.json.encode(self.prompt_tokens_details or {}), _PromptDetails)


class _Function(Struct):
    name: str | None = None


class _ToolCall(Struct):
    function: _Function | None = None


class _Message(Struct, rename="camel"):
    role: str | None = None
    content: object = None
    usage: _Usage | None = None
    tool_calls: list[_ToolCall] | None = None


class _Item(Struct, rename="camel"):
    message: _Message = field(default_factory=_Message)
    conversation_summary: str | None = None


class _Total(Struct, rename="camel"):
    completion_tokens: Reported | None = None


class _Session(Struct, rename="camel"):
    session_id: str
    history: list[Raw]
    workspace_directory: str | None = None
    usage: _Total | None = None


class _Listed(Struct, rename="camel"):
    session_id: str = ""
    date_created: Timestamp = None
    workspace_directory: str | None = None

    @property
    def started_at(self) -> int:
        return epoch_ms_or_zero(self.date_created)


class _Answer(NamedTuple):
    number: int  # of its item
    name: str
    usage: _Usage
    prompt: int
    after_compaction: bool
    delegates: bool


def _answers(session: _Session, found: Found) -> Iterator[_Answer]:
    prompt, asked, compacted = 0, 0, False
    repeats: Counter[str] = Counter()
    for number, raw in enumerate(session.history, 1):
        with skipping(found, number):
            item = decode(raw, _Item)
            if item.message.role == "user":
                prompt, asked = prompt + 1, key_of(msgspec.json.encode(item.message.content, order="sorted").decode())
            if usage := item.message.usage:
                cached = usage.cache.cached_tokens or 0
                name = f"{asked}:{usage.model}:{usage.prompt_tokens}:{usage.completion_tokens}:{cached}"
                repeats[name] += 1
                tools = [call.function.name for call in item.message.tool_calls or () if call.function]
                yield _Answer(number, f"{name}:{repeats[name]}", usage, prompt, compacted, "Subagent" in tools)
                compacted = False
            compacted |= item.conversation_summary is not None


def _count_copies(session: _Session, answers: list[_Answer]) -> int:
    """How many of the first answers a fork copied. Its own sum starts at zero, and so does not cover them."""
    if not session.usage or (own := session.usage.completion_tokens) is None or own < 0:
        return 0
    uncovered = sum(answer.usage.completion_tokens for answer in answers) - own
    copies = 0
    while uncovered > 0:
        uncovered -= answers[copies].usage.completion_tokens
        copies += 1
    return copies


def _has_no_copies(session: _Session, answers: list[_Answer]) -> bool:
    """Whether a session's sum is just that of its answers.

    A higher one proves nothing, since it includes sub-agents.
    """
    output = sum(answer.usage.completion_tokens for answer in answers)
    return output > 0 and session.usage is not None and session.usage.completion_tokens == output


def _original(path: Path, session: _Session, last_copy: str, found: Found) -> str:
    """The session in the same folder that made this call itself."""
    for other in reversed(_index(path).values()):
        if other.session_id == session.session_id or other.workspace_directory != session.workspace_directory:
            continue
        if theirs := decode_neighbour(path.parent / f"{other.session_id}.json", _Session):
            answers = list(_answers(theirs, Found(found.root, found.version)))
            if any(answer.name == last_copy for answer in answers[_count_copies(theirs, answers) :]):
                return theirs.session_id
    return ""


def _made_earlier(path: Path, session: _Session) -> set[str]:
    """The names of the calls in the sessions that began before this one, in the same folder."""
    listed = _index(path)
    started_at = listed.get(session.session_id, _Listed()).started_at
    names: set[str] = set()
    for other in listed.values():
        if other.workspace_directory == session.workspace_directory and other.started_at < started_at:
            theirs = os.path.join(path.parent, f"{other.session_id}.json")
            names.update(_names_in(theirs, stamp_of(theirs)))
    return names


@lru_cache(maxsize=4096)
def _names_in(path: str, _stamp: object) -> list[str]:
    session = decode_neighbour(Path(path), _Session)
    return [answer.name for answer in _answers(session, Found(NO_ROOT, 0))] if session else []


def _index(session_path: Path) -> dict[str, _Listed]:
    path = session_path.with_name("sessions.json")
    return _read_index(path, (info := path.stat()).st_mtime_ns, info.st_size) if path.is_file() else {}


@lru_cache(maxsize=1)
def _read_index(path: Path, *_stamp: int) -> dict[str, _Listed]:
    listed = decode_neighbour(path, list[_Listed]) or []
    return {one.session_id: one for one in listed if one.session_id.replace("-", "").isalnum()}


def _is_anthropics(usage: _Usage) -> bool:
    """Whether a call in Anthropic's spelling went to that API, which other makers' models also use.

    The AI SDK's adapter borrows the spelling and counts the cache in the prompt. Only the order of the fields differs.
    """
    match next(iter(usage.prompt_tokens_details or ()), None):
        case "cache_write_tokens":
            return True
        case "cached_tokens":
            return False
    return "claude" in (usage.model or "").lower()


def _fill(call: Call, usage: _Usage) -> None:
    details = usage.cache
    read, write = details.cached_tokens or details.cache_read_tokens or 0, details.cache_write_tokens or 0
    is_apart = details.cache_read_tokens is not None and (usage.prompt_tokens < read + write or _is_anthropics(usage))
    Counting(cache_in_input=not is_apart, reasoning_in_output=True, trims_reasoning=True).fill(
        call,
        usage.prompt_tokens,
        usage.completion_tokens,
        cache_read=read,
        cache_write=write,
        reasoning=(usage.completion_tokens_details or _OutputDetails()).reasoning_tokens,
    )


def read_session(path: Path, saved: bytes | None, found: Found) -> bytes | None:
    """The saved state is a fork's original, which is looked for only once."""
    updated_at = path.stat().st_mtime_ns // 1_000_000
    session = decode_file(path, _Session)
    answers = list(_answers(session, found))
    copies = _count_copies(session, answers)
    if copies and not saved:
        saved = msgspec.json.encode(_original(path, session, answers[copies - 1].name, found))
    state = TaskState(found.provider, session.session_id, folder=session.workspace_directory or "")
    state.forked_from = decode(saved, str) if saved else ""
    state.started_at = _index(path).get(session.session_id, _Listed()).started_at
    # The same job, run twice, can give the same counts. Only the first run keeps the name that forks know.
    taken = _made_earlier(path, session) if _has_no_copies(session, answers) else set()
    for place, answer in enumerate(answers):
        with skipping(found, answer.number):
            state.prompt, state.compacted = answer.prompt, answer.after_compaction
            name = f"{session.session_id}:{answer.name}" if answer.name in taken else answer.name
            # A millisecond apart, to keep their order. Of all its sightings, the ledger keeps a call's earliest time.
            call = state.call(name, updated_at - (len(answers) - 1 - place), answer.usage.model or "")
            _fill(call, answer.usage)
            call.approximate_date, call.secondary = True, place < copies
            call.shortfall = PARTLY_RECORDED if answer.delegates or answer.after_compaction else call.shortfall
            if has_usage(call):
                state.add(found, call)
    return saved
