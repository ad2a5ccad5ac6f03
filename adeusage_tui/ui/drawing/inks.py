"""Turns the names of inks into the styles that styles/inks.tcss gives them, and hands out the series' inks."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import ClassVar
from zlib import crc32

from rich.style import Style
from textual.widget import Widget

SERIES = tuple(f"series-{number}" for number in range(8))
OTHER = "series-other"
HEAT = tuple(f"heat-{level}" for level in range(5))

_PLAIN = ("bold", "muted", "faint", "accent", "good", "warn", "bad", "key", "chosen", "cursor", "track")
_PROVIDERS = ("claude", "codex", "gemini", "copilot", "opencode", "pi", "qwen", "grok")


class Inks(Widget):
    """Never shown. One widget holds the component styles, since each is costly to work out."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{name}" for name in (*_PLAIN, *SERIES, OTHER, *HEAT)}

    def __init__(self) -> None:
        super().__init__()
        self._of_models: dict[str, str] = {}

    def style_of(self, ink: str) -> Style:
        return Style.combine([Style(), *map(self._style_of_word, ink.split())])

    def of_provider(self, provider: str) -> str:
        return SERIES[_PROVIDERS.index(provider) if provider in _PROVIDERS else crc32(provider.encode()) % len(SERIES)]

    def of_model(self, model: str) -> str:
        """The same for as long as the dashboard is open, unless one chart would hold it twice."""
        if model not in self._of_models:
            self._of_models[model] = self._least_used(SERIES)
        return self._of_models[model]

    def for_chart(self, models: Sequence[str]) -> list[str]:
        """Different inks for up to eight models. The earlier ones keep theirs."""
        inks: list[str] = []
        for model in models:
            if self.of_model(model) in inks:
                self._of_models[model] = self._least_used([ink for ink in SERIES if ink not in inks] or SERIES)
            inks.append(self._of_models[model])
        return inks

    def for_providers(self, providers: Sequence[str]) -> list[str]:
        """Each CLI's own ink, and for a call log one that is still free."""
        inks = {name: self.of_provider(name) for name in providers if name in _PROVIDERS}
        free = cycle([ink for ink in reversed(SERIES) if ink not in inks.values()] or SERIES)
        return [inks.get(name) or next(free) for name in providers]

    def _least_used(self, inks: Sequence[str]) -> str:
        return min(inks, key=Counter(self._of_models.values()).__getitem__)

    def _style_of_word(self, word: str) -> Style:
        if word.startswith("on:"):
            style = self._style_of_word(word[3:])
            return Style(bgcolor=style.bgcolor or style.color)
        if word.startswith("#"):
            return Style(color=word)
        rules, ground = self.get_component_styles(f"ink--{word}"), self.background_colors[1]
        color = (ground + rules.color).rich_color if rules.has_rule("color") else None
        background = (ground + rules.background).rich_color if rules.has_rule("background") else None
        return Style(color=color, bgcolor=background) + rules.text_style
