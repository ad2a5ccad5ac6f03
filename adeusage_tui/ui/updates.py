"""Carries word from the workers' threads to the dashboard, which may not be up yet."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from adeusage_tui.reports.limits.alerts import Alert


class Updates:
    """A mailbox in which any number of changes count as one, and no alert is dropped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._changed = False
        self._alerts: list[Alert] = []
        self._wake: Callable[[], object] | None = None

    def change(self) -> None:
        with self._lock:
            self._changed = True
            self._ring()

    def alert(self, alert: "Alert") -> None:
        with self._lock:
            self._alerts.append(alert)
            self._ring()

    def listen(self, wake: Callable[[], object] | None) -> None:
        """Sets what to call on each update. It is called on a worker's thread, and must not wait."""
        with self._lock:
            self._wake = wake
            self._ring()

    def take(self) -> tuple[bool, list["Alert"]]:
        with self._lock:
            taken, self._changed, self._alerts = (self._changed, self._alerts), False, []
        return taken

    def _ring(self) -> None:
        if self._wake:
            self._wake()
