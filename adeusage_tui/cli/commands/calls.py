"""`adeusage calls`."""

from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_csv, print_json
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.documents.tasks import Call
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.documents import call_parts, context_document, prompt_tokens
from adeusage_tui.reports.context.parts import Parts
from adeusage_tui.reports.tasks.call_rows import CallRow
from adeusage_tui.reports.tasks.calls import calls_of, filtered_calls
from adeusage_tui.reports.tasks.documents import call_document
from adeusage_tui.reports.tasks.lookup import find_task
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.text.money import Locale

EXAMPLES = (
    "adeusage calls 3f2a9c1e",
    "adeusage calls 3f2a9c1e --all --csv",
    "adeusage calls 3f2a9c1e --context",
)
# Later columns go at the end, so that these keep their places.
_CSV_COLUMNS = (
    *("model", "turn", "inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens", "cost", "durationMs"),
    *("truncated", "error", "at", "task", "prompt", "calls", "rebuiltTokens"),
)


class _Found(NamedTuple):
    locale: Locale
    task: TaskNode
    rows: list[CallRow]
    parts: list[Parts]  # of each row, if they were asked for


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="an id from `adeusage tasks`, or a unique prefix of one")
    parser.add_argument("--all", action="store_true", help="also the calls of every task beneath it")
    parser.add_argument("--context", action="store_true", help="what each call's prompt was made of")
    options.add_filter_options(parser)
    options.add_format_options(parser)
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)

    def find(view: LedgerView) -> _Found:
        node = find_task(view, arguments.task)
        rows = filtered_calls(view, calls_of(view, node, whole=arguments.all), request.filters_in(view))
        if not arguments.context:
            return _Found(view.locale, node, rows, [])
        parts = call_parts(view, {row.task for row in rows})
        return _Found(view.locale, node, rows, [parts[row.task, row.turn] for row in rows])

    with scanned_workspace(arguments) as workspace:
        if arguments.json:
            print_json(_documents(workspace.ask(find)))
        elif arguments.csv:
            _print_csv(_documents(workspace.ask(find)))
        elif arguments.context:
            from adeusage_tui.cli.commands.context_table import print_prompts

            print_prompts(*workspace.ask(find))
        else:
            from adeusage_tui.cli.commands.task_tables import CallTable, call_table, print_calls

            def table(view: LedgerView) -> CallTable:
                found = find(view)
                return call_table(view, found.task, found.rows, whole=arguments.all)

            print_calls(workspace.ask(table))
    return 0


def _documents(found: _Found) -> list[Call]:
    calls = [call_document(row) for row in found.rows]
    if not found.parts:
        return calls
    return [
        replace(call, context=prompt_tokens(parts), parts=context_document(parts).parts)
        for call, parts in zip(calls, found.parts, strict=True)
    ]


def _print_csv(calls: list[Call]) -> None:
    """With `--context`, each label gets a column."""
    labels = sorted({label for call in calls for label in call.context or ()})

    def row(call: Call) -> list[object]:
        fields = to_builtins(replace(call, parts=None))
        cells = [str(cell).lower() if isinstance(cell, bool) else cell for cell in map(fields.get, _CSV_COLUMNS)]
        return [*cells, *((call.context or {}).get(label, 0) for label in labels)]

    print_csv([*_CSV_COLUMNS, *(f"context:{label}" for label in labels)], map(row, calls))
