"""Feeds files to a source's readers without a ledger, and merges what they find as the ledger would."""

import json
from copy import copy
from pathlib import Path

import msgspec

from adeusage_tui.core.rows import NO_ROOT
from adeusage_tui.ledger.merge import merge_calls, merge_tasks
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.found import Found
from tests.support import RECORDINGS


def as_line(record):
    return record if isinstance(record, bytes) else json.dumps(record, separators=(",", ":")).encode() + b"\n"


def recorded_files(recording):
    """The lines of each file, by path. Packed files are left out."""
    paths = sorted((RECORDINGS / recording / "files").rglob("*"))
    return {path: path.read_bytes().splitlines(True) for path in paths if path.is_file() and path.suffix != ".zst"}


class Fed:
    """With `restart`, every line is read by a new reader that has only the state of the one before."""

    def __init__(self, source, files, restart=False, keeps_titles=True):
        self._calls, self.tasks, self.readings, self.facts, self.skipped, self.stored = {}, {}, [], [], [], []
        for name, records in files.items():
            path, found, state = Path(name), Found(NO_ROOT, 1), None
            form = source.format_of(str(path))
            if not isinstance(form, LineFormat):
                if form:
                    list(form.read(path, None, found))
                    self._commit(found, None)
                continue
            for piece in [[record] for record in records] if restart else [records]:
                found = Found(NO_ROOT, 1, keeps_titles)
                reader = form.open(path, state, found)
                for record in piece:
                    try:
                        reader.feed(as_line(record))
                    except (BadRecordError, msgspec.DecodeError) as error:
                        self.skipped.append(error)
                state = reader.checkpoint()
                self._commit(found, state)

    def _commit(self, found, state):
        self.stored += [repr(found.calls), repr(found.tasks), repr(state)]
        for call in found.calls:
            self._calls[call.key] = merge_calls(self._calls.get(call.key, copy(call)), call)
        for task in found.tasks:
            self.tasks[task.id] = merge_tasks(self.tasks.get(task.id, task), task)
        self.readings += found.readings
        self.facts += found.facts

    @property
    def calls(self):
        return sorted(self._calls.values(), key=lambda call: (call.at, call.key))

    def each(self, *fields):
        rows = [tuple(getattr(call, field) for field in fields) for call in self.calls]
        return rows if len(fields) > 1 else [row[0] for row in rows]

    @property
    def outcome(self):
        """All that the ledger keeps: a gauge that stands still is one row."""
        spans = {}
        for reading in self.readings:
            times = spans.get(gauge := reading._replace(at=0), (reading.at,))
            spans[gauge] = (min(*times, reading.at), max(*times, reading.at))
        facts = {fact.name: fact for fact in sorted(self.facts, key=lambda fact: fact.at)}
        return self.calls, self.tasks, spans, facts, len(self.skipped)
