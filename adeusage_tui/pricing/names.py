"""The table entries under which a model's name may be priced. Never a lookalike."""

import re
from collections.abc import Iterator

from adeusage_tui.pricing.rates import Basis

# The table has some vendors' own prices only under a prefix. Other prefixes are resellers.
_VENDOR_PREFIXES = {
    "gemini/": ("gemini", "gemma"),
    "xai/": ("grok",),
    "dashscope/": ("qwen", "qwq"),
    "deepseek/": ("deepseek",),
    "moonshot/": ("kimi", "moonshot"),
    "zai/": ("glm",),
    "minimax/": ("minimax",),
    "mistral/": ("mistral", "codestral", "devstral", "magistral", "ministral"),
}
_WORDS_THAT_SET_THE_PRICE = {
    *("mini", "nano", "pro", "lite", "fast", "flash", "max", "plus", "ultra", "turbo", "air", "free"),
    *("small", "large", "highspeed", "lightning", "cyber", "research", "image", "audio", "tts", "vision"),
    *("opus", "sonnet", "haiku", "fable", "mythos", "astra", "sol", "terra", "luna"),
}
# Codex's reviewer has no price of its own: the model behind it, by the first UTC day on which it was.
_AUTO_REVIEW = ((20664, "gpt-5.6-luna"), (20517, "gpt-5.4"), (20489, "gpt-5.3-codex"))  # 2026-07-30, 03-05, 02-05


def plain_name(model: str) -> str:
    """Lower case, without a suffix such as `[1m]`."""
    name = model.strip().lower()
    return name.partition("[")[0].strip() if name.endswith("]") else name


def stand_in(model: str, day: int) -> str | None:
    if plain_name(model).rpartition("/")[2] != "codex-auto-review":
        return None
    return next((name for first_day, name in _AUTO_REVIEW if day >= first_day), None)


def candidates(model: str) -> Iterator[tuple[str, Basis]]:
    """Best first."""
    name = plain_name(model)
    yield name, "exact"
    name = name.rpartition("/")[2]
    if "@" in name:
        yield f"vertex_ai/{name}", "exact"
    yield from ((key, "exact") for key in _spellings(name))

    # A Bedrock id that is not listed: its region may add a tenth to the vendor's own price.
    name = re.sub(r"^(?:[a-z-]+\.)?(?:anthropic|openai)\.(.+?)(?:-v\d+(?::\d+)?)?$", r"\1", name)
    words = _undated(name).split("-")
    while words:
        yield from ((key, "family") for key in _spellings("-".join(words)))
        last = words.pop()
        if not last.isalpha() or last in _WORDS_THAT_SET_THE_PRICE:
            return


def _spellings(name: str) -> Iterator[str]:
    prefix = next((prefix for prefix, starts in _VENDOR_PREFIXES.items() if name.startswith(starts)), "")
    dashed = name.replace(".", "-") if name.startswith("claude") else name
    for spelling in (name, dashed, _undated(dashed)):
        yield spelling
        yield prefix + spelling


def _undated(name: str) -> str:
    return re.sub(r"[-@]20\d\d-?[01]\d-?[0-3]\d$", "", name)
