"""The filters in force, each of which a click removes."""

from collections.abc import Mapping, Sequence

from adeusage_tui.query.filters import FIELDS
from adeusage_tui.ui.drawing.lines import Line, Span, first_fitting, joined, shortened
from adeusage_tui.ui.state import Mask
from adeusage_tui.ui.widgets.canvas import Canvas


class FilterBar(Canvas):
    """A chip for each filter. It takes no room while there is none."""

    _names: Mapping[str, str] = {}

    def show(self, names: Mapping[str, Sequence[str]], mask: Mask) -> None:
        """Shows the filters. `names` are what to call the values of each, by its field."""
        self._names = {field: ", ".join(mask.of_filter(field, name) for name in own) for field, own in names.items()}
        self.display = bool(names)
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        share = max(width // max(len(self._names), 1) - 5, 2)
        wordings = (self._chips(width, True), self._chips(24, True), self._chips(24, False), self._chips(share, False))
        return [first_fitting(width, *wordings)]

    def _chips(self, widest: int, titled: bool) -> Line:
        def chip(field: str, name: str) -> Line:
            remove, title = f"remove_filter({field!r})", FIELDS[field].title
            title = f" {title}" if titled and not name.startswith(f"{title} ") else ""  # as a masked name does
            text = f" {shortened(name, widest)} ✕ "
            return [Span(title, "muted on:track", remove), Span(text, "accent on:track", remove)]

        return joined((chip(*item) for item in self._names.items()), " ")


def no_match_text(why: str, mask: Mask) -> str:
    """The reason why filters leave nothing, as a page shows it. It holds names, so the mask cuts it short."""
    return "No call matches the filters" if why and mask.is_on else why[:1].upper() + why[1:]
