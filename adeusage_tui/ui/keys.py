"""What the keys do on a screen, for the help and the command palette."""

from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen


class Action(NamedTuple):
    keys: str
    binding: Binding
    node: DOMNode


def actions_on(screen: Screen[Any]) -> list[Action]:
    """Those of the focused panel first. Textual's own are left out, but for its palette."""
    keys: dict[tuple[DOMNode, str], list[str]] = {}
    bindings: dict[tuple[DOMNode, str], Binding] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        is_ours = binding.action != "screen.copy_text" and (
            node is not screen.app or binding.action == "command_palette"
        )
        if enabled and binding.description and is_ours:
            keys.setdefault((node, binding.action), []).append(screen.app.get_key_display(binding))
            bindings.setdefault((node, binding.action), binding)
    return [Action(" ".join(dict.fromkeys(keys[key])), binding, key[0]) for key, binding in bindings.items()]
