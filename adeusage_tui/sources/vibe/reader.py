"""Vibe 3: each turn ends in a new generation, which holds the session's sum. A running turn is in the journal."""

from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import msgspec

from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.kit.errors import UNREADABLE, BadRecordError, failure
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.lines import feed_lines
from adeusage_tui.sources.kit.records import Typed, decode, decode_file, decode_neighbour
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.times import epoch_ms, epoch_ms_or_zero
from adeusage_tui.sources.kit.tokens import has_usage
from adeusage_tui.sources.vibe import records
from adeusage_tui.sources.vibe.records import Entry, Runtime
from adeusage_tui.sources.vibe.version_2 import COUNTING, bills_cache_writes

_DEEPEST_AGENT = 8


def _plain(name: str) -> str:
    """Checks a name that one file gives for another, so that it cannot lead out of the session's folder."""
    if not name.replace("-", "").replace("_", "").isalnum() or len(name) > 128:
        raise BadRecordError("an impossible file name")
    return name


def _generation(folder: Path) -> Path:
    return folder / "generations" / _plain(decode_file(folder / "CURRENT", records.Current).generation)


class _Session:
    def __init__(self, folder: Path) -> None:
        self.folder, generation = folder, _generation(folder)
        manifest = decode_file(generation / "manifest.json", records.Manifest)
        self.runtime = decode_file(generation / "runtime-state.json", Runtime)
        snapshot = decode_file(generation / "projection-state.json", records.Projection).snapshot
        self.sum, self.entries = snapshot.session, snapshot.history.entries or []
        for chunk in manifest.projection_state.chunks or ():
            self.entries += decode_neighbour(folder / "chunks" / f"{_plain(chunk)}.json", list[Entry]) or []
        self.calls = sum(operation.state == "succeeded" for operation in self.runtime.provider_operations)
        self._unsummed = 0  # calls that were answered, and that the sum does not hold yet
        self._journal = folder / "journal" / f"{manifest.recovery_journal_segment.first_sequence:016}.jsonl"

    def catch_up(self, found: Found) -> None:
        """Adds what the journal holds of the running turn."""
        with suppress(FileNotFoundError):
            feed_lines(self._journal, found, self._replay)

    def _replay(self, line: bytes) -> None:
        match decode(line, Typed).type:
            case "action_result":
                result = decode(line, records.ActionResult).payload.result
                self._unsummed += bool(result and result.type == "completion_succeeded")
            case "projection_delta":
                for change in decode(line, records.Delta).payload.delta:
                    if change.op == "append_entry" and change.entry:
                        self.entries.append(change.entry)
                    elif change.op == "set_envelope" and change.state:
                        if change.state.session.token_usage != self.sum.token_usage:
                            self.calls, self._unsummed = self.calls + self._unsummed, 0
                        self.sum = change.state.session

    def times(self) -> list[int]:
        """The times of the calls. An answer that has no text shows only by the tool that it called."""
        return [
            epoch_ms_or_zero(entry.created_at)
            for before, entry in pairwise([Entry(), *self.entries])
            if entry.kind == "compaction"
            or (entry.turn_id and entry.role == "assistant")
            or (entry.turn_id and entry.type == "effect" and before.role != "assistant")
        ]

    def unanswered(self) -> list[Entry]:
        """The last entries of the turns that end in no answer."""
        ends = {entry.turn_id: entry for entry in self.entries if entry.turn_id}
        return [entry for entry in ends.values() if entry.role != "assistant"]


def _open(folder: Path) -> _Session:
    for _ in range(2):  # a turn may end meanwhile, and take the generation with it
        with suppress(FileNotFoundError):
            return _Session(folder)
    raise BadRecordError("the current generation lacks a file")


def _causes(folder: Path) -> dict[str | None, str]:
    """Why turns failed, by their ids. A generation tells it only of its last turn."""
    causes = {}
    for path in folder.glob("generations/*/projection-state.json"):
        projection = decode_neighbour(path, records.Projection)
        if projection and (turn := projection.snapshot.latest_turn) and turn.error:
            causes[turn.id] = failure((turn.error.details or {}).get("httpStatus"), turn.error.code)
    return causes


def _model(folder: Path, runtime: Runtime) -> str:
    """The API's name, where the active model is an alias. A sub-agent names none, and uses its parent's."""
    for _ in range(_DEEPEST_AGENT):
        meta, active = decode_neighbour(folder / "meta.json", records.Meta), runtime.session_metadata.active_model
        if meta and meta.config and meta.config.model_name and active in (None, meta.config.active_model):
            # Version 3 writes no route, but Vibe's own alias for llama.cpp is `local`.
            return with_route(meta.config.active_model, meta.config.model_name)
        if active or runtime.identity.kind != "subagent" or not (parent := _parent(folder, runtime)):
            return active or ""
        folder, runtime = parent
    return ""


def _parent(folder: Path, runtime: Runtime) -> tuple[Path, Runtime] | None:
    with suppress(OSError, *UNREADABLE):
        folder = folder.with_name(_plain(runtime.identity.parent_session_id or ""))
        return folder, decode_file(_generation(folder) / "runtime-state.json", Runtime)
    return None


def _agent_name(folder: Path, runtime: Runtime) -> str:
    parent = _parent(folder, runtime)
    children = parent[1].subagents.children if parent and parent[1].subagents else {}
    return next((name for name, one in children.items() if one.child_session_id == runtime.identity.session_id), "")


def _add_failures(session: _Session, state: TaskState, model: str, known: set[str], found: Found) -> None:
    """A failed request names no time or turn, so new ones are matched with the last unanswered turns."""
    failed = {one.operation_id for one in session.runtime.provider_operations if one.state == "failed"}
    ends, causes = session.unanswered(), _causes(session.folder) if failed - known else {}
    for name in sorted(failed - known):
        end = ends.pop() if ends else Entry()
        call = state.call(name, epoch_ms(end.created_at or session.sum.updated_at), model)
        call.calls, call.error = 0, causes.get(end.turn_id) or failure()
        state.add(found, call)
        known.add(name)


def read_session(path: Path, saved: bytes | None, found: Found) -> bytes:
    """The saved state names the failures that were reported."""
    folder, failures = path.parent, restored(saved, set(), set[str])
    session = _open(folder)
    runtime, identity = session.runtime, session.runtime.identity
    state = TaskState(found.provider, identity.session_id, folder=runtime.session_metadata.cwd or "")
    state.started_at, model = epoch_ms_or_zero(session.sum.created_at), _model(folder, runtime)
    if identity.kind == "subagent" and identity.parent_session_id:
        task = state.beneath(identity.parent_session_id, title=_agent_name(folder, runtime))
    else:
        imported = runtime.import_provenance and runtime.import_provenance.source
        state.forked_from = identity.parent_session_id or (imported and imported.session_id) or ""
        task = state.task()
    found.add_task(task)
    _add_failures(session, state, model, failures, found)
    session.catch_up(found)
    if tokens := session.sum.token_usage:
        total = state.call(state.session, epoch_ms(session.sum.updated_at), model)
        COUNTING.fill(total, tokens.input_tokens, tokens.output_tokens, cache_read=tokens.cached_input_tokens)
        total.calls, total.approximate_cost = session.calls or 1, bills_cache_writes(model)
        if has_usage(total):
            state.add_sum(found, total, session.times())
    return msgspec.json.encode(sorted(failures))
