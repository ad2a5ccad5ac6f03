"""Groupings, the top tasks, naming, the statement and the demo, as commands."""

import csv
import io
import json

import pytest
from markdown_it import MarkdownIt

from adeusage_tui import Usage
from tests.made_tasks import call, main_thread, sub_agent
from tests.support import add_calls, write_config

HOSTILE = "a|b *c* _d_ `e` [f](http://g) <h> &amp; \\ ~~i~~ www.j.example #1 :k:"
CONFIG = f"""
time_zone = "UTC"
projects = [{{id = "shop", folders = ["/work/shop"], client = '{HOSTILE}'}}]
"""
TODAY = ("--from", "2026-12-14", "--to", "2026-12-14")


@pytest.fixture
def ledger(open_workspace, places):
    """`long` cost $3 last month and 3 cents today, half of that in a sub-agent. `short` cost 6 cents today."""
    write_config(places, CONFIG)
    calls = [
        call("long", 30 * 1440, output=200_000, branch="main"),
        call("long", branch=HOSTILE),
        call("helper", branch="main"),
        call("short", output=4000, folder="/work/secret", branch="main"),
    ]
    add_calls(open_workspace(), calls, [main_thread("long", title="From the CLI"), sub_agent("helper", "long")])


def rows(text, *columns):
    return [tuple(row[column] for column in columns) for row in csv.DictReader(io.StringIO(text))]


def test_two_groupings_keep_the_first_ones_rows_together(cli, ledger):
    text = cli("summary", "--period", "all", "--by", "Project, month", "--csv")
    expected = [("shop", "2026-11", "3"), ("shop", "2026-12", "0.03"), ("secret", "2026-12", "0.06")]
    assert rows(text, "project", "month", "costUsd") == expected
    text = cli("summary", *TODAY, "--by", "branch,project", "--csv")
    assert rows(text, "branch", "project") == [("main", "secret"), ("main", "shop"), (HOSTILE, "shop")]


@pytest.mark.parametrize("by", ["colour", "day,month", "model,model", "model,branch,day", ""])
def test_a_wrong_grouping_is_refused(cli, by):
    cli("summary", "--by", by, status=2)
    assert "group by" in cli.stderr


def test_json_that_is_printed_in_pieces_is_what_the_api_gives(cli, ledger, home):
    text = cli("summary", "--period", "all", "--by", "client", "--json")
    with Usage(home, offline=True) as usage:
        document = json.loads(usage.summary(period="all", by="client").model_dump_json())
    assert {**text, "scan": None} == {**document, "scan": None}
    assert [(group["names"], group["costUsd"]) for group in text["groups"]] == [
        ({"client": HOSTILE}, 3.03),
        ({"client": ""}, 0.06),
    ]


def test_tasks_go_by_their_cost_in_the_period_beside_their_whole_cost(cli, ledger):
    tasks = [(task["id"], task["inPeriod"]["cost"], task["all"]["cost"]) for task in cli("tasks", *TODAY, "--json")]
    assert tasks == [
        ("claude:short", "0.06", "0.06"),
        ("claude:long", "0.03", "3.03"),
        ("claude:helper", "0.015", "0.015"),
    ]
    assert rows(cli("tasks", *TODAY, "--top", "1", "--csv"), "id", "inPeriodCost") == [("claude:short", "0.06")]
    table = cli("tasks", *TODAY, "--top", "1")
    assert all(text in table for text in ("$0.09 · 3 calls · 2 sessions · 1 sub-agent", "Top 1"))
    cli("tasks", "--top", "0", status=2)


def test_filters_that_leave_nothing_say_so_in_any_format(cli, ledger):
    assert cli("tasks", "--project", "secret", "--to", "2026-11-30", "--json") == []
    assert "no call in this period matches project secret; there are calls with the project shop" in cli.stderr


def test_a_name_outranks_the_clis_title_until_it_is_cleared(cli, ledger, workspace):
    def title():
        return next(task["title"] for task in cli("tasks", "--json") if task["id"] == "claude:long")

    cli("name", "lo", "ACME-12:", " gift\ncards")
    add_calls(workspace, [], [main_thread("long", title="A later title", title_order=9)])
    assert title() == "ACME-12: gift cards"
    cli("name", "long", "--clear")
    assert title() == "A later title"
    assert "claude:short is now called: Mine" in cli("name", "short", "Mine")  # only its calls name this task


def test_a_name_that_cannot_be_kept_is_refused(cli, ledger, places):
    cli("name", "long", status=2)
    cli("name", "long", "x" * 201, status=2)
    write_config(places, "titles = false")
    cli("name", "long", "Mine", status=2)
    assert "titles = false" in cli.stderr


def test_a_statement_shows_users_text_as_text_and_nothing_beyond_its_filters(cli, ledger, places):
    write_config(places, f'currency = "EUR"\nexchange_rate = 2\n{CONFIG}')
    text = cli("summary", *TODAY, "--client", "a|*", "--by", "client,branch", "--markdown")
    inline = [token.children for token in MarkdownIt().enable(["table", "strikethrough"]).parse(text) if token.children]
    assert [[token.type for token in own] for own in inline if own[0].content == HOSTILE] == [["text"]] * 4
    assert all(part in text for part in ("2026-12-14 (UTC)", "**Total:** €0.06", "$1 = 2 EUR", "list price"))
    assert not any(part in text for part in ("secret", "/work"))


def test_the_demo_leaves_the_users_files_alone(cli, places):
    assert cli("summary", "--demo", "--period", "7d", "--json")["total"]["costUsd"] > 0
    assert not places.ledger_file.exists()
