"""Puts a question to the ledger off the UI thread."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from adeusage_tui.query.view import LedgerView

if TYPE_CHECKING:
    from adeusage_tui.ui.app import Dashboard

Answer = TypeVar("Answer")
Question = Callable[[LedgerView], Answer]


class Asker(Generic[Answer]):
    """However often it is asked while an answer is due, it asks once more afterwards."""

    def __init__(
        self,
        dashboard: "Dashboard",
        name: str,
        question: Callable[[], Question[Answer]],
        show: Callable[[Answer], None],
    ) -> None:
        self._dashboard = dashboard
        self._name = name
        self._question = question
        self._show = show
        self._wanted = False
        self._running = False

    def ask(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            task = asyncio.create_task(self._run())
            self._dashboard.inquiries.add(task)
            task.add_done_callback(self._dashboard.inquiries.discard)

    async def _run(self) -> None:
        dashboard = self._dashboard
        while self._wanted:
            self._wanted, choices = False, dashboard.choices
            with dashboard.guarded(self._name):
                answer = await asyncio.wrap_future(dashboard.workspace.ask_later(self._question()))
                if dashboard.is_running and not (self._wanted and choices != dashboard.choices):
                    self._show(answer)
        self._running = False
