"""What `adeusage forget` would remove: projects and periods, or imported machines."""

import os
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from adeusage_tui.core.clock import END_OF_TIME
from adeusage_tui.core.errors import InputError
from adeusage_tui.ledger import forget
from adeusage_tui.ledger.accounts import machine_names
from adeusage_tui.ledger.meta import own_machines, this_machine
from adeusage_tui.ledger.people import is_user, machine_labels, teammates
from adeusage_tui.ledger.tombstones import forgotten_tasks
from adeusage_tui.query.cells import Cell
from adeusage_tui.query.folder_paths import path_key
from adeusage_tui.query.named_projects import expanded
from adeusage_tui.query.periods import Period
from adeusage_tui.query.projects import Project
from adeusage_tui.query.view import LedgerView


class Forgetting(NamedTuple):
    removal: forget.Removal
    cells: list[Cell]  # the calls among them that count


def plan_forgetting(view: LedgerView, names: Collection[str] | None, period: Period | None) -> Forgetting:
    """What lies in one of the named projects and in the period. None sets no bounds."""
    db, tasks = view.db, view.tasks()
    start, end = (period.start, period.end) if period else (0, END_OF_TIME)
    ids = forget.origin_ids(db)
    known = view.origins(set(ids))
    origins = {number: known[number] for number in ids}
    began_in = {task.id: view.origin_of(task).project for task in tasks.values()}
    projects = {*began_in.values(), *(origin.project for origin in origins.values())}
    if names is not None:
        projects = {project for name in names for project in _projects_named(view, name, projects)}

    chosen = forget.calls_from(db, [n for n, origin in origins.items() if origin.project in projects], start, end)
    calls = forget.with_copies(db, chosen)
    losing_calls = forget.with_those_above({origins[number].task for number in chosen.values()}, tasks, forks=False)
    began = {task.id for task in tasks.values() if began_in[task.id] in projects and start <= task.started_at < end}
    alive = forget.with_those_above(forget.tasks_with_calls(db, besides=calls), tasks, forks=False)
    # A task that began in a forgotten project loses its title and folder even if it went on elsewhere.
    forgotten = ((losing_calls | began) - alive) | (set() if period else began)
    forgotten = (forgotten & tasks.keys()) - forgotten_tasks(db, forgotten)
    cells = [cell for cell in view.cells(start, end) if cell.origin.project in projects]
    return Forgetting(forget.Removal(calls, forgotten), cells)


def _projects_named(view: LedgerView, name: str, projects: set[Project]) -> set[Project]:
    """A shown name or an id, or else a folder. Nothing is guessed: the wrong project cannot be had back."""
    if not name.strip():
        raise InputError("--project needs a name or a folder")
    path = expanded(name, view.places)
    keys = set(map(path_key, (name, os.path.abspath(path), os.path.realpath(path))))
    for found in (
        {project for project in projects if name in (project.name, project.id)},
        {project for project in projects if keys & set(map(path_key, (project.folder, *project.clones)))},
        {
            project
            for project in projects
            if name.casefold() in (project.name.casefold(), (project.id or "").casefold())
        },
    ):
        if len({project.folder for project in found}) > 1:
            raise InputError(f"{name!r} could be {' or '.join(sorted(p.folder for p in found))}; give the folder")
        if found:
            return found
    known = sorted({project.name for project in projects})
    near = [one for one in known if one.endswith(f"/{name}")] or get_close_matches(os.path.basename(name), known)
    hint = f"did you mean {' or '.join(near)}?" if near else "`adeusage summary --period all --by project` lists them"
    raise InputError(f"unknown project {name!r}; {hint}")


def machines_named(view: LedgerView, names: Sequence[str], people: Sequence[str]) -> dict[str, str]:
    """The ids of the imported machines that these mean, each with its description. Nothing is guessed."""
    known, owners = machine_names(view.db), teammates(view.db, view.config.person)
    labels = machine_labels(view.db, view.config.person)
    own = {this_machine(view.db), *own_machines(view.db)}
    imported = {
        machine: f"{name} ({owners.get(machine, 'yours')}, id {machine})"
        for machine, name in known.items()
        if machine not in own
    }
    choices = f"imported: {', '.join(sorted(imported.values()))}" if imported else "nothing was imported"
    chosen = []
    for name in names:
        found = [
            one for one in known if name.strip().casefold() in (one, known[one].casefold(), labels[one].casefold())
        ]
        if not found:
            raise InputError(f"unknown machine {name!r}; {choices}")
        if not (found := [one for one in found if one in imported]):
            raise InputError(f"{name!r} is this machine, and no import; forget its calls by --project or --period")
        if len({owners.get(one) for one in found}) > 1:
            raise InputError(f"{name!r} could be {' or '.join(imported[one] for one in found)}; give the id")
        chosen += found
    for person in people:
        if is_user(person.strip(), view.config.person):
            raise InputError("--person takes a teammate's name; undo an import of your own with --machine")
        if not (found := [one for one, owner in owners.items() if owner.casefold() == person.strip().casefold()]):
            raise InputError(f"unknown person {person!r}; {choices}")
        chosen += found
    return {machine: imported[machine] for machine in chosen}
