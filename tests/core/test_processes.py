import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from adeusage_tui.core import processes
from adeusage_tui.core.clock import now_ms
from adeusage_tui.core.processes import LinuxProcesses, PortableProcesses
from tests.support import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="takes an flock and sends signals")

_HOLD = "import fcntl, sys; file = open(sys.argv[1]); fcntl.flock(file, fcntl.LOCK_EX); print(flush=True); input()"


@pytest.mark.parametrize("kind", [PortableProcesses, *[LinuxProcesses] * (sys.platform == "linux")])
def test_a_real_process_and_its_lock_are_seen_until_it_dies(kind, tmp_path):
    held, free = tmp_path / "held.lock", tmp_path / "free.lock"
    held.touch()
    free.touch()
    system, pipe = kind({}), subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", _HOLD, held, "app-server"], stdin=pipe, stdout=pipe) as child:
        try:
            child.stdout.readline()
            assert child.pid in system.named("python")
            system.named = lambda _: [child.pid]  # other users' programs are not this test's business
            process = system.process(child.pid)
            assert (process.parent, abs(now_ms() - process.started_at) < 60_000) == (os.getpid(), True)
            assert (system.has_argument(child.pid, "app-server"), system.has_argument(child.pid, "app")) == (
                True,
                False,
            )
            assert system.lock_holders([held, free], "python") == {held: child.pid}
            child.send_signal(signal.SIGSTOP)
            eventually(lambda: system.process(child.pid).suspended)
        finally:
            child.kill()
        eventually(lambda: system.process(child.pid) is None)  # although nobody has waited for it yet
        assert system.lock_holders([held, free], "python") == {}
    assert system.panes() == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_lock_on_another_disks_file_of_the_same_number_is_not_ours(tmp_path, monkeypatch):
    (lock := tmp_path / "thread.lock").touch()
    row = f"1: FLOCK  ADVISORY  WRITE {os.getpid()} ff:ff:{lock.stat().st_ino} 0 EOF"
    monkeypatch.setattr(processes, "_read", lambda _: row)
    assert LinuxProcesses({}).lock_holders([lock], "codex") == {}
    with lock.open():  # as on btrfs, which names another device
        assert LinuxProcesses({}).lock_holders([lock], "codex") == {lock: os.getpid()}


_MOUNTS = r"""1 0 8:1 /@ / rw shared:1 - btrfs /dev/sda1 rw
2 1 0:40 / /x/drive\040c rw - 9p drvfs rw
3 1 8:2 /home/me/.codex /x/bound rw - ext4 /dev/sda2 rw
4 2 0:41 / /x/drive\040c/own rw - tmpfs tmpfs rw"""


@pytest.mark.parametrize(
    ("namespace", "shared"), [("pid:[4026531836]", ["drive c"]), ("pid:[4026532999]", ["drive c", "bound"])]
)
def test_a_folder_of_another_machine_or_of_a_containers_host_is_shared(monkeypatch, namespace, shared):
    monkeypatch.setattr(processes, "_read", lambda _: _MOUNTS)
    monkeypatch.setattr(processes, "_linux_domain", lambda: ("linux", "", namespace))
    folders = ("plain", "drive c", "drive c/own", "bound")
    assert [name for name in folders if LinuxProcesses({}).is_shared(Path("/x", name, "a.lock"))] == shared
