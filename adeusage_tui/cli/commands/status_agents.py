"""The `{waiting}` field of `adeusage status`, which needs neither the config nor a scan."""

import os
from contextlib import closing
from pathlib import Path

from adeusage_tui.core.activity import LISTED_FOR_MS
from adeusage_tui.core.places import Places
from adeusage_tui.ledger.accounts import stored_roots
from adeusage_tui.ledger.agents import recent_sessions
from adeusage_tui.ledger.connection import open_as_it_is
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.sources.registry import SOURCES

_LEDGER_WAIT_S = 1


def waiting_count(places: Places, now: int) -> int:
    """How many agents wait for permission, an answer or a prompt."""
    sources = {name: source for name, source in SOURCES.items() if source.tells_waiting}
    folders: dict[tuple[str, str], set[str]] = {
        (name, os.path.realpath(source.folder.in_use(places))): set() for name, source in sources.items()
    }
    if places.ledger_file.exists():
        with closing(open_as_it_is(places.ledger_file, _LEDGER_WAIT_S)) as db:
            machine = this_machine(db)
            for root in stored_roots(db):
                if root.machine == machine and root.provider in sources and os.path.isdir(root.path):
                    folders[root.provider, root.path] = recent_sessions(db, root.id, now - LISTED_FOR_MS)
    look = Look(places, now)
    found = (look.at(sources[name], Path(path), sessions) for (name, path), sessions in folders.items())
    return sum(one.state == "waiting" and one.is_listed(now) for own in found for one in own.values())
