"""The dashboard's colours: its themes, the inks that styles/inks.tcss names, and which series gets which."""

from collections.abc import Sequence
from itertools import cycle
from typing import ClassVar
from zlib import crc32

from rich.style import Style
from textual.theme import Theme
from textual.widget import Widget

from adeusage_tui.sources.registry import SOURCES

SERIES = tuple(f"series-{number}" for number in range(8))
OTHER = "series-other"
HEAT = tuple(f"heat-{level}" for level in range(5))

_PLAIN = ("bold", "muted", "faint", "accent", "good", "warn", "bad", "key", "chosen", "cursor", "track")


DARK_THEME = Theme(
    name="adeusage",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#7aa2f7",
    success="#5fd7a7",
    warning="#f0b650",
    error="#ff6b7a",
    foreground="#d5dae8",
    background="#12141c",
    surface="#1a1d28",
    panel="#232736",
)
LIGHT_THEME = Theme(
    name="adeusage-light",
    primary="#2458c5",
    secondary="#7a3fc0",
    accent="#2458c5",
    success="#0a7d55",
    warning="#a86400",
    error="#c62840",
    foreground="#1f2433",
    background="#fafaf7",
    surface="#f0f0ec",
    panel="#e4e5e3",
    dark=False,
)


class SeriesInks:
    """The ink of each model and provider."""

    def __init__(self) -> None:
        self._of_models: dict[str, str] = {}

    def of_provider(self, provider: str) -> str:
        source = SOURCES.get(provider)
        return SERIES[source.color if source else crc32(provider.encode()) % len(SERIES)]

    def of_model(self, model: str) -> str:
        """An ink that no other model has or, once they are all taken, the grey of "others"."""
        if model not in self._of_models and (free := self._free()):
            self._of_models[model] = free[0]
        return self._of_models.get(model, OTHER)

    def for_chart(self, models: Sequence[str]) -> list[str]:
        """Inks for the first eight of the models that a page shows. They are taken from others if need be."""
        wanted = models[: len(SERIES)]
        spare = [model for model in self._of_models if model not in wanted]
        for model in wanted:
            if model not in self._of_models:
                self._of_models[model] = next(iter(self._free()), None) or self._of_models.pop(spare.pop())
        return [self._of_models.get(model, OTHER) for model in models]

    def for_providers(self, providers: Sequence[str]) -> list[str]:
        """Each CLI's own ink, unless an earlier one has it. Those, and call logs, get one that is still free."""
        first_with = {self.of_provider(name): name for name in reversed(providers) if name in SOURCES}
        inks = {name: ink for ink, name in first_with.items()}
        free = cycle([ink for ink in reversed(SERIES) if ink not in inks.values()] or SERIES)
        return [inks.get(name) or next(free) for name in providers]

    def _free(self) -> list[str]:
        return [ink for ink in SERIES if ink not in self._of_models.values()]


class Inks(Widget):
    """A hidden widget that turns inks into styles for every canvas, since each is costly to work out."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{name}" for name in (*_PLAIN, *SERIES, OTHER, *HEAT)}

    def style_of(self, ink: str) -> Style:
        return Style.combine([Style(), *map(self._style_of_word, ink.split())])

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
