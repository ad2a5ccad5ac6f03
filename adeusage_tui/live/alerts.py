"""Gives each alert once, in whichever pane sees it first."""

import sys
import threading

from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.limits import claim, was_given
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.alerts import due_agent_alerts
from adeusage_tui.reports.limits.alerts import Alert, Due, due_alerts
from adeusage_tui.workspace import Workspace

COMMAND_TIMEOUT_S = 30.0


def fire_alerts(workspace: Workspace, timeout_s: float = COMMAND_TIMEOUT_S, *, wait: bool = False) -> list[Alert]:
    """Claims what is due, starts the user's command for each, and returns them. Writes only if there are any."""
    config, scan = workspace.config.alerts, workspace.scanner.status
    if not config.enabled or (scan.running and scan.at is None) or not (fresh := workspace.ask(_not_yet_given)):
        return []
    claimed = []
    with workspace.writing() as db:
        for due in fresh:
            if claim(db, *due.key):
                claimed.append(due)
                for key in due.implies:
                    claim(db, *key)
    if config.command and claimed:
        work = (workspace, config.command, claimed, timeout_s)
        (thread := threading.Thread(target=_run_for_each, args=work, name="alert command", daemon=True)).start()
        if wait:  # a process that is about to exit would end the command
            thread.join()
    return [due.alert for due in claimed]


def _not_yet_given(view: LedgerView) -> list[Due]:
    return [due for due in (*due_alerts(view), *due_agent_alerts(view)) if not was_given(view.db, *due.key)]


def _run_for_each(workspace: Workspace, command: str, claimed: list[Due], timeout_s: float) -> None:
    from adeusage_tui.live.user_command import run_command

    workspace.warnings.pop("alert command", None)
    for due in claimed:
        values = {"TITLE": due.alert.title, "MESSAGE": due.alert.message, "SEVERITY": due.alert.severity, **due.values}
        env = {f"ADEUSAGE_ALERT_{name}": printable(value) for name, value in values.items()}
        if sys.platform == "win32":  # cmd.exe parses what it expands, so a quote in a title would end "%NAME%"
            env = {name: value.replace('"', "'") for name, value in env.items()}
        if failure := run_command(command, {**workspace.places.env, **env}, workspace.places.home, timeout_s):
            workspace.warnings["alert command"] = f"the alert command {failure}"
