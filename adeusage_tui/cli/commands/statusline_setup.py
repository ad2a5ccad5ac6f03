"""`adeusage statusline --install` and `--uninstall`: the only change that adeusage makes in a CLI's folder."""

import json
import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from adeusage_tui.cli.claude_shell import claude_shell, words_of
from adeusage_tui.cli.consent import own_command, require_consent
from adeusage_tui.config.load import load_config
from adeusage_tui.core.errors import AdeusageError, InputError
from adeusage_tui.core.files import replacing
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.scan.folders import cli_folders
from adeusage_tui.sources.registry import SOURCES

BACKUP_NAME = "settings.json.before-adeusage"
_KEY = "statusLine"


def set_up(install: bool, account: str | None, without_asking: bool) -> int:
    folder = folder_of(account)
    path, backup = folder / "settings.json", folder / BACKUP_NAME
    saved = _bytes_of(path)
    settings = _parsed(path, saved)
    old = settings.get(_KEY)
    if (new := _installed(old) if install else _uninstalled(old)) == old:
        print(printable(f"Nothing to change: it is {'already' if install else 'not'} installed in {path}"))
        if not install and "adeusage" in (old or {}).get("command", ""):
            print("Its status line is a command of your own that names adeusage; edit that by hand.")
        return 0
    # The other settings are not shown, since they can hold keys.
    print(printable(f"In {path}:"))
    for sign, entry in (("-", old), ("+", new)):
        if entry is not None:
            print(printable(f'{sign} "{_KEY}": {json.dumps(entry, ensure_ascii=False)}'))
    if not without_asking:
        require_consent()
    if _bytes_of(path) != saved:
        raise AdeusageError(f"{path} was changed meanwhile, so it was left alone; run this again")
    wanted = {key: value for key, value in (settings | {_KEY: new}).items() if key != _KEY or new is not None}
    text = (json.dumps(wanted, indent=2, ensure_ascii=False) + "\n").encode(
        errors="backslashreplace"
    )  # half a pair stays an escape
    if install and saved and _uninstalled(old) == old:
        _write(backup, saved)
        print(printable(f"The settings from before are kept in {backup}"))
    elif not install:
        with suppress(InputError):
            if (before := _bytes_of(backup)) and _parsed(backup, before) == wanted:
                text = before  # with the user's own layout
    _write(path, text)
    undo = "adeusage statusline --uninstall" + (f" --account {shlex.quote(account)}" if account else "")
    print(printable(f"Installed. `{undo}` takes it back.") if install else "Uninstalled.")
    return 0


def folder_of(account: str | None) -> Path:
    places, source = Places.of_user(), SOURCES["claude"]
    folders = {"claude": source.folder.default(places)}
    for cli in cli_folders(places, load_config(places.config_file), ""):
        if cli.named and cli.source is source:
            folders[cli.named.id] = cli.path
    if account is not None and account not in folders:
        raise InputError(f"no Claude Code account is called {account!r}; use one of {', '.join(folders)}")
    folder = folders[account] if account else source.folder.in_use(places)
    if not folder.is_dir():
        raise AdeusageError(f"{folder} does not exist; run `claude` once first")
    return folder


def _installed(entry: dict[str, Any] | None) -> dict[str, Any]:
    words = _our_words(entry)
    own = (_uninstalled(entry) or {}).get("command")
    options = [*(words.options if words else ()), *(["--then", own] if own else ())]
    shell = claude_shell(os.environ)
    if shell.is_powershell and '"' in (own or ""):
        raise InputError(
            "your status line has double quotes, which Windows PowerShell drops when it passes a command on; "
            "write it with single quotes, or install Git for Windows"
        )
    return {**(entry or {}), "type": "command", "command": shell.join([*own_command(), "statusline", *options])}


def _uninstalled(entry: dict[str, Any] | None) -> dict[str, Any] | None:
    if (words := _our_words(entry)) is None:
        return entry
    return {**(entry or {}), "command": words.then} if words.then else None


class _OurWords(NamedTuple):
    options: list[str]
    then: str = ""


def _our_words(entry: dict[str, Any] | None) -> _OurWords | None:
    """None unless the command runs our status line and does nothing else. Any other command is the user's own."""
    match words_of((entry or {}).get("command", "").strip()):
        case [program, "statusline", *options] if Path(program).stem == "adeusage" and "=" not in program:
            pass
        case [_, "-P", "-m", "adeusage_tui", "statusline", *options]:
            pass
        case _:
            return None
    match options:
        case [] | ["--account", _]:
            return _OurWords(options)
        case ["--then", own, *rest] | [*rest, "--then", own] if rest[::2] in ([], ["--account"]):
            return _OurWords(rest, own)
    return None


def _bytes_of(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _parsed(path: Path, data: bytes) -> dict[str, Any]:
    try:
        settings = json.loads(data) if data.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON, so it was left alone: {error}") from error
    entry = settings.get(_KEY) or {} if isinstance(settings, dict) else None
    if not isinstance(entry, dict) or not isinstance(entry.get("command", ""), str):
        raise InputError(f"{path} does not have the shape of Claude Code's settings, so it was left alone")
    return dict(settings)


def _write(path: Path, data: bytes) -> None:
    """Through a link, as into a dotfiles repository, and with the permissions that the file had."""
    path = path.resolve()
    mode = path.stat().st_mode if path.exists() else 0o600
    with replacing(path) as file:
        file.write(data)
    path.chmod(mode)
