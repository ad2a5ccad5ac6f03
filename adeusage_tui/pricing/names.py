"""The table entries under which a model's name may be priced. Never a lookalike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
_CLAUDE_FAMILIES = "opus|sonnet|haiku|fable|mythos"
# What hosts and routers put before a name without a slash.
_HOST = re.compile(
    r"^(?:(?:[a-z-]+\.)?(?:anthropic|openai|xai|zai|moonshot(?:ai)?|minimax|qwen|google)\."
    r"|(?:antigravity|databricks|copilot|cursor|kiro|azure|anthropic|openai|zai|gemini(?=-claude)|duo-chat)--?"
    r"|[a-z_-]+[:,](?=[a-z]+-))"
)
# Only these suffixes are cut, since any other may name another model. The first pattern is what must come before.
_SAME_MODEL = (
    ("", r"none|minimal|low|medium|(?:extra-|x)?high|effort|(?:non?-?)?reasoning|(?:non?-?)think(?:ing)?|adaptive"),
    (r"(?!qwen.*\db|kimi-k2-think)", r"think(?:ing)?(?:-\d+k|-\d{4,})?"),
    ("(?=claude|gpt-(?!.*codex))", "max"),
    ("(?=claude|gpt)", r"[12]m|\d{3}k|v\d+(?::\d+)?"),
    ("(?=gpt)", "codex|spark|chat"),
    (  # `:latest` is Ollama's tag, and mostly names a small model that was distilled from this one
        "",
        "nitro|floor|online|exacto|extended|cloud|maas|us|eu|preview|beta|exp|experimental|(?<!:)latest|internal|customtools",
    ),
)
_SUFFIXES = [re.compile(rf"({before}.+?)[-:@](?:{words})") for before, words in _SAME_MODEL]
_THINKING_BUDGET = re.compile(r"\((?:auto|-?\d{1,6})\)$")  # a proxy's other way to ask for effort
# Elsewhere `fast` is a model of its own, as in grok-4-fast.
_MODE = re.compile(r"((?:claude|gpt|o\d).*)[-:](fast|ultrafast)|(.+)[-:](priority|flex|batch)")
# Codex's reviewer has no price of its own: the model behind it, by the first UTC day on which it was.
_AUTO_REVIEW = ((20664, "gpt-5.6-luna"), (20517, "gpt-5.4"), (20489, "gpt-5.3-codex"))  # 2026-07-30, 03-05, 02-05
_LONGEST_NAME = 300


class Candidate(NamedTuple):
    name: str
    basis: Basis
    mode: str = ""  # "fast", or a service tier, where the name asks for one


def plain_name(model: str) -> str:
    """Lower case, without a suffix such as `[1m]`."""
    name = model.strip().lower()
    return name.partition("[")[0].strip() if name.endswith("]") else name


def vendor_prefix(name: str) -> str:
    return next((prefix for prefix, starts in _VENDOR_PREFIXES.items() if name.startswith(starts)), "")


def stand_in(model: str, day: int) -> str | None:
    """The model that stands behind Codex's reviewer on a UTC day. None for any other model."""
    if plain_name(model).rpartition("/")[2] != "codex-auto-review":
        return None
    return next((name for first_day, name in _AUTO_REVIEW if day >= first_day), None)


def candidates(model: str) -> Iterator[Candidate]:
    """The names to look a model up under, best first: as written, without its suffixes, and then OpenRouter's."""
    written = plain_name(model)
    yield Candidate(written, "exact")
    if len(written) > _LONGEST_NAME:
        return
    routed, preset, _ = written.partition("@preset/")  # OpenRouter's saved routing
    basis: Basis = "family" if preset else "exact"
    route, _, name = routed.rpartition("/")
    yield Candidate(name, basis)
    if "@" in name:
        yield Candidate(f"vertex_ai/{name}", basis)

    if budget := _THINKING_BUDGET.search(name):
        name, basis = name[: budget.start()], "family"
    name = re.sub(r"[\s_(]+", "-", name).replace(")", "")
    if host := _HOST.match(name):  # it may add to the maker's price, as Bedrock's regions do
        name, basis = name[host.end() :], "family"
    shortened = list(_shortened(_family_first(name), basis))
    for one in shortened:
        yield from (one._replace(name=key) for key in _spellings(one.name))
    for one in shortened:
        yield from (Candidate(key, "family", one.mode) for key in _spellings(f"{one.name}-preview"))
    for one in shortened if route else ():
        yield Candidate(f"openrouter/{route.rpartition('/')[2]}/{_undated(one.name)}", "family", one.mode)


def _shortened(name: str, basis: Basis) -> Iterator[Candidate]:
    """The name, and what is left as each suffix is cut. A speed has a price of its own, and so stays exact."""
    mode = ""
    while True:
        yield Candidate(name, basis, mode)
        name = _undated(name)
        if asked := _MODE.fullmatch(name):
            name, mode = asked[1] or asked[3], asked[2] or asked[4]
        elif cut := next(filter(None, (suffix.fullmatch(name) for suffix in _SUFFIXES)), None):
            name, basis = cut[1], "family"
        else:
            return


def _family_first(name: str) -> str:
    """A Claude model's name in Anthropic's order: the family before the version from Claude 4 on, else after it."""
    name = re.sub(rf"^(?=(?:{_CLAUDE_FAMILIES})-\d)", "claude-", name)
    name = re.sub(rf"^claude-([4-9](?:[.-]\d)?)-({_CLAUDE_FAMILIES})\b", r"claude-\2-\1", name)
    return re.sub(rf"^claude-({_CLAUDE_FAMILIES})-(3(?:[.-]\d)?)\b", r"claude-\2-\1", name)


def _spellings(name: str) -> Iterator[str]:
    """The name with and without its date and its vendor's prefix, and with a dot or a dash in its version."""
    dashed = re.sub(r"(?<=\d)\.(?=\d)", "-", name)
    dotted = re.sub(r"(?<!\d)(\d)[-p](\d)(?=$|[-:@])", r"\1.\2", name, count=1)
    for spelling in dict.fromkeys((name, dashed, dotted, *map(_undated, (name, dashed, dotted)))):
        yield spelling
        yield vendor_prefix(name) + spelling


def _undated(name: str) -> str:
    return re.sub(r"[-@]20\d\d-?[01]\d-?[0-3]\d$", "", name)
