"""The titles that a transcript's own lines give its session."""

import re

from msgspec import Struct

_DESKTOP = ("claude-desktop", "local-agent")
_ABOVE_AI_TITLES = 10**9  # and below any time, which is the order of a name that the user chose
_is_of_a_branch = re.compile(r"\((?:Branch|Fork)(?: \d+)?\)$").search
renamed_to = re.compile(r"<local-command-stdout>Session renamed to: ([^\n]+)</local-command-stdout>").match


class Titles(Struct, omit_defaults=True):
    """Decides which `custom-title` lines are taken: Claude Desktop's.

    In a terminal they may hold a piece of a prompt.
    """

    count: int = 0
    in_desktop: bool | None = None  # unknown until a line names its writer
    waiting: str = ""  # a title that came before any such line

    def next_order(self, is_custom: bool = False) -> int:
        self.count += 1
        return self.count + is_custom * _ABOVE_AI_TITLES

    def offer(self, custom_title: str) -> str:
        """Returns the title if it can be taken now, else "". It waits if the file's writer is not known yet."""
        if _is_of_a_branch(custom_title):
            return ""
        if self.in_desktop is None:
            self.waiting = custom_title
        return custom_title if self.in_desktop else ""

    def note_writer(self, entrypoint: object) -> str:
        """Notes what program wrote the file, and returns the waiting title if that can now be taken."""
        self.in_desktop = isinstance(entrypoint, str) and entrypoint.startswith(_DESKTOP)
        title, self.waiting = self.waiting, ""
        return title if self.in_desktop else ""
