"""A line in the user's crontab."""

import os
import shlex

from adeusage_tui.cli.schedulers.scheduler import EVERY_MINUTES, Change, Entry, Scheduler, file_changes, write_files
from adeusage_tui.core.errors import AdeusageError

_MARK = " # added by adeusage"
_LONGEST_COMMAND = 900  # cron takes about 1,000 bytes, which a PATH alone can pass


class Cron(Scheduler):
    name = label = "cron"
    tool = "crontab"

    def installing(self, entry: Entry) -> Change | None:
        """The variables are part of the command: on lines of their own they would reach the user's other entries."""
        variables = [f"{name}={value}" for name, value in entry.variables.items()]
        command, script = shlex.join(["/usr/bin/env", *variables, *entry.program, *entry.arguments]), ""
        if len(os.fsencode(command)) > _LONGEST_COMMAND or "\\" in command or "\n" in command:
            command, script = shlex.join(["/bin/sh", str(self.places.data_dir / "collect.sh")]), f"exec {command}\n"
        escaped = command.replace("%", r"\%")  # cron takes a bare one for a line end
        return self._change([f"*/{EVERY_MINUTES} * * * * {escaped} >/dev/null 2>&1{_MARK}"], script)

    def removing(self) -> Change | None:
        return self._change([], "")

    def _change(self, wanted: list[str], script: str) -> Change | None:
        table, files = self._table(), {self.places.data_dir / "collect.sh": script}
        old = [line for line in table if line.endswith(_MARK)]
        shown = ["In your crontab:", *(f"- {line}" for line in old), *(f"+ {line}" for line in wanted)]

        def make() -> None:
            lines = [line for line in self._table() if not line.endswith(_MARK)] + wanted  # it may have been edited
            self.places.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_files(files)
            self.run("-", text="".join(f"{line}\n" for line in lines))

        lines = shown * (old != wanted) + file_changes(files)
        return Change(lines, make) if lines else None

    def _table(self) -> list[str]:
        """A table that cannot be read is not an empty one: writing ours would erase it."""
        done = self.attempt("-l")
        said = done.stderr.lower()
        if not done.returncode:
            return os.fsdecode(done.stdout).removesuffix("\n").split("\n") if done.stdout else []
        if b"no crontab" in said or b"no such file" in said:
            return []
        raise AdeusageError(f"{self.failure(done)}; your crontab was left alone")
