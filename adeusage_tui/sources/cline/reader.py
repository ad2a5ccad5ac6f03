"""Reads one agent's messages in a session of Cline 3, where each answer has its counts."""

from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.core.rows import Call
from adeusage_tui.core.shortfalls import REASONING_LEFT_OUT, UNRECORDED_CALL
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.cline import THROUGH_CLIS, session_files
from adeusage_tui.sources.kit.errors import failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode, decode_file, decode_neighbour, refuse_unknown_usage, skipping
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, elapsed_ms, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage

_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True)
_KEEP_REASONING = ("anthropic", "bedrock")  # routes that do not count it apart, so that Cline cannot take it off


class _Fork(Struct, rename="camel"):
    forked_from_session_id: str | None = None
    forked_at: Timestamp = None


class _Metadata(Struct, rename="camel"):
    fork: _Fork | None = None
    kind: object = None
    display_role: object = None
    generated_at: Timestamp = None


class _Session(Struct):
    cwd: str | None = None
    started_at: Timestamp = None
    metadata: _Metadata | None = None


class _Metrics(Struct, rename="camel"):
    input_tokens: Reported
    output_tokens: Reported
    cache_read_tokens: Reported | None = None
    cache_write_tokens: Reported | None = None


class _Model(Struct):
    id: str | None = None
    provider: str | None = None


class _Block(Struct):
    type: object = None
    text: object = None


class _Message(Struct, rename="camel"):
    id: str | None = None
    role: str | None = None
    ts: Timestamp = None
    content: str | list[_Block] | None = None
    model_info: _Model | None = None
    metrics: _Metrics | None = None
    metadata: _Metadata | None = None

    @property
    def blocks(self) -> list[_Block]:
        return [_Block("text", self.content)] if isinstance(self.content, str) else self.content or []

    @property
    def is_converted(self) -> bool:
        """Whether it came from a task of the older layout. Resuming one puts its whole sum on its last answer."""
        return self.model_info.provider == "unknown" if self.model_info else self.ts is None


class _Origin(Struct):
    subagent: str | None = None


class _Document(Struct):
    messages: list[Raw]
    agent: str | None = None
    origin: _Origin | None = None


class _Compaction(Struct):
    messages: list[_Message] = field(default_factory=list)


class _Agent:
    """Takes the messages of the main thread or of one sub-agent, in order."""

    def __init__(self, path: Path, document: _Document, found: Found) -> None:
        description, compaction = session_files(path)
        session = decode_neighbour(description, _Session) or _Session()
        name = path.name.removesuffix(".messages.json")
        agent = "" if name == path.parent.name else (document.origin and document.origin.subagent) or name
        self._found = found
        self._state = state = TaskState(found.provider, path.parent.name, agent, folder=session.cwd or "")
        self._role = "teammate" if document.agent == "teammate" else ""
        self._forked_at = self._previous_at = 0
        self._compacted_at = _time_of(decode_neighbour(compaction, _Compaction) or _Compaction())
        self._last: Call | None = None
        if not agent:
            fork = (session.metadata and session.metadata.fork) or _Fork()
            state.started_at, state.forked_from = (
                epoch_ms_or_zero(session.started_at),
                fork.forked_from_session_id or "",
            )
            self._forked_at = epoch_ms_or_zero(fork.forked_at) or (state.started_at if state.forked_from else 0)

    def take(self, raw: Raw) -> None:
        message, state = decode(raw, _Message), self._state
        at = epoch_ms_or_zero(message.ts)
        if state.agent and not state.started_at:
            state.started_at = at
        if 0 < self._compacted_at < at:
            self._note_compaction()
        asked_at, self._previous_at = self._previous_at, at
        metadata = message.metadata or _Metadata()
        if message.metrics and message.is_converted:  # the task's own folder has those calls
            return
        if message.metrics or metadata.display_role == "error":
            self._answer(message, elapsed_ms(asked_at, at))
        elif message.role == "user":
            kinds = [block.type for block in message.blocks]
            state.prompt += "text" in kinds and "tool_result" not in kinds and metadata.display_role != "system"
        else:
            refuse_unknown_usage(raw, b"cacheReadTokens")

    def finish(self) -> None:
        if self._compacted_at:
            self._note_compaction()
        if self._last and self._role:
            self._found.add_task(self._state.child(self._state.agent, role=self._role))

    def _note_compaction(self) -> None:
        self._state.compacted, self._compacted_at = True, 0
        if self._last and not self._last.copied:
            self._last.shortfall = self._last.shortfall or UNRECORDED_CALL

    def _answer(self, message: _Message, duration_ms: int | None) -> None:
        at, model, state = epoch_ms(message.ts), message.model_info or _Model(), self._state
        call = state.call(f"{at}:{message.id or ''}", at, with_route(model.provider, model.id or ""), duration_ms)
        if counts := message.metrics:
            if model.provider in THROUGH_CLIS:
                self._last, state.compacted = None, False
                return
            read, written = counts.cache_read_tokens, counts.cache_write_tokens
            _COUNTING.fill(call, counts.input_tokens, counts.output_tokens, cache_read=read, cache_write=written)
        else:
            call.error = failure(message=message.blocks[0].text if message.blocks else None)
        call.calls = int(has_usage(call))
        if call.calls and model.provider not in _KEEP_REASONING:
            call.shortfall = call.shortfall or REASONING_LEFT_OUT
        if call.calls or call.error:
            state.add(self._found, call, copied_from=state.forked_from if at < self._forked_at else "")
            self._last = call if call.calls else self._last


def _time_of(compaction: _Compaction) -> int:
    """When its summary was written. Its other messages repeat the session's, with their counts."""
    notes = [message.metadata for message in compaction.messages if message.metadata]
    return max((epoch_ms_or_zero(note.generated_at) for note in notes if note.kind == "compaction_summary"), default=0)


def read_messages(path: Path, _saved: bytes | None, found: Found) -> None:
    document = decode_file(path, _Document)
    agent = _Agent(path, document, found)
    for number, raw in enumerate(document.messages, 1):
        with skipping(found, number):
            agent.take(raw)
    agent.finish()
