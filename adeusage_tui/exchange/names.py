"""Merges the names in an export: of machines, of accounts, and the account of each CLI folder."""

from collections.abc import Sequence
from sqlite3 import Connection

from adeusage_tui.exchange.records import AccountRecord, Header, MachineRecord, NameRecord, RootRecord
from adeusage_tui.ledger import accounts as stored
from adeusage_tui.ledger.accounts import Account
from adeusage_tui.ledger.meta import get_meta, set_meta, this_machine


def merge_names(db: Connection, header: Header, names: Sequence[NameRecord]) -> None:
    """Any file fills gaps. Only a machine's own newest file changes its names, so old news never goes round."""
    heard_key = f"heard_from:{header.machine}"
    is_news = header.machine != this_machine(db) and header.exported_at > int(get_meta(db, heard_key, "-1"))
    speaker = header.machine if is_news else None
    if is_news:
        set_meta(db, heard_key, str(header.exported_at))

    machines = stored.machine_names(db)
    for machine, name in {one.id: one.name for one in names if isinstance(one, MachineRecord)}.items():
        if machine not in machines or (machine == speaker and machines[machine] != name):
            stored.name_machine(db, machine, name)

    offered = {
        one.id: Account(one.id, one.kind, one.label, one.color) for one in names if isinstance(one, AccountRecord)
    }
    accounts, roots = stored.stored_accounts(db), stored.stored_roots(db)
    owners = {root.id: root.account for root in roots}
    shared = {root.account for root in roots if root.machine != speaker}
    for root in names:
        if not isinstance(root, RootRecord) or root.account not in offered:
            continue
        number = stored.root_id(db, root.machine, root.provider, root.path)
        if owners.get(number) and root.machine != speaker:
            continue
        account = offered[root.account]
        if root.machine != speaker or account.id in shared:
            account = accounts.get(account.id, account)
        if owners.get(number) != account.id or accounts.get(account.id) != account:
            stored.assign_account(db, number, account)
            owners[number], accounts[account.id] = account.id, account
