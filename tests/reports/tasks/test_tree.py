import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins
from msgspec.structs import asdict

from adeusage_tui.core.errors import InputError
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Task, Tombstone
from adeusage_tui.ledger.tombstones import add_tombstones
from adeusage_tui.query.filters import NO_FILTERS, Filters
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import add_up, total_of
from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.documents import task_document
from adeusage_tui.reports.tasks.listing import task_listing
from adeusage_tui.reports.tasks.lookup import find_task, short_ids
from adeusage_tui.reports.tasks.nodes import most_expensive_first, task_name, walk
from adeusage_tui.reports.tasks.running import running_tasks
from adeusage_tui.reports.tasks.tree import trees_with
from adeusage_tui.workspace import Workspace
from tests.made_tasks import CENT, DAY, MINUTE, NOW, call, failure, main_thread, sub_agent
from tests.support import add_calls


@pytest.fixture
def workspace(open_workspace):
    return open_workspace(clock=lambda: NOW)


def task_trees(view, start, end, filters=NO_FILTERS):
    return most_expensive_first(trees_with(view, view.cells(start, end, filters)))


def trees(workspace, start=0, filters=NO_FILTERS):
    return workspace.ask(lambda view: task_trees(view, start, NOW + DAY, filters))


def outline(workspace, **options):
    return [" " * depth + node.id.partition(":")[2] for depth, node in walk(trees(workspace, **options))]


def test_a_task_that_only_delegates_is_listed_and_one_without_any_call_is_not(workspace):
    tasks = [main_thread("boss"), sub_agent("a", "boss"), sub_agent("idle", "boss"), main_thread("empty")]
    add_calls(workspace, [call("a"), call("a")], tasks)
    assert outline(workspace) == ["boss", " a"]
    (boss,) = trees(workspace)
    assert (boss.own.calls, boss.all.calls, boss.all.cost) == (0, 2, 3 * CENT)


def test_tasks_that_only_calls_name_take_their_place_from_their_ids(workspace):
    add_calls(workspace, [call("s1"), call("helper@s1")])
    assert outline(workspace) == ["s1", " helper@s1"]
    assert [(node.session, node.agent) for _, node in walk(trees(workspace))] == [("s1", ""), ("s1", "helper")]


def test_an_orphan_is_a_root_until_its_parent_arrives(workspace):
    add_calls(workspace, [call("b")], [sub_agent("b", "a")])
    assert [task_document(top).parent for top in trees(workspace)] == [None]
    add_calls(workspace, [call("top", 90 * 1440)], [main_thread("top"), sub_agent("a", "top")])
    assert outline(workspace, start=NOW - DAY) == ["top", " a", "  b"]
    assert trees(workspace, NOW - DAY)[0].all.cost == 3 * CENT


def test_a_cycle_is_cut_at_its_lowest_id(workspace):
    tasks = [sub_agent("c", "b"), sub_agent("b", "d"), sub_agent("d", "c"), sub_agent("a", "d")]
    add_calls(workspace, [call(name) for name in "abcd"], tasks)
    assert outline(workspace) == ["b", " c", "  d", "   a"]


def test_a_chain_of_1500_sub_agents(workspace):
    tasks = [main_thread("0"), *(sub_agent(str(depth + 1), str(depth)) for depth in range(1500))]
    add_calls(workspace, [call("0", 70, prompt=1), *(call(task.id) for task in tasks[1:])], tasks)
    (top,) = trees(workspace)
    rows = workspace.ask(lambda view: calls_of(view, top, whole=True))
    assert (top.descendants, top.all.calls, [row.prompt for row in rows]) == (1500, 1501, [1] * 1501)


def test_a_period_chooses_trees_and_their_figures_cover_their_whole_lives(workspace):
    calls = [call("long", 40 * 1440), call("a"), call("old", 40 * 1440), call("other", model="claude-haiku-4-5")]
    add_calls(workspace, calls, [main_thread("long"), sub_agent("a", "long")])
    assert outline(workspace, start=NOW - DAY) == ["long", " a", "other"]
    assert trees(workspace, NOW - DAY)[0].all.calls == 2
    assert outline(workspace, filters=Filters(models=("claude-haiku-4-5",))) == ["other"]


def test_a_tree_that_did_not_change_is_not_built_again(workspace):
    add_calls(workspace, [call("quiet", 600), call("busy")])
    before = {top.id: top for top in trees(workspace)}
    add_calls(workspace, [call("busy", 1)])
    assert [(top.id, top is before[top.id]) for top in trees(workspace)] == [
        ("claude:busy", False),
        ("claude:quiet", True),
    ]


@pytest.mark.parametrize(
    ("calls", "cost", "unpriced"),
    [
        ([call("s", model="mystery"), failure("s")], None, 1),
        ([call("s", model="mystery"), call("s")], "0.015", 1),
        ([call("s", model="mystery"), call("s", output=0)], "0", 1),
        ([failure("s", model="")], "0", 0),
    ],
)
def test_cost_is_null_only_when_no_call_with_usage_is_priced(workspace, calls, cost, unpriced):
    add_calls(workspace, calls)
    sums = to_builtins(task_document(trees(workspace)[0]).all)
    assert (sums["cost"], sums["unpricedCalls"]) == (cost, unpriced)


def test_an_untitled_task_goes_by_its_start_its_most_expensive_model_and_its_latest_branch(workspace):
    calls = [call("s", 50, branch="main"), call("s", 10, model="claude-haiku-4-5", branch="fix")]
    add_calls(workspace, calls, [main_thread("s", started_at=NOW - 55 * MINUTE)])
    assert task_name(trees(workspace)[0], workspace.setup.zone) == "Dec 14 11:05 · claude-sonnet-4-6 · fix"


def test_the_board_sums_the_period_by_role_and_by_branch(workspace):
    calls = [call("s", 9000, branch="main"), call("s", branch="main"), call("a"), call("a"), call("b", branch="main")]
    agents = [sub_agent("a", "s", role="Explore", branch="fix"), sub_agent("b", "s", role="Explore")]
    add_calls(workspace, calls, [main_thread("s"), *agents])
    board = workspace.ask(lambda view: task_listing(view, Request(between=(NOW - DAY, NOW)))).totals
    assert board.spent.cost == 6 * CENT
    assert {share.key: share.tally.calls for share in board.by_role} == {"Explore": 3, "main thread": 1}
    assert {share.key: share.tally.calls for share in board.by_branch} == {("shop", "main"): 2, ("shop", "fix"): 2}


def test_running_tasks_have_their_whole_cost_context_and_cache(workspace):
    calls = [
        call("hourly", 9000, cache_write=5000, cache_write_1h=5000),
        call("hourly", 20, input=10, cache_read=5000, requested_at=NOW - 21 * MINUTE),
        call("a", 1, output=100_000),
        call("brief", 2, cache_write=3000),
        call("codex:unasked", 3, model="gpt-5.5", cache_read=2000, output=0),
        call("done", 6),
    ]
    add_calls(workspace, calls, [main_thread("hourly"), sub_agent("a", "hourly")])
    running = workspace.ask(running_tasks)
    assert [(state.task.id, state.task.all.calls, *state[1:4]) for state in running] == [
        ("claude:hourly", 3, 5010, NOW + 39 * MINUTE, False),
        ("claude:brief", 1, 3000, NOW + 3 * MINUTE, False),
        ("codex:unasked", 1, 2000, NOW + 2 * MINUTE, True),
    ]


IDS = ("claude:abc", "claude:abcdefgh-1", "claude:abcdefgh-2", "codex:abc", "codex:F00", "codex:-dash", "codex:x:y")


@pytest.fixture
def find(workspace):
    add_calls(workspace, [call(task) for task in IDS], [Task("codex:f0-idle")])
    return lambda typed: workspace.ask(lambda view: find_task(view, typed)).id


def test_an_id_works_whole_or_by_a_prefix_with_or_without_its_provider(find):
    typed = ["claude:abc", "ABCDEFGH-2", " codex:a ", "f"]
    assert list(map(find, typed)) == ["claude:abc", "claude:abcdefgh-2", "codex:abc", "codex:F00"]


def test_every_short_id_finds_its_task(workspace, find):
    short = workspace.ask(short_ids)
    assert [find(short[task]) for task in IDS] == list(IDS)
    assert not any(name.startswith("-") for name in short.values())


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("abcd", "several .*: claude:abcdefgh-1, claude:abcdefgh-2$"),
        ("abc", "several .*: claude:abc, codex:abc$"),
        ("abcdxfgh-2", "no task .* nearest: claude:abcdefgh-2, "),
        ("f0-idle", "made no calls"),
        (" ", "empty"),
    ],
)
def test_a_wrong_id_lists_near_ones(find, typed, message):
    with pytest.raises(InputError, match=message):
        find(typed)


NAMES = st.sampled_from("abcde")
MINUTES = st.sampled_from([1, 2, 20, 21, 100, 3000])
CALLS = st.builds(
    call,
    NAMES,
    MINUTES,
    model=st.sampled_from(["claude-sonnet-4-6", "claude-haiku-4-5", "mystery"]),
    input=st.integers(0, 300_000),
    cache_write=st.sampled_from([0, 50_000]),
    prompt=st.integers(0, 3),
    prompt_key=st.integers(0, 3),
    error=st.sampled_from(["", "500 api_error"]),
)
TASKS = st.builds(sub_agent, NAMES, NAMES, started_at=MINUTES.map(lambda ago: NOW - ago * MINUTE))
STEPS = st.lists(st.tuples(st.lists(CALLS, max_size=6), st.lists(TASKS, max_size=2), st.booleans()), max_size=6)


def everything(workspace, start):
    def ask(view):
        nodes = [node for _, node in walk(task_trees(view, start, NOW))]
        return [(task_document(node), list(map(asdict, calls_of(view, node, whole=True)))) for node in nodes]

    return workspace.ask(ask)


@given(STEPS)
def test_trees_add_up_and_are_the_same_however_they_were_reached(steps):
    with tempfile.TemporaryDirectory() as folder:
        places = Places.under(Path(folder), {})
        with closing(Workspace(places)) as live:
            for calls, tasks, removes in steps:
                add_calls(live, calls, tasks)
                everything(live, NOW - 10 * MINUTE)
                if removes and calls:
                    with live.writing() as db:
                        add_tombstones(db, [Tombstone(calls[0].key)])
                with closing(Workspace(places)) as fresh:
                    assert everything(live, NOW - 10 * MINUTE) == everything(fresh, NOW - 10 * MINUTE)
            with closing(Workspace(places)) as fresh:
                assert everything(live, 0) == everything(fresh, 0)
            live.ask(check_sums)


def check_sums(view):
    tops = task_trees(view, 0, NOW)
    assert add_up(top.all for top in tops) == total_of(view.all_cells())
    for _, node in walk(tops):
        own, whole = calls_of(view, node, whole=False), calls_of(view, node, whole=True)
        beneath = [row for child in node.children for row in calls_of(view, child, whole=True)]
        assert sorted(map(id, whole)) == sorted(map(id, own + beneath))
        assert (total_of(own), total_of(whole)) == (node.own, node.all)
        assert [row.turn for row in own] == list(range(1, len(own) + 1))
