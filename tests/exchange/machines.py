"""Several homes in one test, and export files made without the product's writer."""

import gzip
import hashlib
import io
import json
from contextlib import closing

from msgspec import structs, to_builtins

from adeusage_tui.core.places import Places
from adeusage_tui.exchange.exporting import write_export
from adeusage_tui.exchange.importing import import_file
from adeusage_tui.ledger import forget, meta
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.query.request import Request
from adeusage_tui.reports.forgetting import plan_forgetting
from adeusage_tui.reports.usage.summary import summary_of as whole_summary
from tests.support import install, ledger_calls, write_config

NOON = 1_797_508_800_000  # Thursday 2026-12-17, in week 51
HEADER = {"type": "header", "format": "adeusage-export", "version": 1, "machine": "far", "exportedAt": NOON}
ROOT = {"type": "root", "number": 1, "machine": "far", "provider": "claude", "path": "/far/.claude"}
CALL = {"type": "call", "key": "f" * 16, "at": NOON, "task": "claude:s", "root": 1, "input": 5, "output": 7}


def machine_in(home, open_workspace, name, *recordings, config="", **options):
    places = Places.under(home / name, {"ADEUSAGE_OFFLINE": "1"})
    write_config(places, f'machine = "{name}"\n{config}')
    for recording in recordings:
        install(recording, places.home)
    workspace = open_workspace(places, **options)
    workspace.scan()
    return workspace


def packed(*records):
    """A whole export of these lines: dicts, or bytes as they are."""
    lines = b"".join((one if isinstance(one, bytes) else json.dumps(one).encode()) + b"\n" for one in records)
    end = {"type": "end", "sha256": hashlib.sha256(lines).hexdigest()}
    return gzip.compress(lines + json.dumps(end).encode() + b"\n", 1, mtime=0)


def exported(workspace, **options):
    file = io.BytesIO()
    workspace.ask(lambda view: write_export(view.db, file, view.now, **options))
    return file.getvalue()


def imported(workspace, data):
    with closing(open_ledger(workspace.places.ledger_file)) as db:
        return import_file(db, io.BytesIO(data), workspace.config.titles)


def travelling_calls(workspace):
    """The calls without the names of their tools and skills, which leave a machine only along with titles."""
    return [structs.replace(call, item_names="") for call in ledger_calls(workspace)]


def forget_in(workspace, projects=None, first=None, last=None):
    def plan(view):
        return plan_forgetting(
            view, projects, Request.parse(first=first, last=last).resolve(view).period if first else None
        )

    removal = workspace.ask(plan).removal
    with workspace.writing() as db:
        forget.forget(db, removal)


def marks(workspace):
    return workspace.ask(lambda view: (meta.revision(view.db), meta.generation(view.db)))


def dump(workspace):
    return workspace.ask(lambda view: list(view.db.iterdump()))


def summary_of(workspace):
    """All but what describes the machine that was asked."""
    document = to_builtins(workspace.ask(lambda view: whole_summary(view, Request.parse(), "hour")))
    return {name: value for name, value in document.items() if name not in ("scan", "roots")}
