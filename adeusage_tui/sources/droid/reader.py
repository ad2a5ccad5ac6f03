"""Factory Droid: the transcript has the times and models of the calls, and the settings have their sum."""

from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from adeusage_tui.sources.droid import settings_of
from adeusage_tui.sources.droid.models import logged_shares, model_name, shares
from adeusage_tui.sources.kit.errors import BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.lines import feed_lines
from adeusage_tui.sources.kit.records import Typed, decode, decode_file
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms
from adeusage_tui.sources.kit.tokens import Count, Counting

_COUNTING = Counting(cache_in_input=False, reasoning_in_output=True, trims_reasoning=True)


class _Tokens(Struct, rename="camel"):
    input_tokens: Count
    output_tokens: Count
    cache_read_tokens: Count = 0
    cache_creation_tokens: Count = 0
    thinking_tokens: Count = 0


class _Settings(Struct, rename="camel"):
    model: str | None = None
    token_usage: _Tokens | None = None  # its own: `inclusiveTokenUsage` adds its sub-agents'


class _Start(Struct, rename="camel"):
    id: str
    cwd: str | None = None
    parent: str | None = None
    forked_at_message_id: str | None = None
    calling_session_id: str | None = None


class _Message(Struct, rename="camel"):
    role: str
    model_id: str | None = None
    visibility: str | None = None


class _MessageLine(Struct):
    id: str
    timestamp: Timestamp
    message: _Message


class _Outcome(Struct, rename="camel"):
    turn_id: str
    reason: str


class _Transcript:
    def __init__(self, path: Path, found: Found) -> None:
        self.state = TaskState(found.provider, path.stem)
        self.caller = ""
        self.answers: dict[str, list[int]] = defaultdict(list)  # their times, by model
        self.failures: list[tuple[_Outcome, int]] = []
        self._last_copy = ""  # the id of the last message that a fork copied, until it has been passed
        self._own: set[str] = set()
        self.last_at = 0
        self.is_waiting = False  # for an answer
        feed_lines(path, found, self._feed)

    def _feed(self, line: bytes) -> None:
        match decode(line, Typed).type:
            case "session_start":
                start = decode(line, _Start)
                self.state.session, self.state.folder = start.id, start.cwd or ""
                self.caller, self._last_copy = start.calling_session_id or "", start.forked_at_message_id or ""
                self.state.forked_from = start.parent or ""
            case "message":
                self._add_message(decode(line, _MessageLine))
            case "agent_turn_outcome":
                outcome, self.is_waiting = decode(line, _Outcome), False
                if outcome.turn_id in self._own and is_failure(outcome.reason):
                    self.failures.append((outcome, self.last_at))

    def _add_message(self, line: _MessageLine) -> None:
        if self._last_copy:
            self._last_copy = "" if line.id == self._last_copy else self._last_copy
        elif line.id not in self._own:
            self._own.add(line.id)
            self.last_at = epoch_ms(line.timestamp)
            self.is_waiting = line.message.role == "user"
            self.state.started_at = self.state.started_at or self.last_at
            if line.message.role == "assistant" and line.message.visibility != "user_only":
                self.answers[model_name(line.message.model_id or "")].append(self.last_at)


def is_failure(reason: str) -> bool:
    """A turn may also end because the user stopped it or refused a tool."""
    return reason.startswith("model_") or "error" in reason or "fail" in reason


def read_session(path: Path, saved: bytes | None, found: Found) -> bytes | None:
    """The saved state only says that the sum has been read before."""
    transcript = _Transcript(path, found)
    state = transcript.state
    settings = decode_file(settings_of(path), _Settings) if settings_of(path).is_file() else _Settings()
    last_model = model_name(settings.model or "")
    if state.started_at:
        found.add_task(state.beneath(transcript.caller) if transcript.caller else state.task())
    for outcome, at in transcript.failures:
        call = state.call(outcome.turn_id, at, last_model)
        call.calls, call.error = 0, failure(kind=outcome.reason)
        state.add(found, call)
    if not (tokens := settings.token_usage):
        return None
    counts = [getattr(tokens, name) for name in _Tokens.__struct_fields__]
    if not any(counts):
        return None
    if not (answers := transcript.answers):
        raise BadRecordError("token counts, but no answer in the transcript")

    logged = logged_shares(path, state.session, counts) if len(answers) > 1 else {}
    is_logged = logged.keys() == answers.keys()
    split = logged if is_logged else shares(counts, {model: len(times) for model, times in answers.items()})
    # The log's split counts as the later reading, so that it replaces an estimated one.
    last_update = max(transcript.last_at, *map(max, answers.values())) + is_logged
    for model, (input, output, cache_read, cache_write, reasoning) in split.items():
        total = state.call(f"{state.session}:{model}", last_update, model or last_model)
        _COUNTING.fill(total, input, output, cache_read=cache_read, cache_write=cache_write, reasoning=reasoning)
        total.calls, total.approximate_cost = len(answers[model]), len(answers) > 1 and not is_logged
        # If the sum grows before the answer is written, that growth must not go to the answer before it.
        is_ahead = saved and transcript.is_waiting and len(answers) == 1
        state.add_sum(found, total, [*answers[model], transcript.last_at] if is_ahead else answers[model])
    return b"read"
