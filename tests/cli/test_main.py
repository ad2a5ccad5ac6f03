import io
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import jsonschema
import pytest

from adeusage_tui import __version__
from adeusage_tui.cli.main import main
from adeusage_tui.cli.parser import COMMANDS
from tests.lines import answer, append
from tests.made_tasks import call
from tests.support import add_calls, install, run


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*command.split(), "--help"])
    assert stop.value.code == 0
    assert f"adeusage {command}" in capsys.readouterr().out.partition("examples:")[2]


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"adeusage {__version__}\n"


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("summary --from 2026-02-30 --to 2026-03-01", "2026-02-30"),
        ("summary --from 2026-03-02 --to 2026-03-01", "2026-03-02"),
        ("summary --time-zone Europe/Berln", "Europe/Berlin"),
        ("summary --time-zone ../../etc", "../../etc"),
        ("summary --period fortnight", "fortnight"),
        ("summary --period 7d --from 2026-01-01", "--period"),
        ("summary --currency dollars", "dollars"),
        ("summary --from 2000-01-01 --to 2026-01-01 --resolution hour --json", "limit is 100,000"),
        ("sumary", "sumary"),
    ],
)
def test_a_wrong_call_gets_one_line_that_names_it(words, named, cli):
    assert cli(*words.split(), status=2) == ""
    assert named in cli.stderr
    assert cli.stderr.count("\n") == 1


def test_options_count_before_the_command_and_in_any_letter_case(cli):
    assert cli("--time-zone", "asia/tokyo", "summary", "--period", "TODAY", "--json")["timeZone"] == "Asia/Tokyo"


def test_the_local_zone_is_the_default():
    done = run("summary", "--json", env=os.environ | {"TZ": "Pacific/Auckland"})
    assert json.loads(done.stdout)["timeZone"] == "Pacific/Auckland"


def test_a_closed_pipe_gives_no_traceback(home):
    append(home, answer(1))
    for flags in ([], ["--json"]):
        reader, writer = os.pipe()
        os.close(reader)
        done = run("summary", "--period", "all", *flags, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
        os.close(writer)
        assert (done.returncode, done.stderr) == (1, "")


def test_summary_json_loads_no_heavy_library():
    code = "import sys; from adeusage_tui.cli.main import main; main(['summary', '--json']); sys.exit(*sys.modules.keys() & {'textual', 'pydantic', 'rich', 'httpx2'})"  # noqa: E501
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "tcsh"])
def test_completion_knows_commands_and_flags(shell, cli):
    script = cli("completion", shell)
    assert "statusline" in script
    assert "no-probe" in script


@pytest.mark.parametrize("command", ["summary", "limits", "tasks", "calls", "doctor"])
def test_json_output_follows_its_schema(command, home, cli):
    for recording in ("claude/subagent", "claude/api-errors", "codex/plain", "grok/plain"):
        install(recording, home)
    append(home, answer(1, model="acme-coder-9"), b"{oops\n")
    words = {
        "summary": lambda: ["--period", "all", "--account", "claude"],
        "calls": lambda: [cli("tasks", "--json")[0]["id"], "--all"],
    }.get(command, list)()
    document, schema = cli(command, *words, "--json"), json.loads(cli("schema", command))
    assert document
    for shape in (schema, *schema["$defs"].values()):
        if "properties" in shape:
            shape["additionalProperties"] = False  # so that no field goes undescribed
    jsonschema.validate(document, schema)


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{name} {flag}"
            for name in ("summary --period all", "tasks", "calls a")
            for flag in ("", "--json", "--csv")
        ),
        *(f"{name} {flag}" for name in ("limits --no-probe", "doctor") for flag in ("", "--json")),
    ],
)
def test_a_command_whose_reader_is_slow_does_not_hold_the_write_ahead_log(command, workspace, monkeypatch):
    add_calls(workspace, [call("a")])
    workspace.back_up()  # or the day's backup may be reading for a moment
    held = []

    class Pager(io.BytesIO):
        def write(self, data):
            if not held:
                add_calls(workspace, [call("b")])
                with closing(sqlite3.connect(workspace.places.ledger_file, timeout=0)) as db:
                    held.append(db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
            return len(data)

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Pager(), encoding="utf-8", write_through=True))
    assert (main(command.split()), held) == (0, [0])


@pytest.mark.parametrize("words", [["summary", "--period", "all"], ["tasks", "--csv"]])
def test_a_pipe_gets_utf_8_under_a_windows_code_page(words, home, monkeypatch):
    append(home, answer(1, folder="/srv/店"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = run(*words, encoding="utf-8")
    assert (done.returncode, "店" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("GMT+2", "Etc/GMT-2 "), ("utc-05:00", "Etc/GMT+5 "), ("+10", "Etc/GMT-10 "), ("UTC+5:30", "Berlin\n")],
)
def test_the_hint_for_an_offset_has_that_offset(typed, hint, cli):
    cli("summary", f"--time-zone={typed}", status=2)
    assert hint in cli.stderr


def test_the_dashboard_gives_a_pipe_a_message():
    done = run()
    assert (done.returncode, done.stdout, "needs a terminal" in done.stderr) == (2, "", True)
