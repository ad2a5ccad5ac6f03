"""Makes calls of a rollout's usage records or, in older versions, of its running counts."""

from msgspec import Raw
from msgspec.json import Decoder
from msgspec.structs import replace

from adeusage_tui.core.rows import NO_DURATION, Call, Task, key_of
from adeusage_tui.pricing.local import with_route
from adeusage_tui.sources.codex import originals, records, tasks
from adeusage_tui.sources.codex.limits import LimitsReader
from adeusage_tui.sources.codex.records import Line
from adeusage_tui.sources.codex.state import State
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.kit.records import decode_line
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms
from adeusage_tui.sources.kit.tokens import Counting, decode_reported

_TOKEN_COUNT = Decoder(Line[records.TokenCount])
_COUNTERS = Decoder[records.Counters | None](records.Counters | None, strict=False, dec_hook=decode_reported)
_RECORD = Decoder(Line[records.Record], strict=False, dec_hook=decode_reported)
_COUNTING = Counting(cache_in_input=True, reasoning_in_output=True)


class CallCounter:
    def __init__(self, thread: str, state: State, limits: LimitsReader, found: Found) -> None:
        self._state = state
        self._limits = limits
        self._found = found
        self._last_counters = Raw()
        self.own(thread)

    def own(self, thread: str) -> None:
        """Names the thread whose file this is."""
        self.thread, self._task_id = thread, tasks.thread_task_id(thread)
        self._thread_key = key_of(self._task_id)

    def read_count(self, raw: bytes, timestamp: Timestamp) -> None:
        count, state = decode_line(_TOKEN_COUNT, raw).payload, self._state
        if not count.info:
            raise BadRecordError("a token count without its info")
        if count.info != self._last_counters and not (state.has_records or (state.copying and state.copy_has_records)):
            if counters := _COUNTERS.decode(count.info):
                self._count_call(counters, timestamp)
            self._last_counters = count.info
        if not state.copying:
            self._limits.see(count.rate_limits, timestamp, count.info, state.context_model)

    def _count_call(self, counters: records.Counters, timestamp: Timestamp) -> None:
        """Adds a call if the running counts have changed, which is all that shows one in versions without records."""
        state, last = self._state, counters.last_token_usage
        total = (counters.total_token_usage.input_tokens, counters.total_token_usage.output_tokens)
        if total != state.total and (last.input_tokens or last.output_tokens):
            echo = key_of(originals.count_name(counters))
            call = self.new_call(echo ^ self._thread_key, timestamp)
            call.echo = echo
            self._add_call(call, last)
            if state.unnamed_origin and call.at - state.opened_at < originals.COPY_MS:
                self._found.add_task(Task(self._task_id, forked_from=state.unnamed_origin))
            state.unnamed_origin = ""
            if not state.lineage:
                self._found.add_task(tasks.bare_task(self.thread))
        state.total = total

    def read_record(self, raw: bytes, timestamp: Timestamp) -> None:
        state = self._state
        state.has_records = True
        record = decode_line(_RECORD, raw).payload
        self.settle_early_call()
        if record.root_turn_id:
            state.turn_key = key_of(record.root_turn_id)
        owner = record.thread_id or self.thread
        call = self.new_call(key_of(f"codex:{record.response_id or (owner, timestamp)}"), timestamp)
        call.model = self._routed(record.model or call.model)
        if not state.turn_has_context:
            call.model = self._routed(record.model or state.chosen_model)
            call.secondary, call.prompt, call.prompt_key = True, 0, state.turn_key
        if owner != self.thread or not state.lineage:
            task = tasks.bare_task(owner, record.session_id)
            call.task, call.copied = task.id, owner != self.thread
            self._found.add_task(task)
        elif record.thread_id:
            state.copying = state.turn_is_copy = call.copied = False
        self._add_call(call, record.usage)
        state.last_record = call

    def settle_early_call(self) -> None:
        """Corrects a compaction that opened this turn: it ran on the previous turn's model, whatever its record says.

        Until the turn goes on it cannot be told from `/compact`, so it was added as a lesser sighting.
        """
        state, call = self._state, self._state.last_record
        if call and call.secondary and call.compaction:
            model = self._routed(state.model_before_turn or call.model)
            state.last_record = replace(call, model=model, prompt=state.prompt, secondary=False)
            self._found.add_call(state.last_record)

    def new_call(self, key: int, timestamp: Timestamp) -> Call:
        state = self._state
        model = self._routed(state.context_model)
        call = Call(key, epoch_ms(timestamp), self._task_id, model, state.folder, state.branch)
        call.tier, call.prompt = state.tier, state.prompt
        call.prompt_key = state.turn_key if state.is_agent else state.prompt_key
        state.stopwatch.stop(call)
        if state.turn_is_copy:
            call.copied, call.requested_at, call.duration_ms = True, 0, NO_DURATION
        return call

    def _routed(self, model: str) -> str:
        route = self._state.route
        return model if route == "openai" else with_route("ollama" if route == "oss" else route, model)

    def _add_call(self, call: Call, usage: records.TokenCounts) -> None:
        _COUNTING.fill(
            call,
            usage.input_tokens,
            usage.output_tokens,
            cache_read=usage.cached_input_tokens,
            cache_write=usage.cache_write_input_tokens,
            reasoning=usage.reasoning_output_tokens,
        )
        call.after_compaction, self._state.compacted = self._state.compacted, False
        self._state.items.give_to(call, self._found.keeps_titles)
        self._found.add_call(call)
