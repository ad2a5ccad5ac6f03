import os
import shutil
import threading

import pytest

from adeusage_tui.core.clock import HOUR_MS, now_ms
from adeusage_tui.live import follower
from adeusage_tui.live.follower import CpuBudget
from adeusage_tui.live.live import Live
from adeusage_tui.scan.marks import set_mark
from tests.lines import answer, append
from tests.support import eventually, ledger_calls, write_config
from tests.systems import ON_WINDOWS


@pytest.fixture
def watch(open_workspace):
    """Starts the workers, and returns what a page would have seen at each announcement."""
    running = []

    def start(tick_s=0.05, **options):
        workspace, seen = open_workspace(**options), {}
        set_mark(workspace.places, "risk-told")  # or the first run's warning would come among the others

        def look():
            seen.update(
                calls=len(ledger_calls(workspace)), warnings=workspace.shown_warnings(), zone=workspace.setup.zone.key
            )

        running.append(Live(workspace, look, lambda _: None, tick_s))
        running[-1].start()
        eventually(lambda: running[-1]._follower._watcher and seen)
        return seen

    before = set(threading.enumerate())
    yield start
    for live in running:
        live.stop()
    eventually(lambda: set(threading.enumerate()) <= before)


@pytest.fixture
def no_events(monkeypatch):
    monkeypatch.setattr(follower.Follower, "_hint", lambda *_: None)


def test_file_events_alone_announce_appends_and_new_folders(home, watch):
    append(home, answer(1))
    seen = watch(tick_s=3600)
    assert seen["calls"] == 1
    for number in (2, 3):
        append(home, answer(number))
        eventually(lambda number=number: seen["calls"] == number)
    append(home, answer(4), name="s1/subagents/agent-a1")
    eventually(lambda: seen["calls"] == 4)


def test_a_root_that_appears_later_or_is_made_anew_is_followed(home, watch):
    seen = watch()
    append(home, answer(1))
    eventually(lambda: seen["calls"] == 1)
    shutil.rmtree(home / ".claude")
    for number in (2, 3):
        append(home, answer(number), name=str(number))
        eventually(lambda number=number: seen["calls"] == number)


def test_a_mount_without_events_is_still_followed(home, watch, no_events, monkeypatch):
    monkeypatch.setattr(follower, "_SWEEPS_WITHOUT_EVENTS", (0, 0.05, 0.05))
    append(home, answer(1))
    seen = watch()
    for number in (2, 3):
        append(home, answer(number))
        eventually(lambda number=number: seen["calls"] == number)
    append(home, answer(4), name="new")
    eventually(lambda: seen["calls"] == 4)


def test_exhausted_file_watches_are_shown_and_sweeps_take_over(home, watch, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached. about []")

    monkeypatch.setattr("watchfiles.watch", refuse)
    monkeypatch.setattr(follower, "_SWEEPS_WITHOUT_EVENTS", (0, 0.05, 0.05))
    append(home, answer(1))
    seen = watch()
    eventually(lambda: seen["warnings"] == ["no file events (OS file watch limit reached), so updates are slower"])
    append(home, answer(2), name="new")
    eventually(lambda: seen["calls"] == 2)


@pytest.mark.parametrize("jump_ms", [8 * HOUR_MS, -8 * HOUR_MS])
def test_waking_from_sleep_or_a_clock_set_back_sweeps_at_once(jump_ms, home, watch, no_events):
    append(home, answer(1))
    offset = [0]
    seen = watch(clock=lambda: now_ms() + offset[0])
    threading.Event().wait(0.2)
    append(home, answer(2), name="new")
    offset[0] = jump_ms
    eventually(lambda: seen["calls"] == 2, timeout_s=10)


def test_a_saved_config_applies_and_a_wrong_one_is_shown_while_the_last_stays(home, places, watch):
    append(home, answer(1), place="work")
    seen = watch()
    write_config(places, 'time_zone = "Asia/Tokyo"\n[[accounts]]\nid = "w"\nkind = "claude"\nfolder = "~/work"')
    eventually(lambda: (seen["calls"], seen["zone"]) == (1, "Asia/Tokyo"))
    write_config(places, 'time_zone = "Mars"')
    eventually(lambda: any("Mars" in warning for warning in seen["warnings"]))
    assert seen["zone"] == "Asia/Tokyo"


def test_what_another_process_wrote_is_announced(home, watch, open_workspace, places):
    seen = watch()
    append(home, answer(1), place="other")
    open_workspace(places._replace(env={"CLAUDE_CONFIG_DIR": str(home / "other")})).scan()
    eventually(lambda: seen["calls"] == 1)


def test_a_fault_in_a_worker_is_shown_and_logged_and_the_worker_goes_on(home, places, watch, monkeypatch):
    seen = watch()
    with monkeypatch.context() as patch:
        patch.setattr(follower.Follower, "_sweep_is_due", lambda _: 1 / 0)
        eventually(lambda: seen["warnings"] == ["scanner failed: ZeroDivisionError"])
    append(home, answer(1))
    eventually(lambda: (seen["calls"], seen["warnings"]) == (1, []))
    assert places.log_file.read_text().count("ZeroDivisionError") == 1
    assert ON_WINDOWS or os.stat(places.log_file).st_mode & 0o077 == 0


def test_steady_load_is_held_to_its_share_of_a_core_and_a_lone_update_is_not_held():
    wall = cpu = 0.0
    budget = CpuBudget(lambda: wall, lambda: cpu)
    for _ in range(1000):
        wall += budget.pause_s() + 0.03
        cpu += 0.03
    assert cpu / wall == pytest.approx(0.12, abs=0.005)
    wall += 2
    assert budget.pause_s() == 0
