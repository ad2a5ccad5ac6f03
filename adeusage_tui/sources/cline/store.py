"""Reads which sub-agent started which, since only Cline's store of sessions tells."""

from collections.abc import Iterator
from pathlib import Path

from adeusage_tui.sources.kit.formats import Checkpoint
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.state import TaskState
from adeusage_tui.sources.kit.stores import open_store, tables_in

# The main agent's id is in no row, so those that it started are left out, and hang beneath the main thread.
_NESTED = """
    select distinct child.parent_session_id, child.agent_id, parent.agent_id
    from sessions as child join sessions as parent
    on parent.agent_id = child.parent_agent_id and parent.parent_session_id = child.parent_session_id
    where child.agent_id != parent.agent_id
"""


def read_parents(path: Path, _saved: bytes | None, found: Found) -> Iterator[Checkpoint]:
    with open_store(path, ["sessions"]) as store:
        for session, agent, parent in store.execute(_NESTED) if "sessions" in tables_in(store) else ():
            found.add_task(TaskState(found.provider, str(session)).child(str(agent), parent=str(parent)))
    yield Checkpoint(None)
