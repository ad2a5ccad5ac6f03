"""Recordings of the real CLIs against a mock that counted each request's tokens by what they were."""

import json
import shutil
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

from adeusage_tui import Usage
from adeusage_tui.reports.context.offers import offers_of, thread_offers
from adeusage_tui.reports.context.parts import sums_by_bucket
from adeusage_tui.reports.context.threads import selected_threads
from tests.support import write_config

METERED = Path(__file__).parent / "metered"
NAMES = ["claude-tools", "claude-rebuild", "codex-tools", "codex-rebuild"]


def install(name, home):
    expected = json.loads((METERED / name / "expected.json").read_text(encoding="utf-8"))
    shutil.copytree(METERED / name / "files", home / expected["place"])
    return expected["calls"]


def paired(cli, truth):
    """Each true call, with ours."""
    (task,) = cli("tasks", "--json")
    counts = ("inputTokens", "cacheReadTokens", "cacheCreationTokens", "outputTokens")
    ours = {tuple(map(call.get, counts)): call for call in cli("calls", task["id"], "--context", "--json")}
    return [(true, ours[true["input"], true["cacheRead"], true["cacheWrite"], true["output"]]) for true in truth]


def as_metered(context):
    labels = Counter()
    for label, tokens in context.items():
        labels[label if label.partition(":")[0] in ("base", "user", "output", "tool", "mcp") else "other"] += tokens
    return labels


def all_parts(cli):
    return {(part["kind"], part["name"]): part for part in cli("context", "--period", "all", "--json")["parts"]}


@pytest.mark.parametrize("name", NAMES)
def test_few_tokens_are_misplaced_and_all_are_counted(name, home, cli):
    pairs = paired(cli, install(name, home))
    for true, call in pairs:
        assert sum(call["context"].values()) == sum(true["context"].values())
        assert sum(Decimal(part["cost"]) for part in call["parts"]) == Decimal(call["cost"])
    misplaced = sum((as_metered(call["context"]) - Counter(true["context"])).total() for true, call in pairs)
    assert misplaced < 0.03 * sum(sum(true["context"].values()) for true, _ in pairs)


@pytest.mark.parametrize("name", NAMES)
def test_the_base_prompt_is_divided_as_it_was_sent(name, home, cli):
    true, call = paired(cli, install(name, home))[0]
    ours = {part["name"]: part["tokens"] for part in call["parts"] if part["kind"] == "base"}
    servers = {part: tokens for part, tokens in true["base_parts"].items() if part not in ("system", "tools")}
    built_in = true["base_parts"]["tools"] - sum(servers.values())
    assert ours == pytest.approx({**true["base_parts"], "tools": built_in}, rel=0.15)


@pytest.mark.parametrize("name", ["claude-rebuild", "codex-rebuild"])
def test_rebuilt_tokens_are_those_that_the_cache_lost(name, home, cli):
    pairs = paired(cli, install(name, home))
    error = sum(abs(call["rebuiltTokens"] - true["rebuilt"]) for true, call in pairs)
    assert error < 0.03 * sum(true["rebuilt"] for true, _ in pairs)
    assert {("rebuild", "model"), ("rebuild", "turn-start")} <= all_parts(cli).keys()


@pytest.mark.parametrize("name", NAMES)
def test_a_server_that_was_offered_and_never_called_is_unused(name, home, workspace):
    install(name, home)
    workspace.scan()
    selected = workspace.ask(lambda view: selected_threads(view, 0, 2**60))
    offers = offers_of([thread_offers(one.thread, sums_by_bucket(one).values()) for one in selected])
    assert {offer.name: offer.used for offer in offers if offer.kind == "mcp"} == {"docs": True, "tickets": False}
    assert all(offer.cost > 0 for offer in offers)


def test_the_table_the_csv_and_python_agree(home, cli):
    install("claude-tools", home)
    document = cli("context", "--period", "all", "--json")
    (task,) = cli("tasks", "--json")
    assert document["cost"] == task["all"]["cost"] == "0.3861128"  # as the CLI itself summed it
    assert cli("context", task["session"][:8], "--json") == document
    with Usage(home, offline=True) as usage:
        assert usage.context(task["id"]).model_dump(mode="json") == document
    header, *rows = cli("context", task["id"], "--csv").splitlines()
    assert (header, len(rows)) == ("kind,name,tokens,cost,accuracy,exactTokens", len(document["parts"]))
    assert all(words in cli("context", task["id"]) for words in ("MCP docs results", "Memory files", "$0.39"))
    assert "context:tool:Read" in cli("calls", task["id"], "--context", "--csv").splitlines()[0]
    assert "Tools" in cli("calls", task["id"], "--context")
    assert cli("context", task["id"], "--to", "2021-01-01", "--from", "2021-01-01", "--json")["parts"] == []


def test_filters_narrow_a_tasks_calls_and_parts_alike(home, cli):
    install("claude-rebuild", home)
    (task,) = cli("tasks", "--json")
    calls = cli("calls", task["id"], "--model", "*sonnet*", "--json")
    assert {call["model"] for call in calls} == {"claude-sonnet-4-6"}
    cost = cli("context", task["id"], "--model", "*sonnet*", "--json")["cost"]
    assert Decimal(cost) == sum(Decimal(call["cost"]) for call in calls)


def by_kind(parts):
    tokens = Counter()
    for (kind, _), part in parts.items():
        tokens[kind] += part["tokens"]
    return tokens


@pytest.mark.parametrize("name", ["claude-tools", "codex-tools"])
def test_names_are_private_like_titles(name, home, places, cli, tmp_path):
    def ledger_bytes():
        return b"".join(path.read_bytes() for path in places.data_dir.glob("ledger.sqlite*"))

    install(name, home)
    named = all_parts(cli)
    assert ("mcp", "docs") in named
    assert b"tickets" in ledger_bytes()
    cli("export", tmp_path / "plain")
    cli("export", tmp_path / "titled", "--titles")

    write_config(places, "titles = false")
    assert ("mcp", "docs") not in all_parts(cli)
    shutil.rmtree(places.data_dir)
    assert by_kind(all_parts(cli)) == by_kind(named)
    assert b"tickets" not in ledger_bytes()

    write_config(places, "")
    for folder in (places.data_dir, *home.glob(".c[lo][ad]*")):
        shutil.rmtree(folder)
    cli("import", tmp_path / "plain")
    assert by_kind(all_parts(cli)) == by_kind(named)
    assert b"tickets" not in ledger_bytes()
    for export in ("titled", "plain"):
        cli("import", tmp_path / export)
        assert all_parts(cli) == named

    cli("forget", "--from", "2026-01-01", "--to", "2026-12-31", "--yes")
    assert b"tickets" not in ledger_bytes()
