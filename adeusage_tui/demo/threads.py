"""Makes up the calls of one session or sub-agent."""

from random import Random

from adeusage_tui.core.clock import MINUTE_MS, SECOND_MS
from adeusage_tui.core.rows import Call, Task, task_id
from adeusage_tui.demo.cast import ERRANDS

_COMPACTS_AT = 165_000
_CACHE_LIFE_MS = 5 * MINUTE_MS


class Thread:
    """Its context grows with every call, until it is compacted."""

    def __init__(self, task: Task, model: str, chance: Random, prompt_key: int = 0) -> None:
        self.task = task
        self.model = model
        self._chance = chance
        self._context = chance.randint(14_000, 45_000)
        self._last_at = 0
        self._prompt = 0
        self._prompt_key = prompt_key
        self._compacted = False

    def hear_prompt(self) -> None:
        self._prompt += 1
        self._prompt_key = self._chance.getrandbits(62)

    def start_helper(self, at: int, model: str) -> "Thread":
        own, agent = self.task, f"a{self._chance.getrandbits(32):08x}"
        role, title = self._chance.choice(ERRANDS)
        task = Task(task_id(own.root.provider, own.session, agent), own.session, agent, own.id, role=role, title=title)
        task.folder, task.branch, task.started_at, task.root = own.folder, own.branch, at, own.root
        return Thread(task, model if role == "Explore" else self.model, self._chance, self._prompt_key)

    def call(self, at: int) -> Call:
        task, random = self.task, self._chance.random
        call = Call(self._chance.getrandbits(62), at, task.id, self.model, task.folder, task.branch, root=task.root)
        call.prompt, call.prompt_key = self._prompt, self._prompt_key
        if random() < 0.012:
            call.calls, call.error = 0, "529 overloaded" if random() < 0.7 else "429 rate_limit"
            return call
        added = int(400 + 11_000 * random() ** 3)
        call.cache_read = self._context if at - self._last_at < _CACHE_LIFE_MS and not self._compacted else 0
        fresh = self._context + added - call.cache_read
        if task.root.provider == "claude":
            call.input, call.cache_write = 6, fresh
        else:
            call.input = fresh
        call.compaction, call.after_compaction = self._context > _COMPACTS_AT, self._compacted
        call.output = 7_000 if call.compaction else int(150 + 4_500 * random() ** 3)
        call.reasoning = 0 if task.root.provider == "claude" else call.output // 3
        call.truncated = random() < 0.003
        call.duration_ms = int(1.2 * SECOND_MS + call.output * (9 + 6 * random()))
        call.requested_at = at - call.duration_ms
        self._context = 24_000 if call.compaction else self._context + added + call.output
        self._compacted, self._last_at = call.compaction, at
        return call
