"""The line in which a table's search is typed."""

from textual.widgets import Input


class SearchBox(Input):
    """A module of its own, since loading Textual's input would slow the launch."""

    def __init__(self) -> None:
        super().__init__(classes="search-box", compact=True, select_on_focus=False)
        self.cursor_blink = False
