"""Splits a session's sum between the models that it used."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from adeusage_tui.sources.kit.errors import UNREADABLE
from adeusage_tui.sources.kit.records import decode
from adeusage_tui.sources.kit.tokens import Count

Counts = list[int]  # input, output, cache reads, cache writes and reasoning

_CUSTOM = re.compile(r"custom:(.+?)(?:-\d+)?")
_CALL = b"[Agent] Streaming result | Context: "


class _Tags(Struct, rename="camel"):
    session_id: str
    model_id: str


class _LoggedCall(Struct, rename="camel"):
    tags: _Tags
    input_tokens: Count
    output_tokens: Count
    cache_read_input_tokens: Count = 0
    cached_tokens_written: Count = 0


def model_name(model_id: str) -> str:
    """A model's plain name. A custom one is written with its place in the user's list: `custom:glm-5.2-0`."""
    return custom[1] if (custom := _CUSTOM.fullmatch(model_id)) else model_id


def shares(counts: Counts, weights: dict[str, int]) -> dict[str, Counts]:
    """Splits counts between models in proportion to their weights, so that the parts add up exactly."""
    whole, reached, split = sum(weights.values()) or 1, 0, {}
    for model, weight in weights.items():
        split[model] = [count * (reached + weight) // whole - count * reached // whole for count in counts]
        reached += weight
    return split


def logged_shares(transcript: Path, session: str, counts: Counts) -> dict[str, Counts]:
    """Splits counts as Droid's log does. Empty unless the log adds up to them: it loses lines, and is rotated."""
    folder = next((parent.parent for parent in transcript.parents if parent.name == "sessions"), transcript.parent)
    split: dict[str, Counts] = defaultdict(lambda: [0, 0, 0, 0])
    for path in folder.glob("logs/droid-log-single.log*"):
        with suppress(OSError):
            for call in _calls_in(path, session) if path.is_file() else ():
                own = call.input_tokens, call.output_tokens, call.cache_read_input_tokens, call.cached_tokens_written
                model = model_name(call.tags.model_id)
                split[model] = [*map(sum, zip(split[model], own, strict=True))]
    if [*map(sum, zip(*split.values(), strict=True))] != counts[:4]:
        return {}
    reasoning = shares(counts[4:], {model: own[1] for model, own in split.items()})
    return {model: own + reasoning[model] for model, own in split.items()}


def _calls_in(log: Path, session: str) -> list[_LoggedCall]:
    calls = []
    with log.open("rb") as lines:
        for line in lines:
            if _CALL in line:
                with suppress(*UNREADABLE):
                    calls.append(decode(line.partition(_CALL)[2], _LoggedCall))
    return [call for call in calls if call.tags.session_id == session]
