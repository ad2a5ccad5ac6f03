import csv
import re
from io import StringIO

import pytest
from rich.console import Console

from adeusage_tui.cli.tables import Column, print_table
from adeusage_tui.core.clock import DAY_MS
from tests.lines import NOON, answer, append
from tests.support import write_config

MILLION = 1_000_000


@pytest.fixture
def history(home):
    """$15.000003 a call: on Thursday 17 December, the Monday after, and in January."""
    days = (0, 4, 20)
    append(home, *(answer(day, NOON + day * DAY_MS, output=MILLION, folder=f"/code/p{day % 20}") for day in days))


def rows(cli, *words):
    return list(csv.DictReader(StringIO(cli("summary", "--period", "all", "--csv", *words))))


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("day", [("2026-12-17", "15.000003"), ("2026-12-21", "15.000003"), ("2027-01-06", "15.000003")]),
        ("week", [("2026-12-14", "15.000003"), ("2026-12-21", "15.000003"), ("2027-01-04", "15.000003")]),
        ("month", [("2026-12", "30.000006"), ("2027-01", "15.000003")]),
        ("model", [("claude-sonnet-4-6", "45.000009")]),
        ("project", [("p0", "30.000006"), ("p4", "15.000003")]),
    ],
)
def test_groups(by, expected, history, cli):
    assert [(row[by], row["costUsd"]) for row in rows(cli, "--by", by)] == expected
    assert expected[0][0] in cli("summary", "--period", "all", "--by", by)


def test_an_unknown_price_shows_as_a_question_mark_and_a_partial_sum_as_at_least(history, home, cli):
    append(home, answer(99, model="acme-coder-9"))
    lines = cli("summary", "--period", "all", "--by", "model").splitlines()
    assert next(line for line in lines if line.startswith("acme")).endswith(" ?")
    assert next(line for line in lines if line.startswith("Total")).endswith(" ≥$45.00")
    assert [(row["costUsd"], row["unpricedCalls"]) for row in rows(cli, "--by", "model")][1] == ("", "1")


def test_money_is_shown_in_the_currency_and_json_stays_in_dollars(history, places, cli):
    write_config(places, 'currency = "eur"\nexchange_rate = 0.5')
    assert "€22.50" in cli("summary", "--period", "all")
    document = cli("summary", "--period", "all", "--json")
    assert (document["models"][0]["costUsd"], document["rate"]["rate"]) == (45.000009, 0.5)
    assert "$45.00" in cli("summary", "--period", "all", "--currency", "GBP")
    assert "GBP" in cli.stderr


def test_users_text_stays_text_and_a_pipe_gets_no_colour(home, cli):
    append(home, answer(1, model="[red]x[/y]\x1b[2J", folder="/code/=SUM(1)"))
    table = cli("summary", "--period", "all")
    assert "[red]x[/y]\ufffd[2J" in table
    assert "\x1b" not in table + cli.stderr
    assert rows(cli, "--by", "project")[0]["project"] == "'=SUM(1)"


def test_without_transcripts_it_says_where_it_looked(home, cli):
    assert str(home / ".codex/sessions") in cli("summary")


def test_a_narrow_table_drops_columns_and_shortens_names_but_cuts_no_figure():
    console = Console(file=StringIO(), width=30)
    columns = [Column("Model", is_name=True), Column("Calls", drop_order=1), Column("Cost")]
    print_table(console, columns, [["模型-a-very-long-model-name", "1,234", "$12,345.67"]])
    assert console.file.getvalue().splitlines()[2] == "模型-a-very-long…   $12,345.67"


def test_the_table_says_in_words_how_sure_a_price_is(home, places, cli):
    write_config(places, "[prices.mine]\ninput = 1\noutput = 1")
    append(home, answer(1, model="gpt-5.4-high"), answer(2, model="mine"))
    said = cli("summary", "--period", "all", "--by", "model")
    assert re.search(r"gpt-5.4-high +claude +estimate ", said)
    assert re.search(r"mine +claude +your own ", said)
