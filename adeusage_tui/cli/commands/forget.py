"""`adeusage forget`."""

import sys
from argparse import ArgumentParser, Namespace

from adeusage_tui.cli import options
from adeusage_tui.cli.output import print_note
from adeusage_tui.cli.scanning import scanned_workspace
from adeusage_tui.core.errors import AdeusageError, InputError
from adeusage_tui.core.locks import file_lock
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger import forget
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.periods import day_of
from adeusage_tui.query.request import PeriodChoice
from adeusage_tui.query.tally import grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.forgetting import Forgetting, plan_forgetting
from adeusage_tui.text.figures import counted
from adeusage_tui.workspace import Workspace

EXAMPLES = (
    "adeusage forget --project shop",
    "adeusage forget --project ~/code/shop --period yesterday",
    "adeusage forget --to 2025-12-31 --yes",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--project", dest="projects", action="append", metavar="PROJECT", help="its name or folder; repeatable"
    )
    options.add_period_options(parser, default="all")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    options.add_common_options(parser)


def run(arguments: Namespace) -> int:
    request = options.request_of(arguments)

    def preview(view: LedgerView) -> tuple[Forgetting, list[str]]:
        period = None if request.period == PeriodChoice("all") else request.resolve(view).period
        plan = plan_forgetting(view, arguments.projects, period)
        return plan, _describe(view, plan)

    with scanned_workspace(arguments) as workspace:
        if was_interrupted := workspace.ask(lambda view: forget.needs_wiping(view.db)):
            _wipe(workspace)
            print_note("finished wiping what an earlier `forget` removed")
        if all(getattr(arguments, name) is None for name in ("projects", "period", "first", "last")):
            if was_interrupted:
                return 0
            raise InputError("say what to forget, with --project, --period, --from or --to")
        plan, lines = workspace.ask(preview)
        if not any(plan.removal):
            print("Nothing to forget there.")
            return 0
        print("\n".join(map(printable, lines)), flush=True)
        if not (arguments.yes or _confirmed()):
            raise AdeusageError("nothing was forgotten; answer yes, or pass --yes")
        _forget(workspace, plan)
    return 0


def _describe(view: LedgerView, plan: Forgetting) -> list[str]:
    def figures(cells: list[Cell]) -> str:
        tally = total_of(cells)
        failed = f", {tally.failed:,} failed" if tally.failed else ""
        cost = view.currency.show(tally.cost, partial=tally.unpriced > 0)
        first, last = min(cell.first_at for cell in cells), max(cell.last_at for cell in cells)
        return (
            f"{counted(tally.calls, 'call')}{failed}, {cost}, {day_of(first, view.zone)} to {day_of(last, view.zone)}"
        )

    projects = sorted(grouped(plan.cells, lambda cell: cell.origin.project).items(), key=lambda item: item[0].name)
    return [
        "This will be forgotten:",
        *(f"  {project.name} ({project.folder}): {figures(cells)}" for project, cells in projects),
        f"  in all: {counted(total_of(plan.cells).calls, 'call')} and {counted(len(plan.removal.tasks), 'task')}",
        "It cannot be undone. Machines that sync with this one or import its exports will forget it too.",
    ]


def _confirmed() -> bool:
    print("Forget it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _forget(workspace: Workspace, plan: Forgetting) -> None:
    data_dir = workspace.places.data_dir
    # A scan under way would save its readers' states again.
    with file_lock(data_dir / "scan.lock", wait_s=120) as held:
        if not held:
            raise AdeusageError("nothing was forgotten, because another adeusage is still scanning; try again later")
        with workspace.writing() as db:
            forget.forget(db, plan.removal)
    workspace.sync()
    _wipe(workspace)
    print("Forgotten. The CLIs' own transcripts and your earlier exports are untouched.")
    for damaged in sorted(data_dir.glob("damaged-*")):
        print_note(f"{damaged} was set aside earlier and may still hold it; delete it if you no longer need it")


def _wipe(workspace: Workspace) -> None:
    if not forget.wipe(workspace.places.ledger_file, workspace.clock()):
        raise AdeusageError(
            "the calls are forgotten, but a program that is reading the ledger keeps their bytes on disk; "
            "close it and run `adeusage forget` to finish"
        )
