"""Why filters whose names are all known leave no call, and what would."""

from collections import Counter

from adeusage_tui.core.errors import InputError
from adeusage_tui.query.filters import FIELDS
from adeusage_tui.query.request import Request
from adeusage_tui.query.typed_names import filters_text, known_values, listed, resolve_typed_names, shown_names
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.usage.grouped import pieces_of


def why_no_match(view: LedgerView, request: Request) -> str:
    """A sentence with the values that have calls instead. Empty if there is no filter, or some call matches."""
    period, start, end, filters = request.resolve(view)
    in_force = filters.in_force()
    if not in_force:
        return ""
    try:
        resolve_typed_names(view, request.filters, strict=True)
    except InputError as error:
        return str(error)
    instead: dict[str, Counter[str]] = {field: Counter() for field in in_force}
    for part, reader in pieces_of(view, period):
        cells = reader.cells(max(part.start, start), min(part.end, end))
        if filters.keep(cells):
            return ""
        for field, costs in instead.items():
            for cell in filters._replace(**{field: None}).keep(cells):
                costs[FIELDS[field].value_of(cell)] += cell.tally.cost
    problem = f"no call in this period matches {filters_text(shown_names(view, request.filters))}"
    for field, costs in sorted(instead.items(), key=lambda item: -len(item[1])):
        if costs:
            names = {known.value: known.name for known in known_values(view, field)}
            near = listed([names.get(value, value) for value, _ in costs.most_common()])
            there = "there are" if len(instead) == 1 else "the other filters leave"
            return f"{problem}; {there} calls with the {FIELDS[field].title} {near}"
    return problem
