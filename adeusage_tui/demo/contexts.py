"""Makes up what enters a conversation: its base prompt, prompts and tool results. Sizes are in tokens."""

from random import Random

from adeusage_tui.core import items
from adeusage_tui.core.items import Entry

_SKILLS = (
    "code-review", "release-notes", "pdf", "docx", "xlsx", "pptx", "brand-voice", "canvas-design", "terraform",
    "incident-report", "sql-tuning", "api-docs", "a11y-audit", "load-test", "changelog", "i18n", "onboarding",
)  # fmt: skip
_USED_SKILLS = _SKILLS[:2]
_BASES: dict[str, list[Entry]] = {
    "claude": [(items.SYSTEM, 3_100, ""), (items.BUILT_IN_TOOLS, 11_800, "")],
    "codex": [(items.SYSTEM, 3_900, ""), (items.BUILT_IN_TOOLS, 2_600, "")],
}
_SERVERS = [(items.MCP_TOOLS, 4_200, "github"), (items.MCP_TOOLS, 5_400, "figma"), (items.MCP_TOOLS, 3_300, "jira")]
# Each result's kind and name, how often it comes, and how large it can be.
_RESULTS = {
    "claude": (
        (items.TOOL, "Read", 30, 23_000),
        (items.TOOL, "Bash", 30, 8_000),
        (items.TOOL, "Edit", 22, 100),
        (items.TOOL, "Grep", 12, 3_000),
        (items.MCP, "github", 3, 16_000),
        (items.TOOL, "WebFetch", 2, 6_000),
    ),
    "codex": ((items.TOOL, "exec_command", 75, 10_000), (items.TOOL, "apply_patch", 25, 100)),
}


def opening(provider: str, *, is_sub_agent: bool) -> list[Entry]:
    """What a conversation starts with, and starts with again after a compaction."""
    entries = [*_BASES.get(provider, _BASES["codex"]), (items.MEMORY, 2_300, "")]
    if provider == "claude" and not is_sub_agent:
        entries += [*_SERVERS, *((items.SKILL_OFFER, 170 + 9 * len(name), name) for name in _SKILLS)]
    return entries


def prompt(provider: str, chance: Random) -> list[Entry]:
    entries = [(items.USER, int(40 + 900 * chance.random() ** 3), ""), (items.NOTICE, 120, "")]
    if provider == "claude" and chance.random() < 0.06:
        entries.append((items.SKILL, 2_400, chance.choice(_USED_SKILLS)))
    return entries


def result(provider: str, chance: Random, size: float) -> list[Entry]:
    """`size` is from 0 to 1. Most results are small, and a few are very large."""
    results = _RESULTS.get(provider, _RESULTS["codex"])
    letter, name, _, largest = chance.choices(results, [weight for _, _, weight, _ in results])[0]
    return [(letter, int(90 + largest * (size**7 + size / 9)), name)]


def stored(provider: str, entries: list[Entry], *, is_start: bool) -> tuple[str, str]:
    """A call's `items` and `item_names`, which only Claude Code's and Codex's files give."""
    if provider not in _BASES:
        return "", ""
    token_bytes = 3.0 if provider == "claude" else 3.8
    in_bytes = [(letter, int(tokens * token_bytes), name) for letter, tokens, name in entries]
    return items.packed([(items.START, 0, "")] * is_start + in_bytes)
