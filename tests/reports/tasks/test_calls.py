import pytest

from adeusage_tui.reports.tasks.calls import calls_of
from adeusage_tui.reports.tasks.cost_breakdown import cost_breakdown
from adeusage_tui.reports.tasks.tree import task_node
from tests.made_tasks import CENT, MINUTE, NOW, call, failure, full_id, main_thread, sub_agent
from tests.support import add_calls


def rows_of(workspace, name):
    return workspace.ask(lambda view: calls_of(view, task_node(view, full_id(name)), whole=True))


@pytest.mark.parametrize(
    ("marks", "is_fork", "numbers"),
    [
        pytest.param([(0, 0), (1, 7), (1, 7), (3, 9)], False, [0, 1, 1, 3], id="a prompt without a call"),
        pytest.param([(1, 7), (2, 8), (1, 9), (2, 10)], False, [1, 2, 3, 4], id="two files"),
        pytest.param([(1, 7), (1, 8)], False, [1, 2], id="two files of one prompt"),
        pytest.param([(1, 0), (2, 0), (0, 0), (1, 0)], False, [1, 2, 2, 3], id="no keys"),
        pytest.param([(1, 7), (2, 8), (1, 7), (2, 8)], False, [1, 2, 2, 2], id="a late call"),
        pytest.param([(1, 7), (0, 8), (2, 8), (0, 7)], False, [1, 2, 2, 2], id="compactions"),
        pytest.param([(4, 7), (5, 8)], True, [1, 2], id="a fork"),
    ],
)
def test_prompt_numbers_of_a_main_thread(workspace, marks, is_fork, numbers):
    calls = [call("s", 60 - at, prompt=prompt, prompt_key=key) for at, (prompt, key) in enumerate(marks)]
    add_calls(workspace, calls, [main_thread("s", forked_from="claude:origin" * is_fork)])
    assert [row.prompt for row in rows_of(workspace, "s")] == numbers


def test_a_sub_agent_answers_the_prompt_that_it_names_or_else_the_one_that_started_it(workspace):
    calls = [
        call("s", 60, prompt=1, prompt_key=7),
        call("s", 50, prompt=2, prompt_key=8),
        call("s", 40, prompt=3, prompt_key=9),
        call("named", 30, prompt_key=7),
        call("timed", 20, prompt=5),
    ]
    agents = [sub_agent("named", "s"), sub_agent("boss", "s"), sub_agent("timed", "boss", started_at=NOW - 45 * MINUTE)]
    add_calls(workspace, calls, [main_thread("s"), *agents])
    assert [row.prompt for row in rows_of(workspace, "s")] == [1, 2, 3, 1, 2]


def test_a_sub_agent_takes_its_number_once_the_root_answers_the_same_prompt(workspace):
    calls = [call("s", 90, prompt=1, prompt_key=7), call("a", 60, prompt_key=8)]
    add_calls(workspace, calls, [main_thread("s"), sub_agent("a", "s")])
    assert [row.prompt for row in rows_of(workspace, "a")] == [1]
    add_calls(workspace, [call("s", 1, prompt=2, prompt_key=8)])
    assert [row.prompt for row in rows_of(workspace, "a")] == [2]


def test_a_new_call_leaves_the_earlier_rows_as_they_are(workspace):
    add_calls(workspace, [call("s", 90), call("s", 60)])
    before = rows_of(workspace, "s")
    add_calls(workspace, [call("s", 1, requested_at=NOW - 2 * MINUTE)])
    *earlier, new = rows_of(workspace, "s")
    assert earlier == before
    assert (new.turn, new.at) == (3, NOW - 2 * MINUTE)


GPT = {"model": "gpt-5.5"}
WRITE = {"cache_write": 100_000}
HOUR_WRITE = {**WRITE, "cache_write_1h": 100_000}


# Per million tokens Sonnet 4.6 asks $0.30 to read, $3.75 to write and $6 to write for an hour; GPT-5.5 $0.50 and $5.
@pytest.mark.parametrize(
    ("first", "pause", "second", "tokens", "cents", "cause"),
    [
        (WRITE, 6, WRITE, 100_000, 34.5, "idle"),
        (WRITE, 4, WRITE, 100_000, 34.5, "mid-turn"),
        (WRITE, 4, {**WRITE, "prompt": 1}, 100_000, 34.5, "turn-start"),
        (WRITE, 6, {"cache_read": 100_000, "cache_write": 5000}, 0, 0, ""),
        (WRITE, 1, {"cache_read": 99_900, "cache_write": 5000}, 0, 0, ""),
        (WRITE, 6, {"cache_read": 20_000, "cache_write": 90_000}, 80_000, 27.6, "idle"),
        (WRITE, 1, {**WRITE, "after_compaction": True}, 100_000, 34.5, "compaction"),
        (WRITE, 6, {**WRITE, "model": "claude-haiku-4-5"}, 100_000, 11.5, "model"),
        (HOUR_WRITE, 30, HOUR_WRITE, 100_000, 57, "mid-turn"),
        (HOUR_WRITE, 61, HOUR_WRITE, 100_000, 57, "idle"),
        ({"input": 100_000}, 61, {"input": 100_000}, 0, 0, ""),
        ({**GPT, "input": 10_000, "cache_read": 90_000}, 20, {**GPT, "input": 110_000}, 100_000, 45, "idle"),
    ],
)
def test_a_rebuild_is_marked_with_its_price_and_cause(workspace, first, pause, second, tokens, cents, cause):
    calls = [call("s", 100, output=0, **first), failure("s", 100.1 - pause), call("s", 100 - pause, **second)]
    add_calls(workspace, calls)
    assert [(row.rebuilt, row.rebuild_cost, row.cause) for row in rows_of(workspace, "s")] == [
        *[(0, 0, "")] * 2,
        (tokens, round(cents * CENT), cause),
    ]


def spending(workspace):
    rows = rows_of(workspace, "s")
    return workspace.ask(lambda view: cost_breakdown(view, rows, {"claude:s": "main thread", "claude:a": "Explore"}))


def cents(shares):
    return {share.key: share.tally.cost / CENT for share in shares}


def test_spending_by_model_role_prompt_and_kind(workspace):
    calls = [
        call("s", 60, prompt=1, input=10_000, cache_write=100_000, searches=2),
        call("a", 50, model="claude-haiku-4-5", cache_read=100_000),
        call("s", 40, prompt=2, cache_write=100_000),
        call("s", 30, prompt=2, model="mystery", charge=7 * CENT),
    ]
    add_calls(workspace, calls, [main_thread("s"), sub_agent("a", "s")])
    spent = spending(workspace)
    assert cents(spent.by_model) == {"claude-sonnet-4-6": 83, "mystery": 7, "claude-haiku-4-5": 1.5}
    assert cents(spent.by_role) == {"main thread": 90, "Explore": 1.5}
    assert cents(spent.by_prompt) == {1: 45.5, 2: 46}
    kinds = {"input": 3, "cache read": 1, "cache write": 75, "output": 3.5}
    assert cents(spent.by_kind) == {**kinds, "web searches": 2, "billed by the vendor": 7}
    assert spent.rebuilds == (1, 99_000, 34_155 * CENT // 1000, 0)  # the first answer's 1,000 tokens are new


def test_spending_follows_a_long_task_as_it_grows_and_as_its_past_changes(workspace):
    add_calls(workspace, [call("s", 10 + minute) for minute in range(2100)])
    assert spending(workspace).total.cost == 3150 * CENT
    for minutes_ago, total in ((1, 3153), (1500.5, 3156)):
        add_calls(workspace, [call("s", minutes_ago, output=2000)])
        assert spending(workspace).total.cost == total * CENT
