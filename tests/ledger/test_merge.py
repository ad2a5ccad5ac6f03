from functools import reduce
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from adeusage_tui.core.fields import Rule, stored_fields
from adeusage_tui.core.rows import Call, Root, RunningTotal, Task, Tombstone
from adeusage_tui.ledger.merge import merge_calls, merge_rows, merge_tasks
from adeusage_tui.ledger.meta import revision
from adeusage_tui.ledger.tables import call_fields
from adeusage_tui.ledger.tombstones import add_tombstones
from adeusage_tui.ledger.writer import store
from tests.ledger.rows import filled
from tests.lines import NOON
from tests.support import add_calls, ledger_calls, ledger_tasks

CALL = Call(1, NOON, "claude:b", "m", output=5)
VALUES = {int: (0, 1, 2), str: ("", "a", "b"), bool: (False, True), Root: (Root("m", "p", "1"), Root("m", "p", "2"))}


def sightings(base):
    """Rows that differ in a few fields only, so that ties are common."""
    free = [field for field in stored_fields(type(base)) if field.stored.rule != Rule.ID and field.type in VALUES]
    changes = [(field.name, value) for field in free for value in VALUES[field.type]]
    row = st.lists(st.sampled_from(changes), max_size=4).map(lambda pairs: replace(base, **dict(pairs)))
    return st.lists(row, min_size=2, max_size=4)


@settings(max_examples=200)
@given(
    st.tuples(st.just(merge_calls), sightings(CALL))
    | st.tuples(st.just(merge_tasks), sightings(Task("t")) | sightings(Task("t", parent="p", title="t", started_at=1)))
    | st.tuples(st.just(merge_rows), sightings(RunningTotal(1, 1, NOON))),
    st.randoms(),
)
def test_order_and_repetition_change_nothing(case, random):
    merge, rows = case
    assert reduce(merge, random.sample(rows * 2, 2 * len(rows))) == reduce(merge, rows)


def merged(merge, *rows):
    """The result, which must be the same in every order."""
    first, *others = (reduce(merge, order) for order in permutations(rows))
    assert all(other == first for other in others)
    return first


@pytest.mark.parametrize("name", [
    "input", "cache_read", "cache_write", "cache_write_1h", "output", "reasoning", "calls", "searches",
    "largest_prompt", "charge",
])  # fmt: skip
def test_each_count_is_the_highest_also_from_the_worse_sighting(name):
    call = merged(merge_calls, replace(CALL, **{name: 9}, copied=True), replace(CALL, truncated=True))
    assert call == replace(CALL, **{name: 9}, truncated=True)


def test_final_counts_replace_a_first_guess_whole():
    guess, final = replace(CALL, input=9000, provisional=True), replace(CALL, input=10, cache_read=8990)
    assert merged(merge_calls, guess, final, replace(guess, output=50)) == final


def test_a_shortfall_stays_until_better_counts_come():
    assert merged(merge_calls, replace(CALL, shortfall="output"), CALL).shortfall == "output"
    assert not merged(merge_calls, replace(CALL, shortfall="output", provisional=True), CALL).shortfall


def test_a_known_time_outranks_an_earlier_guess():
    assert merged(merge_calls, CALL, replace(CALL, at=NOON - 5, approximate_date=True)) == CALL


def test_a_newer_reader_corrects_every_field_of_a_call():
    old = replace(CALL, tier="flex", error="500", folder="/a", version=1, placed_version=1)
    new = Call(1, NOON + 9, "claude:z", "other", "/b", output=1, version=2, placed_version=2)
    assert merged(merge_calls, old, new) == new


def test_a_newer_readers_unmarked_copy_in_a_fork_does_not_take_the_call():
    copy = replace(CALL, task="claude:a", secondary=True, version=2, placed_version=2)
    assert merged(merge_calls, CALL, copy).task == "claude:b"


OLD_TASK = Task("t", "s", parent="a", forked_from="f", title="Z", title_order=9, folder="/a", started_at=1, version=1)


def test_a_newer_reader_corrects_every_field_of_a_task():
    new = Task("t", "s", parent="b", title="A", title_order=1, folder="/b", started_at=2, version=2)
    assert merged(merge_tasks, OLD_TASK, new, Task("t", "s", version=2)) == new


def test_a_newer_readers_mere_mention_of_a_task_takes_nothing_away():
    task = merged(merge_tasks, OLD_TASK, Task("t", role="Explore", version=2))
    assert replace(task, version=1, older_versions={}) == replace(OLD_TASK, role="Explore")


def test_a_title_outlives_a_newer_readers_task_that_came_without_titles():
    assert merged(merge_tasks, OLD_TASK, replace(OLD_TASK, title="", title_order=0, version=2)).title == "Z"


def test_the_users_latest_name_for_a_task_holds_even_if_empty():
    named = Task("t", user_title="Mine", user_title_at=5)
    assert merged(merge_tasks, named, replace(OLD_TASK, version=2)).user_title == "Mine"
    assert merged(merge_tasks, named, Task("t", user_title_at=6)).user_title == ""


def test_a_newer_reader_may_lower_the_counts_but_its_copy_does_not_take_the_call():
    merged = merge_calls(CALL, replace(CALL, output=1, version=2, placed_version=2, task="claude:a", copied=True))
    assert (merged.output, merged.task) == (1, "claude:b")


def test_the_best_sighting_is_no_copy_then_no_fork_then_earliest_then_lowest_task():
    ranked = [
        replace(CALL, task="claude:y"),
        replace(CALL, task="claude:z"),
        replace(CALL, task="claude:x", at=NOON + 1),
        replace(CALL, task="claude:w", secondary=True),
        replace(CALL, task="claude:v", at=NOON - 1, copied=True),
    ]
    assert [reduce(merge_calls, ranked[start:]).task[-1] for start in range(5)] == list("yzxwv")


def test_every_field_survives_the_ledger(workspace):
    call, task = filled(Call), filled(Task)
    add_calls(workspace, [call], [task])
    assert (ledger_calls(workspace), ledger_tasks(workspace)) == ([call], {task.id: task})


def test_a_large_batch_is_merged_with_the_calls_that_are_known(workspace):
    add_calls(workspace, [replace(CALL, key=1, output=9), replace(CALL, key=2, output=1)])
    with workspace.writing() as db:
        root = ledger_calls(workspace)[0].root
        assert store(db, [replace(CALL, key=key, root=root) for key in range(1, 1201)]) == 1199
    assert {call.key: call.output for call in ledger_calls(workspace)} == {**dict.fromkeys(range(2, 1201), 5), 1: 9}


def test_a_calls_own_row_holds_only_numbers_and_its_items():
    """Flags, and text that calls share, belong in `call_types` or `origins`, where they take no room."""
    others = {field.name: field.type for field in call_fields("") if field.type is not int}
    assert others == {"items": str, "item_names": str}


def test_storing_the_same_again_changes_no_revision(workspace):
    add_calls(workspace, [replace(CALL)], [Task("claude:b", "b")])
    before = workspace.ask(lambda view: revision(view.db))
    add_calls(workspace, [replace(CALL)], [Task("claude:b", "b")])
    assert workspace.ask(lambda view: revision(view.db)) == before


def test_a_tombstone_wins_whether_it_comes_first_or_last(workspace):
    add_calls(workspace, [replace(CALL, key=1), replace(CALL, key=3)])
    with workspace.writing() as db:
        add_tombstones(db, [Tombstone(1), Tombstone(2)])
    add_calls(workspace, [replace(CALL, key=1), replace(CALL, key=2)])
    assert [call.key for call in ledger_calls(workspace)] == [3]


@pytest.mark.parametrize(("reason", "kept"), [("rejected", [2]), ("forgotten", [])])
def test_a_newer_reader_undoes_a_rejection_but_not_a_forget(workspace, reason, kept):
    for key, steps in enumerate(permutations([replace(CALL, version=1), replace(CALL, version=2), None])):
        for call in steps:
            with workspace.writing() as db:
                store(
                    db, [replace(call, key=key)] if call else [], rejected=[] if call else [Tombstone(key, reason, 1)]
                )
    assert [call.version for call in ledger_calls(workspace)] == kept * 6
