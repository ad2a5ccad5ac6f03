"""Keeps users' text from acting on the terminal or a spreadsheet."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with controls, line ends and direction overrides made visible."""
    return _UNPRINTABLE.sub("\ufffd", text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
