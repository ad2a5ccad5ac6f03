"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable

from adeusage_tui.core.safe_text import printable

# Marks of CommonMark and of GitHub's additions: tables, maths, emoji, mentions and bare links.
# An underscore inside a word does nothing, and names are full of them.
_MARKS = re.compile(r"[\\`*\[\]<>|~&$#@:!]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.IGNORECASE)


def plain(text: str) -> str:
    """`text` as it must be written, after the start of a line, to be shown as it is."""
    return _MARKS.sub(r"\\\g<0>", printable(text))


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
