"""A table that is only declared and listed, as a later one would be."""

from typing import Annotated

import pytest
from msgspec import Struct

from adeusage_tui.core.fields import CallTime, Count, Key, Name, Rule, Stored
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.ledger import forget
from adeusage_tui.ledger.calls import select_rows
from adeusage_tui.ledger.tables import EXTRA_TABLES, ExtraTable
from adeusage_tui.ledger.writer import store
from tests.lines import NOON
from tests.support import add_calls


class Item(Struct):
    call: Annotated[Key, Stored(Rule.ID)]
    name: Annotated[Name, Stored(Rule.ID)]
    at: Annotated[CallTime, Stored(Rule.SIGHTING)]
    task: Annotated[Name, Stored(Rule.SIGHTING)]
    size: Annotated[Count, Stored(Rule.HIGHEST)] = 0


ITEMS = ExtraTable("items", "item", Item, call_key="call", task_id="task")


@pytest.fixture
def listed():
    EXTRA_TABLES.append(ITEMS)
    yield
    EXTRA_TABLES.remove(ITEMS)


def test_its_rows_merge_and_are_forgotten_with_their_call_or_task(listed, workspace):
    def sizes_after(*sizes):
        with workspace.writing() as db:
            for size in sizes:
                store(db, [], rows=[Item(key, "Read", NOON, f"claude:{key}", size) for key in (1, 2, 3)])
            return {item.call: item.size for item in select_rows(db, ITEMS, "1")}

    add_calls(workspace, [Call(key, NOON, f"claude:{key}", "m") for key in (1, 2, 3)], [Task("claude:2", "2")])
    assert sizes_after(5, 9, 7) == {1: 9, 2: 9, 3: 9}
    with workspace.writing() as db:
        forget.forget(db, forget.Removal({1}, {"claude:2"}))
    assert sizes_after() == sizes_after(9) == {3: 9}
