"""The files of a session of Vibe 3."""

from msgspec import Struct, field

from adeusage_tui.sources.kit.times import Timestamp
from adeusage_tui.sources.kit.tokens import Count


class Current(Struct):
    generation: str


class _Part(Struct):
    first_sequence: Count = 0
    chunks: list[str] | None = None


class Manifest(Struct):
    projection_state: _Part = field(default_factory=_Part)
    recovery_journal_segment: _Part = field(default_factory=_Part)


class _Tokens(Struct, rename="camel"):
    input_tokens: Count
    output_tokens: Count
    cached_input_tokens: Count | None = None


class Session(Struct, rename="camel"):
    updated_at: Timestamp
    token_usage: _Tokens | None
    created_at: Timestamp = None


class _Error(Struct):
    code: object = None
    details: dict[str, object] | None = None


class Turn(Struct):
    id: str | None = None
    error: _Error | None = None


class Entry(Struct, rename="camel"):
    type: object = None
    role: object = None
    kind: object = None
    turn_id: str | None = None  # none on what a fork copied
    created_at: Timestamp = None


class _History(Struct):
    entries: list[Entry] | None = None  # here or in chunks


class _Snapshot(Struct, rename="camel"):
    session: Session
    latest_turn: Turn | None = None
    history: _History = field(default_factory=_History)


class Projection(Struct):
    snapshot: _Snapshot


class _Identity(Struct):
    session_id: str
    kind: str = "root"
    parent_session_id: str | None = None


class _Operation(Struct):
    operation_id: str
    state: str


class _Metadata(Struct):
    active_model: str | None = None
    cwd: str | None = None


class _Child(Struct):
    child_session_id: str | None = None


class _SubAgents(Struct):
    children: dict[str, _Child] = {}


class _Origin(Struct):
    session_id: str | None = None


class _Provenance(Struct):
    source: _Origin | None = None


class Runtime(Struct):
    identity: _Identity
    provider_operations: list[_Operation]
    session_metadata: _Metadata = field(default_factory=_Metadata)
    subagents: _SubAgents | None = None
    import_provenance: _Provenance | None = None


class _Config(Struct):
    active_model: str | None = None
    model_name: str | None = None


class Meta(Struct):
    config: _Config | None = None


class _Change(Struct):
    op: str
    entry: Entry | None = None
    state: _Snapshot | None = None


class _Changes(Struct):
    delta: list[_Change] = []


class Delta(Struct):
    payload: _Changes


class _Outcome(Struct):
    type: object = None


class _Payload(Struct):
    result: _Outcome | None = None


class ActionResult(Struct):
    payload: _Payload
