"""Which imported machines `adeusage forget --machine` and `--person` mean."""

from collections.abc import Sequence

from adeusage_tui.core.errors import InputError
from adeusage_tui.ledger.accounts import machine_names
from adeusage_tui.ledger.meta import own_machines, this_machine
from adeusage_tui.ledger.people import is_user, machine_labels, teammates
from adeusage_tui.query.view import LedgerView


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
