"""The parts that we read of the lines of pi, and of its relatives oh-my-pi and OpenClaw."""

from msgspec import Struct, field

from adeusage_tui.sources.kit.records import Milliseconds
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms
from adeusage_tui.sources.kit.tokens import Reported


class Cost(Struct, rename="camel"):
    total: float | None = None
    total_from_provider: bool | None = None


class CacheLifetimes(Struct):
    ephemeral1h: Reported | None = None


class TokenCounts(Struct, rename="camel"):
    input: Reported
    output: Reported
    cache_read: Reported | None = None
    cache_write: Reported | None = None
    cache_write_1h: Reported | None = field(default=None, name="cacheWrite1h")
    reasoning: Reported | None = None
    cost: Cost | None = None
    reasoning_tokens: Reported | None = None  # of both relatives
    cttl: CacheLifetimes | None = None  # of oh-my-pi


class Message(Struct, rename="camel"):
    role: str = ""
    provider: str | None = None
    model: str | None = None
    response_model: str | None = None
    response_id: str | None = None
    usage: TokenCounts | None = None
    stop_reason: str | None = None
    error_message: object = None
    timestamp: Timestamp = None
    duration_ms: Milliseconds | None = None
    duration: Milliseconds | None = None  # this and the next two are oh-my-pi's
    error_status: object = None
    attribution: object = None
    error_code: object = None  # OpenClaw's status, as text

    @property
    def status(self) -> object:
        code = str(self.error_code)
        return int(code) if len(code) == 3 and code.isdecimal() else self.error_status


class Line(Struct, rename="camel"):
    type: object = None
    timestamp: Timestamp = None
    id: str = ""
    cwd: str | None = None
    parent_session: str | None = None
    name: str | None = None
    provider: str | None = None
    model: str | None = None
    model_id: str | None = None
    from_hook: bool | None = None
    message: Message | None = None
    usage: TokenCounts | None = None


def call_name(entry: Line, usage: TokenCounts) -> str:
    """A line's id is short, and is given only when pi upgrades an old file, so it just tells failures apart."""
    response = entry.message.response_id if entry.message else None
    name = f"{response or ''}:{usage.input}:{usage.output}" if usage.input or usage.output else entry.id
    return f"{epoch_ms(entry.timestamp)}:{name}"
