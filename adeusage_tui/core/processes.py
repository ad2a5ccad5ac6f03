"""The process table, the holders of file locks and tmux's panes, as far as they tell what an agent is doing.

Command lines and pane titles can hold a prompt, so they are looked at here and go no further than a yes or a no.
"""

import os
import re
import sys
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

_TMUX_WAIT_S = 1
_LOCK_TAKEN_WITHIN_S = 5
_HOST_NAMESPACE = "pid:[4026531836]"  # the kernel's fixed number for the one outside all containers
_SHARED_FILE_SYSTEMS = ("nfs", "cifs", "smb", "9p", "virtiofs", "vboxsf", "drvfs", "fuse.", "ceph", "lustre")


class Process(NamedTuple):
    pid: int
    parent: int = 0
    started_at: int = 0
    start_ticks: str = ""  # Linux's exact record of the start; empty elsewhere
    suspended: bool = False


class Pane(NamedTuple):
    id: str
    pid: int  # of the first program in it
    terminal: str  # the device's path
    title: str  # never to be kept


class Processes(Protocol):
    """What the system says now. Tests and other systems have their own."""

    def domain(self) -> tuple[str, str, str]:
        """The system, the machine's id and the pid namespace in which pids hold. An unknown part is empty."""

    def process(self, pid: int) -> Process | None: ...

    def named(self, name: str) -> list[int]:
        """The pids of the programs whose names begin so."""

    def has_argument(self, pid: int, word: str) -> bool: ...

    def lock_holders(self, locks: Collection[Path], name: str) -> dict[Path, int] | None:
        """The pid behind each lock that is held, by a program whose name begins so. None if that is hidden."""

    def is_shared(self, path: Path) -> bool:
        """Whether a file is known to be within reach of programs that we cannot see."""

    def panes(self) -> list[Pane]:
        """The panes of the tmux that we run in, if any."""


class PortableProcesses:
    """Any system's processes, by way of psutil."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._holders: dict[tuple[Path, float], Process | None] = {}

    def domain(self) -> tuple[str, str, str]:
        return sys.platform, "", ""

    def process(self, pid: int) -> Process | None:
        import psutil

        try:
            found = psutil.Process(pid)
            with found.oneshot():
                if (status := found.status()) == psutil.STATUS_ZOMBIE:
                    return None
                return Process(pid, found.ppid(), int(found.create_time() * 1000), "", status == psutil.STATUS_STOPPED)
        except (psutil.Error, ValueError, OverflowError):  # the user's own agents are never closed to us
            return None

    def named(self, name: str) -> list[int]:
        import psutil

        return [one.pid for one in psutil.process_iter(["name"]) if (one.info["name"] or "").lower().startswith(name)]

    def has_argument(self, pid: int, word: str) -> bool:
        import psutil

        try:
            return word in psutil.Process(pid).cmdline()[1:]
        except psutil.Error:
            return False

    def lock_holders(self, locks: Collection[Path], name: str) -> dict[Path, int] | None:
        """Goes by who has the file open. Listing that is slow, so it is done once for each taking of a lock."""
        import psutil

        takings, known = [], dict(self._holders)
        for lock in locks:
            with suppress(OSError):
                takings.append((lock, lock.stat().st_mtime))
        if new := [taking for taking in takings if taking not in known]:
            opened: dict[str, int] = {}
            for pid in self.named(name):
                try:
                    opened |= {os.path.normcase(file.path): pid for file in psutil.Process(pid).open_files()}
                except psutil.AccessDenied:
                    return None
                except psutil.Error:
                    continue
            for lock, taken_at in new:
                holder = opened.get(os.path.normcase(os.path.realpath(lock)))
                if holder or time.time() - taken_at > _LOCK_TAKEN_WITHIN_S:
                    known[lock, taken_at] = self.process(holder) if holder else None
        self._holders = {key: holder for key, holder in known.items() if key[0] not in locks or key in takings}
        return {
            taking[0]: was.pid
            for taking in takings
            if (was := known.get(taking)) and (now := self.process(was.pid)) and now.started_at == was.started_at
        }

    def is_shared(self, path: Path) -> bool:
        return str(path).startswith("\\\\")  # from Windows: another machine's, or WSL's

    def panes(self) -> list[Pane]:
        listed = tmux(self._env, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid} #{pane_tty} #{pane_title}") or ""
        rows = re.findall(r"(?m)^([^ \n]*) (\d+) ([^ \n]*) (.*)$", listed)
        return [Pane(id, int(pid), terminal, title) for id, pid, terminal, title in rows]


class LinuxProcesses(PortableProcesses):
    """Reads /proc, which has what psutil lacks: the start in ticks, and the locks."""

    def domain(self) -> tuple[str, str, str]:
        return _linux_domain()

    def process(self, pid: int) -> Process | None:
        """An open dashboard asks this for every agent all day, so it does without a file object."""
        try:
            file = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
            try:
                state, parent, *_, ticks, _rest = os.read(file, 1024).rpartition(b")")[2].split(None, 20)
            finally:
                os.close(file)
        except (OSError, ValueError):
            return None
        started_at = _booted_at() + int(ticks) * 1000 // os.sysconf("SC_CLK_TCK")
        return None if state in b"ZX" else Process(pid, int(parent), started_at, ticks.decode(), state == b"T")

    def named(self, name: str) -> list[int]:
        pids = filter(str.isdecimal, os.listdir("/proc"))
        return [int(pid) for pid in pids if _read(f"/proc/{pid}/comm").startswith(name)]

    def has_argument(self, pid: int, word: str) -> bool:
        return word in _read(f"/proc/{pid}/cmdline").split("\0")[1:]

    def lock_holders(self, locks: Collection[Path], name: str) -> dict[Path, int] | None:
        if not os.path.exists("/proc/locks"):
            return super().lock_holders(locks, name)
        rows = map(str.split, _read("/proc/locks").splitlines())
        taken = [(pid, file) for _number, kind, _mode, _access, pid, file, *_ in rows if kind == "FLOCK"]
        holders = {}
        for lock in locks:
            with suppress(OSError):
                stat = lock.stat()
                file = f"{os.major(stat.st_dev):02x}:{os.minor(stat.st_dev):02x}:{stat.st_ino}"
                for pid, held in taken:
                    # On btrfs and overlays the device here is not the one that `stat` gives.
                    if held == file or (held.endswith(f":{stat.st_ino}") and _may_have_open(pid, lock.name, name)):
                        holders[lock] = int(pid)
        return holders

    def is_shared(self, path: Path) -> bool:
        """It lies on another machine's disk or, from inside a container, in a folder of the host."""
        real, is_contained = Path(os.path.realpath(path)), self.domain()[2] not in ("", _HOST_NAMESPACE)
        mounts = {}
        for row in map(str.split, _read("/proc/self/mountinfo").splitlines()):
            part, place, kind = row[3], row[4].replace("\\040", " "), row[row.index("-") + 1]
            is_bound = part != "/" and place != "/"
            mounts[place] = kind.startswith(_SHARED_FILE_SYSTEMS) or (is_contained and is_bound)
        return next((mounts[str(place)] for place in (real, *real.parents) if str(place) in mounts), False)


def system_processes(env: Mapping[str, str]) -> Processes:
    return _system_processes(tuple(env.items()))


def tmux(env: Mapping[str, str], *words: str) -> str | None:
    """What the tmux that we run in answers. None outside tmux, and if it fails."""
    if "TMUX" not in env:
        return None
    import subprocess

    try:
        done = subprocess.run(
            ["tmux", "-u", *words], env=env, input=b"", capture_output=True, timeout=_TMUX_WAIT_S, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")


@cache
def _system_processes(env: tuple[tuple[str, str], ...]) -> Processes:
    return (LinuxProcesses if sys.platform == "linux" else PortableProcesses)(dict(env))


@cache
def _linux_domain() -> tuple[str, str, str]:
    namespace = ""
    with suppress(OSError):
        namespace = os.readlink("/proc/self/ns/pid")
    return "linux", _read("/etc/machine-id").strip(), namespace


@cache
def _booted_at() -> int:
    return int((time.time() - float(_read("/proc/uptime").partition(" ")[0] or 0)) * 1000)


def _may_have_open(pid: str, file_name: str, program: str) -> bool:
    """Where its files are closed to us, a process is judged by its name."""
    try:
        links = [link.path for link in os.scandir(f"/proc/{pid}/fd")]
    except OSError:
        return _read(f"/proc/{pid}/comm").startswith(program)
    for link in links:
        with suppress(OSError):
            if os.path.basename(os.readlink(link)) == file_name:
                return True
    return False


def _read(path: str) -> str:
    """A file's text, or none: a process may end at any moment."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""
