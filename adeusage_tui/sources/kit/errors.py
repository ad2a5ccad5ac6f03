"""How failed calls and unreadable records are worded. Any message may quote a prompt, so none of it is kept."""

import re
from http import HTTPStatus

import msgspec

_KIND = re.compile(r"[A-Za-z][\w.-]{0,47}", re.ASCII)
_STATUS = re.compile(r"""(?:^|\b(?:status|code|http|error)\b[\\"':=( ]{1,6})([45]\d\d)\b""", re.IGNORECASE)

UNKNOWN_USAGE = "usage on a line of an unknown type"

# Matches a kind of error that is one plain name, and so cannot hold a server's words.
is_plain_kind = re.compile(r"[a-z_]{1,40}").fullmatch


class BadRecordError(ValueError):
    """A line or row that cannot be read. The message is stored and shown, so it never quotes the input."""


class BadStateError(Exception):
    """A saved state that the reader cannot go on from. The file is then read again from its start."""


UNREADABLE = (BadRecordError, msgspec.MsgspecError, UnicodeDecodeError, RecursionError)


def failure(status: object = None, kind: object = None, message: object = None) -> str:
    """A failed call's error, such as `429 too_many_requests`. The message is searched only for a missing status."""
    if isinstance(status, int | float) and 100 <= status <= 599:
        status = int(status)
    else:
        stated = _STATUS.search(message[:2000]) if isinstance(message, str) else None
        status = int(stated[1]) if stated else 0
    if not (isinstance(kind, str) and _KIND.fullmatch(kind)):
        kind = next((known.name.lower() for known in HTTPStatus if known == status), "error")
    return f"{status} {kind}" if status else kind


def skip_reason(error: Exception) -> str:
    """Why a record was skipped. A decoder's own message can quote the line, so only the field's name is taken."""
    if isinstance(error, BadRecordError):
        return str(error)
    if isinstance(error, RecursionError):
        return "nested too deeply"
    if not isinstance(error, msgspec.ValidationError):
        return "not valid JSON"
    field = re.search(r"missing required field `(\w+)`|- at `\$\.?([^`]*)`$", str(error))
    return f"missing or impossible value at {field[1] or field[2]}" if field else "not the expected kind of JSON"
