"""CLI folders in the home folder that are worth naming as accounts."""

import os
from collections.abc import Iterator
from pathlib import Path

from adeusage_tui.config.snippets import account_snippet
from adeusage_tui.core.mounts import answers
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Root
from adeusage_tui.core.safe_text import printable
from adeusage_tui.documents.doctor import Suggestion
from adeusage_tui.ledger.accounts import Account, stored_roots
from adeusage_tui.ledger.meta import this_machine
from adeusage_tui.query.view import LedgerView
from adeusage_tui.scan.folders import unnamed_account
from adeusage_tui.sources.kit.source import Source
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.text.paths import from_home


def suggested_accounts(view: LedgerView) -> list[Suggestion]:
    machine, accounts = this_machine(view.db), view.accounts()
    owners = {row.root: row.account for row in stored_roots(view.db)}
    seen = {folder.root for folder in view.folders if folder.named or folder.is_default}
    used_ids = {account.id.lower() for account in view.config.accounts}
    suggestions = []
    for source in SOURCES.values():
        for path, reason in _candidates(source, view.places):
            if not answers(path):
                continue
            root = Root(machine, source.provider, printable(os.path.realpath(path)))
            if root in seen or not _holds_transcripts(source, path, view.places):
                continue
            id = owners.get(root) or unnamed_account(view.places, root, accounts).id
            if id.lower() in used_ids:  # the config has given that id to another folder
                id = next(f"{id}-{n}" for n in range(2, len(accounts) + 3) if f"{id}-{n}" not in accounts)
            seen.add(root)
            used_ids.add(id.lower())
            accounts[id] = Account(id, source.provider, id)
            snippet = account_snippet(id, source.provider, from_home(str(path), view.places.home))
            suggestions.append(Suggestion(source.provider, printable(str(path)), reason, snippet))
    return suggestions


def _candidates(source: Source, places: Places) -> Iterator[tuple[Path, str]]:
    variable = source.folder_variable or "an environment variable"
    if moved := source.folder.moved(places):
        yield moved, f"is read only while {variable} points at it"
        yield source.folder.default(places), f"is not read, because {variable} points elsewhere"
    first, slash, rest = source.folder.linux.partition("/")
    patterns = (f"{source.folder.linux}[-_.0-9]*", f"{first}[-_.0-9]*{slash}{rest}", f".config/{source.provider}")
    for path in sorted({path for pattern in patterns for path in places.home.glob(pattern)}):
        yield path, "holds transcripts that are not read"


def _holds_transcripts(source: Source, folder: Path, places: Places) -> bool:
    top = source.transcript_folders(folder, places)[0]
    files = (os.path.join(parent, name) for parent, _, names in os.walk(top) for name in names)
    return top.is_relative_to(folder) and any(map(source.format_of, files))
