"""What readers find and the ledger keeps. Empty text and a zero time mean "not known".

A field's one line here is all that it takes to store, merge, export and sync it.
"""

from functools import cache
from typing import Annotated, Any, Literal

from msgspec import Struct

from adeusage_tui.core.fields import CallTime, Count, Duration, Key, Money, Name, Rule, Stored, Text, Time, Whole

NO_DURATION = -1

_ID = Stored(Rule.ID)
_COUNT = Stored(Rule.HIGHEST)
_OF_COUNTS = Stored(Rule.HIGHEST, "call_types")
_SEEN = Stored(Rule.SIGHTING)
_ORIGIN = Stored(Rule.SIGHTING, "origins")
_TYPE = Stored(Rule.SIGHTING, "call_types")
_KNOWN = Stored(Rule.KNOWN)


class Root(Struct, frozen=True, order=True, cache_hash=True, gc=False):
    """A CLI's folder on one machine, with links resolved."""

    machine: str
    provider: str
    path: str


NO_ROOT = Root("", "", "")


class Call(Struct, gc=False, omit_defaults=True):
    """One sighting of a model call, or what all sightings of it merge to."""

    key: Annotated[Key, _ID]
    at: Annotated[CallTime, _SEEN]  # the answer's first timestamp
    task: Annotated[Name, _ORIGIN]
    model: Annotated[Text, _TYPE] = ""
    folder: Annotated[Text, _ORIGIN] = ""
    branch: Annotated[Text, _ORIGIN] = ""

    input: Annotated[Count, _COUNT] = 0  # uncached only
    cache_read: Annotated[Count, _COUNT] = 0
    cache_write: Annotated[Count, _COUNT] = 0
    cache_write_1h: Annotated[Count, _COUNT] = 0  # a part of cache_write
    output: Annotated[Count, _COUNT] = 0
    reasoning: Annotated[Count, _COUNT] = 0  # a part of output
    calls: Annotated[Count, _COUNT] = 1  # 0 for a failure without usage; above 1 where a source records only a sum

    searches: Annotated[Count, _COUNT] = 0
    largest_prompt: Annotated[Count, _COUNT] = 0  # set only where the counts add up several requests
    charge: Annotated[Money, _COUNT] = 0  # what the vendor itself billed, in units of `core.money`
    speed: Annotated[Text, _TYPE] = ""  # "fast"
    tier: Annotated[Text, _TYPE] = ""  # "priority", "flex", …; empty for the standard tier
    geo: Annotated[Text, _TYPE] = ""  # "us"

    requested_at: Annotated[Time, _SEEN] = 0
    duration_ms: Annotated[Duration, _SEEN] = NO_DURATION
    truncated: Annotated[bool, _OF_COUNTS] = False
    error: Annotated[Text, _TYPE] = ""  # a status and a kind, never the server's message
    prompt: Annotated[Count, _SEEN] = 0  # which of a main thread's user prompts it answers, counted in its file from 1
    prompt_key: Annotated[Key, _SEEN] = 0  # names that prompt, also on the calls of the sub-agents that it set off
    compaction: Annotated[bool, _OF_COUNTS] = False  # this call wrote a summary of the context
    after_compaction: Annotated[bool, _TYPE] = False  # the first call on a compacted context

    copied: Annotated[bool, _TYPE] = False  # the file itself says that this line is a copy
    secondary: Annotated[bool, _TYPE] = False  # seen in a fork's or a sub-agent's file
    echo: Annotated[Key, _SEEN] = 0  # for calls without an id: equal on a call and on its copies in forks

    provisional: Annotated[bool, _OF_COUNTS] = False  # a first guess at the counts, which final ones replace whole
    shortfall: Annotated[Text, _OF_COUNTS] = ""  # why its counts are a lower bound: a name from `core.shortfalls`
    approximate_date: Annotated[bool, _TYPE] = False  # the file has no time for it
    approximate_cost: Annotated[bool, _OF_COUNTS] = False  # the file leaves open which model or rate its tokens had
    sum_key: Annotated[Key, _COUNT] = 0  # the running total of which this is a part

    # What entered the context since the call before, as `core.items` packs it. Empty where that was not read.
    items: Annotated[Text, Stored(Rule.FULLEST)] = ""
    item_names: Annotated[Text, Stored(Rule.FULLEST, private=True)] = ""

    # Stamped by the scanner: the versions are those of the readers that gave the counts, and the best sighting.
    root: Annotated[Root, _ORIGIN] = NO_ROOT
    version: Annotated[Count, Stored(Rule.HIGHEST, "call_types", json_name="readerVersion")] = 0
    placed_version: Annotated[Count, _TYPE] = 0

    @property
    def prompt_tokens(self) -> int:
        """The prompt size that decides the long-context tier. A sum of calls never crosses a threshold."""
        return self.largest_prompt or (self.input + self.cache_read + self.cache_write if self.calls == 1 else 0)


class Task(Struct, gc=False):
    """What one file says of a main thread or a sub-agent. Several files may each give a part."""

    id: Annotated[Name, _ID]
    session: Annotated[Text, _KNOWN] = ""
    agent: Annotated[Text, _KNOWN] = ""  # empty for a main thread
    parent: Annotated[Text, _KNOWN] = ""  # a task id; a sub-agent without one hangs beneath its session's main thread
    forked_from: Annotated[Text, _KNOWN] = ""  # a task id
    role: Annotated[Text, _KNOWN] = ""
    title: Annotated[Text, Stored(Rule.TITLE, private=True)] = ""  # from the CLI, and never text cut from a prompt
    title_order: Annotated[Whole, Stored(Rule.TITLE, private=True)] = 0  # the highest wins
    folder: Annotated[Text, _SEEN] = ""
    branch: Annotated[Text, _SEEN] = ""
    started_at: Annotated[Time, _SEEN] = 0  # given only by a file that tells the task's start

    user_title: Annotated[Text, Stored(Rule.USER, private=True)] = ""  # the user's own name for it
    user_title_at: Annotated[Time, Stored(Rule.USER, private=True)] = 0  # when that was given, or taken away

    # Stamped by the scanner.
    root: Annotated[Root, _SEEN] = NO_ROOT
    version: Annotated[Count, Stored(Rule.MERGE, json_name="readerVersion")] = 1  # of the newest reader that saw it

    older_versions: Annotated[dict[Name, Count], Stored(Rule.MERGE)] = {}  # of the readers that gave the other parts


class RunningTotal(Struct, gc=False):
    """How much a sum that grows in place had reached at one moment."""

    key: Annotated[Key, _ID]  # also that of the call that holds the growth up to this moment
    sum_key: Annotated[Key, _ID]
    at: Annotated[CallTime, _ID]
    as_of: Annotated[Time, _COUNT] = 0  # the source's last update when this was read
    estimated: Annotated[bool, _COUNT] = False  # it lies between two totals that were read
    version: Annotated[Count, Stored(Rule.HIGHEST, json_name="readerVersion")] = 0

    input: Annotated[Count, _COUNT] = 0
    cache_read: Annotated[Count, _COUNT] = 0
    cache_write: Annotated[Count, _COUNT] = 0
    cache_write_1h: Annotated[Count, _COUNT] = 0
    output: Annotated[Count, _COUNT] = 0
    reasoning: Annotated[Count, _COUNT] = 0
    calls: Annotated[Count, _COUNT] = 0
    searches: Annotated[Count, _COUNT] = 0
    charge: Annotated[Money, _COUNT] = 0

    @property
    def rank(self) -> tuple[int, ...]:
        return self.version, not self.estimated, self.as_of


class Sum(Struct, gc=False):
    """A sum that its source revises in place, as it stands now. The ledger stores its growth.

    `total.key` names the sum, its counts are all that it holds, and `total.at` is the source's last update.
    To withdraw a sum, report it as empty.
    """

    total: Call
    times: list[int] = []  # of the calls in it, where the source has them


class Tombstone(Struct, frozen=True, gc=False):
    """A key that is kept out: for good if the user forgot it, and until a newer reader finds it if one rejected it."""

    key: int
    reason: Literal["forgotten", "rejected"] = "forgotten"
    version: int = 0  # of the reader that rejected it

    def keeps_out(self, version: int) -> bool:
        return self.reason == "forgotten" or version <= self.version


@cache
def _fresh_hasher() -> Any:
    """Copying one is quicker than making one. It is loaded late, since a run that reads no file needs none."""
    from hashlib import blake2b

    return blake2b(digest_size=8)


def key_of(name: str) -> int:
    """A signed 64-bit key. Keys never change."""
    hasher = _fresh_hasher().copy()
    hasher.update(name.encode())
    return int.from_bytes(hasher.digest(), signed=True)


def task_id(provider: str, session: str, agent: str = "") -> str:
    """The agent comes first so that a short prefix tells a sub-agent from its session."""
    return f"{provider}:{agent}@{session}" if agent else f"{provider}:{session}"
