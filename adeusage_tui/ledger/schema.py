"""The steps that make the ledger's tables. A released step never changes; a new format is one more step.

After the last step, `columns` adds what the row types declare.
"""

from collections.abc import Callable
from sqlite3 import Connection

_FORMAT_1 = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO meta VALUES ('machine', lower(hex(randomblob(8))));

CREATE TABLE machines (id TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE accounts (id TEXT PRIMARY KEY, kind TEXT NOT NULL, label TEXT NOT NULL, color TEXT) WITHOUT ROWID;
CREATE TABLE roots (
    id INTEGER PRIMARY KEY,
    machine TEXT NOT NULL, provider TEXT NOT NULL, path TEXT NOT NULL,
    account TEXT NOT NULL DEFAULT '',
    UNIQUE (machine, provider, path)
);
CREATE TABLE folders (
    machine TEXT, path TEXT, repository TEXT NOT NULL,
    PRIMARY KEY (machine, path)
) WITHOUT ROWID;

-- What many calls share is stored once: where they were made, and of what kind they are.
CREATE TABLE origins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL, root INTEGER NOT NULL REFERENCES roots, folder TEXT NOT NULL, branch TEXT NOT NULL,
    UNIQUE (task, root, folder, branch)
);
CREATE TABLE kinds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL, speed TEXT NOT NULL, tier TEXT NOT NULL, geo TEXT NOT NULL, error TEXT NOT NULL,
    truncated INTEGER NOT NULL, compaction INTEGER NOT NULL, after_compaction INTEGER NOT NULL,
    copied INTEGER NOT NULL, secondary INTEGER NOT NULL, version INTEGER NOT NULL, placed_version INTEGER NOT NULL,
    UNIQUE (model, speed, tier, geo, error, truncated, compaction, after_compaction, copied, secondary, version,
            placed_version)
);
CREATE TABLE calls (
    key INTEGER NOT NULL UNIQUE, at INTEGER NOT NULL,
    origin INTEGER NOT NULL REFERENCES origins, kind INTEGER NOT NULL REFERENCES kinds,
    input INTEGER NOT NULL, cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL, output INTEGER NOT NULL, reasoning INTEGER NOT NULL, calls INTEGER NOT NULL,
    searches INTEGER NOT NULL, largest_prompt INTEGER NOT NULL, charge INTEGER NOT NULL,
    requested_at INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
    prompt INTEGER NOT NULL, prompt_key INTEGER NOT NULL, echo INTEGER NOT NULL,
    shadowed INTEGER NOT NULL DEFAULT 0 -- a fork's copy of a call that has no id, which no report counts
);
CREATE INDEX calls_by_time ON calls (at);
CREATE INDEX calls_by_origin ON calls (origin);
CREATE TABLE tombstones (key INTEGER PRIMARY KEY);

CREATE TABLE tasks (
    id TEXT PRIMARY KEY, session TEXT NOT NULL, agent TEXT NOT NULL, parent TEXT NOT NULL, forked_from TEXT NOT NULL,
    role TEXT NOT NULL, title TEXT NOT NULL, title_order INTEGER NOT NULL,
    folder TEXT NOT NULL, branch TEXT NOT NULL, started_at INTEGER NOT NULL,
    root INTEGER NOT NULL REFERENCES roots, revision INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX tasks_by_revision ON tasks (revision);
CREATE INDEX tasks_by_fork ON tasks (forked_from) WHERE forked_from != '';

-- The revision at which each quarter of an hour last changed, so that readers ask again for those alone.
CREATE TABLE changes (quarter INTEGER PRIMARY KEY, revision INTEGER NOT NULL);
CREATE INDEX changes_by_revision ON changes (revision);

CREATE TABLE files (
    path BLOB PRIMARY KEY, root INTEGER NOT NULL REFERENCES roots,
    stamp TEXT NOT NULL, version INTEGER NOT NULL, size INTEGER NOT NULL, modified_at INTEGER NOT NULL,
    offset INTEGER NOT NULL, lines INTEGER NOT NULL, mark INTEGER NOT NULL,
    calls INTEGER NOT NULL, expects_calls INTEGER NOT NULL, skipped INTEGER NOT NULL, state BLOB
);
CREATE INDEX file_stamps ON files (path, stamp);
CREATE INDEX files_by_yield ON files (calls > 0, root, modified_at, lines) WHERE expects_calls;
CREATE INDEX files_with_skips ON files (skipped) WHERE skipped > 0;
CREATE TABLE skipped (path BLOB, line INTEGER, reason TEXT, PRIMARY KEY (path, line, reason)) WITHOUT ROWID;

-- A gauge that stands still is one row, from its first sighting to its last. An unknown reset or length is 0.
CREATE TABLE readings (
    root INTEGER REFERENCES roots, scope TEXT, duration_ms INTEGER, resets_at INTEGER, used REAL, source TEXT,
    name TEXT NOT NULL, first_at INTEGER NOT NULL, last_at INTEGER NOT NULL,
    PRIMARY KEY (root, scope, duration_ms, resets_at, used, source)
) WITHOUT ROWID;
CREATE INDEX readings_by_time ON readings (root, scope, duration_ms, last_at);
CREATE TABLE facts (
    root INTEGER REFERENCES roots, name TEXT, value TEXT NOT NULL, at INTEGER NOT NULL,
    PRIMARY KEY (root, name)
) WITHOUT ROWID;
CREATE TABLE alerts (key TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
"""

_FORMAT_2 = """
ALTER TABLE calls RENAME COLUMN kind TO call_type;
ALTER TABLE kinds RENAME TO call_types;

-- Made anew without its UNIQUE constraint, which could never take more columns. An index takes its place.
CREATE TABLE copy (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL, speed TEXT NOT NULL, tier TEXT NOT NULL, geo TEXT NOT NULL, error TEXT NOT NULL,
    truncated INTEGER NOT NULL, compaction INTEGER NOT NULL, after_compaction INTEGER NOT NULL,
    copied INTEGER NOT NULL, secondary INTEGER NOT NULL, version INTEGER NOT NULL, placed_version INTEGER NOT NULL
);
INSERT INTO copy SELECT * FROM call_types;
DROP TABLE call_types;
ALTER TABLE copy RENAME TO call_types;

-- Format 1 took every currency to have cents. The next probe brings the right amount.
DELETE FROM facts WHERE name = 'extra_usage' AND substr(value, -3) IN ('JPY', 'KRW');

-- Format 1 kept no reasons, and what the user may have forgotten must never come back.
ALTER TABLE tombstones ADD COLUMN reason TEXT NOT NULL DEFAULT 'forgotten';
ALTER TABLE tombstones ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
"""


def _run(db: Connection, script: str) -> None:
    for statement in script.split(";\n"):  # executescript would commit first
        db.execute(statement)


def _make_format_1(db: Connection) -> None:
    _run(db, _FORMAT_1)


def _make_format_2(db: Connection) -> None:
    """Rewrites no call. The new names also stop a format-1 dashboard that is still open: each of its writes fails."""
    _run(db, _FORMAT_2)


STEPS: list[Callable[[Connection], None]] = [_make_format_1, _make_format_2]


def run_steps(db: Connection) -> None:
    """Runs inside the caller's transaction, so that a crash leaves the old format whole."""
    (found,) = db.execute("PRAGMA user_version").fetchone()
    for step in STEPS[found:]:
        step(db)
    db.execute(f"PRAGMA user_version = {len(STEPS)}")
