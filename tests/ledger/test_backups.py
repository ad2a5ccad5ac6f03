from concurrent.futures import ThreadPoolExecutor

import pytest

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.ledger.backups import backups, made_at, make_daily_backup
from tests.lines import NOON, answer, append
from tests.support import ledger_calls
from tests.systems import not_on_windows


def calls_in(summary):
    return sum(model["totals"]["calls"] for model in summary["models"])


DAMAGE = {
    "header": lambda data: b"junk" * 25 + data[100:],
    "pages": lambda data: data[:8192] + b"\xff" * (len(data) - 8192),
    "cut off": lambda data: data[: len(data) // 3],
    "emptied": lambda data: b"",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_ledger_is_set_aside_and_restored_from_backup_and_rescan(damage, places, home, cli):
    old = append(home, answer(1), name="old")
    cli("summary")
    old.unlink()
    append(home, answer(2))
    cli("summary")
    damaged = DAMAGE[damage](places.ledger_file.read_bytes())
    places.ledger_file.write_bytes(damaged)

    assert calls_in(cli("summary", "--period", "all", "--json")) == 2
    assert "restored from the backup" in cli.stderr
    assert "whose transcripts are gone" in cli.stderr
    assert [path.read_bytes() for path in places.data_dir.glob("damaged-*.sqlite")] == [damaged]


def test_without_a_sound_backup_the_transcripts_are_read_again_and_the_loss_is_named(places, home, cli):
    append(home, answer(1))
    cli("summary")
    for path in (places.ledger_file, *backups(places.ledger_file)):
        path.write_bytes(b"junk" * 1000)
    assert calls_in(cli("summary", "--period", "all", "--json")) == 1
    assert "There was no backup" in cli.stderr


def test_backups_are_daily_rotate_and_skip_idle_days(places, home, open_workspace):
    now = NOON
    workspace = open_workspace(clock=lambda: now)
    for half_day in range(12):
        now = NOON + half_day * DAY_MS // 2
        if half_day < 9:
            append(home, answer(half_day))
        workspace.scan()
        workspace.back_up()
    assert [(made_at(path) - NOON) / DAY_MS for path in backups(places.ledger_file)] == [4, 3, 2]


@not_on_windows("an open file cannot be moved")
def test_an_open_pane_moves_over_to_a_ledger_that_another_process_restored(places, home, open_workspace):
    append(home, answer(1))
    pane = open_workspace()
    pane.scan()
    pane.back_up()
    places.ledger_file.rename(home / "elsewhere")
    open_workspace()
    append(home, answer(2))
    pane.scan()
    assert len(ledger_calls(open_workspace())) == 2


@pytest.fixture
def work_on(home, open_workspace, places):
    """Makes a call and a due backup at each of these times, in days from NOON, and gives the backups' times."""

    def work(*days):
        for day in days:
            append(home, answer(int(day * 100) + 10**6))
            workspace = open_workspace(clock=lambda day=day: NOON + int(day * DAY_MS))
            workspace.scan()
            workspace.back_up()
            workspace.close()
        return [(made_at(path) - NOON) / DAY_MS for path in backups(places.ledger_file)]

    return work


def test_commands_that_all_found_the_backup_due_make_one(work_on, places, home, open_workspace):
    work_on(0, 1, 2, 2.5)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(make_daily_backup, [places.ledger_file] * 3, [NOON + 3 * DAY_MS] * 3))
    make_daily_backup(places.ledger_file, NOON + 3 * DAY_MS)
    assert work_on() == [3, 2, 1]


@pytest.mark.parametrize("wrong_day", [32, -3000])
def test_a_run_with_a_wrong_clock_costs_no_backup_and_its_own_goes_in_time(wrong_day, work_on):
    assert sorted(work_on(0, 1, 2, wrong_day, 2.1, 2.2, 2.3)) == sorted([0, 1, 2, wrong_day])
    assert work_on(3, 4, 5) == [5, 4, 3]


def test_the_backup_that_holds_most_is_restored_whatever_its_date(work_on, places, home, open_workspace):
    work_on(0, 32, 1)
    places.ledger_file.rename(home / "elsewhere")
    assert len(ledger_calls(open_workspace())) == 3
