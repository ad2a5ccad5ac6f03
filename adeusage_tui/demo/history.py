"""Makes up a year of work that ends with two tasks still running."""

from collections.abc import Mapping
from datetime import date, timedelta
from random import Random
from uuid import UUID
from zoneinfo import ZoneInfo

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.rows import Call, Root, Task, task_id
from adeusage_tui.demo.cast import ACCOUNTS, CODEX, HOME, HOME_PROJECTS, PROJECTS, WORK, DemoAccount
from adeusage_tui.demo.threads import DemoThread
from adeusage_tui.query.periods import day_of, day_start

_NEWER_MODELS_DAYS = 130


class History:
    """The made-up calls and tasks, which are the same for the same moment and zone. `roots` are by account."""

    def __init__(self, roots: Mapping[str, Root], now: int, zone: ZoneInfo, days: int) -> None:
        self.calls: list[Call] = []
        self.tasks: list[Task] = []
        self._roots = roots
        self._chance = Random(7)
        today = day_of(now, zone)
        self.running = [
            self._work_until(now, WORK, "/home/dev/code/storefront", "Add Apple Pay", "feat/wallets", 112),
            self._work_until(now, CODEX, "/home/dev/code/billing-api", "Split the tax service", "feat/tax", 34),
        ]
        self._work_until(now - 40 * MINUTE_MS, HOME, "/home/dev/play/garden-planner", "Chart the frosts", "main", 20)
        for age in range(days):
            self._fill_day(today - timedelta(days=age), age, zone, now - HOUR_MS)

    def _fill_day(self, day: date, age: int, zone: ZoneInfo, latest: int) -> None:
        chance, weekend = self._chance, day.weekday() > 4
        if 140 < age < 154 or 290 < age < 297:  # holidays
            return
        keenness = (1.6 if weekend else 10) / (1 + age / 40) / (1 if age else 4)
        for _ in range(round(keenness * chance.uniform(0.45, 1.5))):
            agent = chance.choices(
                ACCOUNTS, [agent.weight * (8 if weekend and agent is HOME else 1) for agent in ACCOUNTS]
            )[0]
            projects = HOME_PROJECTS if agent is HOME else PROJECTS
            folder = chance.choices(list(projects), [weight for weight, _ in projects.values()])[0]
            hour = chance.uniform(18, 22) if agent is HOME else chance.gauss(chance.choice((10, 15)), 1.2)
            at = day_start(day, zone) + int(hour * HOUR_MS)
            end = at + int((7 + 60 * chance.random() ** 2.5) * MINUTE_MS)
            if end < latest:
                title, branch = chance.choice(projects[folder][1])
                model = chance.choice(agent.models) if age < _NEWER_MODELS_DAYS else agent.earlier_model
                thread = self._start(agent, model, folder, title if chance.random() < 0.9 else "", branch, at)
                self._work(thread, agent, at, end)

    def _work_until(
        self, end: int, agent: DemoAccount, folder: str, title: str, branch: str, minutes: int
    ) -> DemoThread:
        thread = self._start(agent, agent.models[0], folder, title, branch, end - minutes * MINUTE_MS)
        self._work(thread, agent, thread.task.started_at, end - 15 * SECOND_MS, errands=0.05)
        self.calls.append(thread.call(end - 4 * SECOND_MS))
        return thread

    def _start(self, agent: DemoAccount, model: str, folder: str, title: str, branch: str, at: int) -> DemoThread:
        session = str(UUID(int=self._chance.getrandbits(128), version=4))
        task = Task(task_id(agent.provider, session), session, title=title, folder=folder, branch=branch, started_at=at)
        task.root = self._roots[agent.account]
        thread = DemoThread(task, model, self._chance)
        thread.hear_prompt()
        return thread

    def _work(self, thread: DemoThread, agent: DemoAccount, at: int, end: int, errands: float = 0.035) -> None:
        self.tasks.append(thread.task)
        random = self._chance.random
        while at < end:
            self.calls.append(thread.call(at))
            at += int((12 + 45 * random()) * SECOND_MS)
            if agent.helper_model and random() < errands and at + MINUTE_MS < end:
                until = min(at + int((2 + 7 * random()) * MINUTE_MS), end)
                self._work(thread.start_helper(at, agent.helper_model), agent, at, until, errands / 2)
            elif not thread.task.agent and random() < 0.07:
                thread.hear_prompt()
                at += int(9 * MINUTE_MS * random() ** 2)
