from random import Random

import pytest

from adeusage_tui import Usage
from adeusage_tui.core import items
from adeusage_tui.core.money import UNITS_PER_USD, Currency
from adeusage_tui.query.request import Request
from adeusage_tui.reports.savings import digests, listing
from adeusage_tui.reports.savings.changes import Amount
from adeusage_tui.reports.savings.cheaper_models import _BELOW_LARGE, _BELOW_MEDIUM, cheaper_model
from adeusage_tui.reports.savings.documents import saving_document
from adeusage_tui.reports.savings.listing import savings_listing
from adeusage_tui.reports.savings.savings import savings_of
from adeusage_tui.reports.savings.wording import amount_text
from tests.made_tasks import NOW, call, main_thread, sub_agent
from tests.reports.plans import Plans
from tests.reports.savings.simulation import Turn, as_calls, simulate
from tests.support import add_calls, install

OPUS = "claude-opus-4-8"  # $5 for a million tokens of input, $0.50 read, $6.25 written and $25 of output


def savings(workspace, **asked):
    found = workspace.ask(lambda view: savings_of(view, Request.parse(**asked)))
    return {saving.id: saving_document(saving) for saving in found.savings}


def with_items(one, *entries):
    one.items, one.item_names = items.packed(list(entries))
    return one


def test_a_tidy_session_has_no_saving(workspace, cli):
    add_calls(workspace, as_calls(simulate([Turn(1, 2_000, 900)] * 10, 5), "claude-sonnet-4-6", 5))
    assert cli("savings", "--period", "all", "--json") == []
    assert "Nothing would have saved 1% or more" in cli("savings", "--period", "all")


@pytest.mark.parametrize(("other_calls", "is_listed"), [(98, True), (99, False)])
def test_a_saving_under_one_percent_is_left_out(workspace, other_calls, is_listed):
    add_calls(workspace, [call("fast", speed="fast"), *(call(f"t{at}") for at in range(other_calls))])
    assert ("standard-speed" in savings(workspace)) == is_listed


def test_standard_speed_is_exact_and_has_each_clis_own_setting(workspace):
    priority = call("codex:c", model="gpt-5.4", tier="priority", output=100_000)
    add_calls(workspace, [call("s", model=OPUS, speed="fast", output=100_000), priority])
    saving = savings(workspace)["standard-speed"]
    assert (saving.low_usd, saving.high_usd, saving.basis, saving.tasks) == (4, 4, "exact", ["claude:s", "codex:c"])
    assert [(one.provider, one.high_usd) for one in saving.changes] == [("claude", 2.5), ("codex", 1.5)]
    assert "`/fast`" in saving.changes[0].action
    assert "service_tier" in saving.changes[1].action
    assert savings(workspace, providers="codex")["standard-speed"].high_usd == 1.5


def test_the_command_lists_each_detail_and_names_the_tasks(workspace, cli):
    task = main_thread("s")
    task.title = "Mend the cart"
    add_calls(workspace, [call("s", model=OPUS, speed="fast", output=100_000)], [task])
    lines = [line.strip() for line in cli("savings", "--period", "all").splitlines()]
    assert {f"$2.50  {OPUS}", "$2.50  s  Mend the cart"} <= set(lines)


def test_a_slower_tier_is_no_saving_and_no_loss(workspace):
    add_calls(workspace, [call("codex:c", model="gpt-5.4", tier=tier) for tier in ("flex", "flex", "priority")])
    assert savings(workspace)["standard-speed"].high_usd == 0.015


def test_long_context_rates(workspace):
    add_calls(workspace, [call(f"codex:{size}", model="gpt-5.4", input=size, output=0) for size in (272_000, 400_000)])
    saving = savings(workspace)["long-context-rates"]
    assert (saving.high_usd, saving.tasks) == (1, ["codex:400000"])
    assert "model_auto_compact_token_limit = 252000" in saving.action


def test_cheaper_models_are_bounds_and_the_smallest_are_for_sub_agents(workspace):
    calls = [call("s", model=OPUS), call("sonnet"), call("errand"), call("huge", input=250_000, output=0)]
    calls += [call("codex:review", model="codex-auto-review")]
    tasks = [main_thread("s"), *(sub_agent(name, "s") for name in ("errand", "huge", "codex:review"))]
    add_calls(workspace, calls, tasks)
    found = savings(workspace)
    main, sub = found["cheaper-model"], found["cheaper-sub-agents"]
    assert (main.low_usd, main.high_usd, main.basis, main.tasks) == (0, 0.015, "upper-bound", ["claude:s"])
    assert (sub.high_usd, sub.tasks) == (0.01, ["claude:errand"])


def test_every_model_that_is_proposed_has_a_price_of_its_own(workspace):
    for _, model in (*_BELOW_LARGE, *_BELOW_MEDIUM):
        assert workspace.setup.prices.rates("", model, NOW, 0).basis == "exact", model


@pytest.mark.parametrize(
    ("name", "cheaper"),
    [
        ("claude-opus-4-5-20251101", "claude-sonnet-4-6"),
        ("us.anthropic.claude-opus-4-6-v1", "claude-sonnet-4-6"),
        ("claude-opus-4-7", "claude-sonnet-5"),
        ("gemini/gemini-2.5-pro", "gemini-2.5-flash"),
        ("gpt-5.5-pro", None),
        ("my-own-model", None),
    ],
)
def test_the_cheaper_model_of_a_price_entry(name, cheaper):
    assert cheaper_model(name, False) == cheaper


@pytest.mark.parametrize(("calls", "cap"), [(200, 200), (50, 150), (40, 100)])
def test_the_mildest_cap_that_saves_a_tenth_is_advised(workspace, calls, cap):
    work = [Turn(0, 20_000, 100), *[Turn(1, 1_000, 100), Turn(1, 1_000, 100), Turn(1, 2_000, 100)] * calls]
    add_calls(workspace, as_calls(simulate(work, 5), OPUS, 5))
    saving = savings(workspace)["compact-earlier"]
    assert (saving.title, saving.basis) == (f"Compact at {cap}K", "replay")
    assert f"`/autocompact {cap + 30}k`" in saving.action
    assert 0 < saving.low_usd < saving.high_usd


def test_main_threads_and_sub_agents_each_get_their_own_cache_lifetime(workspace):
    paused, busy = ([Turn(0, 100_000, 100), *[Turn(pause, 1_000, 100)] * 3] for pause in (10, 1))
    calls = [*as_calls(simulate(paused, 5), OPUS, 5), *as_calls(simulate(busy, 60), OPUS, 60, "errand")]
    add_calls(workspace, calls, [main_thread("s"), sub_agent("errand", "s")])
    found = savings(workspace)
    longer, shorter = found["cache-lifetime"].changes
    assert (longer.high_usd, '"promptCacheTtl": "1h"' in longer.action) == (1.356, True)
    assert (shorter.high_usd, '"subagentPromptCacheTtl": "5m"' in shorter.action) == (0.38625, True)
    rebuilds = found["cache-rebuilds"]  # 303,000 tokens written and not read
    assert (rebuilds.low_usd, rebuilds.high_usd, rebuilds.tasks) == (0, 1.74225, ["claude:s"])
    assert (rebuilds.basis, "before a break" in rebuilds.action) == ("upper-bound", True)


def test_a_large_result_costs_its_excess_in_every_call_that_carries_it(workspace):
    work = [Turn(0, 10_000, 0), Turn(1, 25_000, 0), *[Turn(1, 100, 0)] * 3]
    calls = as_calls(simulate(work, 5), OPUS, 5)
    with_items(calls[0], (items.START, 0, ""), (items.USER, 100, ""))
    for one, (size, tool) in zip(calls[1:], [(57_000, "Read"), *[(200, "Edit")] * 3], strict=True):
        with_items(one, (items.TOOL, size, tool))
    add_calls(workspace, calls)
    saving = savings(workspace)["smaller-tool-results"]
    assert saving.high_usd == pytest.approx(20_000 * (6.25 + 3 * 0.5) / 10**6)
    assert [part.name for part in saving.changes[0].details] == ["Read results"]


def test_what_one_task_used_is_not_called_unused_in_another(workspace):
    offers = [(items.MCP_TOOLS, 4_600, "figma"), (items.MCP_TOOLS, 4_600, "github"), (items.SKILL_OFFER, 2_300, "pdf")]
    start = [(items.START, 0, ""), *offers]
    first, second = (as_calls(simulate([Turn(0, 20_000, 0), Turn(1, 100, 0)], 5), OPUS, 5, name) for name in "ab")
    with_items(first[1], (items.MCP, 200, "github"))
    with_items(second[1], (items.TOOL, 200, "Read"))
    add_calls(workspace, [with_items(first[0], *start), first[1], with_items(second[0], *start), second[1]])
    found = savings(workspace)
    servers, skills = found["unused-mcp-servers"], found["unused-skills"]
    assert [part.name for part in servers.changes[0].details] == ["MCP figma definitions"]
    assert (servers.high_usd, skills.high_usd) == pytest.approx((2 * 2_000 * 6.75e-6, 2 * 1_000 * 6.75e-6))


@pytest.mark.parametrize(
    ("offer", "use"),
    [
        ((items.SKILL_OFFER, 4_600, "team:ship"), (items.SKILL, 200, "ship")),
        ((items.MCP_TOOLS, 4_600, "my_docs"), (items.MCP, 200, "my-docs")),
        ((items.MCP_TOOLS, 4_600, "docs"), (items.SKILL, 200, "mcp__docs__review")),
    ],
)
def test_what_was_used_under_another_spelling_is_not_called_unused(workspace, offer, use):
    first, second = as_calls(simulate([Turn(0, 20_000, 0), Turn(1, 100, 0)], 5), OPUS, 5)
    add_calls(workspace, [with_items(first, (items.START, 0, ""), offer), with_items(second, use)])
    assert [id for id in savings(workspace) if id.startswith("unused")] == []


def test_uncached_ends_are_not_made_a_saving_by_one_small_rebuild(workspace):
    counts = [(1_200, 0), *[(900, 300)] * 200, (1_100, 100)]
    made = (
        call("codex:c", 100 - at / 4, model="gpt-5.4", input=uncached, cache_read=read, output=0)
        for at, (uncached, read) in enumerate(counts)
    )
    add_calls(workspace, list(made))
    assert "cache-rebuilds" not in savings(workspace)


def test_calls_without_a_price_save_nothing(workspace, cli):
    add_calls(workspace, as_calls(simulate([Turn(10, 50_000, 100)] * 20, 5), "claude-nobody-knows", 5))
    assert savings(workspace) == {}
    assert "without a price" in cli("savings", "--period", "all")


def test_a_vendors_own_charge_scales_the_saving(workspace):
    add_calls(workspace, [call("s", model=OPUS, speed="fast", output=100_000, charge=UNITS_PER_USD)])
    assert savings(workspace)["standard-speed"].high_usd == 0.5


@pytest.mark.parametrize(("period", "weeks"), [("today", 1), ("30d", (29 + 14 / 24) / 7)])
def test_a_subscriber_sees_the_share_of_a_week(open_workspace, places, period, weeks):
    plans = Plans(open_workspace, places)
    plans.spend(dict.fromkeys(range(-125, -20, 10), 10), "codex")
    fast = call("codex:fast", model="gpt-5.4", tier="priority", output=10**6)
    fast.at = plans.workspace.clock()
    add_calls(plans.workspace, [fast])
    plans.read({-130 + 10 * at: 5 * at for at in range(12)}, "codex", resets=3000, hours=168)  # $2 a percent
    (change,) = savings(plans.workspace, period=period)["standard-speed"].changes
    assert change.high_weekly_share == pytest.approx(15 / 200 / weeks, rel=1e-3)


def test_the_command_and_the_api_agree_on_a_recording(home, cli):
    expected = install("claude/fast-mode", home)
    printed = cli("savings", "--period", "all", "--json")
    with Usage(home) as usage:
        assert [saving.model_dump(mode="json") for saving in usage.savings(period="all")] == printed
    assert [saving["highUsd"] for saving in printed] == sorted((saving["highUsd"] for saving in printed), reverse=True)
    (saving,) = (saving for saving in printed if saving["id"] == "standard-speed")
    rates = {"input": 4, "cacheRead": 0.2, "cacheWrite": 5, "output": 20}  # of Opus 5.5, which fast mode doubles
    fast = [one for one in expected["calls"] if one.get("speed")]
    assert saving["highUsd"] == pytest.approx(sum(one[kind] * rates[kind] for one in fast for kind in rates) / 10**6)
    assert saving["tasks"] == [f"claude:{expected['calls'][0]['session']}"]


@pytest.mark.parametrize(
    ("low", "high", "text"), [(140.2, 159.9, "$140–160"), (0, 70, "≤ $70"), (2.5, 2.5, "$2.50"), (-3, -3, "-$3.00")]
)
def test_amounts_in_words(low, high, text):
    assert amount_text(Amount(round(low * UNITS_PER_USD), round(high * UNITS_PER_USD)), Currency()) == text


def odd_call(chance, minutes_ago):
    task, model = chance.choice([("a", OPUS), ("b", "claude-sonnet-4-6"), ("codex:c", "gpt-5.4"), ("a", "unpriced")])
    counts = {name: chance.choice([0, 7, 3_000, 350_000]) for name in ("input", "cache_read", "cache_write", "output")}
    counts["cache_write_1h"] = counts["cache_write"] // chance.choice([1, 3, 10**9])
    oddities = {"calls": 9, "charge": 10**9, "speed": "fast", "compaction": True, "after_compaction": True}
    odd = {name: value for name, value in oddities.items() if chance.random() < 0.1}
    return call(task, minutes_ago, model=model, **counts, **odd)


@pytest.mark.parametrize("seed", range(8))
def test_odd_calls_never_save_more_than_they_cost_and_live_figures_equal_fresh_ones(workspace, seed):
    chance, request = Random(seed), Request.parse("today")
    for minutes in (range(900, 300, -7), range(300, 0, -9), [650.5]):
        add_calls(workspace, [odd_call(chance, ago) for ago in minutes])
        live = workspace.ask(lambda view: savings_listing(view, request))
        assert live == workspace.ask(lambda view: savings_listing(view.with_own_caches(), request))
        cost = live.found.spent.cost
        assert sum(sum(bucket.costs.values()) for bucket in live.buckets) == cost
        assert {0 <= saving.amount.low <= saving.amount.high <= cost for saving in live.found.savings} == {True}


def test_preparing_leaves_nothing_to_walk(workspace, monkeypatch):
    monkeypatch.setattr(digests, "_CALLS_A_BATCH", 1)
    add_calls(workspace, [call(f"t{day}", day * 1440) for day in range(6)])
    steps = iter(lambda: workspace.ask(lambda view: listing.prepare_listing(view, Request.parse("today"))), False)
    assert len(list(steps)) == 2
    monkeypatch.delattr(digests, "Replay")
    assert workspace.ask(lambda view: savings_listing(view, Request())).found.spent.calls == 6
