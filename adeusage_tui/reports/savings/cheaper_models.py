"""Which model is one size below another, from the same vendor."""

import re
from functools import cache

# The first pattern that matches the start of a price entry's name counts. Claude's pairs share a tokenizer.
_BELOW_LARGE = (
    (r"claude-(fable|mythos)-(5|preview)$", "claude-opus-4-8"),
    (r"claude-(fable|mythos)", "claude-opus-5-5"),
    (r"claude-(3-opus|opus-4(-[0-6])?$)", "claude-sonnet-4-6"),
    (r"claude-opus-(4|5$)", "claude-sonnet-5"),
    (r"claude-opus", "claude-sonnet-5-5"),
    (r"gpt-6(\.\d+)?-astra", "gpt-6.1-sol"),
    (r"gpt-6(\.\d+)?-sol", "gpt-6.1-terra"),
    (r"gpt-5\.6(-sol)?$", "gpt-5.6-terra"),
    (r"gpt-5\.5$", "gpt-5.4"),
    (r"gemini-2\.5-pro", "gemini-2.5-flash"),
    (r"gemini-3(\.\d+)?-pro", "gemini-3-flash-preview"),
)
# The smallest models suit errands, so they are proposed for sub-agents alone.
_BELOW_MEDIUM = (
    (r"claude-(3-.-sonnet|sonnet-4|sonnet-5$)", "claude-haiku-4-5"),
    (r"claude-sonnet", "claude-haiku-5-5"),
    (r"gpt-6(\.\d+)?-terra", "gpt-6-luna"),
    (r"gpt-5\.6-terra", "gpt-5.6-luna"),
    (r"gpt-5(\.[1-4])?(-codex(-max)?)?$", "gpt-5.4-mini"),
)


@cache
def cheaper_model(priced_as: str, is_sub_agent: bool) -> str | None:
    """The model to try instead of the one with this price entry, if there is one."""
    name = re.sub(r"^.*(?=claude|gpt|gemini)|([-@]20\d\d-?\d\d-?\d\d|-v\d).*$", "", priced_as)
    pairs = (*_BELOW_LARGE, *_BELOW_MEDIUM) if is_sub_agent else _BELOW_LARGE
    return next((cheaper for pattern, cheaper in pairs if re.match(pattern, name)), None)
