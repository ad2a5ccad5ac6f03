import io
import json
import os
import shlex
import subprocess
import sys
import time

import pytest

from adeusage_tui.cli.commands.statusline_setup import BACKUP_NAME
from tests.support import RECORDINGS, run, write_config
from tests.systems import needs_sh

BEFORE_A_TURN, AFTER_A_TURN = (
    json.loads(line)["frame"] for line in (RECORDINGS / "claude/probe/status-line.jsonl").read_text().splitlines()[:2]
)
RESETS_S = int(time.time()) + 9000


def report(five_hour=37, seven_day=62, **changes):
    windows = {"five_hour": five_hour, "seven_day": seven_day}
    limits = {
        key: {"used_percentage": used, "resets_at": RESETS_S} for key, used in windows.items() if used is not None
    }
    return json.dumps(AFTER_A_TURN | {"rate_limits": limits} | changes)


def windows(cli, account="claude"):
    cards = {card["account"]["id"]: card for card in cli("limits", "--no-probe", "--json")["providers"]}
    return {window["id"]: (window["used"], window["checkedAt"]) for window in cards[account]["windows"]}


def test_it_prints_a_line_and_keeps_the_reading(cli):
    assert run("statusline", input=json.dumps(BEFORE_A_TURN)).stdout == "Opus 5.6 · $0.00\n"
    line = run("statusline", input=report()).stdout
    assert line.startswith("Opus 5.6 · $0.09 · context 5% · 5h 37% ↻ 2h ")
    card = cli("limits", "--no-probe", "--json")["providers"][0]
    assert (card["source"], card["cost"]) == ("event", {"sessionUsd": 0.08672840000000001})
    assert [(w["used"], w["resetsAt"]) for w in card["windows"]] == [(0.37, RESETS_S * 1000), (0.62, RESETS_S * 1000)]


def test_a_partial_reading_erases_nothing_and_an_idle_session_overwrites_nothing(cli):
    run("statusline", input=report())
    first = windows(cli)
    run("statusline", input=report(1, None, session_id="other"))
    run("statusline", input=report())
    assert (windows(cli)["5h"][0], windows(cli)["7d"]) == (0.01, first["7d"])


def test_another_sessions_old_values_hide_no_fuller_reading(cli):
    run("statusline", input=report(40))
    run("statusline", input=report(92, session_id="other"))
    run("statusline", input=report(40, cost={"total_cost_usd": 5}))
    ended = {"five_hour": {"used_percentage": 10, "resets_at": RESETS_S - 20_000}}
    run("statusline", input=report(session_id="third", rate_limits=ended))
    assert cli("status") == "claude 5h 92%!!\n"


def test_a_session_first_seen_while_idle_gives_an_old_reading(home, cli):
    (transcript := home / "old.jsonl").touch()
    os.utime(transcript, (RESETS_S - 15000,) * 2)
    assert "5h ~37%" in run("statusline", input=report(transcript_path=str(transcript))).stdout
    assert cli("status") == "claude wk ~62%\n"


def test_the_reading_goes_to_the_account_of_the_folder(home, places, cli):
    write_config(places, '[[accounts]]\nid = "work"\nkind = "claude"\nfolder = "~/job"')
    run("statusline", input=report(), env=os.environ | {"CLAUDE_CONFIG_DIR": str(home / "job")})
    assert (windows(cli), windows(cli, "work")["5h"][0]) == ({}, 0.37)
    (home / "job").mkdir()
    run("statusline", "--account", "work", input=report(38))
    assert (windows(cli), windows(cli, "work")["5h"][0]) == ({}, 0.38)


@pytest.mark.parametrize(
    "text",
    ["", "{", "[]", "[" * 50_000, '{"rate_limits": {"five_hour": {"used_percentage": NaN}}, "cost": 3}'],
    ids=lambda text: text[:20],  # pytest puts the id into a variable, whose length Windows limits
)
def test_any_input_gets_a_line(text):
    done = run("statusline", input=text)
    assert (done.returncode, done.stdout, done.stderr) == (0, "adeusage: no reading\n", "")


def test_a_damaged_ledger_costs_only_the_stored_reading(places):
    places.data_dir.mkdir(parents=True)
    places.ledger_file.write_text("not a ledger" * 100)
    done = run("statusline", input=report(95, model={"display_name": "a\x1b[2Jb"}))
    assert done.returncode == 0
    assert all(part in done.stdout for part in ("a\ufffd[2Jb", "95%!!", "reading not kept"))


@needs_sh
def test_the_users_command_gets_the_input(cli):
    assert run("statusline", "--then", "/bin/cat", input=report()).stdout == report()
    assert windows(cli)["5h"][0] == 0.37
    failed = run("statusline", "--then", "exit 3", input=report())
    assert (failed.returncode, failed.stdout[:8]) == (0, "Opus 5.6")


@pytest.mark.parametrize("command", ["status", "statusline"])
def test_no_heavy_library_is_loaded(command):
    heavy = "{'textual', 'pydantic', 'rich', 'msgspec', 'argparse', 'subprocess'}"
    code = f"import sys, adeusage_tui.cli.main as m; m.main(['{command}']); sys.exit(*sys.modules.keys() & {heavy})"
    done = subprocess.run([sys.executable, "-c", code], input=report(), capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", sys.executable)  # any file makes Windows quote as for sh
    (home / ".claude").mkdir()
    path = home / ".claude/settings.json"
    path.write_text('{"env": {"KEY": "secret"},\n\t"statusLine": {"type": "command", "command": "echo \'my line\'"}}')
    return path


@pytest.mark.parametrize("reply", ["n\n", "\n", ""])
def test_installing_shows_the_change_and_needs_a_yes(reply, settings, cli, monkeypatch):
    before = settings.read_bytes()
    monkeypatch.setattr("sys.stdin", io.StringIO(reply))
    shown = cli("statusline", "--install", status=1)
    assert ("statusline --then" in shown, "secret" in shown) == (True, False)
    assert (settings.read_bytes(), os.listdir(settings.parent)) == (before, ["settings.json"])


@needs_sh
def test_the_installed_command_works_and_can_be_undone(settings, cli, monkeypatch):
    before = settings.read_bytes()
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    cli("statusline", "--install")
    assert "already" in cli("statusline", "--install")
    command = json.loads(settings.read_text())["statusLine"]["command"]
    assert subprocess.check_output(command, shell=True, input=report(), text=True) == "my line\n"
    assert windows(cli)["5h"][0] == 0.37
    cli("statusline", "--uninstall", "--yes")
    assert settings.read_bytes() == settings.with_name(BACKUP_NAME).read_bytes() == before


def test_undoing_keeps_later_changes_and_a_link(home, settings, cli):
    settings.unlink()
    settings.symlink_to(home / "dotfile.json")
    cli("statusline", "--install", "--yes")
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"model": "opus"}))
    cli("statusline", "--uninstall", "--yes")
    assert json.loads((home / "dotfile.json").read_text()) == {"model": "opus"}


@pytest.mark.parametrize("text", ["{oops", "[]", '{"statusLine": 3}'])
def test_settings_that_cannot_be_read_are_left_alone(text, settings, cli):
    settings.write_text(text)
    cli("statusline", "--install", "--yes", status=2)
    assert ("left alone" in cli.stderr, settings.read_text()) == (True, text)


@pytest.mark.parametrize(
    "command",
    [
        "~/bin/git-part.sh; adeusage statusline",
        "tee /tmp/x|adeusage statusline",
        "mine\nadeusage statusline",
        "CLAUDE_CONFIG_DIR=/x adeusage statusline",
        "timeout 2 adeusage statusline",
        "adeusage statusline | cut -c1-40",
        'adeusage statusline --then "$HOME/line.sh"',
        "echo 'unclosed",
    ],
)
def test_a_command_that_is_more_than_ours_is_never_dropped(command, settings, cli):
    settings.write_text(before := json.dumps({"statusLine": {"type": "command", "command": command}}))
    cli("statusline", "--uninstall", "--yes")
    assert settings.read_text() == before
    cli("statusline", "--install", "--yes")
    assert shlex.split(json.loads(settings.read_text())["statusLine"]["command"])[-2:] == ["--then", command]
    assert "already" in cli("statusline", "--install")
    cli("statusline", "--uninstall", "--yes")
    assert settings.read_text() == before


def test_half_a_surrogate_pair_in_the_settings_stays(settings, cli):
    settings.write_text('{"note": "\\ud83d 店"}', encoding="utf-8")
    cli("statusline", "--install", "--yes")
    assert json.loads(settings.read_bytes())["note"] == "\ud83d 店"
