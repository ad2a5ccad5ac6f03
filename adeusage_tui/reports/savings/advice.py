"""The setting or habit behind each saving. Every setting named here is in its vendor's manual."""

from collections.abc import Collection

from adeusage_tui.reports.savings.replays import RESULT_CAP

_CLAUDE_RESERVE = 30_000  # Claude Code compacts about this many tokens before its window is full
_CHARACTERS_A_TOKEN = 2.4  # in a shell's output, for Claude

_SETTINGS = {
    "claude": {
        "compact": "With each model, run `/autocompact {claude_window}k`, which compacts at about {cap_k}K.",
        "1h": 'Set `"{ttl_key}": "1h"` in settings.json.',
        "5m": 'Set `"{ttl_key}": "5m"` in settings.json.',
        "speed": "Turn fast mode off with `/fast`. It stays on from one session to the next.",
        "results": "In its environment, set `CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS={result_cap}`, "
        "`MAX_MCP_OUTPUT_TOKENS={result_cap}` and `BASH_MAX_OUTPUT_LENGTH={result_characters}`.",
        "mcp": "Turn these servers off in `/mcp`.",
        "skill": "Turn these skills off in `/skills`, or their plugin in `/plugin`.",
        "model": "For routine work, run `/model {model}` before the first prompt.",
        "sub-agent model": "Give routine sub-agents `model: {model}` in their files, or all of them with "
        "`CLAUDE_CODE_SUBAGENT_MODEL={model}`.",
    },
    "codex": {
        "compact": "Set `model_auto_compact_token_limit = {cap}` in config.toml.",
        "speed": "Run `/fast off`, and see that `service_tier` in config.toml is not `fast`.",
        "results": "Set `tool_output_token_limit = {result_cap}` in config.toml.",
        "mcp": "Set `enabled = false` under these servers' `[mcp_servers.NAME]` in config.toml.",
        "skill": "Give each a `[[skills.config]]` with its `path` and `enabled = false` in config.toml.",
        "model": "Start routine work with `codex --model {model}`.",
        "sub-agent model": 'Set `default_subagent_model = "{model}"` under `[agents]` in config.toml.',
    },
    "gemini": {
        "compact": "Set `model.compressionThreshold` to {share_of_million} in settings.json, which is {cap_k}K of 1M.",
        "model": "Start routine work with `gemini --model {model}`.",
    },
}
# For a CLI that has no such setting, or whose setting is not known here.
_HABITS = {
    "compact": "Compact the conversation, or start a new one, before its prompt passes {cap_k}K tokens.",
    "1h": "Have it ask for Anthropic's one-hour cache, if it can.",
    "5m": "Have it ask for Anthropic's five-minute cache, if it can.",
    "speed": "Use the standard speed or service tier unless you are waiting for the answer.",
    "results": "Have the agent read parts of files, and filter long output.",
    "mcp": "Turn these servers off.",
    "skill": "Turn these skills off.",
    "model": "Start routine work on {model}.",
    "sub-agent model": "Have routine sub-agents run on {model}.",
}
_AGAINST_REBUILDS = {
    "idle": "Compact before a break, while the cache is warm, or start a new session after it.",
    "model": "Choose the model, effort and speed before a session's first prompt.",
    "tools": "Turn MCP servers and plugins on or off between sessions, not within one.",
    "system": "Upgrade the CLI and change its instructions between sessions, not within one.",
    "uncached": "See whether prompt caching is turned off, or a gateway drops it.",
}
_AGAINST_ANY_REBUILD = "A rebuild costs as much as the context is long, so start a new session for each new task."
_LONG_CONTEXT = "The whole call costs more once its prompt passes the vendor's threshold, so compact before that."


def advice(provider: str, topic: str, *, cap: int = 0, model: str = "", for_sub_agents: bool = False) -> str:
    """What to do in this CLI. Whatever is to be typed stands between backticks."""
    return (_SETTINGS.get(provider, {}).get(topic) or _HABITS[topic]).format(
        cap=cap,
        cap_k=cap // 1000,
        claude_window=(cap + _CLAUDE_RESERVE) // 1000,
        share_of_million=cap / 1_000_000,
        result_cap=RESULT_CAP,
        result_characters=round(RESULT_CAP * _CHARACTERS_A_TOKEN),
        ttl_key="subagentPromptCacheTtl" if for_sub_agents else "promptCacheTtl",
        model=model,
    )


def rebuild_advice(causes: Collection[str]) -> str:
    """What helps against these causes, in their order. Some have no known remedy but a shorter context."""
    return " ".join(dict.fromkeys(_AGAINST_REBUILDS.get(cause, _AGAINST_ANY_REBUILD) for cause in causes))


def long_context_advice(provider: str, threshold: int) -> str:
    return f"{_LONG_CONTEXT} {advice(provider, 'compact', cap=threshold - 20_000)}"
