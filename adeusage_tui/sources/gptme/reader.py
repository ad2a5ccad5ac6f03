"""gptme: each answer carries its usage, but no id, and several files and forks may hold it."""

from contextlib import suppress
from pathlib import Path

from msgspec import Raw, Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.core.sessions import marked_session
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.gptme import side_files
from adeusage_tui.sources.kit.errors import UNREADABLE, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import NOTHING, Milliseconds, decode, decode_neighbour, refuse_unknown_usage
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms, local_epoch_ms
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, trims_reasoning=True)


class _Line(Struct):
    role: object = None
    timestamp: Timestamp = None
    metadata: Raw = NOTHING


class _Text(Struct):
    content: str = ""


class _Usage(Struct):
    input_tokens: Reported
    output_tokens: Reported
    cache_read_tokens: Reported | None = None
    cache_creation_tokens: Reported | None = None
    reasoning_tokens: Reported | None = None


class _Timings(Struct):
    ttft_ms: Milliseconds
    gen_ms: Milliseconds = 0


class _Metadata(Struct):
    model: str | None = None
    served_model: str | None = None
    usage: _Usage | None = None
    output_tokens: Reported | None = None  # older versions have the counts here
    timings: Raw = NOTHING
    error: object = None
    error_class: object = None
    compaction_artifact: object = None


class _State(TaskState):
    model: str = ""
    is_sub_agent: bool = False
    lines: int = 0
    first_at: int = 0  # the time of the first line as it is written


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        super().__init__(saved, _State(found.provider, ""), found)
        is_branch = path.parent.name in ("branches", "views") and path.name != "conversation.jsonl"
        self._folder = path.parent.parent if is_branch else path.parent
        self._is_described = False
        self._parent, self._copied_lines = "", 0

    def feed(self, raw: bytes) -> None:
        line, state = decode(raw, _Line), self._state
        if line.role not in ("user", "assistant", "system"):
            refuse_unknown_usage(line.metadata, b"output_tokens")
            return
        state.lines += 1
        if not state.session:
            self._begin(line)
        if line.role == "user":
            state.prompt += not decode(raw, _Text).content.startswith("<system>")  # else the CLI's own nudge
            return
        metadata = _Metadata() if bytes(line.metadata) == b"null" else decode(line.metadata, _Metadata)
        state.compacted |= bool(metadata.compaction_artifact)
        if line.role == "assistant" and (metadata.usage or metadata.output_tokens is not None):
            self._add_answer(line, metadata, metadata.usage or decode(line.metadata, _Usage))
        elif line.role == "system" and metadata.error is True and metadata.error_class:
            call = self._call(line, "error", None)
            call.calls, call.error = 0, failure(message=decode(raw, _Text).content)
            self._add(call)

    def _begin(self, line: _Line) -> None:
        first_at = side_files.first_time(self._folder) or epoch_ms(line.timestamp)
        self._state.started_at = local_epoch_ms(line.timestamp)
        self._state.session, self._state.first_at = marked_session(self._folder.name, first_at), first_at

    def _describe(self) -> None:
        """At a reading's first call, by when the files beside the conversation have been written."""
        state, folder = self._state, self._folder
        agent = decode_neighbour(folder / "subagent-meta.json", side_files.SubAgent) or side_files.SubAgent()
        state.folder = agent.workdir or side_files.workspace_of(folder, self._found.home)
        state.is_sub_agent = bool(agent.parent)
        if agent.parent:
            self._parent = side_files.session_in(folder.parent / agent.parent)
            self._copied_lines = agent.fork_message_count or 0
            self._found.add_task(state.beneath(self._parent, title=agent.agent_id or ""))
        elif not side_files.is_generated(folder.name):
            state.forked_from = state.forked_from or side_files.original_of(folder, state.first_at)
        self._is_described = True

    def _call(self, line: _Line, name: str, duration_ms: float | None) -> Call:
        state = self._state
        if not self._is_described:
            self._describe()
        state.prompt *= not state.is_sub_agent
        # The name takes the time as it is written, so that it is the same in every zone.
        call = state.call(
            f"{epoch_ms(line.timestamp)}:{name}", local_epoch_ms(line.timestamp), state.model, duration_ms
        )
        call.secondary = not side_files.is_generated(self._folder.name)
        return call

    def _add_answer(self, line: _Line, metadata: _Metadata, usage: _Usage) -> None:
        name = (metadata.served_model or metadata.model or "").rpartition("/")[2].partition("@")[0]
        self._state.model = with_route((metadata.model or "").partition("/")[0], name)
        duration = None
        with suppress(*UNREADABLE):  # a sub-agent's lines have none
            timings = decode(metadata.timings, _Timings)
            duration = timings.ttft_ms + timings.gen_ms
        call = self._call(line, f"{usage.input_tokens}:{usage.output_tokens}:{usage.cache_read_tokens or 0}", duration)
        _COUNTING.fill(
            call,
            usage.input_tokens,
            usage.output_tokens,
            cache_read=usage.cache_read_tokens,
            cache_write=usage.cache_creation_tokens,
            reasoning=usage.reasoning_tokens,
        )
        if has_usage(call):
            self._add(call)

    def _add(self, call: Call) -> None:
        is_copy = self._state.lines <= self._copied_lines
        self._state.add(self._found, call, copied_from=self._parent if is_copy else "")
