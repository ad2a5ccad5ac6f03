import json
import signal
import subprocess
import sys

import psutil
import pytest

from benchmarks.crashes import ADEUSAGE, crash
from benchmarks.history import History
from tests.lines import NOON, answer, append
from tests.support import eventually


def test_nothing_is_lost_or_doubled_by_a_kill_during_a_scan_an_import_and_a_migration(tmp_path):
    assert crash(tmp_path, kills=3, seed=1, calls=3500) == []


def test_eight_commands_at_once_on_a_new_ledger_all_give_the_true_total(home):
    truth = [call for made in History(text_scale=0.05).write(home, 1000, 30, NOON) for call in made]
    command = [*ADEUSAGE, "summary", "--period", "all", "--json"]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(8)]
    for printed, errors in [process.communicate(timeout=120) for process in running]:
        assert [line for line in errors.splitlines() if b"collect --install" not in line] == []
        assert sum(model["totals"]["output"] for model in json.loads(printed)["models"]) == sum(c.output for c in truth)


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_no_worker_outlives_a_first_scan_that_is_ended(name, home):
    for number in range(2):
        with append(home, answer(number), name=str(number)).open("r+b") as file:
            file.truncate(2**38)  # sparse, and minutes of reading
    with psutil.Popen(
        [*ADEUSAGE, "summary"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    ) as process:
        # Python itself may print a traceback if it is interrupted within `Thread.start`.
        eventually(lambda: any(worker.cpu_times().user > 0.05 for worker in process.children()))
        workers = process.children()
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
    eventually(lambda: not any(worker.is_running() and worker.status() != "zombie" for worker in workers))
