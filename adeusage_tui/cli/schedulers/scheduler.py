"""What all schedulers share."""

import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import ClassVar, NamedTuple

from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.files import replacing
from adeusage_tui.core.places import Places

EVERY_MINUTES = 15
_WAIT_S = 30


class Entry(NamedTuple):
    program: list[str]
    arguments: list[str]
    variables: dict[str, str]


class Change(NamedTuple):
    lines: list[str]  # shown before the user is asked
    make: Callable[[], None]


class Scheduler(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    tool: ClassVar[str]  # the command that talks to it

    def __init__(self, places: Places) -> None:
        self.places = places
        self._tool = shutil.which(self.tool, path=places.env.get("PATH", ""))

    def is_available(self) -> bool:
        return self._tool is not None

    @abstractmethod
    def installing(self, entry: Entry) -> Change | None:
        """None if exactly this entry is installed."""

    @abstractmethod
    def removing(self) -> Change | None:
        """None if no entry is installed."""

    def attempt(self, *words: str, text: str = "") -> "subprocess.CompletedProcess[bytes]":
        env = {**self.places.env, "LC_ALL": "C"}  # some of its messages are read
        command, given = [self._tool or self.tool, *words], os.fsencode(text)
        # A service that it starts can hold a pipe open, for which Windows would wait past any time limit.
        with TemporaryFile() as out, TemporaryFile() as errors:
            try:
                done = subprocess.run(command, input=given, stdout=out, stderr=errors, env=env, timeout=_WAIT_S)
            except subprocess.TimeoutExpired as error:
                raise AdeusageError(f"`{self.tool}` did not answer in {_WAIT_S} s") from error
            out.seek(0)
            errors.seek(0)
            return subprocess.CompletedProcess(command, done.returncode, out.read(), errors.read())

    def run(self, *words: str, text: str = "") -> None:
        if (done := self.attempt(*words, text=text)).returncode:
            raise self.failure(done)

    def failure(self, done: "subprocess.CompletedProcess[bytes]") -> AdeusageError:
        said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
        return AdeusageError(f"`{self.tool} {' '.join(done.args[1:])}` failed: {said or f'status {done.returncode}'}")


def text_of(path: Path) -> str:
    return os.fsdecode(path.read_bytes()) if path.exists() else ""


def file_changes(files: Mapping[Path, str]) -> list[str]:
    """How giving the files these texts is shown. An empty text removes its file."""
    lines = []
    for path, text in files.items():
        if text != text_of(path):
            lines += [f"Write {path}:", *(f"+ {line}" for line in text.splitlines())] if text else [f"Remove {path}"]
    return lines


def write_files(files: Mapping[Path, str]) -> None:
    for path, text in files.items():
        if text:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(os.fsencode(text))
        else:
            path.unlink(missing_ok=True)
