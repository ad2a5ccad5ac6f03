"""Which sessions count as the user's agents now, and what each is doing."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from adeusage_tui.core.activity import LISTED_FOR_MS, Activity
from adeusage_tui.core.clock import DAY_MS, END_OF_TIME, HOUR_MS, QUARTER_MS, quarter_start
from adeusage_tui.core.rows import Root, Task, task_id
from adeusage_tui.ledger.agents import written_transcripts
from adeusage_tui.ledger.calls import changed_tasks, tasks_by_id, tasks_started_between
from adeusage_tui.query.filters import NO_FILTERS
from adeusage_tui.query.memo import Changes
from adeusage_tui.query.view import LedgerView
from adeusage_tui.sources.kit.looking import Look

Session = tuple[Root, str]

_MOST_WRITTEN = 20  # a restored backup makes every file new


class AgentState(NamedTuple):
    root: Root
    session: str
    activity: Activity

    @property
    def task(self) -> str:
        """The id of its main thread."""
        return task_id(self.root.provider, self.session)


class AgentCounts(NamedTuple):
    asking: int = 0  # for permission or an answer
    stopped: int = 0
    idle: int = 0  # waiting for the next prompt
    working: int = 0


class LookoutStates:
    """The states as `live.lookout` last saw them.

    While it keeps them up to date, questions use these and read no file.
    """

    states: list[AgentState] | None = None


def lookout_states(view: LedgerView) -> LookoutStates:
    return view.memo.kept("watched agents", LookoutStates)


def agent_states(view: LedgerView) -> list[AgentState]:
    """The agents that are alive or were in the last hour, the most urgent first. It builds no task tree."""
    if (states := lookout_states(view).states) is None:
        return states_in(view, Look(view.places, view.now))
    return [state for state in states if state.activity.is_listed(view.now)]


def states_in(view: LedgerView, look: Look) -> list[AgentState]:
    """The agents as one look at their files and processes shows them, the most urgent first."""
    recent = _recent_sessions(view)
    # When each one that this process has seen alive was first found gone; 0 while it lives.
    gone_at: dict[Session, int] = view.memo.kept("agents seen alive", dict)
    written = _written_sessions(view)
    told: dict[Session, Activity] = {}
    for folder in view.folders:
        named = {session for root, session in (*recent, *gone_at, *written) if root == folder.root}
        found = look.at(folder.source, folder.path, named)
        told |= {(folder.root, session): activity for session, activity in found.items()}
    look.forget_titles()

    for key, activity in told.items():
        if activity.is_alive and activity.reason != "no-prompt-yet":
            gone_at[key] = 0
        elif key in gone_at and activity.state == "ended":
            gone_at[key] = gone_at[key] or view.now
            told[key] = activity._replace(since=gone_at[key])
    for key in [key for key in gone_at if key not in told or not told[key].is_listed(view.now)]:
        del gone_at[key]
    here = {folder.root.machine for folder in view.folders}
    for (root, session), last_at in recent.items():
        told.setdefault((root, session), Activity("unknown", None if root.machine in here else "elsewhere", last_at))

    # A session that was copied to another folder or machine is still one agent.
    states = sorted((AgentState(*key, one) for key, one in told.items() if one.is_listed(view.now)), key=_rank)
    by_proof = sorted(states, key=lambda state: (state.activity.is_alive, state.activity.state != "unknown"))
    best = {state.task: state for state in by_proof}
    return [state for state in states if best[state.task] is state]


def counts_of(activities: Iterable[Activity]) -> AgentCounts:
    kinds = ["asking" if one.asks else "idle" if one.state == "waiting" else one.state for one in activities]
    return AgentCounts(*map(kinds.count, AgentCounts._fields))


def _rank(state: AgentState) -> tuple[int, int, str]:
    """The sort key of the board.

    Among agents that are held up the longest wait is first, and among others the newest.
    """
    activity = state.activity
    is_held_up = activity.asks or activity.state == "stopped"
    return activity.urgency, activity.since if is_held_up else -activity.since, state.session


def _recent_sessions(view: LedgerView) -> dict[Session, int]:
    """The user's own sessions that began or had a call in the last hour, with the time of that."""
    since, until = view.now - LISTED_FOR_MS, view.now + QUARTER_MS  # another machine's clock may be ahead
    roots = {folder.root for folder in view.folders if folder.source.activity}
    begun = (task for task in _new_tasks(view).values() if since < task.started_at < until and task.root in roots)
    found = {(task.root, task.session): task.started_at for task in begun if not (task.agent or task.parent)}
    start = quarter_start(since)  # whole quarters are cached
    for cell in view.cells(start, start + DAY_MS, NO_FILTERS.own()):
        if since < cell.last_at and cell.first_at < until:
            key = cell.origin.root, cell.origin.session_id
            found[key] = max(found.get(key, 0), cell.last_at)
    return found


def _written_sessions(view: LedgerView) -> list[Session]:
    """The sessions after which a lately written file is named. An exit after a long rest leaves no other sign."""
    paths = written_transcripts(view.db, view.now - LISTED_FOR_MS, view.now + QUARTER_MS, _MOST_WRITTEN)
    providers = {folder.root.provider for folder in view.folders if folder.source.tells_waiting}
    ids = [task_id(provider, Path(path).stem) for path in paths for provider in providers]
    return [(task.root, task.session) for task in tasks_by_id(view.db, ids)]


def _new_tasks(view: LedgerView) -> dict[str, Task]:
    """At least the tasks that began in the last hour. One may have ended or been stopped before its first call."""
    since = (view.now - LISTED_FOR_MS) // HOUR_MS * HOUR_MS

    def update(known: dict[str, Task], changes: Changes) -> dict[str, Task]:
        if changes.since_revision == view.revision:
            return known
        changed = changed_tasks(view.db, changes.since_revision)
        return known | {task.id: task for task in changed if task.started_at > since}

    def make() -> dict[str, Task]:
        return {task.id: task for task in tasks_started_between(view.db, since + 1, END_OF_TIME)}

    return view.memo.kept("new tasks", make, update, stamp=since)
