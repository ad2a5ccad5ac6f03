"""The footer: the keys that matter here, as many as fit."""

from adeusage_tui.ui.drawing.lines import Line, Span, joined, spread, width_of
from adeusage_tui.ui.widgets.canvas import Canvas

_ALWAYS = ("question_mark", "q")


class KeyBar(Canvas):
    """Textual's Footer makes a widget of each key, which costs more than a whole page of ours."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Line]:
        here: dict[str, Line] = {}
        always: dict[str, Line] = {}
        active = self.screen.active_bindings.values()
        for node, binding, enabled, _ in sorted(active, key=lambda one: one.binding.key not in ("enter", "escape")):
            if binding.show and enabled:
                label = node.enter_label if binding.key == "enter" and isinstance(node, Canvas) else binding.description
                press = f"app.simulate_key({binding.key!r})"
                key = Span(self.app.get_key_display(binding), "key", press)
                side = always if binding.key in _ALWAYS else here
                side.setdefault(label, [key, Span(f" {label}", "muted", press)])
        left, right = list(here.values()), joined(list(always.values())[: 1 if width < 70 else None])
        while left and width_of(joined(left)) + width_of(right) + 2 > width:
            left.pop()
        return [spread(joined(left), right, width)]
