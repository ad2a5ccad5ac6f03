import pytest

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.ledger.backups import backups, made_at
from tests.lines import NOON, answer, append
from tests.support import ledger_calls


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
