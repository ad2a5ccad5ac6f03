"""Reads the state of an OpenHands conversation or sub-agent. Of its settings, only models and addresses are decoded."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw, Struct, field

from adeusage_tui.core.rows import Call
from adeusage_tui.core.shortfalls import UNRECORDED_CALL
from adeusage_tui.pricing.local import is_local, route_at, with_route
from adeusage_tui.sources.kit.errors import failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Milliseconds, decode, decode_file, decode_neighbour, skipping
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage
from adeusage_tui.sources.openhands import sub_agent_states
from adeusage_tui.sources.openhands.events import Event, dated_events, sub_agent_names

_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True, trims_reasoning=True)
_OF_SUB_AGENTS = ("task:", "delegate:")  # the purposes under which a parent repeats their calls


class _Usage(Struct):
    prompt_tokens: Reported
    completion_tokens: Reported
    cache_read_tokens: Reported | None = None
    cache_write_tokens: Reported | None = None
    reasoning_tokens: Reported | None = None
    model: str | None = None
    response_id: str | None = None


class _Note(Struct):
    """An entry of any of the lists of a purpose."""

    response_id: str | None = None
    timestamp: Timestamp = None
    latency: Milliseconds | None = None  # in seconds


class _Metrics(Struct):
    token_usages: list[Raw]
    model_name: str | None = None
    costs: list[_Note] = field(default_factory=list)
    response_latencies: list[_Note] = field(default_factory=list)


class _Stats(Struct):
    usage_to_metrics: dict[str, _Metrics] = field(default_factory=dict)
    service_to_metrics: dict[str, _Metrics] = field(default_factory=dict)  # its name in the first releases


class _Workspace(Struct):
    working_dir: str | None = None


class _Llm(Struct):
    model: object = None
    base_url: object = None


class _Agent(Struct):
    llm: _Llm | None = None
    condenser: "_Agent | None" = None


class _State(Struct):
    stats: _Stats
    agent: _Agent | None = None
    workspace: _Workspace | None = None

    @property
    def purposes(self) -> dict[str, _Metrics]:
        return self.stats.usage_to_metrics or self.stats.service_to_metrics

    def route_of(self, model: str) -> str:
        """`local` if that model is set up at a local address. Only the last settings are kept."""
        agent = self.agent or _Agent()
        set_up = (llm for llm in (agent.llm, agent.condenser and agent.condenser.llm) if llm and llm.model == model)
        return next((route_at(str(llm.base_url)) for llm in set_up), "")


class _Answer(Struct):
    purpose: str
    number: int
    usage: _Usage
    priced_at: int
    duration_ms: float | None


def _answers(state: _State, found: Found) -> Iterator[_Answer]:
    for purpose, metrics in state.purposes.items():
        seconds = {note.response_id: note.latency for note in metrics.response_latencies if note.response_id}
        # A call without a price has no entry among the costs, and then none can be told to be whose.
        is_paired = len(metrics.costs) == len(metrics.token_usages)
        for index, raw in enumerate(metrics.token_usages):
            with skipping(found, index + 1):
                usage = decode(raw, _Usage)
                priced_at = epoch_ms_or_zero(metrics.costs[index].timestamp) if is_paired else 0
                latency = seconds.get(usage.response_id or "")
                yield _Answer(purpose, index + 1, usage, priced_at, latency and latency * 1000)


class _Conversation:
    def __init__(self, path: Path, found: Found) -> None:
        self._path, self._found = path, found
        self._saved = decode_file(path, _State)
        self._answers = list(_answers(self._saved, found))
        priced = {answer.usage.response_id or "": answer.priced_at for answer in self._answers if answer.priced_at}
        priced.pop("", None)
        self._events = events = dated_events(path.with_name("events"), priced)
        self._prompts = [at for at, event in events if (event.kind, event.source) == ("MessageEvent", "user")]
        session, *self._agents = _lineage(path.parent)
        folder = (self._saved.workspace and self._saved.workspace.working_dir) or ""
        self._state = TaskState(found.provider, session, self._agents[-1] if self._agents else "", folder=folder)
        self._state.started_at = events[0][0] if events else 0

    def read(self) -> None:
        calls = sorted(self._calls(), key=lambda pair: pair[0].at)
        own = [call for call, answer in calls if not answer.purpose.startswith(_OF_SUB_AGENTS)]
        recorded = {answer.usage.response_id for answer in self._answers}
        for at, event in self._events:
            earlier = (call for call in reversed(own) if call.at <= at)
            if event.is_failed_request:
                self._fail(at, event, next(earlier, None))
            elif event.kind == "Condensation":
                if event.llm_response_id not in recorded and (before := next(earlier, None)):
                    before.shortfall = UNRECORDED_CALL
                if after := next((call for call in own if call.at > at and not call.compaction), None):
                    after.after_compaction = True
        for call, answer in calls:
            self._state.compacted = call.after_compaction
            is_copy = answer.purpose.startswith(_OF_SUB_AGENTS)  # it counts here only if the sub-agent has no folder
            with skipping(self._found, answer.number):
                self._state.add(self._found, call, copied_from=self._state.session if is_copy else "")
        if len(self._agents) > 1:
            self._found.add_task(self._state.child(self._state.agent, parent=self._agents[-2]))
        self._name_sub_agents()

    def _calls(self) -> Iterator[tuple[Call, _Answer]]:
        event_times = {event.llm_response_id: at for at, event in reversed(self._events) if event.llm_response_id}
        previous_at = 0
        for answer in self._answers:
            usage = answer.usage
            known_at = answer.priced_at or event_times.get(usage.response_id or "", 0)
            at = previous_at = known_at or previous_at or self._state.started_at or _modified_at(self._path)
            # Some local servers give every answer the same id, or none.
            name = f"{usage.response_id or self._state.session}:{usage.prompt_tokens}:{usage.completion_tokens}"
            call = self._call(name, at, usage.model, answer.duration_ms)
            _COUNTING.fill(
                call,
                usage.prompt_tokens,
                usage.completion_tokens,
                cache_read=usage.cache_read_tokens,
                cache_write=usage.cache_write_tokens,
                reasoning=usage.reasoning_tokens,
            )
            call.approximate_date, call.compaction = not known_at, "condenser" in answer.purpose
            if has_usage(call):
                yield call, answer

    def _call(self, name: str, at: int, model: str | None, duration_ms: float | None = None) -> Call:
        self._state.prompt = bisect_right(self._prompts, at)
        routed = with_route(self._saved.route_of(model or ""), _without_route(model or ""))
        return self._state.call(name, at, routed, duration_ms)

    def _fail(self, at: int, event: Event, before: Call | None) -> None:
        metrics = self._saved.purposes.get("agent")
        call = self._call(f"{event.id}:{event.code}", at, metrics.model_name if metrics else None)
        call.model = before.model if before else call.model
        call.calls, call.error = 0, failure(kind=event.code, message=event.detail)
        with skipping(self._found, 1):
            self._state.add(self._found, call)

    def _name_sub_agents(self) -> None:
        """The parent does not name a sub-agent's folder, but repeats the ids of its answers."""
        names = sub_agent_names([event for _, event in self._events])
        by_answer = {one.usage.response_id: names[one.purpose] for one in self._answers if one.purpose in names}
        for path in sub_agent_states(self._path) if by_answer else ():
            child = decode_neighbour(path, _State)
            notes = (note for own in child.purposes.values() for note in own.response_latencies) if child else ()
            if name := next(
                filter(None, (by_answer.get(note.response_id) for note in notes if note.response_id)), None
            ):
                self._found.add_task(self._state.child(path.parent.name, role=name[0], title=name[1]))


def _without_route(model: str) -> str:
    """LiteLLM's prefix stays only where it says that the model is not its maker's to bill."""
    return model if is_local(model) else model.split("/", 1)[-1]


def _lineage(folder: Path) -> list[str]:
    """The conversation's id, and those of the sub-agents down to this one."""
    return [*_lineage(folder.parent.parent), folder.name] if folder.parent.name == "subagents" else [folder.name]


def _modified_at(path: Path) -> int:
    return path.stat().st_mtime_ns // 1_000_000


def read_state(path: Path, _saved: bytes | None, found: Found) -> None:
    _Conversation(path, found).read()
