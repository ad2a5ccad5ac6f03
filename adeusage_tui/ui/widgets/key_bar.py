"""What the keys do on a screen: the footer, and the list for the help and the command palette."""

from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from adeusage_tui.ui.drawing.lines import Line, Span, joined, spread, width_of
from adeusage_tui.ui.widgets.canvas import Canvas

_ALWAYS = ("question_mark", "q")
_RANKS = {"enter": 0, "escape": 0, "f": 1}  # these come first, so that a narrow bar keeps them


class KeyBar(Canvas):
    """The footer, with as many keys as fit.

    Textual's own makes a widget of each, which is slower than a page of ours.
    """

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Line]:
        here: dict[str, Line] = {}
        always: dict[str, Line] = {}
        active = self.screen.active_bindings.values()
        for node, binding, enabled, _ in sorted(active, key=lambda one: _RANKS.get(one.binding.key, 2)):
            if binding.show and enabled:
                label = node.enter_label if binding.key == "enter" and isinstance(node, Canvas) else binding.description
                press = f"simulate_key({binding.key!r})"
                key = Span(self.app.get_key_display(binding), "key", press)
                side = always if binding.key in _ALWAYS else here
                side.setdefault(label, [key, Span(f" {label}", "muted", press)])
        left, right = list(here.values()), joined(list(always.values())[: 1 if width < 70 else None])
        while left and width_of(joined(left)) + width_of(right) + 2 > width:
            left.pop()
        return [spread(joined(left), right, width)]


class Action(NamedTuple):
    keys: str
    binding: Binding
    node: DOMNode


def actions_on(screen: Screen[Any]) -> list[Action]:
    """The screen's actions, those of the focused panel first. Textual's own are left out, but for its palette."""
    keys: dict[tuple[DOMNode, str], list[str]] = {}
    bindings: dict[tuple[DOMNode, str], Binding] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        is_textuals = node is screen.app or binding.action == "screen.copy_text" or node.has_class("search-box")
        is_ours = not is_textuals or binding.action == "command_palette"
        if enabled and binding.description and is_ours:
            keys.setdefault((node, binding.action), []).append(screen.app.get_key_display(binding))
            bindings.setdefault((node, binding.action), binding)
    return [Action(" ".join(dict.fromkeys(keys[node, name])), one, node) for (node, name), one in bindings.items()]
