"""The CLIs that we read."""

from importlib import import_module

from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.kit.source import Source

# Each is a folder beside this file. Screens and tables list them in this order.
_PROVIDERS = (
    "claude",
    "codex",
    "copilot",
    "gemini",
    "opencode",
    "pi",
    "qwen",
    "grok",
    "goose",
    "hermes",
    "vibe",
    "continue",
    "droid",
    "gptme",
    "cline",
    "kilo",
    "kimi",
    "omp",
    "openclaw",
    "openhands",
)

SOURCES: dict[str, Source] = {name: import_module(f"adeusage_tui.sources.{name}").SOURCE for name in _PROVIDERS}


def source_of(provider: str) -> Source:
    """A provider's source. A name that is no CLI's is that of a call log."""
    return SOURCES.get(provider) or call_log_source(provider)
