import sqlite3
import threading
from contextlib import closing

import pytest

from adeusage_tui.ledger.connection import open_ledger, transaction
from adeusage_tui.ledger.meta import next_generation, next_revision, set_meta
from adeusage_tui.ledger.side_by_side import side_by_side
from tests.systems import ON_WINDOWS


@pytest.fixture
def ledger(tmp_path):
    path = tmp_path / ("a # ledger.sqlite" if ON_WINDOWS else "a #? ledger.sqlite")
    with closing(open_ledger(path)) as db:
        set_meta(db, "word", "old")
        with transaction(db, "DEFERRED"):
            yield db, path


def queries(db, fails=False):
    """Four. The first waits until the second connection has done all that it will."""

    def query(number):
        def run(on):
            for thread in threading.enumerate() if number == 0 else ():
                if thread.name == "sums" and on is db:
                    thread.join()
            if fails and on is not db:
                raise sqlite3.OperationalError("disk I/O error")
            return number, on.execute("SELECT value FROM meta WHERE key = 'word'").fetchone()[0], on is db

        return run

    return [query(number) for number in range(4)]


def test_the_answers_of_both_connections_come_in_order(ledger):
    db, path = ledger
    answers = list(side_by_side(db, path, queries(db)))
    assert [answer[:2] for answer in answers] == [(number, "old") for number in range(4)]
    assert not any(on_first for *_, on_first in answers[1:])


@pytest.mark.parametrize("note_change", [next_revision, next_generation])
def test_a_later_write_is_not_seen(ledger, note_change):
    db, path = ledger
    with closing(open_ledger(path)) as writer, transaction(writer):
        set_meta(writer, "word", "new")
        note_change(writer)
    assert list(side_by_side(db, path, queries(db))) == [(number, "old", True) for number in range(4)]


@pytest.mark.parametrize("fault", ["no file", "a query fails"])
def test_what_the_second_connection_cannot_do_falls_to_the_first(ledger, fault):
    db, path = ledger
    answers = side_by_side(db, path.with_name("gone") if fault == "no file" else path, queries(db, fails=True))
    assert list(answers) == [(number, "old", True) for number in range(4)]
    assert not path.with_name("gone").exists()
