"""A task in the Task Scheduler of Windows."""

import sys
from pathlib import Path
from subprocess import list2cmdline
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from adeusage_tui.cli.schedulers.scheduler import EVERY_MINUTES, Change, Entry, Scheduler

_TASK = "adeusage collect"
# The flags of schtasks cannot let a task run on battery, and cut its command off at 261 characters.
_DEFINITION = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class TaskScheduler(Scheduler):
    name, label, tool = "schtasks", "Task Scheduler", "schtasks"

    def installing(self, entry: Entry) -> Change | None:
        windowless = Path(sys.executable).with_name("pythonw.exe")  # or a console would open every time
        program = str(windowless) if windowless.exists() else sys.executable
        variables = [f"--env={name}={value}" for name, value in entry.variables.items()]
        arguments = list2cmdline(["-P", "-m", "adeusage_tui", *entry.arguments, *variables])

        def make() -> None:
            text = _DEFINITION.format(minutes=EVERY_MINUTES, program=escape(program), arguments=escape(arguments))
            with TemporaryDirectory() as folder:
                (file := Path(folder, "task.xml")).write_text(text, encoding="utf-16")
                self.run("/Create", "/F", "/TN", _TASK, "/XML", str(file))

        return Change([f'In Task Scheduler, the task "{_TASK}":', f"+ {list2cmdline([program])} {arguments}"], make)

    def removing(self) -> Change | None:
        if self.attempt("/Query", "/TN", _TASK).returncode:
            return None
        return Change(
            [f'Remove the task "{_TASK}" from Task Scheduler'], lambda: self.run("/Delete", "/F", "/TN", _TASK)
        )
