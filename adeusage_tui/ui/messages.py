"""What any widget or page can ask of the dashboard, without knowing it."""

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


def send(widget: Widget, message: Message) -> None:
    """Posts a message that bubbles all the way. Textual stops one at the widget whose handler made it."""
    widget.post_message(message.set_sender(widget))
