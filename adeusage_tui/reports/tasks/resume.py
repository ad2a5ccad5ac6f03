"""The command that takes a task's session up again."""

import os
import re
import shlex
from pathlib import Path, PureWindowsPath

from adeusage_tui.core.powershell import powershell_quote
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.tree import task_node, top_ids
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.registry import source_of


def resume_command(view: LedgerView, task: str, *, powershell: bool = os.name == "nt") -> str | None:
    """The command for a task's session. None where the CLI has none, or would take the id for an option."""
    if (node := task_node(view, top_ids(view).get(task, ""))) is None:
        return None
    source = source_of(node.provider)
    words = next((own for ids, own in source.resume_by_id if re.fullmatch(ids, node.session)), source.resume_command)
    if not words or not node.session[:1].isalnum():
        return None
    arguments = [cli_id_of(node.session)]
    if node.root.machine == this_machine(view.db):
        if any(node.root.path == os.path.realpath(view.places.expand(log.folder)) for log in view.config.call_logs):
            return None  # a call log may bear a CLI's name
        is_default = node.root.path == os.path.realpath(source.folder.default(view.places))
        if source.resume_options:
            arguments += load(source.resume_options)(Path(node.root.path), node.session)
    else:  # its home is not known here
        is_default = PureWindowsPath(node.root.path).match(source.folder.linux)

    quote = powershell_quote if powershell else shlex.quote
    command = " ".join([*words, *map(quote, arguments), *source.resume_ending])
    if source.folder_variable and not is_default:
        setting = f"{source.folder_variable}={quote(node.root.path)}"
        command = f"$env:{setting}; {command}" if powershell else f"{setting} {command}"
    if node.folder:  # most CLIs look for a session under the current folder
        folder = quote(node.folder)
        command = f"cd -LiteralPath {folder}; {command}" if powershell else f"cd -- {folder} && {command}"
    return printable(command)
