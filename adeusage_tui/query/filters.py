"""Which calls a report is about, besides their time."""

from collections.abc import Collection
from typing import NamedTuple

from adeusage_tui.core.errors import InputError
from adeusage_tui.query.cells import Cell


class Filters(NamedTuple):
    """None lets everything through."""

    accounts: tuple[str, ...] | None = None
    machines: tuple[str, ...] | None = None  # names
    provider: str | None = None
    model: str | None = None
    project: str | None = None  # its folder

    def keep(self, cells: list[Cell]) -> list[Cell]:
        if self.accounts is not None:
            cells = [cell for cell in cells if cell.origin.account in self.accounts]
        if self.machines is not None:
            cells = [cell for cell in cells if cell.origin.machine in self.machines]
        if self.provider is not None:
            cells = [cell for cell in cells if cell.origin.provider == self.provider]
        if self.model is not None:
            cells = [cell for cell in cells if cell.model == self.model]
        if self.project is not None:
            cells = [cell for cell in cells if cell.origin.project.folder == self.project]
        return cells


NO_FILTERS = Filters()


def known_names(what: str, asked: Collection[str] | None, known: Collection[str]) -> tuple[str, ...] | None:
    """The names as the ledger spells them. A mistyped one must not pass for an account that spent nothing."""
    if asked is None:
        return None
    spellings = {name.lower(): name for name in known}
    for name in asked:
        if name.lower() not in spellings:
            raise InputError(f"unknown {what} {name!r}; known: {', '.join(sorted(known))}")
    return tuple(name if name in known else spellings[name.lower()] for name in asked)
