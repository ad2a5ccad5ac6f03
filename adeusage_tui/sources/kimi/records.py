"""The parts of Kimi Code's lines, and of a session's `state.json`, that we read."""

from msgspec import Struct, field

from adeusage_tui.sources.kit.times import Timestamp
from adeusage_tui.sources.kit.tokens import Reported


class Labels(Struct, rename="camel"):
    profile_name: str | None = None


class Agent(Struct, rename="camel"):
    parent_agent_id: str | None = None
    labels: Labels | None = None


class Session(Struct, rename="camel"):
    id: str | None = None
    cwd: str | None = None
    work_dir: str | None = None  # what older versions call it
    created_at: Timestamp = None
    forked_from: str | None = None
    agents: dict[str, Agent] = field(default_factory=dict)


class Header(Struct):
    created_at: Timestamp = None


class Environment(Struct):
    cwd: str | None = None


class Profile(Struct, rename="camel"):
    environment_disclosure: Environment | None = None


class Origin(Struct):
    kind: str | None = None


class Prompt(Struct):
    origin: Origin | None = None


class Request(Struct, rename="camel"):
    time: Timestamp = None
    model: str | None = None
    model_alias: str | None = None
    kind: str | None = None


class TokenCounts(Struct, rename="camel"):
    input_other: Reported
    output: Reported
    input_cache_read: Reported | None = None
    input_cache_creation: Reported | None = None


class Usage(Struct):
    time: Timestamp
    usage: TokenCounts
    model: str | None = None  # the user's alias, such as `work/gpt-5.4`


class Event(Struct, rename="camel"):
    type: object = None
    finish_reason: object = None


class LoopEvent(Struct):
    event: Event | None = None


class Details(Struct, rename="camel"):
    status_code: object = None


class Error(Struct):
    code: str | None = None
    details: Details | None = None


class Failure(Struct, rename="camel"):
    """An attempt that will be retried, or the end of a turn."""

    time: Timestamp = None
    status_code: object = None
    error_name: object = None
    error: Error | None = None


class Spawned(Struct, rename="camel"):
    subagent_id: str
    time: Timestamp = None
    subagent_name: str | None = None
    description: str | None = None
