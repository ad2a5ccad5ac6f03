"""From Claude Code's lines to calls: their counts, which lines are one response, and failed requests."""

import re

from msgspec import Struct
from msgspec.structs import replace

from adeusage_tui.core.rows import NO_DURATION, Call, key_of
from adeusage_tui.core.shortfalls import OUTPUT_NOT_FINAL
from adeusage_tui.sources.claude.records import Answer, Line, SyntheticLine, TokenCounts
from adeusage_tui.sources.kit.errors import failure, is_plain_kind
from adeusage_tui.sources.kit.tokens import cut_to_fit

_SIDE_CALLS = ("advisor_message", "compaction")
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")  # others are free unless there was output
_MOST_AT_START = 100  # the output count with which a stream opens stays below this


def raise_counts(call: Call, usage: TokenCounts, stop_reason: str | None) -> None:
    """Keeps the larger of each count, since a response's lines may hold start values or zeros.

    This runs for every line, where `max` would take several times as long as a comparison.
    """
    written = usage.cache_creation_input_tokens or 0
    for_an_hour = (usage.cache_creation and usage.cache_creation.ephemeral_1h_input_tokens) or 0
    thinking = (usage.output_tokens_details and usage.output_tokens_details.thinking_tokens) or 0
    if usage.input_tokens > call.input:
        call.input = usage.input_tokens
    if (read := usage.cache_read_input_tokens or 0) > call.cache_read:
        call.cache_read = read
    if written > call.cache_write:
        call.cache_write = written
    if for_an_hour > call.cache_write_1h:
        call.cache_write_1h = for_an_hour
    if usage.output_tokens > call.output:
        call.output = usage.output_tokens
    if thinking > call.reasoning:
        call.reasoning = thinking
    if usage.server_tool_use and (searches := usage.server_tool_use.web_search_requests or 0) > call.searches:
        call.searches = searches
    if usage.had_wrong_count or call.cache_write_1h > call.cache_write or call.reasoning > call.output:
        cut_to_fit(call)
    if usage.iterations and len(usage.iterations) > 1:
        own = [step for step in usage.iterations[_answering_from(usage.iterations) :] if step.type not in _SIDE_CALLS]
        if len(own) > 1:
            call.largest_prompt = max(call.largest_prompt, *(step.prompt_tokens for step in own))
    if stop_reason in _CUT_OFF:
        call.truncated = True
    if usage.speed == "fast":
        call.speed = "fast"
    if usage.inference_geo == "us":
        call.geo = "us"
    if usage.service_tier and usage.service_tier != "standard":
        call.tier = usage.service_tier


def _answering_from(iterations: list[TokenCounts]) -> int:
    """Where the steps of the model that answered begin. Those before are attempts that another model declined."""
    last = max((index for index, step in enumerate(iterations) if step.type == "fallback_message"), default=0)
    while last and iterations[last - 1].model and iterations[last - 1].model == iterations[last].model:
        last -= 1
    return last


def side_calls(call: Call, iterations: list[TokenCounts], refusal_is_billed: bool = False) -> list[Call]:
    """The calls that the server made within `call`, which its own counts leave out."""
    calls, declined = [], _answering_from(iterations) if len(iterations) > 1 else 0
    for index, step in enumerate(iterations):
        if step.type in _SIDE_CALLS or (index < declined and (step.output_tokens or refusal_is_billed)):
            side = replace(
                call,
                key=key_of(f"claude:{call.key}:{index}"),
                model=step.model or (call.model if step.type in _SIDE_CALLS else ""),
                speed=call.speed if step.type == "compaction" else "",
                compaction=step.type == "compaction",
                duration_ms=NO_DURATION,
                items="",
                item_names="",
                truncated=False,
                after_compaction=False,
                provisional=False,
                shortfall="",
            )
            side.input = side.cache_read = side.cache_write = side.cache_write_1h = 0
            side.output = side.reasoning = side.searches = side.largest_prompt = 0
            raise_counts(side, step, None)
            calls.append(side)
    return calls


def is_billed_refusal(trigger: object) -> bool:
    return isinstance(trigger, dict) and trigger.get("category") in _BILLED_REFUSALS


_is_anthropic_id = re.compile(r"msg_(?:bdrk_|vrtx_)?01[0-9A-Za-z]{20,}").fullmatch
_SHORTEST_UNIQUE_ID = 16


class Response(Struct, gc=False, omit_defaults=True):
    """A call to which more lines may come."""

    call: Call
    request_id: str | None
    open_end: str | None = None  # the uuid of its latest line, while that has no stop reason
    handed_over: bool = False
    refusal_is_billed: bool = False
    may_have_broken: bool = False  # it has a stop reason, but the counts with which a stream opens

    def take(self, answer: Answer, usage: TokenCounts, is_first: bool) -> None:
        """Takes a line's counts. Until the answer's end they are guesses, which the measured ones replace whole."""
        call, output = self.call, usage.output_tokens
        has_grown = not is_first and output > max(call.output, 1)  # gateways open a stream with 0 or 1
        is_final = answer.stop_reason is not None or output >= _MOST_AT_START or has_grown
        if is_first and not is_final:
            call.provisional, call.shortfall = True, OUTPUT_NOT_FINAL
        elif call.provisional and is_final and (output or usage.prompt_tokens):
            call.provisional, call.shortfall = False, ""
            if usage.prompt_tokens:
                call.input = call.cache_read = call.cache_write = call.cache_write_1h = 0
        elif call.provisional and not is_first and usage.prompt_tokens > usage.input_tokens and not call.cache_read:
            call.input = 0  # only a measured prompt is split
        if answer.model and answer.model != call.model and _fell_back(usage):
            call.model = answer.model
            call.input = call.cache_read = call.cache_write = call.cache_write_1h = call.output = call.reasoning = 0
        raise_counts(call, usage, answer.stop_reason)
        self.may_have_broken = call.output < _MOST_AT_START and not usage.iterations

    def broke_before(self, next_answer: Line) -> bool:
        """Whether the next answer repeats this request.

        Older versions retry a broken stream silently, under the same id.
        """
        return self.call.provisional and self.request_id == next_answer.request_id

    def plainly_goes_on_in(self, line: Line, answer: Answer, usage: TokenCounts) -> bool:
        """Whether a line that `goes_on_in` refused belongs here after all, since it cannot be an answer of its own."""
        if line.request_id and self.request_id:
            return False
        if len(answer.id or "") < _SHORTEST_UNIQUE_ID:
            return False
        if not (usage.prompt_tokens or usage.output_tokens) or _fell_back(usage):
            return True
        # A tool's result may come between a gateway's guess and its measured counts.
        return self.call.provisional and self.open_end is not None and answer.model == self.call.model

    def goes_on_in(self, line: Line, answer: Answer, usage: TokenCounts) -> bool:
        """Whether a line with the same message id belongs here. A gateway may give every answer the same id."""
        if line.request_id and self.request_id:
            return line.request_id == self.request_id or _is_anthropic_id(answer.id or "") is not None
        call = self.call
        if answer.model and answer.model != call.model:
            return False
        if self.open_end and line.parent_uuid == self.open_end:
            return True  # a gateway may send an estimate of the prompt first
        known = (call.input, call.cache_read, call.cache_write)
        now = (usage.input_tokens, usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0)
        return known == now or (not any(known) and self.open_end is not None)


def _fell_back(usage: TokenCounts) -> bool:
    """Whether another model answered after the first had declined."""
    return any(step.type == "fallback_message" for step in usage.iterations or ())


def response_key(line: Line, message_id: str, id_was_reused: bool) -> int:
    """A call's key. It is made at a response's first line, of ids that its copies in other files keep."""
    if not id_was_reused and _is_anthropic_id(message_id):
        return key_of("claude:" + message_id)
    return key_of(f"claude:{message_id}:{line.request_id or line.uuid or line.timestamp}")


_KINDS = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    504: "timeout_error",
    529: "overloaded_error",
}
_OUTPUT_LIMIT_IN_VERSION_1 = "API Error: Claude's response exceeded"
_status_in = re.compile(r"API Error:? \(?(\d{3})\b").match


def retry_error(error: object) -> str:
    """The error on a `system` line about an attempt that was repeated."""
    if not isinstance(error, dict):
        return "error"
    if error.get("connection"):
        return "connection_error"
    return _describe(error.get("status"), next((kind for kind in _KINDS.values() if f'"{kind}"' in str(error)), None))


def final_error(line: SyntheticLine) -> str:
    """The error on the line that ends a turn. Older versions have the status only in its text."""
    status = line.api_error_status
    if status is None and (match := _status_in(line.message.text)):
        status = int(match[1])
    return _describe(status, line.api_error_type, line.error)


def reports_output_limit(line: SyntheticLine, ends_whole_answer: bool) -> bool:
    """Whether a line that is worded as an error only says that the answer before it was cut off.

    Version 1 has no field for it. There it is the only error without a status that follows a fully counted answer.
    """
    if ends_whole_answer and not (line.error or line.api_error or _status_in(line.message.text)):
        return True
    return line.api_error == "max_output_tokens" or line.message.text.startswith(_OUTPUT_LIMIT_IN_VERSION_1)


def _describe(status: object, kind: object, vague_kind: object = None) -> str:
    """Words an error. Only a plain name passes as its kind, so that no words of the server's get through."""
    names = (kind, _KINDS.get(status) if isinstance(status, int) else None, vague_kind)
    name = next(
        (name for name in names if isinstance(name, str) and name != "unknown" and is_plain_kind(name)), "error"
    )
    return failure(status, name)
