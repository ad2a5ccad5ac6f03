import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.cli.claude_shell import Shell, claude_shell, words_of

POWERSHELL = Shell([], is_powershell=True)
IN_ORDER = [
    "mine/bash.exe",
    "programs/Git/bin/bash.exe",
    "portable/bin/bash.exe",
    "seven/pwsh.exe",
    "system32/powershell.exe",
]


@pytest.mark.parametrize("first", range(len(IN_ORDER)))
def test_windows_takes_git_bash_before_powershell_and_never_the_bash_of_wsl(first, home):
    for name in (*IN_ORDER[first:], "system32/bash.exe", "portable/cmd/git.exe"):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    env = {
        "CLAUDE_CODE_GIT_BASH_PATH": str(home / "mine/bash.exe"),
        "PROGRAMFILES": str(home / "programs"),
        "PATH": os.pathsep.join(str(home / folder) for folder in ("system32", "seven", "portable/cmd")),
    }
    shell = claude_shell(env, "win32")
    assert (shell.start[0], shell.is_powershell) == (str(home / IN_ORDER[first]), first >= 3)
    assert claude_shell(env, "darwin").start == ["/bin/sh", "-c"]


def test_powershell_gets_its_call_operator_only_where_words_need_quotes():
    assert POWERSHELL.join(["C:/bin/adeusage.exe", "statusline"]) == "C:/bin/adeusage.exe statusline"
    assert POWERSHELL.join(["C:/Jo O'Neil/adeusage.exe", "$x"]) == "& 'C:/Jo O''Neil/adeusage.exe' '$x'"
    assert words_of("& 'adeusage' 'statusline'; mine") == []


@given(st.lists(st.text("a '’\"$;&\\\n"), min_size=1), st.booleans())
def test_a_joined_command_gives_its_words_back(words, is_powershell):
    assert words_of(Shell([], is_powershell).join(words)) == words


@pytest.mark.parametrize(("command", "status"), [("echo 'my line'", 0), ('echo "my line"', 2)])
def test_installing_for_powershell_loses_nothing(command, status, home, cli, monkeypatch):
    monkeypatch.setattr("adeusage_tui.cli.commands.statusline_setup.claude_shell", lambda _: POWERSHELL)
    (home / ".claude").mkdir()
    settings, before = home / ".claude/settings.json", {"statusLine": {"type": "command", "command": command}}
    settings.write_text(json.dumps(before))
    cli("statusline", "--install", "--yes", status=status)
    assert ("'--then' 'echo ''my line'''" in settings.read_text()) == (status == 0)
    cli("statusline", "--uninstall", "--yes")
    assert json.loads(settings.read_text()) == before
