"""Keeps users' text from acting on the terminal or a spreadsheet, and from showing where it is masked."""

import re
from collections.abc import Callable

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

Masker = Callable[[str, str], str]  # from the kind of a name, such as `project`, and the name, to what may be shown


def unmasked(_kind: str, name: str) -> str:
    return name


def printable(text: str) -> str:
    """`text` with controls, line ends and direction overrides made visible."""
    return _UNPRINTABLE.sub("\ufffd", text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
