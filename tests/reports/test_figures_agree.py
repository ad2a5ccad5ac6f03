"""For any period and filters, every way of cutting the spend has one total: that of the calls, added by hand."""

import csv
import io
import json
import random
from contextlib import closing, redirect_stdout
from datetime import date, datetime, timedelta
from decimal import Decimal
from fnmatch import fnmatch
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adeusage_tui.cli.main import main
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Task
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import total_of
from adeusage_tui.reports.tasks.listing import task_listing
from adeusage_tui.reports.usage.breakdown import usage_breakdown
from adeusage_tui.workspace import Overrides, Workspace
from tests.made_tasks import DAY, MINUTE, NOW
from tests.support import add_calls, write_config

CONFIG = """
projects = [
    {id = "shop", folders = ["/work/shop"], client = "Acme"},
    {id = "api", folders = ["/work/api"], client = "Acme"},
]
[prices]
big = {input = 5, output = 25, cache_read = 0.5, cache_write = 6.25}
small = {input = 1, output = 3, cache_read = 0.125, cache_write = 1}
"""
RATES = {"big": ("5", "0.5", "6.25", "25"), "small": ("1", "0.125", "1", "3"), "mystery": ("0",) * 4}
TOKENS = ("input", "cacheRead", "cacheWrite", "output")
FILTERS = {  # what can be typed, and what a call has
    "project": (["shop", "API", "notes", "*p*"], lambda call: call.folder.split("/")[2]),
    "branch": (["main", "*acme-12*", "fix/*"], lambda call: call.branch),
    "model": (["big", "small", "mystery", "*m*"], lambda call: call.model),
    "provider": (["claude", "codex"], lambda call: call.task.partition(":")[0]),
    "account": (["claude", "co*"], lambda call: call.task.partition(":")[0]),
    "client": (["acme"], lambda call: "" if "notes" in call.folder else "Acme"),
}
GROUPS = [*FILTERS, "machine", "person"]


def made_history():
    """Sessions of minutes and of weeks that change branch, folder and model, with nested sub-agents and failures."""
    chance, calls, tasks = random.Random(17), [], []
    for number in range(24):
        provider, at = chance.choice(["claude", "codex"]), NOW - chance.randrange(5 * DAY, 100 * DAY)
        family = [Task(f"{provider}:s{number}", f"s{number}", folder="/work/shop")]
        for agent in range(chance.choice([0, 0, 3])):
            family.append(Task(f"{provider}:a{agent}@s{number}", f"s{number}", f"a{agent}", chance.choice(family).id))
        for _ in range(chance.randint(1, 20)):
            at = min(at + chance.choice([MINUTE, 70 * MINUTE, 3 * DAY]), NOW - len(calls))
            folder = chance.choice(["/work/shop", "/work/shop/src", "/work/api", "/work/notes"])
            branch = chance.choice(["main", "feat/ACME-12-cart", "fix/ACME-123", ""])
            call = Call(len(calls), at, chance.choice(family).id, chance.choice(list(RATES)), folder, branch)
            if chance.random() < 0.1:
                call.calls, call.error = 0, "529 overloaded_error"
            else:
                call.input, call.cache_read, call.cache_write, call.output = chance.sample(range(1, 90_000), 4)
            calls.append(call)
        tasks += family
    return calls, tasks


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    places, (calls, tasks) = Places.under(tmp_path_factory.mktemp("agree")), made_history()
    write_config(places, CONFIG)
    with closing(Workspace(places)) as workspace:
        add_calls(workspace, calls, tasks)
    return places, calls


@st.composite
def slices(draw):
    first = date(2026, 9, 1) + timedelta(days=draw(st.integers(0, 100)))
    last = first + timedelta(days=draw(st.sampled_from([0, 6, 30, 45, 120])))
    zone = draw(st.sampled_from(["UTC", "Asia/Kathmandu", "America/Los_Angeles"]))
    names = draw(st.lists(st.sampled_from(list(FILTERS)), max_size=2, unique=True))
    typed = {name: draw(st.lists(st.sampled_from(FILTERS[name][0]), min_size=1, max_size=2)) for name in names}
    return first, last, zone, typed


def by_hand(calls, first, last, zone, typed):
    """The tokens, the dollars and the sessions."""
    kept = [
        call
        for call in calls
        if first <= datetime.fromtimestamp(call.at / 1000, ZoneInfo(zone)).date() <= last
        and all(any(fnmatch(FILTERS[name][1](call).lower(), one.lower()) for one in own) for name, own in typed.items())
    ]
    counts = [(call.input, call.cache_read, call.cache_write, call.output) for call in kept]
    rates = [map(Decimal, RATES[call.model]) for call in kept]
    cost = sum(count * rate for own in zip(counts, rates, strict=True) for count, rate in zip(*own, strict=True))
    sessions = {call.task.replace(":", "@").rpartition("@")[2] for call in kept if call.calls}
    return sum(map(sum, counts)), Decimal(cost) / 10**6, len(sessions)


def summed(rows, cost):
    """The tokens and dollars of JSON's or CSV's rows."""
    tokens = sum(int(row.get("totals", row)[kind]) for row in rows for kind in TOKENS)
    return tokens, sum(round(Decimal(row[cost] or 0), 11) for row in rows)


@settings(max_examples=25, deadline=None)
@given(slices(), st.permutations(GROUPS), st.sampled_from(["hour", "day", "week", "month", None]), st.booleans())
def test_every_cut_of_a_slice_has_the_same_total(ledger, slice_, groups, time, is_time_first):
    (places, calls), (first, last, zone, typed) = ledger, slice_
    options = ["--from", str(first), "--to", str(last), "--time-zone", zone, "--offline"]
    options += [word for name, own in typed.items() for one in own for word in (f"--{name}", one)]
    by = ",".join([time or groups[1], groups[0]][:: 1 if is_time_first else -1])

    def run(*words):
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as out:
            patch.setenv("ADEUSAGE_HOME", str(places.home))
            assert main([*words, *options]) == 0
        text = out.buffer.getvalue().decode()
        return json.loads(text) if "--json" in words else list(csv.DictReader(io.StringIO(text)))

    tokens, cost, sessions = by_hand(calls, *slice_)
    summary, tasks, context = run("summary", "--json", "--by", by), run("tasks", "--json"), run("context", "--json")
    cuts = {
        "total": summed([summary["total"]], "costUsd"),
        **{name: summed(summary[name], "costUsd") for name in ("buckets", "models", "projects", "groups")},
        "branches": summed(run("summary", "--csv", "--by", "branch"), "costUsd"),
        "CSV": summed(run("summary", "--csv", "--resolution", "hour"), "costUsd"),
        "calls": summed(run("export", "--csv"), "costUsd"),
        "tasks": summed([task["inPeriod"] for task in tasks if not task["parent"]], "cost"),
    }
    assert cuts == dict.fromkeys(cuts, (tokens, cost))
    assert sum(Decimal(part["cost"] or 0) for part in context["parts"]) == Decimal(context["cost"] or 0) == cost
    assert len({tuple(group["names"].values()) for group in summary["groups"]}) == len(summary["groups"])

    fields = {name + ("es" if name == "branch" else "s"): own for name, own in typed.items()}
    request = Request.parse(None, str(first), str(last), **fields)
    with closing(Workspace(places, Overrides(zone))) as workspace, workspace.reading() as view:
        usage, listed = usage_breakdown(view, request, "", groups[0]), task_listing(view, request).totals
    pages = [usage.total.tally, total_of(usage.groups), total_of(bucket.row for bucket in usage.buckets)]
    pages += [listed.spent, total_of(listed.by_branch)]
    assert {(tally.tokens, Decimal(tally.cost) / 10**11) for tally in pages} == {(tokens, cost)}
    assert summary["sessions"] == len(usage.total.sessions) == listed.sessions == sessions
