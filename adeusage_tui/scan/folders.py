"""Which CLI folders are read, and whose they are."""

import os
import platform
import re
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from adeusage_tui.config.settings import AccountConfig, Config
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.mounts import look_at_each
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Root
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger import accounts as stored
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.ledger.connection import transaction
from adeusage_tui.ledger.meta import note_own_machine, own_machines, this_machine
from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.kit.source import Source
from adeusage_tui.sources.registry import SOURCES, source_of


class CliFolder(NamedTuple):
    """A folder that is read, and its CLI."""

    source: Source
    path: Path  # as the user names it
    root: Root
    is_default: bool  # where the CLI keeps its files when no variable moves them
    named: AccountConfig | None = None


def cli_folders(places: Places, config: Config, machine: str) -> list[CliFolder]:
    """Named accounts, each CLI's own folder, and call logs. A folder reached twice is listed once."""
    wanted: list[tuple[Source, Path, AccountConfig | None]] = []
    for account in config.accounts:
        if (source := SOURCES.get(account.kind)) is None:
            raise InputError(
                f"{places.config_file}: account {account.id!r} has the unknown kind {account.kind!r}; "
                f"use one of {', '.join(SOURCES)}"
            )
        wanted.append(
            (source, places.expand(account.folder) if account.folder else source.folder.default(places), account)
        )
    for source in SOURCES.values():
        wanted.append((source, source.folder.in_use(places), None))
    for log in config.call_logs:
        # It may bear a CLI's name, from before we read that CLI. Its calls then go to that CLI's default account.
        wanted.append((call_log_source(log.provider), places.expand(log.folder), None))

    folders: dict[Root, CliFolder] = {}
    real_paths = look_at_each({path for _, path, _ in wanted}, os.path.realpath)
    for source, path, named in wanted:
        root = Root(machine, source.provider, printable(real_paths.get(path, str(path))))
        folders.setdefault(root, CliFolder(source, path, root, source.is_call_log or _is_default(places, root), named))
    return list(folders.values())


def remember_accounts(db: Connection, places: Places, config: Config, folders: list[CliFolder]) -> None:
    """Brings the ledger's names up to date with the config. It writes nothing if they already are."""
    machine, name = this_machine(db), config.machine or platform.node() or "local"
    if stored.machine_names(db).get(machine) == name and not _new_assignments(db, places, folders):
        return
    with transaction(db):
        stored.name_machine(db, machine, name)
        note_own_machine(db, machine)
        for root, account in _new_assignments(db, places, folders).items():
            stored.assign_account(db, stored.root_id(db, root.machine, root.provider, root.path), account)


def _new_assignments(db: Connection, places: Places, folders: list[CliFolder]) -> dict[Root, Account]:
    """The account of each root that has none yet, or that the config now gives another.

    A root keeps the account it had, also when the config no longer names it or the machine has a new id.
    """
    accounts, machine = stored.stored_accounts(db), this_machine(db)
    owners = {row.root: row.account for row in stored.stored_roots(db)}
    logs = {folder.root for folder in folders if folder.source.is_call_log}
    new = {}
    for folder in folders:
        if named := folder.named:
            label = named.label or (folder.source.label if named.id == named.kind else named.id)
            account = Account(named.id, named.kind, label, named.color)
            if owners.get(folder.root) != account.id or accounts.get(account.id) != account:
                new[folder.root] = account
    for root in [folder.root for folder in folders] + [root for root in owners if root.machine == machine]:
        if root not in new and not owners.get(root):
            taken = accounts | {account.id: account for account in new.values()}
            earlier = (owners.get(Root(one, root.provider, root.path)) for one in own_machines(db))
            if account_id := next(filter(None, earlier), None):
                new[root] = taken[account_id]
            elif root in logs:
                new[root] = _default_account(root.provider, taken)
            else:
                new[root] = unnamed_account(places, root, taken)
    return new


def _is_default(places: Places, root: Root) -> bool:
    source = SOURCES.get(root.provider)
    if source is None or root.path == printable(str(default := source.folder.default(places))):
        return True
    return root.path == printable(look_at_each([default], os.path.realpath).get(default, ""))


def _default_account(provider: str, taken: dict[str, Account]) -> Account:
    return taken.get(provider) or Account(provider, provider, source_of(provider).label)


def unnamed_account(places: Places, root: Root, taken: dict[str, Account]) -> Account:
    """The account for a root that the config does not name. It is called after the root's folder."""
    provider = root.provider
    if _is_default(places, root):
        return _default_account(provider, taken)
    path = Path(root.path)
    names = (re.sub(r"\W+", "-", name.lower()).strip("-") for name in (path.name, path.parent.name))
    name = next((name for name in names if name and name != provider), "other").removeprefix(f"{provider}-")
    numbered = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
    name = next(name for name in numbered if f"{provider}-{name}" not in taken)
    return Account(f"{provider}-{name}", provider, name)
