"""Machines, the CLI folders on them, and the accounts that those belong to."""

from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from adeusage_tui.ledger.meta import next_generation

if TYPE_CHECKING:
    from adeusage_tui.core.rows import Root


class Account(NamedTuple):
    id: str
    provider: str
    label: str
    color: str | None = None


class StoredRoot(NamedTuple):
    id: int
    machine: str
    provider: str
    path: str
    account: str  # empty until the next scan, for a root that only the status line has seen

    @property
    def root(self) -> "Root":
        from adeusage_tui.core.rows import Root  # late, since the quick commands come here and must not load msgspec

        return Root(self.machine, self.provider, self.path)


def root_id(db: Connection, machine: str, provider: str, path: str) -> int:
    """The id of a root, which is stored first if it is new."""
    key = (machine, provider, path)
    row = db.execute("SELECT id FROM roots WHERE machine = ? AND provider = ? AND path = ?", key).fetchone()
    if row:
        return int(row[0])
    return db.execute("INSERT INTO roots (machine, provider, path) VALUES (?, ?, ?)", key).lastrowid or 0


def stored_roots(db: Connection) -> list[StoredRoot]:
    return [StoredRoot(*row) for row in db.execute("SELECT id, machine, provider, path, account FROM roots")]


def stored_accounts(db: Connection) -> dict[str, Account]:
    return {row[0]: Account(*row) for row in db.execute("SELECT id, kind, label, color FROM accounts ORDER BY id")}


def machine_names(db: Connection) -> dict[str, str]:
    return dict(db.execute("SELECT id, name FROM machines"))


def assign_account(db: Connection, root: int, account: Account) -> None:
    db.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?)", account)
    db.execute("UPDATE roots SET account = ? WHERE id = ?", (account.id, root))
    next_generation(db)


def name_machine(db: Connection, machine: str, name: str) -> None:
    db.execute(
        "INSERT INTO machines (id, name) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET name = ?2", (machine, name)
    )
    next_generation(db)


def machine_people(db: Connection) -> dict[str, str]:
    """The person of each machine that names one."""
    return dict(db.execute("SELECT id, person FROM machines WHERE person != ''"))


def set_person(db: Connection, machine: str, person: str) -> None:
    db.execute("UPDATE machines SET person = ? WHERE id = ?", (person, machine))
    next_generation(db)
