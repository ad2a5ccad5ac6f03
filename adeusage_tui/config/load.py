"""Reads `config.toml`."""

import re
from pathlib import Path

from adeusage_tui.config.settings import Config
from adeusage_tui.config.spellings import WINDOWS_PATH_ADVICE
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.safe_text import printable

MOST_BYTES = 2**20

# What a line that is not TOML looks like, and what mends it.
_SLIPS = (
    (r'"[^"]*\\', WINDOWS_PATH_ADVICE),
    (r"[“”„‘’]", "use straight quotes"),
    ("\N{NO-BREAK SPACE}", "replace the no-break space with a plain one"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+,\d", "write a number with a decimal point and no separators"),
    (r"=\s*[$€£]|=\s*[\d.]+\s*[$€£%]", "write the number alone"),
    (r"=\s*(?!true\b|false\b)[A-Za-z~/]|=\s*#\w|=\s*[\d:]+\s*-", "put text in quotes"),
    (r"^\s*\[prices\.[^\"']*[/:@]", "put the model's name in quotes"),
)


def load_config(path: Path) -> Config:
    """The config, or the defaults when there is no file. Raises InputError with the file, the key and what is wrong."""
    try:
        if not path.exists():
            return Config()
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise InputError("expected a plain file of at most 1 MiB")
        return parse_config(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(printable(f"{path}: it is not UTF-8; save it with that encoding")) from error
    except OSError as error:
        raise InputError(printable(f"{path}: {error.strerror}")) from error
    except InputError as error:
        raise InputError(printable(f"{path}: {error}")) from error


def parse_config(text: str) -> Config:
    import tomllib

    from adeusage_tui.config.convert import to_config

    try:
        return to_config(tomllib.loads(text))
    except InputError:
        raise
    except RecursionError as error:
        raise InputError("it is nested too deeply") from error
    except ValueError as error:
        raise InputError(_syntax_message(str(error), text)) from error


def _syntax_message(message: str, text: str) -> str:
    lines = text.split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
    if place is None:
        return message
    number = int(place[1] or len(lines))
    line = lines[number - 1].strip()[:120]
    cause = message[: place.start()]
    if cause.startswith(("Cannot overwrite", "Cannot declare")):
        return f"line {number}, {line}: this is set twice"
    advice = next((advice for slip, advice in _SLIPS if re.search(slip, line)), cause[0].lower() + cause[1:])
    return f"line {number}, {' '.join(line.split())}: {advice}" if line else f"line {number}: {advice}"
