"""The entry point: picks the command, and turns errors into messages and exit codes."""

import errno
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

from adeusage_tui.core.errors import AdeusageError, InputError


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if argv is None:
        _prepare_streams()
        gc.set_threshold(20_000)  # reports make many objects and few cycles
        sys.setswitchinterval(0.001)  # so that a key does not wait long for a report's thread, nor that for an import
    try:
        status = _run(words)
        sys.stdout.flush()
        if argv is None:
            gc.freeze()  # spares the search for cycles with which Python exits
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 1
    except KeyboardInterrupt:
        return 130
    except AdeusageError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error), 1)
    except Exception as error:
        if not hasattr(error, "sqlite_errorcode"):
            raise
        return _fail(f"cannot use the ledger: {error}", 1)


def _prepare_streams() -> None:
    """Windows gives a pipe a code page that lacks most characters, and a scheduled task no streams at all."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        else:
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    if sys.platform == "win32" and not sys.stdout.isatty():
        output = io.BufferedWriter(_WindowsOutput(os.dup(sys.stdout.fileno()), "w"))
        sys.stdout = io.TextIOWrapper(output, encoding="utf-8", errors="replace")


class _WindowsOutput(io.FileIO):
    """Windows reports a closed pipe as an invalid argument, which only here can be told from any other."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError from error
            raise


def _run(words: list[str]) -> int:
    # These two run on every turn or every few seconds, and may skip the time that argparse takes.
    if words[:1] in (["status"], ["statusline"]):
        quick_status: int | None = import_module(f"adeusage_tui.cli.commands.{words[0]}").run_quickly(words[1:])
        if quick_status is not None:
            return quick_status
    from adeusage_tui.cli.parser import parse

    arguments = parse(words)
    status: int = import_module(f"adeusage_tui.cli.commands.{arguments.module}").run(arguments)
    return status


def _fail(message: str, status: int) -> int:
    from adeusage_tui.core.safe_text import printable

    print(f"adeusage: {printable(message)}", file=sys.stderr)
    return status
