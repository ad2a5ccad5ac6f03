from collections import Counter
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adeusage_tui.core import items
from adeusage_tui.core.clock import QUARTER_MS
from adeusage_tui.core.places import Places
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.tally import total_of
from adeusage_tui.reports.context import threads
from adeusage_tui.reports.context.documents import prompt_tokens
from adeusage_tui.reports.context.lives import item_lives
from adeusage_tui.reports.context.parts import parts_by_call, parts_in, parts_of, sums_by_bucket
from adeusage_tui.reports.context.steps import contexts
from adeusage_tui.reports.context.threads import selected_threads, threads_of
from adeusage_tui.workspace import Workspace
from tests.made_tasks import MINUTE, NOW, call, failure, full_id, main_thread
from tests.support import add_calls

MILLIONTH = 10**5  # of a dollar
OPUS = "claude-opus-4-7"  # a read costs 0.5, a write for an hour 10 and output 25
GPT = "gpt-5.5"  # input costs 5, a read 0.5 and output 30
START = (items.START, 0, "")


def period_parts(view, start, filters):
    return parts_of(view, selected_threads(view, start, NOW, filters))


def sent(minutes_ago, entries, task="s", model=OPUS, written=0, **fields):
    text, names = items.packed(entries)
    fields = {"cache_write": written, "cache_write_1h": written, **fields}
    return call(task, minutes_ago, model=model, items=text, item_names=names, **fields)


def user(tokens, token_bytes=2.3):
    return items.USER, round((tokens - 20) * token_bytes), ""


def calls_parts(workspace, task="s"):
    return workspace.ask(lambda view: list(parts_by_call(threads_of(view, [full_id(task)])[0].steps)))


def costs(parts):
    return {":".join(filter(None, part.label)): part.cost / MILLIONTH for part in parts.parts}


READ_THEN_SPLIT = [
    (100, [user(100), START], {"written": 30_000, "output": 200}),
    (99, [(items.TOOL, 11_000, "Read")], {"cache_read": 30_000, "written": 5200, "output": 100}),
    (29, [(items.TOOL, 4554, "Bash"), (items.TOOL, 2254, "Grep")], {"cache_read": 20_000, "written": 18_600}),
]


@pytest.fixture
def worked(workspace):
    add_calls(workspace, [sent(ago, entries, **{"output": 300, **counts}) for ago, entries, counts in READ_THEN_SPLIT])
    return calls_parts(workspace)


def test_one_item_is_exact(worked):
    assert costs(worked[1]) == {"base": 14_950, "user": 50, "output": 2000, "tool:Read": 50_000, "generation": 2500}
    accuracy = {part.label.kind: part.accuracy for part in worked[1].parts}
    assert (accuracy["tool"], accuracy["output"], accuracy["base"]) == ("exact", "exact", "estimated")


def test_a_split_after_the_cache_expired(worked):
    assert costs(worked[2]) == {
        "base": 14_950,
        "user": 50,
        "output": 1100,
        "tool:Read": 2500,
        "tool:Bash": 22_000,
        "tool:Grep": 11_000,
        "rebuild:idle": 144_400,
        "generation": 7500,
    }
    assert {part.label.name for part in worked[2].parts if part.accuracy == "split"} == {"Bash", "Grep"}


def test_an_item_costs_its_write_and_every_later_read(worked, workspace):
    def lives(start):
        found = workspace.ask(lambda view: item_lives(view, selected_threads(view, start, NOW)))
        return [(life.label.name, life.turn, life.tokens, life.calls, life.cost / MILLIONTH) for life in found]

    assert lives(0) == [("Read", 2, 5000, 2, 52_500), ("Bash", 3, 2200, 1, 22_000), ("Grep", 3, 1100, 1, 11_000)]
    assert lives(NOW - 30 * MINUTE)[-1] == ("Read", 2, 5000, 1, 2500)


def test_codex_drops_its_reasoning_at_a_turn(workspace):
    gpt = {"task": "codex:s", "model": GPT}
    calls = [
        sent(5, [START], input=50_000, output=5000, reasoning=4000, prompt=1, **gpt),
        sent(4, [(items.TOOL, 19_000, "shell")], input=60_000, output=900, reasoning=500, prompt=1, **gpt),
        sent(3, [user(290, 3.8)], cache_read=49_920, input=6780, output=200, prompt=2, **gpt),
    ]
    add_calls(workspace, calls)
    last = calls_parts(workspace, "codex:s")[-1]
    held = {"base": 25_000, "tool:shell": 2500, "output": 500 + 2000}
    assert costs(last) == {**held, "user": 1500, "rebuild:turn-start": 27_360, "generation": 6000}
    assert last.cost == 64_860 * MILLIONTH


def test_a_compaction_keeps_the_base_prompt_alone(worked, workspace):
    add_calls(workspace, [sent(28, [(items.SUMMARY, 9000, "")], written=34_000, after_compaction=True)])
    assert prompt_tokens(calls_parts(workspace)[-1]) == {"base": 29_900, "other": 4100}
    assert costs(calls_parts(workspace)[-1])["rebuild:compaction"] == 29_900 * 9.5


def test_growth_that_no_item_explains_is_not_blamed_on_one(worked, workspace):
    add_calls(workspace, [sent(28, [(items.TOOL, 184, "Edit")], cache_read=38_600, written=9300)])
    prompt = prompt_tokens(calls_parts(workspace)[-1])
    assert (prompt["tool:Edit"], prompt["other"]) == (100, 8900)


def test_an_output_that_was_not_counted_is_not_blamed_on_the_tool(workspace):
    entries = [(items.TOOL, 2254, "Bash"), (items.UNCOUNTED, 4600, "")]
    add_calls(workspace, [sent(2, [START], written=9000, output=8), sent(1, entries, cache_read=9000, written=3000)])
    assert prompt_tokens(calls_parts(workspace)[-1]) == {"base": 9000, "output": 2000, "tool:Bash": 1000}


def test_a_fork_starts_with_what_its_origin_held(workspace):
    fork = sent(50, [user(100)], task="f", cache_read=35_200, written=200)
    add_calls(workspace, [fork], [main_thread("f", forked_from=full_id("s"))])
    assert prompt_tokens(calls_parts(workspace, "f")[0]) == {"unattributed": 35_300, "user": 100}
    add_calls(workspace, [sent(ago, entries, **counts) for ago, entries, counts in READ_THEN_SPLIT])
    prompt = {"base": 29_900, "tool:Read": 5000, "output": 300, "user": 200}
    assert prompt_tokens(calls_parts(workspace, "f")[0]) == prompt


def test_a_fork_that_names_no_origin_is_placed_by_the_last_call_that_it_copied(worked, workspace):
    follows = (items.FOLLOWS, NOW - 100 * MINUTE, "")
    add_calls(workspace, [sent(5, [user(9000), follows], task="f", cache_read=30_000, written=9200)])
    assert prompt_tokens(calls_parts(workspace, "f")[0]) == {"base": 29_900, "user": 9100, "output": 200}


def test_counts_alone_give_output_and_rebuilds_and_leave_the_rest_unattributed(workspace):
    calls = [
        call("pi:s", 60, cache_write=10_000, output=500),
        call("pi:s", 59, input=300, output=10, model="claude-haiku-4-5"),  # for a title
        call("pi:s", 30, cache_write=14_000, output=100),
        call("pi:s", 20, calls=7, input=1000, output=100),
    ]
    add_calls(workspace, calls)
    _, title, last, summed = calls_parts(workspace, "pi:s")
    assert costs(title) == {"unattributed": 300, "generation": 50}
    new = {"output": 500 * 3.75, "unattributed": 3500 * 3.75}
    assert costs(last) == {"base": 3000, **new, "rebuild:idle": 10_000 * 3.45, "generation": 1500}
    assert costs(summed)["unattributed"] == 4500


def test_a_live_call_reads_only_its_own_threads_end(workspace, monkeypatch):
    add_calls(workspace, [call(task, 10 + n, input=900) for n in range(300) for task in ("a", "b")])
    before = workspace.ask(lambda view: period_parts(view, 0, Filters()))
    read, real = [], threads.thread_calls
    monkeypatch.setattr(threads, "thread_calls", lambda *arguments: read.append(real(*arguments)) or read[-1])
    add_calls(workspace, [call("a", 1, input=900)])
    assert workspace.ask(lambda view: period_parts(view, 0, Filters())).cost == before.cost // 600 * 601
    assert 0 < sum(map(len, read)) <= 16


TOKENS = st.sampled_from([0, 1, 700]) | st.integers(0, 250_000)
ENTRIES = st.lists(
    st.tuples(st.sampled_from("utmkhyngsoablSTDirVUBRC"), st.integers(0, 90_000), st.sampled_from(["", "x", "y"])),
    max_size=4,
)
MODELS = (OPUS, "claude-sonnet-4-6", GPT, "mystery")


@st.composite
def any_call(draw):
    task, ago, written, output = draw(st.sampled_from("sf")), draw(st.integers(1, 200)), draw(TOKENS), draw(TOKENS)
    if draw(st.integers(0, 12)) == 12:
        return failure(task, ago)
    made = call(task, ago, model=draw(st.sampled_from(MODELS)), input=draw(TOKENS), cache_read=draw(TOKENS))
    made.cache_write, made.cache_write_1h = written, draw(st.integers(0, written))
    made.output, made.reasoning = output, draw(st.integers(0, output))
    made.prompt, made.searches, made.branch = (
        draw(st.integers(0, 2)),
        draw(st.integers(0, 1)),
        draw(st.sampled_from("ab")),
    )
    made.calls, made.after_compaction = draw(st.sampled_from([1, 1, 1, 1, 3])), draw(st.integers(0, 5)) == 5
    made.charge = draw(st.sampled_from([0, 0, 0, 7, 10**10]))
    if (entries := draw(st.none() | ENTRIES | ENTRIES)) is not None:
        made.items, made.item_names = items.packed(entries)
    return made


@settings(max_examples=settings().max_examples // 2, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.lists(any_call(), min_size=1, max_size=10), min_size=1, max_size=3),
    st.integers(0, 200),
    st.sampled_from([Filters(), Filters(models=(OPUS, GPT)), Filters(branches=("a",))]),
)
def test_the_parts_add_up_whatever_the_calls_and_however_they_arrived(tmp_path_factory, batches, ago, filters):
    start = NOW - ago * MINUTE

    def check(view):
        selected = selected_threads(view, start, NOW, filters)
        parts, total = parts_of(view, selected), total_of(view.cells(start, NOW, filters))
        assert (parts.cost, parts.unpriced) == (total.cost, total.unpriced)
        assert sum(part.tokens for part in parts.parts if part.label.kind != "rebuild") == total.tokens
        assert parts == period_parts(view.with_own_caches(), start, filters)
        whole = {part.label: part.cost for part in parts.parts}
        edges = range(start, NOW + 1, QUARTER_MS)
        buckets = [parts_in([sums]) for one in selected for sums in sums_by_bucket(one, edges).values()]
        by_call = []
        for one in selected:
            steps = one.thread.steps
            for step, own, prompt in zip(steps, parts_by_call(steps), contexts(steps), strict=True):
                assert (own.cost, sum(prompt.values())) == (step.cost, step.context)
                assert sum(prompt_tokens(own).values()) == step.context
                assert all(part.cost >= 0 and part.tokens >= 0 for part in own.parts)
                by_call += [own] * (step in one.steps)
        for pieces in (buckets, by_call):
            summed = sum((Counter({part.label: part.cost for part in piece.parts}) for piece in pieces), Counter())
            assert summed == Counter(whole)

    with closing(Workspace(Places.under(tmp_path_factory.mktemp("home"), {"ADEUSAGE_OFFLINE": "1"}))) as workspace:
        for batch in batches:
            add_calls(workspace, batch, [main_thread("f", forked_from=full_id("s"))])
            workspace.ask(check)


@pytest.mark.parametrize(
    ("fault", "short"),
    [
        ({}, set()),
        ({"shortfall": "output"}, {"generation"}),
        ({"shortfall": "wrong-count"}, {"generation", "base", "user", "output"}),
        (
            {"model": "acme-coder-9", "input": 3_000, "cache_read": 2_000},
            {"generation", "base", "user", "output", "rebuild"},
        ),
    ],
)
def test_only_the_parts_that_lack_something_are_lower_bounds(fault, short, workspace, cli):
    calls = [
        sent(50, [START, user(100)], written=5_000),
        sent(49, [user(100)], written=1_100, **{"cache_read": 5_000, **fault}),
        sent(48, [(items.TOOL, 900, "Read")], written=1_400, cache_read=6_100),
    ]
    add_calls(workspace, calls, [main_thread("s")])
    parts = workspace.ask(lambda view: period_parts(view, 0, Filters())).parts
    assert {part.label.kind for part in parts if part.is_short} == short
    marked = [line for line in cli("context", "--period", "all").splitlines() if "≥$" in line or " ? " in line]
    assert len(marked) == len(short) + bool(short)  # with the total
