import json
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.live.poller import poll_limits
from tests.lines import answer, append
from tests.probes import stand_in
from tests.probes.conftest import RECORDED_AT, frames, used
from tests.support import eventually, write_config


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("case", "windows"),
    [
        ("claude/subscription", {"5 hours": 37, "Week": 62, "Week · Sonnet": 11}),
        ("codex/two-windows", {"5 hours": 12, "Week": 41}),
        ("codex/v0.63/two-windows", {"5 hours": 12, "Week": 41}),
        ("codex/v0.120/two-windows", {"5 hours": 12, "Week": 41}),
        ("codex/several-limits", {"5 hours": 12, "Week": 41, "Week · Other": 7, "5 hours · GPT-5.3-Codex-Spark": 88}),
        ("copilot/subscription", {"Month": 25}),
        ("copilot/free", {"Month": 40, "Month · Completions": 100}),
        ("grok/subscription", {"Week": 40}),
        ("grok/unused", {"Week": 0}),
    ],
)
def test_recorded_answers(case, windows, home, panes):
    provider = case.partition("/")[0]
    stand_in.install(home, provider, frames(case))
    card = panes.poll(provider)
    assert (used(card), card["unavailable"], card["source"]) == (windows, None, "probe")


def test_a_lone_weekly_window_is_no_session_window(home, panes):
    stand_in.install(home, "codex", frames("codex/weekly-only"))
    assert [window["kind"] for window in panes.poll("codex")["windows"]] == ["weekly"]


def test_claudes_plan_and_extra_usage_and_harmless_flags(home, panes):
    runs = stand_in.install(home, "claude", frames("claude/subscription"))
    card, (run,) = panes.poll(), runs()
    assert (card["plan"], card["extraUsage"]) == ("max", {"spent": 12.34, "cap": 50, "currency": "USD"})
    assert {"--no-session-persistence", "--strict-mcp-config"} <= set(run["arguments"])
    assert json.loads(run["arguments"][-1]) == {"disableAllHooks": True, "cleanupPeriodDays": 36500}
    assert (run["files"], run["env"]["DISABLE_AUTOUPDATER"], "CLAUDE_CONFIG_DIR" in run["env"]) == ([], "1", False)


@pytest.mark.parametrize(
    ("case", "reason", "advice"),
    [
        ("claude/api-key", "no-subscription", "API key"),
        ("claude/signed-out", "no-subscription", "sign in"),
        ("claude/subscription-offline", "failed", "network"),
        ("claude/v2.1.70-unsupported", "failed", "Update"),
        ("codex/api-key", "no-subscription", "API key"),
        ("codex/logged-out", "no-subscription", "sign in"),
        ("codex/v0.63/logged-out", "no-subscription", "sign in"),
        ("codex/no-windows", "no-subscription", "no limits"),
        ("codex/backend-401", "failed", "sign in again"),
        ("codex/backend-429", "failed", "fewer requests"),
        ("copilot/signed-out", "no-subscription", "sign in"),
        ("copilot/backend-401", "failed", "sign in again"),
        ("copilot/backend-503", "failed", "network"),
        ("grok/signed-out", "no-subscription", "sign in"),
        ("grok/backend-503", "failed", "network"),
    ],
)
def test_recorded_refusals_say_what_to_do(case, reason, advice, home, panes):
    provider = case.partition("/")[0]
    stand_in.install(home, provider, frames(case))
    card = panes.poll(provider)
    assert (card["windows"], card["unavailable"]["reason"]) == ([], reason)
    assert advice in card["unavailable"]["message"]


@pytest.mark.parametrize(
    ("script", "advice"), [("hang", "in time"), ("exit", "exited"), ("nonsense", "be read"), ("flood", "be read")]
)
def test_a_misbehaving_cli_is_ended_and_the_last_reading_stays(script, advice, home, places, panes):
    stand_in.install(home, "claude", frames("claude/subscription"))
    panes.poll()
    runs = stand_in.install(home, "claude", script)
    panes.now += HOUR_MS
    card = panes.poll(timeout_s=1.5 if script == "hang" else 15)
    assert (used(card)["5 hours"], card["checkedAt"], card["unavailable"]["reason"]) == (37, RECORDED_AT, "failed")
    assert advice in card["unavailable"]["message"]
    eventually(lambda: all(is_gone(pid) for run in runs() for pid in run["pids"]))
    assert not any(b"CANARY" in path.read_bytes() for path in places.data_dir.iterdir() if path.is_file())


def test_closing_the_pane_ends_a_probe_and_is_no_failure(home, panes):
    runs, stop = stand_in.install(home, "claude", "hang"), threading.Event()
    with ThreadPoolExecutor() as pool:
        card = pool.submit(panes.poll, stop=stop)
        eventually(runs)
        stop.set()
        assert card.result()["unavailable"] is None
    eventually(lambda: all(map(is_gone, runs()[0]["pids"])))


def test_back_off_doubles_and_survives_a_restart(home, panes):
    runs, counts = stand_in.install(home, "claude", "exit"), []
    for minute in (0, 1, 2, 5, 6, 13, 14):
        panes.now = RECORDED_AT + minute * MINUTE_MS
        panes.poll()
        counts.append(len(runs()))
    assert counts == [1, 1, 2, 2, 3, 3, 4]


def test_many_panes_make_one_probe(home, panes):
    runs = stand_in.install(home, "claude", frames("claude/subscription"))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(poll_limits, [panes.open() for _ in range(6)]))
    assert len(runs()) == 1


@pytest.mark.parametrize(("busy", "minutes", "probes"), [(True, 4, 1), (True, 6, 2), (False, 6, 1), (False, 21, 2)])
def test_probes_are_rarer_while_nothing_is_used(busy, minutes, probes, home, panes):
    runs = stand_in.install(home, "claude", frames("claude/subscription"))
    append(home, answer(1, RECORDED_AT - (0 if busy else HOUR_MS)))
    panes.poll()
    panes.now += minutes * MINUTE_MS
    panes.poll()
    assert len(runs()) == probes


def test_a_reset_and_the_r_key_each_bring_a_probe(home, panes):
    runs = stand_in.install(home, "claude", frames("claude/subscription"))
    panes.now = panes.poll()["windows"][0]["resetsAt"] - MINUTE_MS
    panes.poll()
    panes.now += 2 * MINUTE_MS
    assert "5 hours" not in used(panes.poll())
    assert len(runs()) == 3
    panes.now += MINUTE_MS
    panes.poll()
    assert len(runs()) == 3
    panes.poll(force=True)
    assert len(runs()) == 4


def test_each_account_is_probed_with_its_own_folder_unless_switched_off_or_missing(home, places, panes):
    account = '[[accounts]]\nid = "{0}"\nkind = "claude"\nfolder = "~/{0}"\n{1}\n'.format
    write_config(places, account("work", "") + account("quiet", "probe = false") + account("gone", ""))
    for name in ("work", "quiet"):
        (home / name).mkdir()
    runs = stand_in.install(home, "claude", frames("claude/subscription"))
    assert panes.poll("gone")["unavailable"]["reason"] == "not-installed"
    assert [run["env"].get("CLAUDE_CONFIG_DIR") for run in runs()] == [str(home / "work"), None]
    assert not (home / "gone").exists()


def test_the_command_probes_unless_told_not_to(home, cli):
    runs = stand_in.install(home, "claude", frames("claude/api-key"))
    assert cli("limits", "--no-probe", "--json")["providers"][0]["windows"] == []
    assert runs() == []
    table = cli("limits")
    assert "This login has no plan limits" in table
    assert "Codex" not in table  # a CLI that the user never had
    assert cli("limits", "--json")["providers"][1]["unavailable"]["reason"] == "not-installed"
