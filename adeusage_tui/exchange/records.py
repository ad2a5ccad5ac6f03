"""The records of an export. Their JSON names are a promise: docs/machines.md lists them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from adeusage_tui.core.rows import NO_DURATION, Call, Root, Task
from adeusage_tui.sources.kit.times import EARLIEST_MS

FORMAT = "adeusage-export"
VERSION = 1
MAX_TEXT = 10_000

_YEAR_3000_MS = 32_503_680_000_000

Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
# Text, because most JSON readers round a 64-bit number.
Key = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]
Count = Annotated[int, Meta(ge=0, le=10**12)]
Whole = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Time = Annotated[int, Meta(ge=0, lt=_YEAR_3000_MS)]


class Record(Struct, tag_field="type", rename="camel", omit_defaults=True, gc=False):
    pass


class Header(Record, tag="header"):
    format: str
    version: Literal[1]
    machine: Name  # the one that wrote the file
    exported_at: Time


class MachineRecord(Record, tag="machine"):
    id: Name
    name: Name


class AccountRecord(Record, tag="account"):
    id: Name
    kind: Name
    label: Text
    color: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)] | None = None


class RootRecord(Record, tag="root"):
    number: Count  # by which the file's tasks and calls name it
    machine: Name
    provider: Name
    path: Text
    account: Text = ""


class TombstoneRecord(Record, tag="tombstone"):
    key: Key


class TaskRecord(Record, tag="task"):
    id: Name
    root: Count
    session: Text = ""
    agent: Text = ""
    parent: Text = ""
    forked_from: Text = ""
    role: Text = ""
    title: Text = ""
    title_order: Whole = 0
    folder: Text = ""
    branch: Text = ""
    started_at: Time = 0


class CallRecord(Record, tag="call"):
    key: Key
    at: Annotated[int, Meta(ge=EARLIEST_MS, lt=_YEAR_3000_MS)]
    task: Name
    root: Count
    model: Text = ""
    folder: Text = ""
    branch: Text = ""
    input: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0
    cache_write_1h: Count = field(default=0, name="cacheWrite1h")
    output: Count = 0
    reasoning: Count = 0
    calls: Count = 1
    searches: Count = 0
    largest_prompt: Count = 0
    charge: Annotated[int, Meta(ge=0, le=10**15)] = 0
    speed: Text = ""
    tier: Text = ""
    geo: Text = ""
    requested_at: Time = 0
    duration_ms: Annotated[int, Meta(ge=0, lt=_YEAR_3000_MS)] | None = None
    truncated: bool = False
    error: Text = ""
    prompt: Count = 0
    prompt_key: Key | None = None
    compaction: bool = False
    after_compaction: bool = False
    copied: bool = False
    secondary: bool = False
    echo: Key | None = None
    reader_version: Count = 0
    placed_version: Count = 0


class FolderRecord(Record, tag="folder"):
    machine: Name
    path: Text
    repository: Text


class End(Record, tag="end"):
    sha256: str


NameRecord = MachineRecord | AccountRecord | RootRecord
BodyRecord = NameRecord | TombstoneRecord | TaskRecord | CallRecord | FolderRecord


def key_text(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()


def key_number(text: str) -> int:
    return int.from_bytes(bytes.fromhex(text), signed=True)


def task_record(task: Task, root: int, titles: bool) -> TaskRecord:
    title = (task.title, task.title_order) if titles else ("", 0)
    links = (task.session, task.agent, task.parent, task.forked_from)
    return TaskRecord(task.id, root, *links, task.role, *title, task.folder, task.branch, task.started_at)


def task_of(record: TaskRecord, root: Root, titles: bool) -> Task:
    title = (record.title, record.title_order) if titles else ("", 0)
    links = (record.session, record.agent, record.parent, record.forked_from)
    return Task(record.id, *links, record.role, *title, record.folder, record.branch, record.started_at, root)


def call_record(call: Call, root: int) -> CallRecord:
    return CallRecord(
        key=key_text(call.key),
        at=call.at,
        task=call.task,
        root=root,
        model=call.model,
        folder=call.folder,
        branch=call.branch,
        input=call.input,
        cache_read=call.cache_read,
        cache_write=call.cache_write,
        cache_write_1h=call.cache_write_1h,
        output=call.output,
        reasoning=call.reasoning,
        calls=call.calls,
        searches=call.searches,
        largest_prompt=call.largest_prompt,
        charge=call.charge,
        speed=call.speed,
        tier=call.tier,
        geo=call.geo,
        requested_at=call.requested_at if 0 < call.requested_at < _YEAR_3000_MS else 0,
        duration_ms=call.duration_ms if 0 <= call.duration_ms < _YEAR_3000_MS else None,
        truncated=call.truncated,
        error=call.error,
        prompt=call.prompt,
        prompt_key=key_text(call.prompt_key) if call.prompt_key else None,
        compaction=call.compaction,
        after_compaction=call.after_compaction,
        copied=call.copied,
        secondary=call.secondary,
        echo=key_text(call.echo) if call.echo else None,
        reader_version=call.version,
        placed_version=call.placed_version,
    )


def call_of(record: CallRecord, root: Root) -> Call:
    return Call(
        key=key_number(record.key),
        at=record.at,
        task=record.task,
        root=root,
        model=record.model,
        folder=record.folder,
        branch=record.branch,
        input=record.input,
        cache_read=record.cache_read,
        cache_write=record.cache_write,
        cache_write_1h=record.cache_write_1h,
        output=record.output,
        reasoning=record.reasoning,
        calls=record.calls,
        searches=record.searches,
        largest_prompt=record.largest_prompt,
        charge=record.charge,
        speed=record.speed,
        tier=record.tier,
        geo=record.geo,
        requested_at=record.requested_at,
        duration_ms=NO_DURATION if record.duration_ms is None else record.duration_ms,
        truncated=record.truncated,
        error=record.error,
        prompt=record.prompt,
        prompt_key=key_number(record.prompt_key) if record.prompt_key else 0,
        compaction=record.compaction,
        after_compaction=record.after_compaction,
        copied=record.copied,
        secondary=record.secondary,
        echo=key_number(record.echo) if record.echo else 0,
        version=record.reader_version,
        placed_version=record.placed_version,
    )
