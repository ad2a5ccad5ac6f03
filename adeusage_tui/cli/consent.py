"""What the commands that change something outside our own folder share."""

import sys
from pathlib import Path

from adeusage_tui.core.errors import AdeusageError


def own_command() -> list[str]:
    """How another program starts this adeusage. It is absolute, since a virtual environment is seldom on a PATH."""
    if (script := Path(sys.argv[0]).absolute()).stem == "adeusage":
        return [script.as_posix()]
    return [Path(sys.executable).as_posix(), "-P", "-m", "adeusage_tui"]


def require_consent() -> None:
    """Raises unless the user agrees to the change that was just shown."""
    try:
        reply = input("Make this change? [y/N] ")
    except EOFError:
        reply = ""
    if reply.strip().lower() not in ("y", "yes"):
        raise AdeusageError("nothing was changed; answer yes, or pass --yes")
