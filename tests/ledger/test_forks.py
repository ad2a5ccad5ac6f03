from itertools import permutations

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Task, Tombstone, key_of
from adeusage_tui.ledger.tombstones import add_tombstones
from tests.lines import NOON
from tests.support import add_calls, ledger_calls


def thread(name, origin, minute, echoes):
    at = NOON + minute * 60_000
    calls = [
        Call(echo ^ key_of(f"codex:{name}"), at + echo, f"codex:{name}", "m", output=1, echo=echo) for echo in echoes
    ]
    return calls, [Task(f"codex:{name}", name, forked_from=origin and f"codex:{origin}", started_at=at)]


CASES = {
    "a chain of forks": ([("a", "", 0, [1]), ("b", "a", 1, [1, 2]), ("c", "b", 2, [1, 2, 3])], "a1 b2 c3"),
    "two forks of a thread that is gone": ([("b", "a", 1, [1, 2]), ("c", "a", 2, [1, 3])], "b1 b2 c3"),
    "sub-agents with equal calls of their own": (
        [("a", "", 0, [1]), ("b", "a", 1, [5]), ("c", "a", 2, [5])],
        "a1 b5 c5",
    ),
    "unrelated threads with the same first call": ([("a", "", 0, [1]), ("b", "", 1, [1])], "a1 b1"),
    "a fork whose clock was behind": ([("a", "", 5, [1]), ("b", "a", 1, [1, 2])], "a1 b2"),
    "a loop of links": ([("a", "b", 0, [1]), ("b", "a", 1, [1, 2])], "a1 b2"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_call_without_an_id_counts_once_in_any_order(case, open_workspace, tmp_path):
    threads, expected = CASES[case]
    for number, order in enumerate(permutations(threads)):
        workspace = open_workspace(Places.under(tmp_path / str(number)))
        for one in order:
            add_calls(workspace, *thread(*one))
            counted = workspace.ask(lambda view: sum(cell.tally.calls for cell in view.all_cells()))
        assert sorted(f"{call.task[-1]}{call.echo}" for call in ledger_calls(workspace)) == expected.split()
        assert counted == len(expected.split())


def test_a_later_fork_does_not_bring_a_forgotten_call_back(workspace):
    calls, tasks = thread("a", "", 0, [1])
    add_calls(workspace, calls, tasks)
    with workspace.writing() as db:
        add_tombstones(db, [Tombstone(calls[0].key)])
    add_calls(workspace, *thread("b", "a", 1, [1, 2]))
    assert [call.echo for call in ledger_calls(workspace)] == [2]
