"""Makes up the calls of one session or sub-agent."""

from random import Random

from adeusage_tui.core import items
from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS, SECOND_MS
from adeusage_tui.core.rows import Call, Task, task_id
from adeusage_tui.demo import contexts
from adeusage_tui.demo.cast import ERRANDS, HOME

_COMPACTS_AT = {"claude-opus-4-6": 950_000, "gpt-5.3-codex": 245_000, "gpt-5.4": 245_000}
_USUALLY_COMPACTS_AT = 165_000
_SUMMARY_TOKENS = 7_000


class DemoThread:
    """One made-up conversation. Its context grows with every call, until it is compacted."""

    def __init__(self, task: Task, model: str, chance: Random, prompt_key: int = 0) -> None:
        self.task = task
        self.model = model
        self._chance = chance
        self._details = Random(chance.randint(14_000, 45_000))
        self._provider = task.root.provider
        self._keeps_an_hour = HOME.folder.partition("/")[0] in task.root.path
        self._tier = "priority" if self._provider == "codex" and self._details.random() < 0.2 else ""
        self._sent = self._answer = 0  # the tokens of the last prompt, and of the answer to it
        self._was_prompted = True
        self._last_at = 0
        self._prompt = 0
        self._prompt_key = prompt_key
        self._compacted = False

    def hear_prompt(self) -> None:
        self._prompt += 1
        self._was_prompted = True
        self._prompt_key = self._chance.getrandbits(62)

    def start_helper(self, at: int, model: str) -> "DemoThread":
        own, agent = self.task, f"a{self._chance.getrandbits(32):08x}"
        role, title = self._chance.choice(ERRANDS)
        task = Task(task_id(own.root.provider, own.session, agent), own.session, agent, own.id, role=role, title=title)
        task.folder, task.branch, task.started_at, task.root = own.folder, own.branch, at, own.root
        return DemoThread(task, model if role == "Explore" else self.model, self._chance, self._prompt_key)

    def call(self, at: int) -> Call:
        task, random = self.task, self._chance.random
        call = Call(self._chance.getrandbits(62), at, task.id, self.model, task.folder, task.branch, root=task.root)
        call.prompt, call.prompt_key = self._prompt, self._prompt_key
        if random() < 0.012:
            call.calls, call.error = 0, "529 overloaded" if random() < 0.7 else "429 rate_limit"
            return call
        self._fill_prompt(call, size=random())
        compacts_at = _COMPACTS_AT.get(self.model, _USUALLY_COMPACTS_AT)
        call.compaction, call.after_compaction, call.tier = (
            call.prompt_tokens > compacts_at,
            self._compacted,
            self._tier,
        )
        call.output = _SUMMARY_TOKENS if call.compaction else int(110 + 2_200 * random() ** 3)
        call.reasoning = 0 if task.root.provider == "claude" else call.output // 3
        call.truncated = random() < 0.003
        call.duration_ms = int(1.2 * SECOND_MS + call.output * (9 + 6 * random()))
        call.requested_at = at - call.duration_ms
        self._sent, self._answer = (0, 0) if call.compaction else (call.prompt_tokens, call.output)
        self._compacted, self._last_at, self._was_prompted = call.compaction, at, False
        return call

    def _fill_prompt(self, call: Call, size: float) -> None:
        provider, details = self._provider, self._details
        entries = [] if self._sent else contexts.opening(provider, is_sub_agent=bool(self.task.agent))
        cached = self._sent or sum(tokens for _, tokens, _ in entries)  # a compaction leaves the opening as it was
        if self._compacted:
            entries.append((items.SUMMARY, _SUMMARY_TOKENS, ""))
        elif self._was_prompted:
            entries += contexts.prompt(provider, details)
        else:
            entries += contexts.result(provider, details, size)
        call.items, call.item_names = contexts.stored(provider, entries, is_start=not self._last_at)
        is_warm = call.at - self._last_at < (HOUR_MS if self._keeps_an_hour else 5 * MINUTE_MS)
        is_lost = details.random() < (0.05 if self._was_prompted else 0.002)
        call.cache_read = cached if is_warm and not is_lost else 0
        fresh = self._sent + self._answer + sum(tokens for _, tokens, _ in entries) - call.cache_read
        if provider == "claude":
            call.input, call.cache_write, call.cache_write_1h = 3, fresh - 3, (fresh - 3) * self._keeps_an_hour
        else:
            call.input = fresh
