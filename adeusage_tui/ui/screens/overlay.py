"""What every screen laid over the frame has in common."""

from typing import TypeVar

from textual.await_complete import AwaitComplete
from textual.screen import Screen

Result = TypeVar("Result")


class Overlay(Screen[Result]):
    """A screen that closes only once, although over ssh two keys that would each close it can arrive together.

    Name it last among a class's bases: Textual takes styles from the first.
    """

    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()
