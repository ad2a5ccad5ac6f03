"""The threads behind an open dashboard."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from adeusage_tui.core.log import cause_of, log_error
from adeusage_tui.live.follower import Follower
from adeusage_tui.live.lookout import Lookout
from adeusage_tui.workspace import Workspace

if TYPE_CHECKING:
    from adeusage_tui.reports.limits.alerts import Alert

_STOP_WAIT_S = 3


class Live:
    """Starts and stops the worker threads. Both callbacks run on those threads."""

    def __init__(
        self,
        workspace: Workspace,
        on_change: Callable[[], None],
        on_alert: Callable[["Alert"], None],
        tick_s: float = 2,
    ) -> None:
        self._workspace = workspace
        self._on_change = on_change
        self._on_alert = on_alert
        self._tick_s = tick_s
        self._stop = threading.Event()
        self._follower = Follower(workspace, self._changed, self._stop)
        self._wake_probes, self._wake_alerts, self._wake_upkeep = (threading.Event() for _ in range(3))
        self._wake_lookout = threading.Event()
        self._lookout = Lookout(workspace, self._agents_changed, self._wake_alerts.set)
        self._probe_asked = False
        self._scanned = False
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        tick_s = self._tick_s

        def ticks(usual: float, when_idle: float) -> Callable[[], float]:
            return lambda: tick_s * (when_idle if self._follower.is_idle else usual)

        self._repeat("scanner", self._follower.step, self._follower.wake, ticks(1, 3))
        self._repeat("limits poller", self._probe, self._wake_probes, ticks(15, 30), rest_s=tick_s / 2)
        self._repeat("alerts", self._alert, self._wake_alerts, lambda: 30 * tick_s, rest_s=tick_s)
        self._repeat("upkeep", self._keep_up, self._wake_upkeep, ticks(5, 15), rest_s=tick_s)
        self._repeat("watching the agents", self._lookout.step, self._wake_lookout, ticks(0.75, 0.85))
        self._follower.wake.set()

    def refresh(self) -> None:
        self._follower.ask_for_sweep()
        self._probe_asked = True
        self._wake_probes.set()
        self._wake_upkeep.set()

    def stop(self) -> None:
        self._stop.set()
        for wake in (self._follower.wake, self._wake_probes, self._wake_alerts, self._wake_upkeep, self._wake_lookout):
            wake.set()
        for thread in self._threads:
            thread.join(_STOP_WAIT_S)
        self._follower.close()
        if self._scanned:
            self._workspace.sync()  # leaves the last calls for the other machines

    def _changed(self) -> None:
        self._on_change()
        if self._workspace.scanner.status.running:
            return
        self._lookout.note_ledger_change()
        self._wake_alerts.set()
        if not self._scanned:
            # Only now is it known whether the transcripts hold fresh readings.
            self._scanned = True
            self._wake_probes.set()
            self._wake_upkeep.set()

    def _agents_changed(self) -> None:
        self._on_change()
        self._wake_alerts.set()

    def _probe(self) -> None:
        from adeusage_tui.live.poller import poll_limits

        force, self._probe_asked = self._probe_asked, False
        poll_limits(self._workspace, force, self._stop)

    def _alert(self) -> None:
        from adeusage_tui.live.alerts import fire_alerts

        for alert in fire_alerts(self._workspace):
            self._on_alert(alert)

    def _keep_up(self) -> None:
        self._workspace.warn_of_risk()
        self._workspace.sync(patient=True)
        self._workspace.back_up()
        self._workspace.download()

    def _repeat(
        self,
        name: str,
        work: Callable[[], None],
        wake: threading.Event,
        every_s: Callable[[], float],
        rest_s: float = 0,
    ) -> None:
        """Starts a thread that runs `work` whenever `wake` is set, and every `every_s()` seconds besides.

        An error is shown and logged, and the work is tried again. The thread rests for `rest_s` before each round,
        which keeps it out of the way of the first frame.
        """
        warnings = self._workspace.warnings

        def run() -> None:
            while not self._stop.wait(rest_s):
                wake.wait(every_s())
                wake.clear()
                if self._stop.is_set():
                    return
                try:
                    work()
                    if warnings.pop(name, None):
                        self._on_change()
                except Exception as error:  # noqa: BLE001 - no fault may end a worker
                    message = f"{name} failed: {cause_of(error)}"
                    if warnings.get(name) != message and not self._stop.is_set():
                        log_error(self._workspace.places.log_file, name, error)
                        warnings[name] = message
                        self._on_change()

        self._threads.append(threading.Thread(target=run, name=name, daemon=True))
        self._threads[-1].start()
