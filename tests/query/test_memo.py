from itertools import count

import pytest

from tests.made_tasks import MINUTE, NOW, call
from tests.support import add_calls


@pytest.fixture
def workspace(open_workspace):
    return open_workspace(clock=lambda: NOW)


def test_an_answer_about_the_past_is_made_again_only_when_the_past_changes(workspace):
    answers, seen = count(), []
    for minutes_ago in (120, 60, 1, 61):
        add_calls(workspace, [call("a", minutes_ago)])
        seen.append(workspace.ask(lambda view: view.memo.of_past("past", NOW - 60 * MINUTE, answers.__next__)))
    assert seen == [0, 0, 0, 1]


def test_only_the_keys_last_asked_for_are_kept(workspace):
    answered = []
    with workspace.reading() as view:
        for keys in ("ab", "bc", "a"):
            assert list(view.memo.for_each("letters", keys, answered.append)) == list(keys)
    assert answered == ["a", "b", "c", "a"]


def test_a_value_whose_update_failed_is_made_anew(workspace):
    with workspace.reading() as view:
        view.memo.kept("list", list).append("half done")
        with pytest.raises(ZeroDivisionError):
            view.memo.kept("list", list, lambda value, changes: 1 / 0)
        assert view.memo.kept("list", list) == []
