"""Replays the recorded situations of live agents: their files, and the process table of that moment."""

import json
import os
import shutil
from dataclasses import dataclass, field

from adeusage_tui.core.processes import Pane, Process
from tests.support import RECORDINGS

_SHELLS_FROM = 100_000  # made-up pids for the panes' shells


def _recorded(provider):
    return json.loads((RECORDINGS / provider / "states/states.json").read_text(encoding="utf-8"))["situations"]


SITUATIONS = {f"{cli}/{name}": one for cli in ("claude", "codex") for name, one in _recorded(cli).items()}


@dataclass
class ProcessTable:
    system: tuple = ("linux", "0" * 32, "pid:[4026531836]")
    running: dict = field(default_factory=dict)
    names: dict = field(default_factory=dict)
    servers: set = field(default_factory=set)
    holders: dict | None = field(default_factory=dict)  # by the lock file's stem
    tmux_panes: list = field(default_factory=list)
    tmux_questions: int = 0
    has_shared_folders: bool = False

    def domain(self):
        return self.system

    def process(self, pid):
        return self.running.get(pid)

    def named(self, name):
        return [pid for pid in self.running if self.names.get(pid, "").startswith(name)]

    def has_argument(self, pid, word):
        return word == "app-server" and pid in self.servers

    def lock_holders(self, locks, name):
        if self.holders is None:
            return None
        return {lock: self.holders[lock.stem] for lock in locks if self.holders.get(lock.stem) in self.running}

    def is_shared(self, path):
        return self.has_shared_folders

    def panes(self):
        self.tmux_questions += 1
        return self.tmux_panes


class Replay:
    """One home, into which any number of situations can be put. `now` is that of the latest."""

    def __init__(self, places, open_workspace):
        self.table, self.now = ProcessTable(), 0
        self.places = places._replace(processes=self.table)
        self._open = open_workspace
        self.workspace = None

    def add(self, name):
        """Returns the truth about its sessions."""
        (provider, _, folder), situation, table = name.partition("/"), SITUATIONS[name], self.table
        own = self.places.home / f".{provider}"
        files = RECORDINGS / provider / "states" / folder / "files"
        shutil.copytree(files, own, copy_function=shutil.copyfile, dirs_exist_ok=True)
        shells = {pane["id"]: _SHELLS_FROM + len(table.tmux_panes) + at for at, pane in enumerate(situation["panes"])}
        for pane in situation["panes"]:
            shell = shells[pane["id"]]
            table.running[shell] = Process(shell, 1)
            table.tmux_panes.append(Pane(f"%{shell - _SHELLS_FROM}", shell, str(self.places.home), pane["title"]))
        for one in situation["processes"]:
            parent = shells[one["tmux_pane_env"]]  # also the daemon's, which is a trap
            table.running[one["pid"]] = Process(
                one["pid"], parent, one["started"], one["start_ticks"], one["suspended"]
            )
            table.names[one["pid"]] = provider
            if one["role"] != "window":
                table.servers.add(one["pid"])
        by_id = {session["session"]: session for session in situation["sessions"]}
        for lock in files.glob("thread-writer-locks/*.lock"):
            session = by_id.get(lock.stem, situation["sessions"][0])  # a sub-agent's is held with its parent's
            table.holders[lock.stem] = session["pid"]
            os.utime(own / "thread-writer-locks" / lock.name, ns=(session["lock_mtime"] * 10**6,) * 2)
        self.now = max(self.now, situation["at"])
        return situation["sessions"]

    def open(self):
        self.workspace = self.workspace or self._open(self.places, clock=lambda: self.now)
        self.workspace.scan()
        return self.workspace

    def ask(self, question):
        return self.open().ask(question)

    def edit(self, pattern, old, new):
        (path,) = self.places.home.glob(pattern)
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
