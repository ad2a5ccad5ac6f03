"""The dashboard's colours: its themes, the inks that styles/inks.tcss names, and which series gets which."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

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


class _Claims:
    """The series inks, each held by at most one name, which keeps it from page to page."""

    def __init__(self, favourites: Mapping[str, str], order: Sequence[str]) -> None:
        """A name whose favourite is taken, or that has none, gets the first free ink in `order`."""
        self._favourites, self._order = favourites, order
        self._held: dict[str, str] = {}

    def of(self, name: str) -> str:
        """An ink that no other name has or, once they are all taken, the grey of "others"."""
        if name not in self._held and (free := self._free()):
            self._held[name] = own if (own := self._favourites.get(name, "")) in free else free[0]
        return self._held.get(name, OTHER)

    def for_chart(self, names: Sequence[str]) -> list[str]:
        """Inks for the first eight of the names that a page shows. They are taken from others if need be."""
        wanted = names[: len(SERIES)]
        spare = [name for name in self._held if name not in wanted]
        for name in wanted:
            if self._favourites.get(name) in self._free():
                self.of(name)
        for name in wanted:
            if self.of(name) == OTHER:
                self._held[name] = self._held.pop(spare.pop())
        return [self._held.get(name, OTHER) for name in names]

    def _free(self) -> list[str]:
        return [ink for ink in self._order if ink not in self._held.values()]


class SeriesInks:
    """The ink of each model and CLI. There are more CLIs than inks, so a CLI has its own only if that is free."""

    def __init__(self) -> None:
        models = _Claims({}, SERIES)
        providers = _Claims({name: SERIES[source.color] for name, source in SOURCES.items()}, SERIES[::-1])
        self.of_model, self.for_chart = models.of, models.for_chart
        self.of_provider, self.for_providers = providers.of, providers.for_chart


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
