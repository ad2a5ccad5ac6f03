"""Probes the accounts whose readings are old, once between all panes and commands."""

import sqlite3
import threading
from typing import NamedTuple

from adeusage_tui.core.locks import file_lock
from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.core.readings import ALL_LISTED, Attempt, Fact
from adeusage_tui.core.windows import merged_windows
from adeusage_tui.ledger import limits as stored
from adeusage_tui.ledger.accounts import root_id, stored_roots
from adeusage_tui.ledger.meta import set_meta
from adeusage_tui.probes import schedule
from adeusage_tui.probes.commands import environment_for, obstacle_of
from adeusage_tui.probes.errors import NO_PLAN
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import may_probe
from adeusage_tui.scan.folders import CliFolder
from adeusage_tui.workspace import Workspace

PROBE_TIMEOUT_S = 15.0
_LOCK_WAIT_S = 0.1  # between two looks at `stop`


class _Due(NamedTuple):
    folder: CliFolder
    last: Attempt | None


def poll_limits(
    workspace: Workspace, force: bool = False, stop: threading.Event | None = None, timeout_s: float = PROBE_TIMEOUT_S
) -> None:
    """Probes the accounts that are due, or waits while another process does. Setting `stop` ends it at once."""
    stop = stop or threading.Event()
    try:
        for due in workspace.ask(lambda view: _due_probes(view, force)):
            _probe_in_turn(workspace, due, force, stop, timeout_s)
        workspace.warnings.pop("limits", None)
    except (sqlite3.OperationalError, OSError) as error:
        if "limits" not in workspace.warnings:
            log_error(workspace.places.log_file, "probing the limits", error)
        workspace.warnings["limits"] = f"cannot keep limit readings: {cause_of(error)}"


def _due_probes(view: LedgerView, force: bool) -> list[_Due]:
    ids = {row.root: row.id for row in stored_roots(view.db)}
    found = []
    for folder in view.folders:
        if folder.source.probe and may_probe(view, folder) and folder.path.is_dir():
            roots = [ids[folder.root]] if folder.root in ids else []
            last = stored.last_attempt(view.db, roots)
            wanted = schedule.may_force(last, view.now) if force else _is_due(view, roots, last)
            if wanted and not obstacle_of(folder.source, folder.path, folder.is_default, view.places):
                found.append(_Due(folder, last))
    return found


def _is_due(view: LedgerView, roots: list[int], last: Attempt | None) -> bool:
    def is_busy() -> bool:
        since = view.now - schedule.IDLE_INTERVAL_MS
        return any(stored.has_call_between(view.db, root, since, view.now) for root in roots)

    changed_at = max((stored.fresh_start(view.db, root) for root in roots), default=0)
    if changed_at > (last.at if last else 0):
        return True  # a turn has shown another plan, and only a probe lists all of its limits
    current, ended = merged_windows(stored.latest_readings(view.db, roots, view.now), view.now)
    return schedule.is_due(current, ended, last, view.now, is_busy)


def _probe_in_turn(workspace: Workspace, due: _Due, force: bool, stop: threading.Event, timeout_s: float) -> None:
    # A holder that is suspended, as by Ctrl-Z, would keep the lock for ever.
    for _ in range(round(2 * timeout_s / _LOCK_WAIT_S)):
        if stop.is_set():
            return
        with file_lock(workspace.places.data_dir / "probe.lock", _LOCK_WAIT_S) as held:
            if held:
                if due in workspace.ask(lambda view: _due_probes(view, force)):  # else another pane has just done it
                    _probe(workspace, due, stop, timeout_s)
                return


def _probe(workspace: Workspace, due: _Due, stop: threading.Event, timeout_s: float) -> None:
    from adeusage_tui.probes.probe import probe
    from adeusage_tui.sources.kit.probing import ProbeError

    folder, root = due.folder, due.folder.root
    with workspace.writing() as db:  # a test write: without a stored back-off, probes would never pause
        number = root_id(db, root.machine, root.provider, root.path)
        set_meta(db, "probed_at", str(workspace.clock()))
    env = environment_for(folder.source, folder.path, folder.is_default, workspace.places)
    try:
        answer = probe(folder.source, env, workspace.clock, stop, timeout_s)
    except ProbeError as error:
        if not stop.is_set():
            failures = due.last.failures + 1 if due.last else 1
            with workspace.writing() as db:
                stored.store_attempt(db, number, Attempt(workspace.clock(), error.cause, failures))
                if error.cause in NO_PLAN:
                    stored.replace_facts(db, number, [Fact(ALL_LISTED, "", workspace.clock())])
        return
    with workspace.writing() as db:
        if not (answer.is_complete or answer.readings):
            stored.store_attempt(db, number, Attempt(answer.at, "garbled", due.last.failures + 1 if due.last else 1))
            return
        if answer.is_complete:
            answer.add_fact(ALL_LISTED, "")
        stored.store_readings(db, number, answer.readings)
        stored.replace_facts(db, number, answer.facts)
        empty = not answer.readings
        stored.store_attempt(db, number, Attempt(workspace.clock(), "no-limits" if empty else "", int(empty)))
