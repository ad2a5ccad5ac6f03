"""The line in which a table's search is typed. It is apart, since loading Textual's input would slow the launch."""

from textual.widgets import Input


class SearchBox(Input):
    """An input of one line, without a border."""

    def __init__(self) -> None:
        super().__init__(classes="search-box", compact=True, select_on_focus=False)
        self.cursor_blink = False
