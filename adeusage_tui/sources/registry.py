"""The CLIs that we read."""

from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.claude.source import SOURCE as CLAUDE
from adeusage_tui.sources.codex.source import SOURCE as CODEX
from adeusage_tui.sources.copilot.source import SOURCE as COPILOT
from adeusage_tui.sources.gemini import SOURCE as GEMINI
from adeusage_tui.sources.grok.source import SOURCE as GROK
from adeusage_tui.sources.kit.source import Source
from adeusage_tui.sources.opencode import SOURCE as OPENCODE
from adeusage_tui.sources.pi import SOURCE as PI
from adeusage_tui.sources.qwen import SOURCE as QWEN

SOURCES: dict[str, Source] = {
    source.provider: source for source in (CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE, PI, QWEN, GROK)
}


def source_of(provider: str) -> Source:
    """Any other name is that of a call log."""
    return SOURCES.get(provider) or call_log_source(provider)
