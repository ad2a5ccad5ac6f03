"""Gives the ledger's tables the columns that the row types declare."""

from collections.abc import Iterator
from sqlite3 import Connection

from adeusage_tui.core.fields import Field
from adeusage_tui.core.rows import Root
from adeusage_tui.ledger.tables import EXTRA_TABLES, call_fields, column_list, declared_columns

# What the tables without a row type have gained since format 1.
_PLAIN_COLUMNS = {
    "tombstones": {"reason": ("TEXT", "'forgotten'"), "version": ("INTEGER", "0")},
    "machines": {"person": ("TEXT", "''")},
    "folders": {"remote": ("TEXT", "''"), "state": ("TEXT", "''")},
}


def lacks_columns(db: Connection) -> bool:
    return any(_missing_columns(db, table) for table in (*declared_columns(), *_PLAIN_COLUMNS))


def add_declared_columns(db: Connection) -> None:
    """Adds the missing tables, columns and indexes. Rows that are already there get each field's default."""
    for extra in EXTRA_TABLES:
        key = ", ".join(f'"{name}"' for name in extra.key)
        db.execute(f"CREATE TABLE IF NOT EXISTS {extra.name} ({key}, PRIMARY KEY ({key})) WITHOUT ROWID")
    for table in (*declared_columns(), *_PLAIN_COLUMNS):
        for name, (sql_type, default) in _missing_columns(db, table).items():
            db.execute(f'ALTER TABLE {table} ADD COLUMN "{name}" {sql_type} NOT NULL DEFAULT {default}')
    for extra in EXTRA_TABLES:
        for column in {"at", extra.series, extra.call_key, extra.task_id} - {"", extra.key[0]}:
            db.execute(f'CREATE INDEX IF NOT EXISTS {extra.name}_by_{column} ON {extra.name} ("{column}")')
    db.execute("DROP INDEX IF EXISTS call_types_by_value")
    db.execute(f"CREATE UNIQUE INDEX call_types_by_value ON call_types ({column_list(call_fields('call_types'))})")


def show_as_current(db: Connection) -> None:
    """Lets this connection read an older ledger without changing it, through views that hide its own tables."""
    for table, query in list(_views(db)):
        db.execute(f"CREATE TEMP VIEW {table} AS {query}")


def _views(db: Connection) -> Iterator[tuple[str, str]]:
    """The name and query of a view for each table that lacks columns, or is missing.

    Format 1 called call types `kinds`.
    """
    renamed = {"call_types": "kinds"} if _columns_in(db, "kinds") else {}
    for table in (*declared_columns(), *_PLAIN_COLUMNS):
        source = renamed.get(table, table)
        added = [f'{default} AS "{name}"' for name, (_, default) in _missing_columns(db, table, source).items()]
        added += ["kind AS call_type"] if renamed and table == "calls" else []
        if not _columns_in(db, source):
            yield table, f"SELECT {', '.join(added)} WHERE 0"
        elif added:
            yield table, f"SELECT *, {', '.join(added)} FROM main.{source}"


def _columns_in(db: Connection, table: str) -> list[str]:
    return [name for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})")]


def _missing_columns(db: Connection, table: str, source: str = "") -> dict[str, tuple[str, str]]:
    """The SQL type and default of each column that a table lacks. `source` is its name in the file, if that differs."""
    present = _columns_in(db, source or table)
    if table in _PLAIN_COLUMNS:
        return {name: column for name, column in _PLAIN_COLUMNS[table].items() if name not in present}
    return {field.name: _column_of(field) for field in declared_columns()[table] if field.name not in present}


def _column_of(field: Field) -> tuple[str, str]:
    if field.type in (int, bool, Root):
        return "INTEGER", str(int(field.default)) if isinstance(field.default, int) else "0"
    return "TEXT", "''" if field.is_required else f"'{field.default}'"
