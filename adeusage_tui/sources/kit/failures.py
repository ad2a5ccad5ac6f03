"""A failed call's short status and kind. A server's message may quote the prompt, so none of it is kept."""

import re
from http import HTTPStatus

_KIND = re.compile(r"[A-Za-z][\w.-]{0,47}", re.ASCII)
_STATUS = re.compile(r"""(?:^|\b(?:status|code|http|error)\b[\\"':=( ]{1,6})([45]\d\d)\b""", re.IGNORECASE)


def failure(status: object = None, kind: object = None, message: object = None) -> str:
    """Such as `429 too_many_requests`. The message is searched only for a status that the record lacks."""
    if not (isinstance(status, int) and 100 <= status <= 599):
        stated = _STATUS.search(message[:2000]) if isinstance(message, str) else None
        status = int(stated[1]) if stated else 0
    if not (isinstance(kind, str) and _KIND.fullmatch(kind)):
        kind = next((known.name.lower() for known in HTTPStatus if known == status), "error")
    return f"{status} {kind}" if status else kind
