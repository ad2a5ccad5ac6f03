"""What follows from a `Source` alone."""

import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call
from adeusage_tui.sources.kit import formats
from adeusage_tui.sources.kit.formats import Ignored, LineFormat, WholeFormat, load
from adeusage_tui.sources.kit.source import Folder, Source
from adeusage_tui.sources.kit.state import TaskState, restored
from adeusage_tui.sources.kit.tokens import Counting
from adeusage_tui.sources.registry import SOURCES
from scripts import make_source_tables
from tests.sources.others import append, scanned, totals_of
from tests.support import install, ledger_tasks, recordings, write_config
from tests.systems import can_open


@pytest.mark.parametrize("provider", SOURCES)
def test_a_source_has_a_recording_a_colour_and_the_code_that_it_names(provider):
    source = SOURCES[provider]
    assert (source.provider, bool(recordings(provider)), source.color in range(8)) == (provider, True, True)
    assert all(callable(load(format.reader)) for format in source.formats if not isinstance(format, Ignored))
    assert not source.probe or (load(source.probe).arguments and source.folder_variable)


def test_the_manual_has_the_tables_of_todays_registry():
    page = make_source_tables.PAGE.read_text(encoding="utf-8")
    assert page == make_source_tables.updated(page), "run scripts/make_source_tables.py"
    assert all(f"| `{provider}` |" in page for provider in SOURCES)


def test_a_reader_is_imported_only_when_one_of_its_files_has_changed(home):
    def code_loaded():
        script = "import sys; from adeusage_tui.cli.main import main; main(['summary']); print(*sys.modules)"
        command = [sys.executable, "-X", "utf8", "-c", script]  # given words, `main` leaves the streams as they are
        words = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
        names = [word.split(".")[2:] for word in words.split() if word.startswith("adeusage_tui.sources.")]
        finds_folders = (["pi", "sharing"], ["cline", "editors"])
        return {name[0] for name in names if name[1:] and name[0] != "kit" and name not in finds_folders}

    for provider in filter(can_open, SOURCES):
        install(recordings(provider)[0], home)
    assert len(code_loaded()) > 1
    assert code_loaded() == set()
    install("qwen/plain", home)
    assert code_loaded() == {"qwen"}


_ACME = Folder(".local/share/acme", "Library/Acme", "$APPDATA/Acme", moved_by=("$ACME_HOME", "$XDG_DATA_HOME/acme"))


@pytest.mark.parametrize(
    ("system", "env", "place"),
    [
        ("linux", {}, ".local/share/acme"),
        ("darwin", {}, "Library/Acme"),
        ("win32", {}, "AppData/Roaming/Acme"),
        ("win32", {"APPDATA": "~/roaming"}, "roaming/Acme"),
        ("darwin", {"XDG_DATA_HOME": "~/data", "ACME_HOME": ""}, "data/acme"),
        ("linux", {"XDG_DATA_HOME": "~/data", "ACME_HOME": "~/own"}, "own"),
    ],
)
def test_a_folder_follows_the_system_and_the_variables(system, env, place, home, open_workspace, monkeypatch):
    monkeypatch.setitem(SOURCES, "qwen", SOURCES["qwen"]._replace(folder=_ACME))
    expected = install("qwen/plain", home, place)
    assert totals_of(scanned(open_workspace(Places.under(home, env)._replace(system=system)))) == expected["totals"]


@pytest.mark.parametrize("place", [".qwen/profiles/work", "Library/Editor/storage"])
def test_folders_that_match_a_pattern_are_read_once_they_appear(place, home, places, open_workspace, monkeypatch):
    editors = Folder(".config/*/storage/projects", macos="Library/*/storage/projects")
    source = SOURCES["qwen"]._replace(watched=("projects", "profiles/*/projects"), other_folders=(editors,))
    monkeypatch.setitem(SOURCES, "qwen", source)
    workspace = open_workspace(places._replace(system="darwin"))
    assert scanned(workspace) == []
    expected = install("qwen/plain", home, place)
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_the_first_pattern_that_fits_a_paths_end_decides(home):
    chats = LineFormat(("chats/*.jsonl",), "")
    format_of = SOURCES["pi"]._replace(formats=(Ignored(("*.trace.jsonl",)), chats)).format_of
    names = ("chats/a.jsonl", "chats/a.trace.jsonl", "chats/old/a.jsonl", "mychats/a.jsonl", "chats/a.jsonl.bak")
    assert [format_of(str(home / name)) for name in names] == [chats, None, None, None, None]


def test_a_relative_shares_a_reader_but_no_keys(home, open_workspace, monkeypatch):
    monkeypatch.setitem(SOURCES, "tau", SOURCES["kimi"]._replace(provider="tau", folder=Folder(".tau")))
    billed = install("kimi/plain", home)["totals"]["calls"]
    install("kimi/plain", home, ".tau")
    providers = sorted(call.task.partition(":")[0] for call in scanned(open_workspace()))
    assert providers == ["kimi"] * billed + ["tau"] * billed


def test_a_call_log_keeps_working_when_a_cli_of_its_name_is_added(home, places, open_workspace, monkeypatch):
    write_config(places, '[[call_logs]]\nprovider = "tau"\nfolder = "logs"')
    append(home / "logs/a.jsonl", {"at": "2026-12-01T09:00:00Z", "model": "m", "output": 1})
    scanned(open_workspace())
    monkeypatch.setitem(SOURCES, "tau", SOURCES["pi"]._replace(provider="tau", folder=Folder(".tau")))
    append(home / "logs/a.jsonl", {"at": "2026-12-01T09:01:00Z", "model": "m", "output": 2})
    expected = install("pi/plain", home, ".tau")
    assert totals_of(scanned(open_workspace()))["output"] == expected["totals"]["output"] + 3


@pytest.mark.parametrize(
    ("cache_in_input", "reasoning_in_output", "ours"),
    [(True, True, (50, 40)), (False, True, (100, 40)), (True, False, (50, 45))],
)
def test_our_input_is_uncached_and_our_output_includes_reasoning(cache_in_input, reasoning_in_output, ours):
    call = Call(0, 0, "", "")
    counting = Counting(cache_in_input=cache_in_input, reasoning_in_output=reasoning_in_output)
    counting.fill(call, 100, 40, cache_read=30, cache_write=20, reasoning=5)
    assert (call.input, call.output, call.cache_read, call.cache_write, call.reasoning) == (*ours, 30, 20, 5)


def test_a_state_saved_by_the_first_release_names_a_forks_parent():
    saved = json.dumps({"provider": "pi", "session": "b", "origin": "a"}).encode()
    assert restored(saved, TaskState("pi", "")).task().forked_from == "pi:a"


_NOON = 1_796_126_400_000


@pytest.fixture
def acme(home, open_workspace, monkeypatch):
    """Scans one changed file with `read(state, found)` as its reader, and returns the ledger's calls."""

    def scan(read, version=1):
        source = Source("acme", "Acme", version, 0, Folder(".acme"), (".",), (WholeFormat(("*.json",), ""),))
        monkeypatch.setitem(SOURCES, "acme", source)
        monkeypatch.setattr(formats, "load", lambda _: lambda _path, _saved, found: read(TaskState("acme", "s"), found))
        append(home / ".acme/s.json", {})
        return scanned(open_workspace())

    return scan


def test_a_sum_that_grows_in_place_is_kept_as_its_growth(acme):
    def total(at, calls, output):
        return lambda state, found: state.add_sum(found, replace(state.call("s", at, "m"), calls=calls, output=output))

    acme(total(_NOON, 2, 100))
    acme(total(_NOON, 2, 100))
    rows = acme(total(_NOON + DAY_MS, 3, 130))
    assert [(row.task, row.at, row.calls, row.output) for row in rows] == [
        ("acme:s", _NOON, 2, 100),
        ("acme:s", _NOON + DAY_MS, 1, 30),
    ]


def reporting(**counts):
    return lambda state, found: state.add(found, replace(state.call("c", _NOON, "m"), **counts))


def test_a_final_count_replaces_a_provisional_one(acme):
    acme(reporting(input=900, provisional=True))
    assert [(call.input, call.cache_read) for call in acme(reporting(input=100, cache_read=800))] == [(100, 800)]


def test_only_a_newer_reader_undoes_a_rejection(acme):
    (call,) = acme(reporting(output=1), version=2)
    assert acme(lambda _, found: found.reject(call.key), version=2) == []
    assert acme(reporting(output=1), version=2) == []
    assert len(acme(reporting(output=1), version=3)) == 1


def test_a_newer_reader_corrects_a_title(acme, open_workspace):
    acme(lambda state, found: found.add_task(state.titled("wrong", 9)))
    acme(lambda state, found: found.add_task(state.titled("right", 1)), version=2)
    assert ledger_tasks(open_workspace())["acme:s"].title == "right"
