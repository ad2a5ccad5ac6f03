"""From a usage object to the counts of calls."""

from msgspec.structs import replace

from adeusage_tui.core.rows import NO_DURATION, Call, key_of
from adeusage_tui.sources.claude.lines import Usage
from adeusage_tui.sources.kit.source import BadRecordError

_SIDE_CALLS = ("advisor_message", "compaction")
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


def raise_counts(call: Call, usage: Usage, stop_reason: str | None) -> None:
    """Keep the larger of each count, since a response's early lines may hold start values.

    This runs for every line, where `max` would take several times as long as a comparison.
    """
    written = usage.cache_creation_input_tokens or 0
    for_an_hour = (usage.cache_creation and usage.cache_creation.ephemeral_1h_input_tokens) or 0
    thinking = (usage.output_tokens_details and usage.output_tokens_details.thinking_tokens) or 0
    if for_an_hour > written or thinking > usage.output_tokens:
        raise BadRecordError("token counts contradict each other")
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
    if usage.iterations and len(own := [step for step in usage.iterations if step.type not in _SIDE_CALLS]) > 1:
        call.largest_prompt = max(call.largest_prompt, *(step.prompt_tokens for step in own))
    if stop_reason in _CUT_OFF:
        call.truncated = True
    if usage.speed == "fast":
        call.speed = "fast"
    if usage.inference_geo == "us":
        call.geo = "us"
    if usage.service_tier and usage.service_tier != "standard":
        call.tier = usage.service_tier


def side_calls(call: Call, iterations: list[Usage]) -> list[Call]:
    """The calls that the server made within `call`, which its own counts leave out."""
    calls = []
    for index, step in enumerate(iterations):
        if step.type in _SIDE_CALLS:
            side = replace(
                call,
                key=key_of(f"claude:{call.key}:{index}"),
                model=step.model or call.model,
                speed=call.speed if step.type == "compaction" else "",
                compaction=step.type == "compaction",
                duration_ms=NO_DURATION,
                truncated=False,
                after_compaction=False,
            )
            side.input = side.cache_read = side.cache_write = side.cache_write_1h = 0
            side.output = side.reasoning = side.searches = side.largest_prompt = 0
            raise_counts(side, step, None)
            calls.append(side)
    return calls
