from functools import reduce

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields, replace

from adeusage_tui.core.rows import Call, Root, Task
from adeusage_tui.ledger.merge import merge_calls, merge_tasks
from adeusage_tui.ledger.meta import revision
from adeusage_tui.ledger.writer import add_tombstones
from tests.lines import NOON
from tests.support import add_calls, ledger_calls

CALL = Call(1, NOON, "claude:b", "m", output=5)
VALUES = {int: (0, 1, 2), str: ("", "a", "b"), bool: (False, True), Root: (Root("m", "p", "1"), Root("m", "p", "2"))}


def sightings(base):
    """Rows that differ in a few fields only, so that ties are common."""
    changes = [(field.name, value) for field in fields(base)[1:] for value in VALUES[field.type]]
    row = st.lists(st.sampled_from(changes), max_size=3).map(lambda pairs: replace(base, **dict(pairs)))
    return st.lists(row, min_size=2, max_size=4)


@settings(max_examples=200)
@given(
    st.tuples(st.just(merge_calls), sightings(CALL)) | st.tuples(st.just(merge_tasks), sightings(Task("t"))),
    st.randoms(),
)
def test_order_and_repetition_change_nothing(case, random):
    merge, rows = case
    assert reduce(merge, random.sample(rows * 2, 2 * len(rows))) == reduce(merge, rows)


def test_counts_are_the_highest_of_each_field():
    merged = merge_calls(replace(CALL, input=9, output=2), replace(CALL, input=3, output=400, truncated=True))
    assert (merged.input, merged.output, merged.truncated) == (9, 400, True)


def test_a_newer_reader_may_lower_the_counts_but_its_copy_does_not_take_the_call():
    merged = merge_calls(CALL, replace(CALL, output=1, version=2, placed_version=2, task="claude:a", copied=True))
    assert (merged.output, merged.task) == (1, "claude:b")


def test_the_best_sighting_is_no_copy_then_earliest_then_no_fork_then_lowest_task():
    ranked = [
        replace(CALL, task="claude:y"),
        replace(CALL, task="claude:z"),
        replace(CALL, task="claude:x", secondary=True),
        replace(CALL, task="claude:w", at=NOON + 1),
        replace(CALL, task="claude:v", at=NOON - 1, copied=True),
    ]
    assert [reduce(merge_calls, ranked[start:]).task[-1] for start in range(5)] == list("yzxwv")


def test_every_field_survives_the_ledger(workspace):
    values = {int: lambda n: NOON + n, str: lambda n: f"claude:{n}", bool: lambda _: True}
    call = Call(**{f.name: values[f.type](n) for n, f in enumerate(fields(Call)) if f.type in values})
    add_calls(workspace, [call])
    assert ledger_calls(workspace) == [call]


def test_storing_the_same_again_changes_no_revision(workspace):
    add_calls(workspace, [replace(CALL)], [Task("claude:b", "b")])
    before = workspace.ask(lambda view: revision(view.db))
    add_calls(workspace, [replace(CALL)], [Task("claude:b", "b")])
    assert workspace.ask(lambda view: revision(view.db)) == before


def test_a_tombstone_wins_whether_it_comes_first_or_last(workspace):
    add_calls(workspace, [replace(CALL, key=1), replace(CALL, key=3)])
    with workspace.writing() as db:
        add_tombstones(db, [1, 2])
    add_calls(workspace, [replace(CALL, key=1), replace(CALL, key=2)])
    assert [call.key for call in ledger_calls(workspace)] == [3]
