"""A launch agent, on macOS."""

import plistlib
from pathlib import Path

from adeusage_tui.cli.schedulers.scheduler import (
    EVERY_MINUTES,
    Change,
    Entry,
    Scheduler,
    file_changes,
    text_of,
    write_files,
)
from adeusage_tui.core.errors import AdeusageError

_LABEL = "adeusage.collect"


class Launchd(Scheduler):
    name = label = "launchd"
    tool = "launchctl"

    def installing(self, entry: Entry) -> Change | None:
        agent = {
            "Label": _LABEL,
            "ProgramArguments": [*entry.program, *entry.arguments],
            "EnvironmentVariables": entry.variables,
            "StartInterval": EVERY_MINUTES * 60,
            "RunAtLoad": True,
            "ProcessType": "Background",
        }
        files, before = {self._file: plistlib.dumps(agent).decode()}, {self._file: text_of(self._file)}

        def make() -> None:
            self._unload()
            write_files(files)
            try:
                self.run("bootstrap", self._domain, str(self._file))
            except AdeusageError:
                write_files(before)
                raise

        if files == before and not self.attempt("print", f"{self._domain}/{_LABEL}").returncode:
            return None
        return Change([*file_changes(files), f"Run: launchctl bootstrap {self._domain} {self._file}"], make)

    def removing(self) -> Change | None:
        def make() -> None:
            self._unload()
            self._file.unlink()

        lines = file_changes({self._file: ""})
        return Change([f"Run: launchctl bootout {self._domain}/{_LABEL}", *lines], make) if lines else None

    def _unload(self) -> None:
        self.attempt("bootout", f"{self._domain}/{_LABEL}")  # fails if it is not loaded

    @property
    def _file(self) -> Path:
        return self.places.home / "Library/LaunchAgents" / f"{_LABEL}.plist"

    @property
    def _domain(self) -> str:
        return f"gui/{self.places.home.stat().st_uid}"
