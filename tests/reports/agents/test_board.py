import pytest

from adeusage_tui.core import items
from adeusage_tui.core.activity import Activity
from adeusage_tui.core.rows import Call, Root, Task
from adeusage_tui.ledger.accounts import name_machine, set_person
from adeusage_tui.query.filters import Filters
from adeusage_tui.reports.agents.board import agent_document, agents_of
from tests.reports.plans import USD, Plans, at
from tests.support import add_calls

_CACHED = '[prices."cached"]\ninput = 10\noutput = 10\ncache_read = 1\ncache_write = 12\ncache_write_1h = 20\n'


def document(plans):
    (agent,) = plans.ask(agents_of)
    return agent_document(agent, at(plans.minute))


def tool_calls(task, start, tools):
    """A call every second, each after a result of the tool named by a letter, or after a prompt for a space."""
    entries = ([(items.USER, 9, "")] if tool == " " else [(items.TOOL, 9, tool)] for tool in tools)
    return [
        Call(at(start) + 1000 * number, at(start) + 1000 * number, task, "big", input=1, items=packed, item_names=names)
        for number, (packed, names) in enumerate(map(items.packed, entries))
    ]


def test_cost_and_rate_take_in_the_sub_agents(plans):
    plans.spend({-200: 7, -11: 2, -9: 1})
    helper = Task("claude:a@one", "one", "a", "claude:one")
    add_calls(plans.workspace, [Call(-1, at(-1), helper.id, "big", input=500_000)], [helper])
    assert (document(plans).cost, document(plans).cost_per_hour_usd) == ("10.5", 9)


def test_an_unknown_price_is_no_rate_of_zero(plans):
    plans.spend({-1: 1}, model="acme-coder-9")
    assert (document(plans).cost, document(plans).cost_per_hour_usd) == (None, None)


@pytest.mark.parametrize(
    ("counts", "warm_minutes", "cooling_usd"),
    [
        ({"cache_read": 90_000, "cache_write": 10_000}, 5, 1.1),
        ({"cache_read": 90_000, "cache_write": 10_000, "cache_write_1h": 10_000}, 60, 1.9),
        ({"cache_read": 90_000, "input": 10_000}, 5, 0.9),
    ],
)
def test_cooling_costs_the_prompt_again_less_a_cache_hit(open_workspace, places, counts, warm_minutes, cooling_usd):
    plans = Plans(open_workspace, places)
    places.config_file.write_text(places.config_file.read_text() + _CACHED)
    plans.workspace.reload()
    add_calls(plans.workspace, [Call(1, at(-1), "claude:one", "cached", **counts)])
    assert (document(plans).cache_warm_until, document(plans).cooling_cost_usd) == (at(warm_minutes - 1), cooling_usd)
    plans.minute = warm_minutes - 1
    assert all(agent_document(one, at(plans.minute)).cooling_cost_usd is None for one in plans.ask(agents_of))


@pytest.mark.parametrize(("quarters", "dollars", "is_fast"), [(30, 1.3, False), (30, 1.4, True), (5, 50, False)])
def test_a_burn_rate_is_marked_above_twice_the_users_high(plans, quarters, dollars, is_fast):
    plans.spend({-1440 - 15 * quarter: 1 for quarter in range(quarters)}, task="old")  # $4 an hour
    plans.spend({-1: dollars})
    assert document(plans).burns_fast is is_fast
    assert plans.ask(agents_of)[0].high_burn == (4 * USD if is_fast else None)


@pytest.mark.parametrize(
    ("now", "marked"),
    [
        ("rrr" + "b" * 12, ("b", 12, 3)),
        ("b" * 9, None),  # longer than usual, but too short to matter
        ("x" * 15, None),  # usual for that tool
        ("x" * 16, ("x", 16, 15)),
        ("b" * 12 + " b", None),
        ("b" * 12 + "r", None),
    ],
)
def test_a_run_of_one_tool_is_marked_if_it_is_long_for_this_user(plans, now, marked):
    history = tool_calls("claude:old", -1440, ("bbbr" + "x" * 15 + " ") * 25)
    add_calls(plans.workspace, history + tool_calls("claude:one", -1, now))
    assert plans.ask(agents_of)[0].long_run == marked


@pytest.mark.parametrize(("person", "marked"), [("Ann", ("b", 12, 3)), ("Sam", None)])
def test_habits_include_the_users_other_machine_but_not_a_teammates(open_workspace, places, person, marked):
    plans = Plans(open_workspace, places, 'person = "Ann"')
    with plans.workspace.writing() as db:
        name_machine(db, "desk", "desk")
        set_person(db, "desk", person)
    history = tool_calls("claude:old", -1440, "bbbr" * 25)
    for call in history:
        call.root = Root("desk", "claude", "/.claude")
    add_calls(plans.workspace, history + tool_calls("claude:one", -1, "b" * 12))
    assert plans.ask(agents_of)[0].long_run == marked


def test_without_a_history_no_run_is_long(plans):
    add_calls(plans.workspace, tool_calls("claude:one", -1, "b" * 40))
    assert plans.ask(agents_of)[0].long_run is None


def test_another_machines_task_is_unknown_and_a_teammates_is_no_agent(plans):
    with plans.workspace.writing() as db:
        name_machine(db, "desk", "desk")
        name_machine(db, "theirs", "theirs")
        set_person(db, "theirs", "Sam")
    roots = {name: Root(name, "claude", "/.claude") for name in ("desk", "theirs")}
    add_calls(plans.workspace, [Call(len(name), at(-1), f"claude:{name}", root=root) for name, root in roots.items()])
    assert [(one.task, one.activity) for one in plans.ask(agents_of)] == [
        ("claude:desk", Activity("unknown", "elsewhere", at(-1)))
    ]


def test_filters_narrow_the_board(plans):
    plans.spend({-1: 1})
    plans.spend({-1: 1}, "codex", "two", "api")
    assert [one.task for one in plans.ask(lambda view: agents_of(view, Filters(projects=("/code/api",))))] == [
        "codex:two"
    ]


def test_the_session_is_the_clis_own_id(plans):
    add_calls(plans.workspace, [Call(1, at(-1), "goose:20261226_1~0123abcd", "big", input=1)])
    assert document(plans).session == "20261226_1"


@pytest.mark.parametrize(("model", "is_estimate"), [("claude-sonnet-4-6", False), ("gpt-6.3-astra", True)])
def test_only_claudes_cache_has_a_sure_lifetime(plans, model, is_estimate):
    add_calls(plans.workspace, [Call(1, at(-1), "claude:one", model, cache_write=9_000)])
    assert plans.ask(agents_of)[0].last_call.warm_is_estimate == is_estimate
