"""`adeusage forget`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import AdeusageError, InputError
from adeusage_tui.core.locks import lock_in_turn
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger import forget
from adeusage_tui.ledger.backups import make_backup
from adeusage_tui.ledger.imports import drop_machines
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.forgetting import Forgetting, machines_named, plan_forgetting
from adeusage_tui.text.figures import counted
from adeusage_tui.text.money import shown_cost
from adeusage_tui.workspace import Workspace

EXAMPLES = (
    "adeusage forget --project shop",
    "adeusage forget --project ~/code/shop --period yesterday",
    "adeusage forget --to 2025-12-31 --yes",
    "adeusage forget --machine adas-laptop",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--project", dest="projects", action="append", metavar="PROJECT", help="its name or folder; repeatable"
    )
    options.add_period_options(parser, default="all")
    undo = parser.add_argument_group("to undo an import", "Its owner forgets nothing. Each can be repeated.")
    undo.add_argument("--machine", dest="machines", action="append", metavar="NAME", help="its name or id")
    undo.add_argument("--person", dest="people", action="append", metavar="NAME", help="all of a teammate's machines")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    options.add_common_options(parser, demo=False)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)
    is_chosen = any(getattr(arguments, name) is not None for name in ("projects", "period", "first", "last"))
    if arguments.machines or arguments.people:
        if is_chosen:
            raise InputError("--machine and --person undo whole imports, and take no project or period")
        return _undo_imports(arguments)

    def preview(view: LedgerView) -> tuple[Forgetting, list[str]]:
        period = None if request.period == PeriodChoice("all") else request.resolve(view).period
        plan = plan_forgetting(view, arguments.projects, period)
        return plan, _describe(view, plan)

    with scanned_workspace(arguments) as workspace:
        if was_interrupted := workspace.ask(lambda view: forget.needs_wiping(view.db)):
            _wipe(workspace)
            print_note("finished wiping what an earlier `forget` removed")
        if not is_chosen:
            if was_interrupted:
                return 0
            raise InputError("say what to forget, with --project, --period, --from, --to, --machine or --person")
        plan, lines = workspace.ask(preview)
        if not any(plan.removal):
            print("Nothing to forget there.")
            return 0
        _confirm(lines, arguments.yes)
        _forget(workspace, plan)
    return 0


def _undo_imports(arguments: Namespace) -> int:
    def preview(view: LedgerView) -> tuple[list[str], list[str]]:
        machines = machines_named(view, arguments.machines or (), arguments.people or ())
        cells = grouped(view.all_cells(), lambda cell: cell.origin.root.machine)
        return list(machines), [
            "This will be taken out of this ledger:",
            *(f"  {name}: {_figures(view, cells.get(machine, []))}" for machine, name in machines.items()),
            "No other ledger forgets it, and importing it again brings it back.",
        ]

    with scanned_workspace(arguments) as workspace:
        machines, lines = workspace.ask(preview)
        _confirm(lines, arguments.yes)
        with _writing_alone(workspace) as db:
            drop_machines(db, machines)
        workspace.scan()
        workspace.sync()
        make_backup(workspace.places.ledger_file, workspace.clock())  # so that a restore does not bring it back
    print("Taken out.")
    return 0


def _figures(view: LedgerView, cells: list[Cell]) -> str:
    if not cells:
        return "no calls"
    tally = total_of(cells)
    failed = f", {tally.failed:,} failed" if tally.failed else ""
    cost = shown_cost(tally, view.currency)
    first, last = min(cell.first_at for cell in cells), max(cell.last_at for cell in cells)
    return f"{counted(tally.calls, 'call')}{failed}, {cost}, {day_of(first, view.zone)} to {day_of(last, view.zone)}"


def _describe(view: LedgerView, plan: Forgetting) -> list[str]:
    projects = sorted(grouped(plan.cells, lambda cell: cell.origin.project).items(), key=lambda item: item[0].name)
    return [
        "This will be forgotten:",
        *(f"  {project.name} ({project.folder}): {_figures(view, cells)}" for project, cells in projects),
        f"  in all: {counted(total_of(plan.cells).calls, 'call')} and {counted(len(plan.removal.tasks), 'task')}",
        "It cannot be undone. Machines that sync with this one or import its exports will forget it too.",
    ]


def _confirm(lines: list[str], is_agreed: bool) -> None:
    print("\n".join(map(printable, lines)), flush=True)
    if not is_agreed:
        print("Forget it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise AdeusageError("nothing was forgotten; answer yes, or pass --yes")


@contextmanager
def _writing_alone(workspace: Workspace) -> Iterator[Connection]:
    """A transaction during which no scan runs, since one would store its readers' old states again."""
    with lock_in_turn(workspace.places.data_dir / "scan.lock") as turn:
        if turn != "held":
            raise AdeusageError(
                "nothing was forgotten, because another adeusage was stopped in a scan; resume or end it"
            )
        with workspace.writing() as db:
            yield db


def _forget(workspace: Workspace, plan: Forgetting) -> None:
    with _writing_alone(workspace) as db:
        forget.forget(db, plan.removal)
    workspace.sync()
    _wipe(workspace)
    print("Forgotten. The CLIs' own transcripts and your earlier exports are untouched.")
    for damaged in sorted(workspace.places.data_dir.glob("damaged-*")):
        print_note(f"{damaged} was set aside earlier and may still hold it; delete it if you no longer need it")


def _wipe(workspace: Workspace) -> None:
    if not forget.wipe(workspace.places.ledger_file, workspace.clock()):
        raise AdeusageError(
            "the calls are forgotten, but a program that is reading the ledger keeps their bytes on disk; "
            "close it and run `adeusage forget` to finish"
        )
