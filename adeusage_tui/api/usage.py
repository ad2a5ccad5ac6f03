"""The one entry point for Python programs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from adeusage_tui.api.tasks import task_of, tasks_of
from adeusage_tui.contracts.limits import LimitsSnapshot
from adeusage_tui.contracts.summary import Summary, SummaryRequest
from adeusage_tui.contracts.tasks import Task
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.places import Places
from adeusage_tui.live.poller import poll_limits
from adeusage_tui.query.periods import Resolution
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import limits_document
from adeusage_tui.reports.usage.summary import summary_document
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.workspace import Overrides, Workspace

USAGE_PROVIDERS: tuple[str, ...] = tuple(SOURCES)


class Usage:
    """Every question first reads what is new in the transcripts.

    With `home`, the CLIs' folders, the config and the ledger are all beneath that folder, and the environment
    is ignored.
    """

    def __init__(self, home: str | os.PathLike[str] | None = None, *, offline: bool = False) -> None:
        places = Places.of_user() if home is None else Places.under(Path(home).absolute())
        offline = offline or Places.of_user().downloads_off
        self._workspace = Workspace(places, Overrides(offline=offline))

    def scan(self) -> None:
        self._workspace.catch_up()
        self._workspace.back_up()

    @property
    def warnings(self) -> list[str]:
        """Why the last answer may be short of the truth: skipped lines, an unreadable folder, a full disk."""
        return self._workspace.warnings()

    def summary(
        self,
        request: SummaryRequest | None = None,
        *,
        period: str | None = None,
        resolution: Resolution = "day",
        time_zone: str | None = None,
        accounts: Sequence[str] | None = None,
        machines: Sequence[str] | None = None,
    ) -> Summary:
        """Takes a request, or else a named period, by default `30d`."""
        first = last = None
        if request is not None:
            if (period, resolution, time_zone, accounts, machines) != (None, "day", None, None, None):
                raise InputError("give either a request or keyword arguments")
            first, last, resolution = request.from_, request.to, request.resolution
            time_zone, accounts, machines = request.time_zone, request.accounts, request.machines
        self.scan()

        def report(view: LedgerView) -> object:
            days = view.period(period or "30d", first, last, time_zone)
            return summary_document(view, days, resolution, view.filters(accounts, machines))

        return Summary.model_validate(self._workspace.ask(report))

    def limits(self, *, probe: bool = True) -> LimitsSnapshot:
        """Asks the installed CLIs too, if their readings are old."""
        self.scan()
        if probe:
            poll_limits(self._workspace)
        return LimitsSnapshot.model_validate(self._workspace.ask(limits_document))

    def tasks(
        self,
        *,
        period: str | None = None,
        from_: str | None = None,
        to: str | None = None,
        time_zone: str | None = None,
        accounts: Sequence[str] | None = None,
        machines: Sequence[str] | None = None,
    ) -> list[Task]:
        """Every task of the trees that had a call in the period, by default all time."""
        if period and (from_ or to):
            raise InputError("give either period or from_ and to")
        self.scan()
        return tasks_of(self._workspace, period, from_, to, time_zone, accounts, machines)

    def task(self, id: str) -> Task:
        """A unique prefix of the id will do."""
        self.scan()
        return task_of(self._workspace, id)

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
