"""The shell in which Claude Code runs a status line: sh, or on Windows Git Bash and, failing that, PowerShell."""

import os
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from adeusage_tui.core.powershell import powershell_quote, powershell_words


class Shell(NamedTuple):
    start: list[str]  # a command follows as one more word
    is_powershell: bool = False

    def join(self, words: list[str]) -> str:
        """The command of these words. Where it can be, it is one that every shell reads alike."""
        if not self.is_powershell or all(re.fullmatch(r"[\w./:-]+", word, re.ASCII) for word in words):
            return shlex.join(words)
        return " ".join(["&", *map(powershell_quote, words)])


def claude_shell(env: Mapping[str, str], system: str = sys.platform) -> Shell:
    if system != "win32":
        return Shell(["/bin/sh", "-c"])
    # Relative entries would lead into the project, and a bash.exe on the PATH is most often WSL's.
    folders = [Path(folder) for folder in env.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    gits = [Path(env[name], "Git") for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if env.get(name)]
    gits += [folder.parent for folder in folders if os.path.isfile(folder / "git.exe")]
    for bash in (env.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *(str(git / "bin/bash.exe") for git in gits)):
        if os.path.isfile(bash):
            return Shell([bash, "-c"])
    programs = (str(folder / name) for name in ("pwsh.exe", "powershell.exe") for folder in folders)
    program = next(filter(os.path.isfile, programs), "powershell.exe")
    return Shell([program, "-NoProfile", "-NonInteractive", "-Command"], is_powershell=True)


def words_of(command: str) -> list[str]:
    """The words of a command that `Shell.join` could have made. There are none if it does more than run a program."""
    if command.startswith("& "):
        return powershell_words(command[2:])
    if re.search(r"[;&|<>()$`\n#]", re.sub(r"""'[^']*'|"[^"$`\\]*\"""", "", command)):
        return []
    try:
        return shlex.split(command)
    except ValueError:
        return []
