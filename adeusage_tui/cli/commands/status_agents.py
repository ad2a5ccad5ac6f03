"""The `{waiting}` field of `adeusage status`, which needs neither the config nor a scan."""

import os
from contextlib import closing
from pathlib import Path

from adeusage_tui.core.activity import LISTED_FOR_MS
from adeusage_tui.core.mounts import look_at_each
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
    folders = [(name, source.folder.in_use(places), set[str]()) for name, source in sources.items()]
    if places.ledger_file.exists():
        with closing(open_as_it_is(places.ledger_file, _LEDGER_WAIT_S)) as db:
            machine = this_machine(db)
            for root in stored_roots(db):
                if root.machine == machine and root.provider in sources:
                    folders.append((root.provider, Path(root.path), recent_sessions(db, root.id, now - LISTED_FOR_MS)))
    real = look_at_each({path for _, path, _ in folders}, os.path.realpath)  # a hung mount must not hang a status bar
    distinct = {(name, Path(real[path])): sessions for name, path, sessions in folders if path in real}
    look = Look(places, now)
    found = (look.at(sources[name], path, sessions) for (name, path), sessions in distinct.items())
    return sum(one.state == "waiting" and one.is_listed(now) for own in found for one in own.values())
