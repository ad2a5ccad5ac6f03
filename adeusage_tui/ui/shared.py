"""What the pages and screens of one dashboard share, and how they put questions to the ledger."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from textual.widget import Widget

from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.query.request import Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.state import Choices, Mask, Navigation, Remembered
from adeusage_tui.workspace import Workspace

Answer = TypeVar("Answer")
Question = Callable[[LedgerView], Answer]


class Shared:
    """Handed down to each page and screen. A widget gets only the data that it draws."""

    def __init__(self, workspace: Workspace, remembered: Remembered, navigation: Navigation) -> None:
        self.workspace = workspace
        self.remembered = remembered
        self.navigation = navigation
        self.mask = Mask()
        self.series_inks = SeriesInks()
        self.warnings: dict[str, str] = {}  # the dashboard's own, by the part that has one
        self.on_warning: Callable[[], object] = lambda: None  # called when one comes or goes
        self.pending: set[asyncio.Task[None]] = set()  # the questions whose answers are due
        self.header_answers = 0  # rises after every change of the ledger, the config or the time

    @property
    def choices(self) -> Choices:
        return self.navigation.choices

    @property
    def request(self) -> Request:
        return self.navigation.choices.request

    @property
    def all_warnings(self) -> list[str]:
        """The dashboard's warnings and the workspace's. Those about the ledger's content come from a report."""
        return [*self.warnings.values(), *self.workspace.own_warnings()]

    @contextmanager
    def guarded(self, part: str) -> Iterator[None]:
        """Turns an error in one part into a warning, so that the rest carries on."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.note_outcome(part, error)
        else:
            self.note_outcome(part, None)

    def note_outcome(self, part: str, error: Exception | None) -> None:
        """Warns of a part's error and logs it once, or takes the warning back."""
        before = self.warnings.pop(part, None)
        if error:
            self.warnings[part] = f"cannot show {part}: {cause_of(error)}"
        if self.warnings.get(part) != before:
            if error:
                log_error(self.workspace.places.log_file, f"showing {part}", error)
            self.on_warning()


class Asker(Generic[Answer]):
    """Puts a question to the ledger off the UI thread, and shows the answer while `owner` is on a screen.

    However often it is asked while an answer is due, it asks once more afterwards.
    """

    def __init__(
        self,
        owner: Widget,
        shared: Shared,
        part: str,
        question: Callable[[], Question[Answer]],
        show: Callable[[Answer], None],
    ) -> None:
        self._owner = owner
        self._shared = shared
        self._part = part
        self._question = question
        self._show = show
        self._wanted = False
        self._running = False

    def ask(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            task = asyncio.create_task(self._run())
            self._shared.pending.add(task)
            task.add_done_callback(self._shared.pending.discard)

    async def _run(self) -> None:
        shared, owner = self._shared, self._owner
        while self._wanted:
            self._wanted, choices = False, shared.choices
            with shared.guarded(self._part):
                answer = await asyncio.wrap_future(shared.workspace.ask_later(self._question()))
                is_outdated = self._wanted and choices != shared.choices
                if owner.is_attached and owner.app.is_running and not is_outdated:
                    self._show(answer)
        self._running = False
