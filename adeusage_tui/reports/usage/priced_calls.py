"""Every call as a priced row, for a spreadsheet or a warehouse."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import astuple

from adeusage_tui.core.money import decimal_text
from adeusage_tui.core.rows import Root, Task
from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.documents.base import TOTALS_COLUMNS
from adeusage_tui.exchange.records import key_text
from adeusage_tui.ledger.calls import calls_between
from adeusage_tui.query.filters import Filters, SampleCall
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.text.dates import iso_time

COLUMNS = (
    *("key", "answeredAt", "day", "provider", "account", "machine", "project", "folder", "branch", "session", "task"),
    *("model", *TOTALS_COLUMNS, "searches", "costUsd", "error", "client", "person", "lowerBound", "priceBasis"),
)


def priced_calls(view: LedgerView, period: Period, filters: Filters) -> Iterator[list[object]]:
    """A row of `COLUMNS` for each call, in order of time."""

    @lru_cache(maxsize=1024)
    def place_of(task: str, root: Root, folder: str, branch: str, model: str) -> tuple[list[str], list[str]] | None:
        """The cells before the model, and the client and person."""
        origin = view.origin_of(Task(task, folder=folder, branch=branch, root=root))
        if not filters.keep([SampleCall(origin, model)]):
            return None
        session = cli_id_of(origin.session_id)
        where = [origin.provider, origin.account, origin.machine, origin.project.name, folder, origin.branch]
        return [*where, session, task], [origin.project.client, origin.person or view.config.person or ""]

    for call in calls_between(view.db, period.start, period.end):
        if found := place_of(call.task, call.root, call.folder, call.branch, call.model):
            (place, whose), (tally, basis) = found, view.price(call)
            cost = None if tally.unpriced else decimal_text(tally.cost)
            figures = [*astuple(tally.totals()), call.searches, cost]
            yield [
                f"k{key_text(call.key)}",  # with a letter, so that no reader takes it for a number
                iso_time(call.at, "+00:00"),
                day_of(call.at, period.zone),
                *place,
                call.model,
                *figures,
                call.error,
                *whose,
                int(bool(call.shortfall)),
                basis,
            ]
