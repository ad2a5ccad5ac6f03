"""What there is to tell the user about their agents."""

from collections.abc import Iterator

from adeusage_tui.config.settings import AlertsConfig
from adeusage_tui.core.activity import Activity
from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.rows import key_of
from adeusage_tui.core.safe_text import printable
from adeusage_tui.ledger.agents import last_compaction_at
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.agents.board import Agent, agents_of
from adeusage_tui.reports.limits.alerts import Alert, AlertKey, Due, Severity
from adeusage_tui.text.agents import state_sentence
from adeusage_tui.text.figures import short_count, short_span

_IS_NEWS_MS = HOUR_MS  # so that opening the dashboard does not ring for every window left open yesterday


def wait_alert_at(activity: Activity, config: AlertsConfig) -> int | None:
    """When an agent will have waited too long. One that has not been given work yet keeps nobody waiting."""
    if not config.agent_waiting or activity.state != "waiting" or activity.reason in ("no-prompt-yet", "resumed"):
        return None
    return activity.since + round(config.agent_waiting * MINUTE_MS)


def due_agent_alerts(view: LedgerView) -> Iterator[Due]:
    config = view.config.alerts
    if not (config.agent_waiting or config.agent_stopped or config.agent_context):
        return
    for agent in agents_of(view):
        activity, used = agent.activity, agent.fill.used
        doing = state_sentence(activity, view.now, view.zone)
        if (at := wait_alert_at(activity, config)) and at <= view.now and (activity.asks or _is_news(view, at)):
            title = f"An agent has waited for {short_span(view.now - activity.since)}"
            yield _due(agent, "waiting", activity.since, title, doing, "warning")
        has_failed = activity.state == "stopped" and activity.reason != "suspended"  # that was the user's own doing
        if config.agent_stopped and has_failed and _is_news(view, activity.since):
            values = {"RESETS_AT": str(activity.resets_at or "")}
            yield _due(agent, "stopped", activity.since, "An agent has stopped", doing, "error", values)
        is_in_use = activity.state != "ended" and (activity.state == "working" or _is_news(view, activity.since))
        if config.agent_context and used and is_in_use and (percent := used_percent(used)) >= config.agent_context:
            tokens = f"{short_count(agent.fill.tokens or 0)} of {short_count(agent.fill.window)} tokens"
            title, filling = f"An agent's context is at {percent}%", last_compaction_at(view.db, agent.task)
            yield _due(agent, "context", filling, title, tokens, "warning", {"PERCENT": str(percent)})


def _is_news(view: LedgerView, at: int) -> bool:
    return view.now - at < _IS_NEWS_MS


def _due(
    agent: Agent, kind: str, at: int, title: str, detail: str, severity: Severity, values: dict[str, str] | None = None
) -> Due:
    project = agent.origin.project.name
    message = printable(" · ".join(filter(None, (project, agent.title, detail))))
    named = {"ACCOUNT": agent.origin.account, "TASK": agent.task, "PROJECT": project}
    named |= {"KIND": f"agent-{kind}", "REASON": agent.activity.reason or ""}
    # Hashed, so that a forgotten task leaves no name behind.
    key = AlertKey(f"agent/{key_of(agent.task)}/{kind}", at, 0)
    return Due(Alert(title, message, severity, detail), key, named | (values or {}))
