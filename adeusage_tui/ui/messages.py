"""What any widget or page can ask of the dashboard, without knowing it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from textual.message import Message
from textual.widget import Widget


@dataclass
class Tell(Message):
    """Shows a toast."""

    text: str


@dataclass
class Copy(Message):
    """Puts text on the clipboard, and says so."""

    text: str
    what: str  # ends "Copied …"


@dataclass
class SaveCsv(Message):
    """Writes a table to a file, and says where."""

    name: str
    text: str


@dataclass
class Pick(Message):
    """Opens a menu. `then` is given the key of the label chosen, if one is."""

    title: str
    labels: Mapping[str, str]
    current: str
    then: Callable[[str], object]


@dataclass
class AskForText(Message):
    """Asks for a line of text. `check` returns it tidied, or raises InputError; `then` is given that."""

    title: str
    text: str
    hint: str
    check: Callable[[str], str]
    then: Callable[[str], object]


def send(widget: Widget, message: Message) -> None:
    """Posts a message that bubbles all the way. Textual stops one at the widget whose handler made it."""
    widget.post_message(message.set_sender(widget))
