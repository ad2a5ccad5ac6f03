import os
import signal
import subprocess
import sys

import pytest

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
