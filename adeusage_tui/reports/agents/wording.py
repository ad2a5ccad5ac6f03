"""An agent's figures in words, for the board and the command."""

from typing import NamedTuple

from adeusage_tui.core.safe_text import Masker, unmasked
from adeusage_tui.reports.agents.board import Agent
from adeusage_tui.reports.tasks.nodes import short_task_name
from adeusage_tui.reports.tasks.running import TaskState
from adeusage_tui.text.agents import fill_text, state_label, state_sign
from adeusage_tui.text.figures import short_span
from adeusage_tui.text.money import Locale, shown_cost

RUN_SIGN, BURN_SIGN = "↻", "▲"


class AgentWords(NamedTuple):
    locale: Locale
    mask: Masker = unmasked

    def state(self, agent: Agent, short: bool = False) -> str:
        label = state_label(agent.activity, self.locale.now, self.locale.zone, short=short)
        return f"{state_sign(agent.activity)} {label}"

    def project(self, agent: Agent) -> str:
        return self.mask("project", agent.origin.project.name) if agent.origin.folder else agent.origin.provider

    def title(self, agent: Agent) -> str:
        if agent.title:
            return self.mask("task", agent.title)
        return short_task_name(agent.last_call.task, self.locale.zone) if agent.last_call else "new session"

    def name(self, agent: Agent) -> str:
        return f"{self.project(agent)} · {self.title(agent)}"

    def age(self, agent: Agent) -> str:
        return short_span(self.locale.now - agent.activity.since) if agent.activity.since else "?"

    def context(self, agent: Agent) -> str:
        return fill_text(agent.fill)

    def cost(self, agent: Agent) -> str:
        return shown_cost(agent.spent, self.locale.currency) if agent.spent.calls else "–"

    def rate(self, agent: Agent) -> str:
        if not agent.lately.calls:
            return "–"
        return self.locale.currency.show(agent.cost_per_hour, partial=agent.lately.is_partial)

    def warm_call(self, agent: Agent) -> TaskState | None:
        return agent.last_call if agent.last_call and agent.last_call.is_warm(self.locale.now) else None

    def warmth(self, agent: Agent) -> str:
        return agent.last_call.warmth(self.locale.now) if agent.last_call else ""

    def cooling(self, agent: Agent) -> str:
        """What letting the cache cool would add to the next call."""
        if not (last := self.warm_call(agent)):
            return ""
        amount = self.locale.currency.show(last.cooling_cost)
        return amount if amount[0] in "?<" else f"+{amount}"

    def signs(self, agent: Agent) -> str:
        return RUN_SIGN * bool(agent.long_run) + BURN_SIGN * bool(agent.high_burn)

    def marks(self, agent: Agent) -> list[str]:
        found = []
        if run := agent.long_run:
            tool = self.mask("tool", run.tool)
            found.append(f"{RUN_SIGN} {tool} {run.length} times in a row (rarely over {run.usual})")
        if agent.high_burn:
            found.append(f"{BURN_SIGN} {self.rate(agent)}/h (rarely over {self.locale.currency.show(agent.high_burn)})")
        return found
