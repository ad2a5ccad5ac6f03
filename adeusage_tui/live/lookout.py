"""Notices that an agent's state has changed, which often leaves no trace in the ledger."""

from collections.abc import Callable

from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.states import AgentState, lookout_states, states_in
from adeusage_tui.sources.kit.looking import Look
from adeusage_tui.workspace import Workspace

# What no file or process gives away, such as a prompt that was answered from a phone, is seen after this long.
_LOOK_EVERY_MS = 300_000


class Lookout:
    """Keeps the agents' states up to date.

    One thread calls `step` every second or so, and while nothing happens that only compares files' times and sizes.
    """

    def __init__(self, workspace: Workspace, on_change: Callable[[], None], on_long_wait: Callable[[], None]) -> None:
        self._workspace = workspace
        self._on_change = on_change
        self._on_long_wait = on_long_wait
        self._look: Look | None = None
        self._states: list[AgentState] = []
        self._alert_times: list[int] = []
        self._ledger_changed = False

    def note_ledger_change(self) -> None:
        self._ledger_changed = True

    def step(self) -> None:
        look, now = self._look, self._workspace.clock()
        if self._alert_times and self._alert_times[0] <= now:
            del self._alert_times[0]
            self._on_long_wait()
        is_fresh = look is not None and 0 <= now - look.now < _LOOK_EVERY_MS and not self._ledger_changed
        if not (look and is_fresh) or look.is_outdated() or look.may_have_new_title():
            before, self._look, self._ledger_changed = self._states, None, False
            self._workspace.ask(self._look_again)
            if self._states != before:
                self._on_change()

    def _look_again(self, view: LedgerView) -> None:
        look, shared = Look(view.places, view.now), lookout_states(view)
        shared.states = None  # so that an error leaves no old states on screen
        shared.states = self._states = states_in(view, look)
        self._look = look
        if (config := view.config.alerts).agent_waiting:
            from adeusage_tui.reports.agents.alerts import wait_alert_at

            times = (wait_alert_at(state.activity, config) for state in self._states)
            self._alert_times = sorted(at for at in times if at and at > view.now)
