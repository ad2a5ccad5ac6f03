"""The menus in which a filter is chosen: first what to filter by, then a value or a pattern."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from textual.widget import Widget

from adeusage_tui.query.filters import FIELDS, TypedName
from adeusage_tui.query.request import Request
from adeusage_tui.query.typed_names import known_values
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.header import account_labels
from adeusage_tui.ui.messages import AskForText, Pick, send
from adeusage_tui.ui.shared import Asker, Shared

_MOST_OFFERED = 300
_ALL, _TYPE = "all", "type"


class FilterMenus:
    """Leads through the menus, and then calls `choose` with a field of `Filters` and its new values."""

    def __init__(self, owner: Widget, shared: Shared, choose: Callable[[str, tuple[str, ...] | None], None]) -> None:
        self._owner, self._shared, self._choose = owner, shared, choose

    def pick_field(self, fields: Sequence[str]) -> None:
        labels = {field: FIELDS[field].heading for field in FIELDS if field in fields}
        send(self._owner, Pick("Filter by", labels, "projects", self.pick_value))

    def pick_value(self, field: str) -> None:
        request = self._shared.request

        def offer(names: Mapping[str, str]) -> None:
            values = list(names)
            labels = {_ALL: f"All {'CLIs' if field == 'providers' else field}"}
            labels |= {str(at): self._shared.mask.of_filter(field, name) for at, name in enumerate(names.values())}
            labels[_TYPE] = "Type a name or a pattern…"
            now = next(iter(getattr(request.filters, field) or ()), None)

            def take(key: str) -> None:
                if key == _TYPE:
                    self._type_value(field)
                else:
                    self._choose(field, None if key == _ALL else (values[int(key)],))

            current = str(values.index(now)) if now in values else _ALL
            send(self._owner, Pick(FIELDS[field].heading, labels, current, take))

        def question(view: LedgerView) -> dict[str, str]:
            return values_to_offer(view, request, field)

        Asker(self._owner, self._shared, "the filter's values", lambda: question, offer).ask()

    def _type_value(self, field: str) -> None:
        def take(text: str) -> None:
            self._choose(field, tuple(TypedName(name.strip()) for name in text.split(",") if name.strip()) or None)

        send(self._owner, AskForText(FIELDS[field].heading, "", "* is any text; a comma adds another", str, take))


def values_to_offer(view: LedgerView, request: Request, field: str) -> dict[str, str]:
    """Names by value: of all accounts or machines, or else of what has calls beside the other filters."""
    if field == "accounts":
        return account_labels(view)
    names = {known.value: known.name for known in known_values(view, field)}
    if field == "machines":
        return names
    _, start, end, filters = request.resolve(view)
    costs: Counter[str] = Counter()
    for cell in view.cells(start, end, filters._replace(**{field: None})):
        costs[FIELDS[field].value_of(cell)] += cell.tally.cost
    return {value: names.get(value, value) for value, _ in costs.most_common(_MOST_OFFERED)}
