"""The parts of Grok's files that we read, and the share of a turn's sums that is the session's own."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

from msgspec import Raw, Struct, field, structs

from adeusage_tui.sources.grok import SUMMARY
from adeusage_tui.sources.kit.errors import UNREADABLE
from adeusage_tui.sources.kit.records import NOTHING, Charge, decode, decode_neighbour
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms
from adeusage_tui.sources.kit.tokens import Count, Reported


class Sums(Struct, rename="camel"):
    input_tokens: Reported  # with cache reads and writes
    output_tokens: Reported  # with reasoning
    cached_read_tokens: Reported | None = None
    cache_creation_tokens: Reported | None = None
    reasoning_tokens: Reported | None = None
    model_calls: Count | None = None
    api_duration_ms: Count | None = None
    cost_usd_ticks: Charge | None = None

    def without(self, part: "Sums") -> "Sums":
        pairs = zip(structs.astuple(self)[:8], structs.astuple(part)[:8], strict=True)
        rest = Sums(*(Reported(max((whole or 0) - max(taken or 0, 0), min(whole or 0, 0))) for whole, taken in pairs))
        if not part.cost_usd_ticks:  # the rest of the charge is then not known either
            rest.cost_usd_ticks = None
        return rest


class TurnSums(Sums, rename="camel"):
    model_usage: dict[str, Sums] | None = None
    num_turns: Count | None = None  # the calls that the session made itself

    def by_model(self, model: str) -> dict[str, Sums]:
        return dict(self.model_usage or {model: self})


class Turn(Struct):
    prompt_id: str = ""
    stop_reason: str | None = None
    usage: TurnSums | None = None


class _Meta(Struct, rename="camel"):
    event_id: str = ""
    agent_timestamp_ms: Timestamp = None


class _Params(Struct):
    update: Raw = NOTHING
    meta: _Meta = field(default_factory=_Meta, name="_meta")


class _UpdateType(Struct, rename="camel"):
    session_update: object = None


class Update(Struct):
    """One line of a transcript."""

    timestamp: Timestamp = None
    params: _Params = field(default_factory=_Params)

    @property
    def kind(self) -> object:
        return decode(self.params.update, _UpdateType).session_update

    @property
    def at(self) -> int:
        """The event's own time, which a fork keeps on its copies. The line's `timestamp` is written anew."""
        return epoch_ms(self.params.meta.agent_timestamp_ms or self.timestamp)

    def written_by(self, session: str) -> str:
        """The session that first wrote this line.

        An event's id is its session's and a number, also on a fork's copy.
        """
        writer = self.params.meta.event_id.rpartition("-")[0]
        return writer if len(writer) == len(session) else session


def turns_between(transcript: Path, start: int, end: int) -> Iterator[TurnSums]:
    """The turns that a sub-agent ended in that time, as its own reader counts them."""
    if not transcript.is_file():
        return
    with transcript.open("rb") as lines:
        for line in lines:
            if b"turn_completed" in line:
                with suppress(*UNREADABLE):
                    update = decode(line, Update)
                    usage = decode(update.params.update, Turn).usage
                    if usage and update.kind == "turn_completed" and start <= update.at <= end:
                        yield usage


def own_share(usage: TurnSums, model: str, children: Iterable[TurnSums]) -> tuple[dict[str, Sums], int]:
    """A turn's sums without those of its sub-agents' turns, and how many of those were taken out."""
    own, taken = usage.by_model(model), 0
    delegated = (usage.model_calls or 0) - (usage.num_turns or 0)
    for child in children:
        parts = child.by_model(model)
        # One that ended in the turn's last moment is not in its sums.
        if (child.model_calls or 0) <= delegated and parts.keys() <= own.keys():
            own.update({name: own[name].without(part) for name, part in parts.items()})
            delegated, taken = delegated - (child.model_calls or 0), taken + 1
    return own, taken


class _Info(Struct):
    cwd: str | None = None


class Summary(Struct):
    info: _Info | None = None
    created_at: Timestamp = None
    updated_at: Timestamp = None
    session_kind: str | None = None
    parent_session_id: str | None = None
    forked_at: Timestamp = None
    head_branch: str | None = None
    generated_title: str | None = None
    title_is_manual: bool | None = None


def working_folder(session: Path) -> str:
    """Sessions are grouped by their URL-encoded folder, unless that was too long and got hashed."""
    name = unquote(session.parent.name)
    if PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute():
        return name
    summary = decode_neighbour(session / SUMMARY, Summary)
    return (summary.info.cwd or "") if summary and summary.info else ""
