"""Merges the names in an export: of machines, of accounts, and the account of each CLI folder."""

from collections.abc import Sequence
from sqlite3 import Connection

from adeusage_tui.exchange.records import AccountRecord, Header, MachineRecord, NameRecord, RootRecord
from adeusage_tui.ledger import accounts as stored
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.ledger.imports import heard_from_key
from adeusage_tui.ledger.meta import get_meta, own_machines, set_meta, this_machine


def merge_names(db: Connection, header: Header, names: Sequence[NameRecord]) -> str | None:
    """Stores a file's names, and returns the machine that wrote it if this is that machine's newest file.

    Any file fills gaps. Only a machine's own newest file changes its names, so that an old name never comes back.
    """
    heard_key = heard_from_key(header.machine)
    is_latest = header.machine != this_machine(db) and header.exported_at > int(get_meta(db, heard_key, "-1"))
    author = header.machine if is_latest else None
    if is_latest:
        set_meta(db, heard_key, str(header.exported_at))

    machines, people = stored.machine_names(db), stored.machine_people(db)
    own = {this_machine(db), *own_machines(db)}
    for machine in {one.id: one for one in names if isinstance(one, MachineRecord)}.values():
        if machine.id not in machines or (machine.id == author and machines[machine.id] != machine.name):
            stored.name_machine(db, machine.id, machine.name)
        if machine.id not in own and machine.person and machine.person != people.get(machine.id):
            # A machine that is known without a name is the user's own, whatever a third person calls it.
            is_unnamed = machine.id not in people and (machine.id not in machines or machine.person == header.person)
            if machine.id == author or is_unnamed:
                stored.set_person(db, machine.id, machine.person)

    offered = {
        one.id: Account(one.id, one.kind, one.label, one.color) for one in names if isinstance(one, AccountRecord)
    }
    accounts, roots = stored.stored_accounts(db), stored.stored_roots(db)
    owners = {root.id: root.account for root in roots}
    shared = {root.account for root in roots if root.machine != author}
    for root in names:
        if not isinstance(root, RootRecord) or root.account not in offered:
            continue
        number = stored.root_id(db, root.machine, root.provider, root.path)
        if owners.get(number) and root.machine != author:
            continue
        account = offered[root.account]
        if root.machine != author or account.id in shared:
            account = accounts.get(account.id, account)
        if owners.get(number) != account.id or accounts.get(account.id) != account:
            stored.assign_account(db, number, account)
            owners[number], accounts[account.id] = account.id, account
    return author


def name_writer(db: Connection, header: Header, names: Sequence[NameRecord], person: str) -> None:
    """Gives the machines of the file's writer to a person, or with "" to the user, whatever the file says."""
    own, people = {this_machine(db), *own_machines(db)}, stored.machine_people(db)
    for machine in writers_machines(header, names):
        if machine not in own and people.get(machine, "") != person:
            stored.set_person(db, machine, person)


def writers_machines(header: Header, names: Sequence[NameRecord]) -> set[str]:
    """The machines of the person who wrote a file, without those that this person had imported from others."""
    return {one.id for one in names if isinstance(one, MachineRecord) and one.person in ("", header.person)}
