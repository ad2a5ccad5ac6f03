"""`adeusage agents`."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.safe_text import printable
from adeusage_tui.reports.agents.board import Agent, agent_document, agents_of
from adeusage_tui.reports.agents.wording import AgentWords

if TYPE_CHECKING:
    from adeusage_tui.text.money import Locale

EXAMPLES = ("adeusage agents", "adeusage agents --project shop", "adeusage agents --json")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_filter_options(parser, without=("people",))
    options.add_format_options(parser, csv=False)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)
    with scanned_workspace(arguments) as workspace:
        agents, locale = workspace.ask(lambda view: (agents_of(view, request.filters_in(view)), view.locale))
        if arguments.json:
            print_json([agent_document(agent, locale.now) for agent in agents])
        elif agents:
            _print_board(agents, locale)
        else:
            print("No agent is open, and none was in the last hour.")
    return 0


def _print_board(agents: list[Agent], locale: "Locale") -> None:
    from adeusage_tui.cli.tables import Column, print_table, stdout_console

    words = AgentWords(locale)
    cells = [
        (Column("State", is_name=True), words.state),
        (Column("For"), words.age),
        (Column("Agent", is_name=True), words.name),
        (Column("Account", is_name=True, drop_order=6), lambda agent: agent.origin.account),
        (Column("Context", drop_order=1), words.context),
        (Column(f"{locale.currency.sign.strip()}/h", drop_order=3), words.rate),
        (Column("Cost", drop_order=2), words.cost),
        (Column("Cache warm", drop_order=4), words.warmth),
        (Column("Extra if cold", drop_order=5), words.cooling),
    ]
    rows = [[cell(agent) for _, cell in cells] for agent in agents]
    print_table(stdout_console(), [column for column, _ in cells], rows)
    for agent in agents:
        for mark in words.marks(agent):
            print(printable(f"{words.name(agent)}: {mark}"))
