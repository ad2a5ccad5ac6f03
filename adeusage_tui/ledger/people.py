"""Whose machines are whose."""

from sqlite3 import Connection

from adeusage_tui.ledger.accounts import machine_names, machine_people
from adeusage_tui.ledger.meta import own_machines

ME = "me"  # what the user calls themselves in options


def is_user(name: str, user: str | None) -> bool:
    """Whether a person's name means the user, whose own name in the config is `user`."""
    return name.casefold() in ("", ME, (user or "").casefold())


def teammates(db: Connection, user: str | None) -> dict[str, str]:
    """The person of each machine that is not the user's own, in one spelling whatever the letter case."""
    people, own = machine_people(db), own_machines(db)
    spelling = {name.casefold(): name for name in sorted(people.values(), reverse=True)}
    return {
        machine: spelling[name.casefold()]
        for machine, name in people.items()
        if machine not in own and not is_user(name, user)
    }


def machine_labels(db: Connection, user: str | None) -> dict[str, str]:
    """Each machine's name. A teammate's has the person after it where somebody else's machine has that name too."""
    names, people = machine_names(db), teammates(db, user)
    owners: dict[str, set[str]] = {}
    for machine, name in names.items():
        owners.setdefault(name, set()).add(people.get(machine, ""))
    return {
        machine: f"{name} ({people[machine]})" if machine in people and len(owners[name]) > 1 else name
        for machine, name in names.items()
    }
