"""JSON decoding that survives broken characters in text."""

import re
from typing import TypeVar

from msgspec import DecodeError, ValidationError
from msgspec.json import Decoder

T = TypeVar("T")

# Escaped backslashes and whole pairs are matched first, and kept.
_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


def decode_line(decoder: Decoder[T], line: bytes) -> T:
    """JavaScript leaves half a surrogate pair where it cuts a string, which must not cost the line."""
    try:
        return decoder.decode(line)
    except ValidationError:
        raise
    except (DecodeError, UnicodeDecodeError):
        mended = _LONE_SURROGATE.sub(lambda match: match[1] or rb"\ufffd", line)
        return decoder.decode(mended.decode(errors="replace"))
