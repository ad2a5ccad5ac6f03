"""A table that formats only the rows in sight, so that their number does not matter."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from adeusage_tui.ui.drawing.lines import Line, Span, centered, fitted, joined, spread, text_width, width_of, wrapped
from adeusage_tui.ui.messages import Copy, SaveCsv, send
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.widgets.columns import GAP, Column, Row, column_widths, csv_of
from adeusage_tui.ui.widgets.row_order import RowOrder, Search

if TYPE_CHECKING:
    from textual.widgets import Input

_DEEPEST_INDENT = 6


class Table(Canvas, Generic[Row], can_focus=True):
    """Rows, or trees of rows, with a cursor, sorting, a search and export.

    `Column` makes the cells and `RowOrder` the order. This class draws them, and follows the keys and the mouse.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="Open the row"),
        Binding("down,j", "move(1)", "Next row", show=False),
        Binding("up,k", "move(-1)", "Previous row", show=False),
        Binding("pagedown,ctrl+d", "turn_page(1)", "A screen down", show=False),
        Binding("pageup,ctrl+u", "turn_page(-1)", "A screen up", show=False),
        Binding("home,g", "jump(0)", "First row", show=False),
        Binding("end,G", "jump(-1)", "Last row", show=False),
        Binding("space", "fold(None)", "Fold", tooltip="Fold or unfold the row"),
        Binding("right,l", "fold(False)", "Unfold the row", show=False),
        Binding("left,h", "fold(True)", "Fold the row, or go to the one above it", show=False),
        Binding("slash", "search", "Search", tooltip="Search the table"),
        Binding("escape", "end_search", "Clear search", tooltip="Clear the search"),
        Binding("s", "sort_next", "Sort", tooltip="Sort by the next column"),
        Binding("S", "reverse", "Reverse the sort", show=False),
        Binding("C", "copy", "Copy the table as CSV", show=False),
        Binding("e", "save", "Save the table as a CSV file", show=False),
    ]

    @dataclass
    class Event(Message):
        table: "Table[Any]"
        row: Any

        @property
        def control(self) -> "Table[Any]":
            return self.table

    class Chosen(Event):
        pass

    class Moved(Event):
        pass

    @dataclass
    class Sorted(Message):
        table: "Table[Any]"

    class Searched(Message):
        """The text searched for has changed."""

    def __init__(
        self,
        columns: Sequence[Column[Row]],
        key: Callable[[Row], Hashable],
        children: Callable[[Row], Sequence[Row]] | None = None,
        total: Callable[[Sequence[Row]], Row] | None = None,
        sort: str = "",
        empty: str = "No calls",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.columns = columns
        self.empty = empty
        self.order = RowOrder(key, children)
        self.sort = sort  # a column's key, after `-` if descending
        self.search = ""
        self._default_sort = sort
        self._search_box: Input | None = None  # made on the first search
        self._given: Sequence[Row] | None = None
        self._add_up = total
        self._total: Row | None = None
        self._cursor = self._top = 0
        self._was_moved = False  # until then, the cursor stays on whichever row is first
        self._visible_rows = 1
        self._wanted: dict[str, int] = {}  # each column's widest cell so far, so that scrolling moves no column
        self._widths: dict[int, int] = {}

    @property
    def shown(self) -> list[Row]:
        return self.order.rows

    @property
    def current(self) -> Row | None:
        return self.shown[self._cursor] if self.shown else None

    @property
    def _typing(self) -> bool:
        return self.has_class("-typing")

    def show(self, rows: Sequence[Row]) -> None:
        if bool(rows) != bool(self._given):
            self.refresh_bindings()
        self._given = rows
        self._wanted.clear()
        self._arrange()

    def set_columns(self, columns: Sequence[Column[Row]]) -> None:
        """Sets the columns for the next rows shown."""
        self.columns = columns
        self._wanted.clear()

    def move_to(self, key: Hashable) -> None:
        if (index := self.order.index_of(key)) is not None:
            self._move(index)

    def sort_by(self, sort: str) -> None:
        self.sort, self._was_moved = sort, False
        send(self, self.Sorted(self))
        self._arrange()

    # Drawing

    def draw(self, width: int, height: int) -> list[Line]:
        if self._given is None:
            return []
        searching = self._typing or bool(self.search)
        total = self._total if height - searching > 4 and len(self.order.tops) > 1 else None
        count = self._visible_rows = max(height - 1 - searching - (total is not None), 1)
        self._top = max(min(self._top, self._cursor, len(self.shown) - count), self._cursor - count + 1, 0)
        if self.shown:
            lines = self._draw_rows(width, range(self._top, min(self._top + count, len(self.shown))), total)
        else:
            words = wrapped("No match" if self.search else self.empty, width, "muted")
            lines = [[]] * ((count + 1 - len(words)) // 2) + [centered(line, width) for line in words]
        if searching:
            typed = [Span("/", "key"), Span("" if self._typing else self.search)]
            found = [Span(f"{len(self.order.tops):,} of {len(self._given):,}", "muted")]
            lines = [*(lines + [[]] * height)[: height - 1], spread(typed, found, width)]
        return lines

    def _draw_rows(self, width: int, indexes: range, total: Row | None) -> list[Line]:
        rows = [self.shown[index] for index in indexes] + ([] if total is None else [total])
        cells = [[column.line_of(row) for row in rows] for column in self.columns]
        if self.order.children:
            named = next(at for at, column in enumerate(self.columns) if column.kind == "name")
            for at, index in enumerate(indexes):
                cells[named][at] = [self._fold_mark(index), *cells[named][at]]
        for column, own in zip(self.columns, cells, strict=True):
            widest = max(text_width(self._heading(column)), *map(width_of, own))
            self._wanted[column.key] = max(self._wanted.get(column.key, 0), widest)
        scrolls = len(self.shown) > len(indexes)
        self._widths = column_widths(self.columns, [self._wanted[c.key] for c in self.columns], width - 2 * scrolls)

        lines = [joined((self._draw_heading(self.columns[at], room) for at, room in self._widths.items()), " " * GAP)]
        is_active = self.has_focus or self._typing
        for y, row in enumerate(rows):
            parts = (self.columns[at].laid_out(row, cells[at][y], room, cells[at]) for at, room in self._widths.items())
            line = fitted(joined(parts, " " * GAP), width - 2 * scrolls)
            ink = "bold" if y == len(indexes) else "cursor" if is_active and indexes[y] == self._cursor else ""
            line = [span._replace(ink=f"{span.ink} {ink}") for span in line] if ink else line
            lines.append([*line, self._scroll_mark(y, len(indexes))] if scrolls and y < len(indexes) else line)
        return lines

    def _heading(self, column: Column[Row]) -> str:
        if column is not self._sort_column():
            return column.title
        arrow = "▾" if self._descending() else "▴"
        return arrow + column.title if column.kind == "figure" else column.title + arrow

    def _draw_heading(self, column: Column[Row], width: int) -> Line:
        ink = "accent bold" if column is self._sort_column() else "muted"
        return fitted([Span(self._heading(column), ink, f"sort({column.key!r})")], width, column.kind == "figure")

    def _fold_mark(self, index: int) -> Span:
        indent = "  " * min(self.order.depths[index], _DEEPEST_INDENT)
        if self.order.children and self.order.children(self.shown[index]):
            return Span(indent + ("▾ " if self.order.is_open(index) else "▸ "), "accent", f"fold(None, {index})")
        return Span(indent + ("· " if indent else "  "), "faint")

    def _scroll_mark(self, y: int, count: int) -> Span:
        length = max(count * count // len(self.shown), 1)
        first = round(self._top * (count - length) / (len(self.shown) - count))
        mark, ink = (" ┃", "muted") if first <= y < first + length else (" │", "track")
        return Span(mark, ink, f"jump({y * (len(self.shown) - 1) // max(count - 1, 1)})")

    # Order and cursor

    def _sort_column(self) -> Column[Row] | None:
        keys = (self.sort.lstrip("-"), self._default_sort.lstrip("-"))
        return next((column for key in keys for column in self.columns if column.key == key), None)

    def _descending(self) -> bool:
        column = self._sort_column()
        return (self.sort if column and column.key == self.sort.lstrip("-") else self._default_sort).startswith("-")

    def _arrange(self) -> None:
        """Sorts, searches and folds the rows anew, and keeps the cursor on its row."""
        before, words = self.current, self.search.casefold().split()
        searched = [column.value for column in self.columns if column.kind in ("name", "text")]

        def matches(row: Row) -> bool:
            text = " ".join(str(value(row) or "") for value in searched).casefold()
            return all(word in text for word in words)

        search = Search(self.search, matches) if words else None
        self.order.arrange(self._given or (), self._sort_column(), self._descending(), search)
        self._total = self._add_up(self.order.tops) if self._add_up and self.shown else None
        if before is None or not self._was_moved:
            self._cursor = 0
        elif (index := self.order.index_of(self.order.key(before), self._cursor)) is not None:
            self._top, self._cursor = self._top + index - self._cursor, index
        self._cursor = max(min(self._cursor, len(self.shown) - 1), 0)
        self.redraw()
        if (row := self.current) is not None and (before is None or self.order.key(row) != self.order.key(before)):
            self.post_message(self.Moved(self, row))

    def _move(self, index: int) -> None:
        index, self._was_moved = max(min(index, len(self.shown) - 1), 0), True
        if index != self._cursor:
            self._cursor = index
            self.redraw()
            self.post_message(self.Moved(self, self.current))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "search": not self._typing,
            "fold": self.order.children,
            "end_search": self.search or self._typing,
            "choose": self.enter_label,
        }
        return bool(applies.get(action, True) and (self._given or action == "end_search"))

    # Typing a search

    async def on_key(self, event: events.Key) -> None:
        """Opens the search without waiting for the binding, so that letters in the same read are not taken as keys."""
        if self._typing and self._search_box and event.is_printable and event.character:
            event.stop()
            self._search_box.insert_text_at_cursor(event.character)
        elif event.key == "slash" and self._given:
            event.stop()
            await self.action_search()

    def on_input_changed(self, event: "Input.Changed") -> None:
        if self._typing:
            self._search_for(event.value)

    def on_input_submitted(self, event: "Input.Submitted") -> None:
        self._search_for(event.value)
        self._stop_typing()

    def on_input_blurred(self) -> None:
        if self._search_box is not self.screen.focused:
            self._stop_typing()

    def _stop_typing(self) -> None:
        if self.has_focus_within:
            self.screen.set_focus(self)
        self.remove_class("-typing").redraw()

    def _search_for(self, text: str) -> None:
        self.search = text
        self._wanted.clear()
        self._arrange()
        self.refresh_bindings()
        send(self, self.Searched())

    # The mouse and the keys

    async def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None or self.action_at(*offset):
            return
        if 0 < offset.y <= self._visible_rows and (index := self._top + offset.y - 1) < len(self.shown):
            again = index == self._cursor and (self._was_moved or event.chain > 1)
            self._move(index)
            if again:
                self.action_choose()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll_rows(event, 3)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll_rows(event, -3)

    def _scroll_rows(self, event: events.MouseEvent, rows: int) -> None:
        event.stop()
        self._top += rows
        self._move(self._cursor + rows)

    def action_choose(self) -> None:
        if (row := self.current) is not None:
            self._was_moved = True
            self.post_message(self.Chosen(self, row))

    def action_move(self, rows: int) -> None:
        self._move(self._cursor + rows)

    def action_turn_page(self, screens: int) -> None:
        self._move(self._cursor + screens * self._visible_rows)

    def action_jump(self, index: int) -> None:
        self._move(index % max(len(self.shown), 1))

    def action_fold(self, folded: bool | None, index: int | None = None) -> None:
        self._move(self._cursor if index is None else index)
        if (row := self.current) is None:
            return
        is_open = self.order.is_open(self._cursor)
        if folded and not is_open:
            self._move(self.order.parent_of(self._cursor))
        elif folded is None or folded == is_open:
            (self.order.unfolded.discard if is_open else self.order.unfolded.add)(self.order.key(row))
            self._arrange()

    async def action_search(self) -> None:
        from adeusage_tui.ui.widgets.search_box import SearchBox

        self.add_class("-typing").redraw()
        if not (box := self._search_box):
            box = self._search_box = SearchBox()
            await self.mount(box)
        box.value, box.cursor_position = self.search, len(self.search)
        self.screen.set_focus(box)

    def action_end_search(self) -> None:
        self._stop_typing()
        self._search_for("")

    def action_sort(self, key: str) -> None:
        if column := next((column for column in self.columns if column.key == key), None):
            descending = not self._descending() if column is self._sort_column() else column.kind in ("figure", "bar")
            self.sort_by("-" * descending + key)

    def action_sort_next(self) -> None:
        columns, now = [self.columns[at] for at in self._widths if at < len(self.columns)], self._sort_column()
        if columns:
            self.action_sort(columns[(columns.index(now) + 1) % len(columns) if now in columns else 0].key)

    def action_reverse(self) -> None:
        if column := self._sort_column():
            self.action_sort(column.key)

    def action_copy(self) -> None:
        send(self, Copy(csv_of(self.columns, self.shown), "the table"))

    def action_save(self) -> None:
        send(self, SaveCsv(self.id or "table", csv_of(self.columns, self.shown)))
