import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS, now_ms
from tests.limit_lines import SHORT, WEEK, Rollouts, status_line
from tests.lines import answer, append
from tests.support import RECORDINGS, write_config

MANUAL = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
SHELL = "/bin/sh" if os.name == "posix" else None


@pytest.fixture
def codex(home):
    def read(short, week=40, ago_ms=30_000, resets_in_ms=HOUR_MS):
        now = now_ms()
        rollouts.call("one", now - ago_ms, (SHORT, short, now + resets_in_ms), (WEEK, week, now + 3 * DAY_MS))

    rollouts = Rollouts(home)
    return read


def test_the_status_follows_what_is_left(codex, cli):
    assert cli("check", "--no-probe", status=4).startswith("Cannot tell.")
    codex(88)
    assert cli("check", "--no-probe", "--min-left", "12%") == "Room. codex: 12% left of the 5-hour limit.\n"
    said = cli("check", "--no-probe", "--min-left", "15", "--json", status=3)
    assert (said["state"], said["accounts"][0]["leftPercent"]) == ("no-room", 12)
    assert abs(said["roomAt"] - now_ms() - HOUR_MS) < MINUTE_MS


@pytest.mark.parametrize(
    ("reading", "status"),
    [
        ({"short": 10, "ago_ms": HOUR_MS}, 4),
        ({"short": 99, "ago_ms": HOUR_MS}, 3),  # only a reset empties a window
        ({"short": 100, "resets_in_ms": -1000}, 0),
        ({"short": 100, "ago_ms": HOUR_MS, "resets_in_ms": -1000}, 4),
        ({"short": 10, "week": 96}, 3),
        ({"short": 95}, 0),
        ({"short": 95.4}, 3),
    ],
)
def test_old_and_ended_readings(reading, status, codex, cli):
    codex(**reading)
    assert cli("check", "--no-probe", status=status)


def test_one_account_with_room_is_enough_and_one_in_use_without_a_reading_casts_doubt(home, codex, workspace, cli):
    codex(100)
    append(home, answer(1, now_ms()))
    assert "claude: " in cli("check", "--no-probe", status=4)
    status_line(workspace, "s1", now_ms(), (SHORT, 20, now_ms() + HOUR_MS))
    assert cli("check", "--no-probe", "--json")["account"] == "claude"
    assert "is full until" in cli("check", "--no-probe", "--account", "Codex", status=3)


@pytest.mark.parametrize(
    ("table", "status"), [("budgets", 3), ("budgets.projects.shop", 3), ("budgets.accounts.claude", 0)]
)
def test_a_spent_budget_stops_the_accounts_that_it_concerns(table, status, home, places, codex, cli):
    write_config(places, f"[{table}]\nmonthly = 10")
    append(home, answer(1, now_ms(), output=1_000_000))  # $15
    codex(10)
    assert ("budget" in cli("check", "--no-probe", "--account", "codex", status=status)) == bool(status)
    (budget,) = cli("limits", "--no-probe", "--json")["budgets"]
    assert (budget["limitUsd"], round(budget["used"], 2), budget["forecast"]) == (10, 1.5, None)


def test_who_uses_only_clis_without_limits_has_room_by_a_budget(home, places, codex, cli):
    shutil.copytree(next((RECORDINGS / "pi").glob("*/files")), home / ".pi/agent")
    assert "no budget is set" in cli("check", "--no-probe", status=4)
    write_config(places, "[budgets]\ndaily = 1000")
    assert "pi: its CLI reports no limits, and no budget is spent" in cli("check", "--no-probe")
    codex(100)
    assert "is full until" in cli("check", "--no-probe", status=3)


def test_an_api_key_has_room_only_by_a_budget(home, places, monkeypatch, cli):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    append(home, answer(1, now_ms()))
    assert "no plan limits" in cli("check", status=4)
    write_config(places, "[budgets]\nmonthly = 10")
    assert "no budget is spent" in cli("check")
    append(home, answer(2, now_ms(), model="acme-coder-9"))
    assert "without a price" in cli("check", status=4)


@pytest.mark.parametrize("words", [("--min-left", "101"), ("--min-left", "nan"), ("--account", "wrok")])
def test_a_wrong_call_is_not_taken_for_an_answer(words, cli):
    assert (cli("check", *words, status=2), words[1] in cli.stderr) == ("", True)


@pytest.fixture
def shell(home):
    """Runs a script with `adeusage` on its PATH, and a `claude` that notes when it got which prompt."""
    commands = {
        "adeusage": f'exec "{sys.executable}" -m adeusage_tui "$@"',
        "claude": '[ "$#" = 2 ] && echo "$2" >> "$HOME/prompts"',
    }
    for name, body in commands.items():
        (home / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (home / "bin" / name).chmod(0o755)
    (home / ".claude/projects").mkdir(parents=True)
    return lambda script: subprocess.run([SHELL, "-c", script], cwd=home, capture_output=True, text=True, timeout=100)


def example(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.mark.skipif(not SHELL, reason="the example is a shell script")
def test_the_manuals_loop_waits_for_the_reset(home, workspace, shell):
    (home / "todo.txt").write_text("fix the tests\nwrite the docs\n")
    resets_at = now_ms() // 1000 * 1000 + 4000
    status_line(workspace, "s1", now_ms(), (SHORT, 90, resets_at), (WEEK, 40, resets_at + DAY_MS))
    assert shell(example("bash")).returncode == 0
    assert (home / "prompts").read_text() == "fix the tests\nwrite the docs\n"
    assert resets_at / 1000 <= (home / "prompts").stat().st_mtime <= time.time()


@pytest.mark.skipif(not SHELL, reason="the example is a shell command")
def test_the_manuals_hook_stops_only_at_a_limit(workspace, shell):
    (entry,) = json.loads(example("json"))["hooks"]["PreToolUse"]
    done = shell(entry["hooks"][0]["command"])
    assert (done.returncode, done.stdout) == (0, "")
    status_line(workspace, "s1", now_ms(), (SHORT, 91, now_ms() + HOUR_MS))
    done = shell(entry["hooks"][0]["command"])
    assert (done.returncode, json.loads(done.stdout)["continue"]) == (0, False)


@pytest.mark.parametrize("words", [("--account", "cod*"), ("--provider", "Codex")])
def test_limits_can_be_narrowed(words, home, codex, cli):
    codex(10)
    append(home, answer(1, now_ms()))
    assert [card["kind"] for card in cli("limits", "--no-probe", "--json", *words)["providers"]] == ["codex"]
    assert "Claude" not in cli("limits", "--no-probe", *words)
