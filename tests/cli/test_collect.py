import io
import json
import os
import plistlib
import shlex
import sqlite3
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import closing
from xml.etree import ElementTree

import pytest

from adeusage_tui.cli import background
from adeusage_tui.cli.commands.collect_setup import set_up
from adeusage_tui.core.places import Places
from adeusage_tui.ledger.connection import FORMAT, format_of
from adeusage_tui.scan.marks import mark_file, marked_at
from tests.ledger.test_released_formats import put_ledger
from tests.lines import answer, append
from tests.support import eventually, ledger_calls, run, write_config

posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
CRONTAB = """
if [ "$1" = -l ]; then /bin/cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }
else /bin/cat > "$HOME/crontab"; fi
"""
THEIRS = b"MAILTO=me\n\n# caf\xe9\n0 3 * * * adeusage collect\n"


def stand_in(home, name, script=""):
    """A command on the PATH that notes its arguments."""
    path = home / "bin" / name
    path.write_text(f'#!/bin/sh\necho "$*" >> "$HOME/{name}.log"\n{script}\n')
    path.chmod(0o755)
    return home / f"{name}.log"


def set_up_on(system, install):
    asked = Namespace(install=install, scheduler=None, yes=True, no_probe=False, offline=False)
    set_up(asked, Places.of_user()._replace(system=system))


@posix
def test_it_scans_syncs_probes_and_alerts_once(cli, places, home):
    append(home, answer(1, time.time_ns() // 10**6, output=10**6))
    (home / "sync").mkdir()
    probes = stand_in(home, "claude")
    command = "/bin/sleep 0.2; echo $ADEUSAGE_ALERT_SEVERITY >> told"
    write_config(places, f"sync_folder = '~/sync'\n[budgets]\ndaily = 1\n[alerts]\ncommand = '{command}'\n")
    assert "budget" in cli("collect", "--no-probe").lower()
    assert (len((home / "told").read_text().split()), probes.exists()) == (1, False)
    assert any((home / "sync").rglob("*.gz"))
    assert (cli("collect"), probes.exists()) == ("", True)


@pytest.mark.parametrize("command", ["status", "statusline"])
def test_a_status_line_alone_keeps_history(command, places, home, monkeypatch, open_workspace):
    monkeypatch.delenv("ADEUSAGE_NO_BACKGROUND_SCAN")
    transcript, probes = append(home, answer(1)), stand_in(home, "claude")
    assert run(command, input="{}").returncode == 0
    eventually(lambda: marked_at(places, "status-scanned"), 60)
    transcript.unlink()
    assert (len(ledger_calls(open_workspace())), probes.exists()) == (1, False)


def test_the_detached_scan_leaves_an_older_ledger_alone_for_a_day(places):
    def format_after_scan():
        assert run("collect", "--for-status").returncode == 0
        with closing(sqlite3.connect(places.ledger_file)) as db:
            return format_of(db)

    put_ledger(places, 1)
    assert [format_after_scan(), format_after_scan(), marked_at(places, "status-scanned")] == [1, 1, None]
    os.utime(mark_file(places, "upgrade-put-off"), (time.time() - 25 * 3600,) * 2)
    assert format_after_scan() == FORMAT
    assert marked_at(places, "status-scanned")


def test_one_scan_a_minute_is_started_unless_the_config_says_none(places, monkeypatch):
    started = []
    monkeypatch.setattr(background, "_start", lambda command, _: started.append(command))

    def starts_after(seconds):
        os.utime(mark_file(places, "scan-started"), (time.time() - seconds,) * 2)
        started.clear()
        for _ in range(3):
            background.scan_in_background(places)
        return len(started)

    background.scan_in_background(places)
    assert [starts_after(seconds) for seconds in (50, 61, -86_400)] == [0, 1, 1]
    write_config(places, "background_scan  = false # no\n")
    assert starts_after(61) == 0


@posix
@pytest.mark.parametrize("folder", ["my 100% 'cli'", "back\\slash", "/".join(["long" * 60] * 4)])
def test_the_cron_line_runs_with_the_users_variables_and_leaves_their_own_lines(folder, cli, home, monkeypatch):
    stand_in(home, "crontab", CRONTAB)
    (home / "crontab").write_bytes(THEIRS)
    append(home, answer(1), place=folder)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / folder))
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", "/pi")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:secret@proxy.invalid")
    shown = cli("collect", "--install", "--yes", "--no-probe")
    assert ("secret" in shown, "PI_CODING_AGENT_SESSION_DIR=/pi" in shown) == (False, True)
    assert "already" in cli("collect", "--install", "--no-probe")

    line = (home / "crontab").read_bytes().removeprefix(THEIRS).decode()
    assert len(line) < 1000
    assert line.count("%") == line.count("\\%")
    subprocess.run(line.split(" ", 5)[5].replace("\\%", "%"), shell=True, env={}, check=True)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    report = cli("doctor", "--json")
    assert sum(root["calls"] for root in report["roots"]) == 1
    assert (report["history"]["scheduler"], bool(report["history"]["scheduledRunAt"])) == ("cron", True)

    cli("collect", "--uninstall", "--yes")
    assert ((home / "crontab").read_bytes(), list(home.rglob("collect.sh"))) == (THEIRS, [])
    assert "not installed" in cli("collect", "--uninstall")


@posix
@pytest.mark.parametrize("reply", ["n\n", ""])
def test_nothing_is_installed_without_a_yes(reply, cli, home, monkeypatch):
    stand_in(home, "crontab", CRONTAB)
    monkeypatch.setattr("sys.stdin", io.StringIO(reply))
    assert "+ */15 * * * * " in cli("collect", "--install", status=1)
    assert not (home / "crontab").exists()


@posix
def test_a_crontab_that_cannot_be_read_is_not_written(cli, home):
    log = stand_in(home, "crontab", "echo Permission denied >&2; exit 1")
    cli("collect", "--install", "--yes", status=1)
    assert ("Permission denied" in cli.stderr, log.read_text()) == (True, "-l\n")


def test_without_a_scheduler_it_says_what_to_run(cli):
    cli("collect", "--install", "--yes", status=1)
    assert "adeusage collect --scheduled" in cli.stderr


@posix
def test_a_systemd_timer_takes_the_place_of_a_cron_line(cli, home, monkeypatch):
    stand_in(home, "crontab", CRONTAB)
    stand_in(home, "systemctl", "exit 1")  # no user manager
    cli("collect", "--install", "--yes")
    assert "collect --scheduled" in (home / "crontab").read_text()

    log, units = stand_in(home, "systemctl"), home / ".config/systemd/user"
    monkeypatch.setenv("CODEX_HOME", '/a "b" 5%')
    cli("collect", "--install", "--yes")
    assert 'Environment="CODEX_HOME=/a \\"b\\" 5%%"\n' in (units / "adeusage-collect.service").read_text()
    assert log.read_text().endswith("--user daemon-reload\n--user enable --now adeusage-collect.timer\n")
    assert (home / "crontab").read_text() == ""
    cli("collect", "--uninstall", "--yes")
    assert (list(units.iterdir()), "disable --now" in log.read_text()) == ([], True)


@posix
def test_a_timer_that_cannot_be_started_leaves_no_files(cli, home):
    stand_in(home, "systemctl", '[ "$2" != enable ]')
    cli("collect", "--install", "--yes", status=1)
    assert list((home / ".config/systemd/user").iterdir()) == []


@posix
def test_a_launch_agent_on_macos(home):
    log, file = stand_in(home, "launchctl"), home / "Library/LaunchAgents/adeusage.collect.plist"
    set_up_on("darwin", install=True)
    agent = plistlib.loads(file.read_bytes())
    assert (agent["ProgramArguments"][-2:], agent["StartInterval"]) == (["collect", "--scheduled"], 900)
    assert agent["EnvironmentVariables"]["PATH"] == str(home / "bin")
    assert log.read_text().endswith(f"bootstrap gui/{os.getuid()} {file}\n")
    set_up_on("darwin", install=False)
    assert not file.exists()


@posix
def test_a_task_on_windows_carries_its_variables_as_arguments(cli, home, monkeypatch):
    log = stand_in(home, "schtasks", '[ "$1" != /Create ] || /bin/cp "$6" "$HOME/task.xml"')
    append(home, answer(1), place="R&D 店")
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDE_CONFIG_DIR", str(home / "R&D 店"))
        set_up_on("win32", install=True)
    action = ElementTree.parse(home / "task.xml").find(".//{*}Exec")
    subprocess.run([action[0].text, *shlex.split(action[1].text)], check=True, capture_output=True)
    assert json.loads(run("summary", "--period", "all", "--json").stdout)["total"]["totals"]["calls"] == 1
    set_up_on("win32", install=False)
    assert log.read_text().endswith("/Delete /F /TN adeusage collect\n")
