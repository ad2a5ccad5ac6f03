"""From OpenCode's messages to calls, wherever they are kept."""

import re
from bisect import bisect_right
from itertools import pairwise, product

from msgspec import Struct, field

from adeusage_tui.core.rows import Call, task_id
from adeusage_tui.core.shortfalls import PARTLY_RECORDED
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import version_numbers
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import Counting, Reported, has_usage

_FIRST_WITH_REASONING_APART = (1, 3, 16)
_ROLE_SUFFIX = re.compile(r" \(@(\S+) subagent\)$")
_CANCELLED = ("MessageAbortedError", "aborted")


class _Cache(Struct):
    read: Reported | None = None
    write: Reported | None = None


class _Tokens(Struct):
    input: Reported
    output: Reported
    reasoning: Reported | None = None
    cache: _Cache | None = None
    total: Reported | None = None


class _Times(Struct):
    created: Timestamp = None
    streamed: Timestamp = None
    completed: Timestamp = None


class _ErrorData(Struct, rename="camel"):
    status_code: object = None


class _Error(Struct):
    name: str | None = None
    type: str | None = None
    status: object = None
    data: _ErrorData | None = None


class _Model(Struct):
    id: str | None = None
    provider_id: str | None = field(default=None, name="providerID")


class _Folders(Struct):
    cwd: str | None = None


class Message(Struct):
    time: _Times = field(default_factory=_Times)
    model_id: str | None = field(default=None, name="modelID")
    provider_id: str | None = field(default=None, name="providerID")
    model: _Model | None = None
    path: _Folders | None = None
    tokens: _Tokens | None = None
    finish: str | None = None
    status: str | None = None  # of a compaction in 2.x
    error: _Error | None = None


class Counted(Struct):
    tokens: object = None


class SessionRow(Struct):
    parent_id: str | None = None
    fork_session_id: str | None = None
    directory: str | None = None
    title: str | None = None
    agent: str | None = None
    version: object = None
    time_created: Timestamp = None
    time_updated: Timestamp = None


class Session:
    """What is known around the calls of one session. `kinds` are its messages' times and kinds, in order."""

    def __init__(self, session: str, facts: SessionRow, kinds: list[tuple[int, str]], found: Found) -> None:
        self._found = found
        self._state = state = TaskState(found.provider, session, folder=facts.directory or "")
        state.started_at, state.forked_from = epoch_ms_or_zero(facts.time_created), facts.fork_session_id or ""
        version = version_numbers(str(facts.version))
        # A relative of OpenCode numbers its versions in its own way, and 0.0.0 is any build from source.
        self._is_early = found.provider == "opencode" and (0, 1) <= version < _FIRST_WITH_REASONING_APART
        self._prompts = [] if facts.parent_id else [at for at, kind in kinds if kind == "user"]
        answers = [entry for entry in kinds if entry[1] in ("assistant", "compaction")]
        self._after_compaction = {at for (_, kind), (at, _) in pairwise(answers) if kind == "compaction"}
        task = state.task()
        if facts.parent_id:
            # Only a sub-agent's title is kept: a main session's is what a model made of the first prompt.
            named = _ROLE_SUFFIX.search(facts.title or "")
            task.agent, task.parent = session, task_id(found.provider, facts.parent_id)
            task.role = facts.agent or (named[1] if named else "")
            task.title, task.title_order = _ROLE_SUFFIX.sub("", facts.title or ""), epoch_ms_or_zero(facts.time_updated)
        found.add_task(task)

    def add(self, message: Message, created_at: int, *, compaction: bool) -> None:
        state, tokens = self._state, message.tokens or _Tokens(Reported(0), Reported(0))
        model = message.model_id or (message.model and message.model.id) or ""
        cache = tokens.cache or _Cache()
        # A fork's copy has a new id, so a call goes by its time and counts; without counts, by its start and end.
        name = f"{tokens.input}:{tokens.output}:{cache.read or 0}"
        if name == "0:0:0":
            name = str(epoch_ms_or_zero(message.time.completed))
        state.prompt, state.compacted = bisect_right(self._prompts, created_at), created_at in self._after_compaction
        at = epoch_ms_or_zero(message.time.created) or created_at
        route = message.provider_id or (message.model.provider_id if message.model else None)
        call = state.call(f"{at}:{model}:{name}", at, with_route(route, model))
        call.folder = (message.path and message.path.cwd) or state.folder
        _counting(tokens, self._is_early and "gemini" not in model).fill(
            call,
            tokens.input,
            tokens.output,
            cache_read=cache.read,
            cache_write=cache.write,
            reasoning=tokens.reasoning,
        )
        call.calls, call.compaction = int(has_usage(call)), compaction
        if state.compacted and state.provider == "kilo":  # its compactions are billed, but written without counts
            call.shortfall = PARTLY_RECORDED
        _describe(call, message)
        if call.calls or (call.error and is_finished(message)):
            copied = created_at < state.started_at
            state.add(self._found, call, copied_from=(state.forked_from or state.session) if copied else "")


def _counting(tokens: _Tokens, output_may_hold_reasoning: bool) -> Counting:
    """Early versions passed each provider's counts on as they came. The total shows what they overlap in."""
    cache, reasoning = tokens.cache or _Cache(), tokens.reasoning or 0
    cached, can_hold = (cache.read or 0) + (cache.write or 0), reasoning <= tokens.output
    for cache_in_input, reasoning_in_output in product((False, True), repeat=2):
        total = tokens.input + tokens.output + cached * (not cache_in_input) + reasoning * (not reasoning_in_output)
        if total == tokens.total and (can_hold or not reasoning_in_output):
            if cache_in_input and tokens.input < cached:
                continue
            return Counting(cache_in_input=cache_in_input, reasoning_in_output=reasoning_in_output)
    return Counting(cache_in_input=False, reasoning_in_output=output_may_hold_reasoning and can_hold)


def _describe(call: Call, message: Message) -> None:
    # `completed` comes after the tools have run, so it times only an answer that called none.
    end = message.time.streamed or (message.time.completed if message.finish != "tool-calls" else None)
    call.requested_at = call.at
    if (ended_at := epoch_ms_or_zero(end)) >= call.at:
        call.duration_ms = ended_at - call.at
    error = message.error or _Error()
    kind = error.name or error.type
    call.truncated = message.finish == "length" or kind == "MessageOutputLengthError"
    if message.error and not call.truncated and kind not in _CANCELLED:
        call.error = failure(error.data.status_code if error.data else error.status, kind)


def refuse_counts(message: Counted) -> None:
    """For a message that is neither a prompt nor an answer, as an answer would be if its kind were renamed."""
    if message.tokens:
        raise BadRecordError("usage in a message of an unknown kind")


def is_finished(message: Message) -> bool:
    return bool(message.time.completed) or message.status in ("completed", "failed")
