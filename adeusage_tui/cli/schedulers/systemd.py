"""A user timer and its service."""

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

_SERVICE, _TIMER = "adeusage-collect.service", "adeusage-collect.timer"
_TIMER_TEXT = f"""[Unit]
Description=Collect coding agents' usage regularly

[Timer]
OnCalendar=*:0/{EVERY_MINUTES}
Persistent=true

[Install]
WantedBy=timers.target
"""
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "%": "%%"})


class Systemd(Scheduler):
    name, label, tool = "systemd", "a systemd timer", "systemctl"

    def is_available(self) -> bool:
        """Containers and WSL often have the command, but no manager for the user."""
        return super().is_available() and not self.attempt("--user", "show-environment").returncode

    def installing(self, entry: Entry) -> Change | None:
        program, *words = *entry.program, *entry.arguments
        service = [
            *("[Unit]", "Description=Collect coding agents' usage", "", "[Service]", "Type=oneshot", "Nice=10"),
            *(f"Environment={_quoted(f'{name}={value}')}" for name, value in entry.variables.items()),
            "ExecStart=" + " ".join(map(_quoted, [program, *(word.replace("$", "$$") for word in words)])),
        ]
        files = self._files("\n".join(service) + "\n", _TIMER_TEXT)
        before = {path: text_of(path) for path in files}

        def make() -> None:
            write_files(files)
            try:
                self.run("--user", "daemon-reload")
                self.run("--user", "enable", "--now", _TIMER)
            except AdeusageError:
                write_files(before)
                raise

        if files == before and not self.attempt("--user", "is-active", _TIMER).returncode:
            return None
        return Change([*file_changes(files), f"Run: systemctl --user enable --now {_TIMER}"], make)

    def removing(self) -> Change | None:
        files = self._files("", "")

        def make() -> None:
            self.attempt("--user", "disable", "--now", _TIMER)  # fails if the user has removed half of it
            write_files(files)
            self.run("--user", "daemon-reload")

        lines = file_changes(files)
        return Change([f"Run: systemctl --user disable --now {_TIMER}", *lines], make) if lines else None

    def _files(self, service: str, timer: str) -> dict[Path, str]:
        folder = self.places.expand(self.places.env.get("XDG_CONFIG_HOME") or ".config") / "systemd/user"
        return {folder / _SERVICE: service, folder / _TIMER: timer}


def _quoted(word: str) -> str:
    return f'"{word.translate(_ESCAPES)}"'
