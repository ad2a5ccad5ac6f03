"""Reads one agent's file of a Kimi Code session. A call is a `usage.record`; other lines repeat its counts."""

from pathlib import Path

from msgspec import structs

from adeusage_tui.core.rows import Call
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.kimi import records
from adeusage_tui.sources.kit.errors import failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import Typed, decode, decode_neighbour, refuse_unknown_usage
from adeusage_tui.sources.kit.state import StatefulReader, TaskState
from adeusage_tui.sources.kit.times import elapsed_ms, epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, has_usage

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True)
_MAIN = "main"


class _State(TaskState):
    request: records.Request | None = None  # the one that awaits its answer
    last: Call | None = None  # why it stopped is written after its tools have run


class Reader(StatefulReader[_State]):
    def __init__(self, path: Path, saved: bytes | None, found: Found) -> None:
        folder, name = path.parent.parent.parent, path.parent.name
        super().__init__(saved, _State(found.provider, folder.name, "" if name == _MAIN else name), found)
        session = decode_neighbour(folder / "state.json", records.Session)
        # While a fork is being made, its folder has no description yet, or still that of the original.
        self._is_described = session is not None and session.id in (None, folder.name)
        self._session = session = session if session and self._is_described else records.Session()
        self._forked_at = epoch_ms_or_zero(session.created_at) if session.forked_from else 0
        state = self._state
        state.folder = session.cwd or session.work_dir or state.folder
        if not state.agent:
            state.started_at, state.forked_from = epoch_ms_or_zero(session.created_at), session.forked_from or ""

    def feed(self, line: bytes) -> None:
        state = self._state
        match decode(line, Typed).type:
            case "metadata" if state.agent:
                state.started_at = max(epoch_ms_or_zero(decode(line, records.Header).created_at), self._forked_at)
            case "profile.bind" if not state.folder:
                environment = decode(line, records.Profile).environment_disclosure
                state.folder = (environment and environment.cwd) or ""
            case "turn.prompt":
                origin = decode(line, records.Prompt).origin
                state.prompt += origin is None or origin.kind in ("user", "skill_activation")
            case "llm.request":
                state.request, state.last = decode(line, records.Request), None
            case "usage.record":
                self._answer(decode(line, records.Usage))
            case "context.append_loop_event" if b'"max_tokens"' in line:
                event = decode(line, records.LoopEvent).event
                if state.last and event and (event.type, event.finish_reason) == ("step.end", "max_tokens"):
                    self._found.add_task(self._owner(state.last.at).task())
                    self._found.add_call(structs.replace(state.last, truncated=True))
            case "context.apply_compaction":
                state.compacted = True
            case "turn.step.retrying":
                attempt = decode(line, records.Failure)
                self._fail(attempt, attempt.status_code, attempt.error_name)
            case "turn.ended":
                self._end_turn(decode(line, records.Failure))
            case "subagent.spawned":
                self._name_sub_agent(decode(line, records.Spawned))
            case _:
                refuse_unknown_usage(line, b"usageScope")

    def _answer(self, record: records.Usage) -> None:
        counts, request = record.usage, self._state.request
        call = self._call(epoch_ms(record.time), f"{counts.input_other}:{counts.output}", record.model or "")
        read, written = counts.input_cache_read, counts.input_cache_creation
        _COUNTING.fill(call, counts.input_other, counts.output, cache_read=read, cache_write=written)
        call.compaction = request is not None and request.kind == "compaction"
        if has_usage(call):
            self._add(call)
            self._state.last = call

    def _end_turn(self, end: records.Failure) -> None:
        """A turn can also fail for a reason of the CLI's own, such as too many steps."""
        error = end.error or records.Error()
        status = error.details.status_code if error.details else None
        if status or (error.code or "").startswith("provider."):
            self._fail(end, status, error.code)

    def _fail(self, record: records.Failure, status: object, kind: object) -> None:
        call = self._call(epoch_ms(record.time), "failed")
        call.calls, call.error = 0, failure(status, None if status else kind)
        self._add(call)

    def _call(self, at: int, name: str, alias: str = "") -> Call:
        state = self._state
        request, state.request = state.request or records.Request(), None
        sent = epoch_ms_or_zero(request.time)
        route = (alias or request.model_alias or "").partition("/")[0]
        model = with_route(route, request.model or alias.split("/", 1)[-1])
        return state.call(f"{state.agent}:{at}:{name}", at, model, elapsed_ms(sent, at))

    def _owner(self, at: int) -> TaskState:
        """The task that a call of this time belongs to.

        A fork copies every agent's file, and the original keeps those.
        """
        state = self._state
        if at >= self._forked_at:
            return state
        return TaskState(state.provider, self._session.forked_from or "", state.agent, compacted=state.compacted)

    def _add(self, call: Call) -> None:
        state, owner = self._state, self._owner(call.at)
        call.secondary = not self._is_described
        owner.add(self._found, call, copied_from="" if owner is state else owner.session)
        state.compacted = owner.compacted
        if not state.agent and owner is not state:
            self._found.add_task(state.task())
        elif state.agent and (agent := self._session.agents.get(state.agent)):
            parent = "" if agent.parent_agent_id == _MAIN else agent.parent_agent_id or ""
            role = (agent.labels and agent.labels.profile_name) or ""
            self._found.add_task(owner.child(state.agent, parent=parent, role=role))

    def _name_sub_agent(self, spawned: records.Spawned) -> None:
        if epoch_ms_or_zero(spawned.time) >= self._forked_at:
            role, title = spawned.subagent_name or "", spawned.description or ""
            self._found.add_task(self._state.child(spawned.subagent_id, role=role, title=title))
