"""Session ids that a CLI repeats between machines, such as a date and a counter, marked with their start."""

import re

from adeusage_tui.core.rows import key_of

_MARK = re.compile(r"~[0-9a-f]{8}\Z")


def marked_session(cli_id: str, started_at: int) -> str:
    return f"{cli_id}~{key_of(str(started_at)) % 2**32:08x}"


def cli_id_of(session: str) -> str:
    """The id by which the CLI itself knows a session."""
    return _MARK.sub("", session) if "~" in session else session
