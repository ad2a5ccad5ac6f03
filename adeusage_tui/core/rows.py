"""What readers find and the ledger keeps. Empty text and a zero time mean "not known"."""

from hashlib import blake2b

from msgspec import Struct

NO_DURATION = -1


class Root(Struct, frozen=True, order=True, cache_hash=True, gc=False):
    """A CLI's folder on one machine, with links resolved."""

    machine: str
    provider: str
    path: str


NO_ROOT = Root("", "", "")


class Call(Struct, gc=False, omit_defaults=True):
    """One sighting of a model call, or what all sightings of it merge to."""

    key: int
    at: int  # the answer's first timestamp
    task: str
    model: str
    folder: str = ""
    branch: str = ""

    input: int = 0  # uncached only
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0  # a part of cache_write
    output: int = 0
    reasoning: int = 0  # a part of output
    calls: int = 1  # 0 for a failure without usage; above 1 where a source records only a sum

    searches: int = 0
    largest_prompt: int = 0  # set only where the counts add up several requests
    charge: int = 0  # what the vendor itself billed, in units of `core.money`
    speed: str = ""  # "fast"
    tier: str = ""  # "priority", "flex", …; empty for the standard tier
    geo: str = ""  # "us"

    requested_at: int = 0
    duration_ms: int = NO_DURATION
    truncated: bool = False
    error: str = ""  # a status and a kind, never the server's message
    prompt: int = 0  # which of a main thread's user prompts it answers, counted within its file from 1
    prompt_key: int = 0  # names that prompt, and is the same on the calls of the sub-agents it set off
    compaction: bool = False  # this call wrote a summary of the context
    after_compaction: bool = False  # the first call on a compacted context

    copied: bool = False  # the file itself says that this line is a copy
    secondary: bool = False  # seen in a fork's or a sub-agent's file
    echo: int = 0  # for calls without an id: equal on a call and on its copies in forks

    # Stamped by the scanner.
    root: Root = NO_ROOT
    version: int = 0  # of the reader that gave the counts
    placed_version: int = 0  # of the reader that gave the best sighting

    @property
    def prompt_tokens(self) -> int:
        """The prompt size that decides the long-context tier. A sum of calls never crosses a threshold."""
        return self.largest_prompt or (self.input + self.cache_read + self.cache_write if self.calls == 1 else 0)


class Task(Struct, gc=False):
    """What one file says of a main thread or a sub-agent. Several files may each give a part."""

    id: str
    session: str = ""
    agent: str = ""  # empty for a main thread
    parent: str = ""  # a task id; a sub-agent without one hangs beneath its session's main thread
    forked_from: str = ""  # a task id
    role: str = ""
    title: str = ""  # a name that the CLI or the user gave, never text cut from a prompt
    title_order: int = 0  # the highest wins
    folder: str = ""
    branch: str = ""
    started_at: int = 0
    root: Root = NO_ROOT  # stamped by the scanner


def key_of(name: str) -> int:
    """A signed 64-bit key. Released keys change only by a migration."""
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True)


def task_id(provider: str, session: str, agent: str = "") -> str:
    """The agent comes first so that a short prefix tells a sub-agent from its session."""
    return f"{provider}:{agent}@{session}" if agent else f"{provider}:{session}"
