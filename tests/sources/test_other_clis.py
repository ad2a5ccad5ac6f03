"""What holds for every CLI beside Claude Code and Codex."""

import json
import random
import re
import shutil
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import cache

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Root
from adeusage_tui.core.sessions import cli_id_of
from adeusage_tui.query.origins import parent_of, session_of
from adeusage_tui.sources.kit.errors import BadRecordError
from adeusage_tui.sources.kit.formats import LineFormat, WholeFormat
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.registry import SOURCES
from tests.sources.others import PROVIDERS, billed, comparable, homeless, records_in, scanned, skips, totals_of
from tests.support import RECORDINGS, install, ledger_tasks, recordings

ALL = recordings(*PROVIDERS)
# The scenario of each provider with the most files.
SAMPLES = [max(recordings(name), key=lambda own: len([*(RECORDINGS / own).rglob("*")])) for name in PROVIDERS]


def rows_of(workspace):
    calls = [homeless(call) for call in scanned(workspace)]
    return comparable(calls), {name: homeless(task) for name, task in ledger_tasks(workspace).items()}


@pytest.fixture
def clean_rows(tmp_path, open_workspace):
    def read(recording):
        install(recording, tmp_path)
        return rows_of(open_workspace(Places.under(tmp_path)))

    return read


@pytest.mark.parametrize("recording", ALL)
def test_the_ledger_holds_what_the_mock_billed_in_the_right_tasks(recording, home, workspace):
    expected = install(recording, home)
    theirs = set((home / expected["place"]).rglob("*"))
    calls, tasks = scanned(workspace), ledger_tasks(workspace)

    assert totals_of(calls) == expected["totals"]
    assert sum(bool(call.error) for call in calls) == expected["errors"]
    assert {re.sub(r".*[/\\]code/(shop|blog)$", "ours", call.folder) for call in calls} == {"ours"}
    assert skips(workspace) == []
    assert all(path.name.endswith("-shm") for path in set((home / expected["place"]).rglob("*")) ^ theirs)
    assert not any(b"CANARY-" in path.read_bytes() for path in workspace.places.data_dir.glob("ledger*"))

    wanted = [call for call in expected["calls"] if call["in_transcript"]]
    if billed(wanted) == expected["totals"]:  # else only sums were recorded
        got, want = defaultdict(list), defaultdict(list)
        for call in calls:
            task = tasks[call.task]
            above = tasks[parent_of(task)].agent if task.agent else ""
            if call.calls:
                got[cli_id_of(session_of(task.id, tasks)), task.agent or None, above or None, call.model].append(call)
        for call in wanted:
            want[call["session"], call["agent"], call["parent_agent"], call["model"]].append(call)
        assert {key: totals_of(own) for key, own in got.items()} == {key: billed(own) for key, own in want.items()}


@pytest.mark.parametrize(
    "recording", [name for name in ALL if "fork" in name and SOURCES[name.partition("/")[0]].manual.forks]
)
def test_a_fork_names_its_parent(recording, home, workspace):
    parent, *_, fork = (call["session"] for call in install(recording, home)["calls"])
    scanned(workspace)
    provider = recording.partition("/")[0]
    forks = [task for task in ledger_tasks(workspace).values() if task.forked_from]
    links = {cli_id_of(task.session): cli_id_of(task.forked_from) for task in forks}
    assert links == {fork: f"{provider}:{parent}"}


@pytest.mark.parametrize(
    "recording",
    [name for name in recordings("copilot", "gemini", "grok", "opencode", "pi", "qwen") if name.endswith("errors")],
)
def test_calls_are_numbered_by_the_prompt_they_answer(recording, home, workspace):
    install(recording, home)
    main = [call for call in scanned(workspace) if "@" not in call.task]
    assert [call.prompt for call in main if call.calls and call.prompt != 1] == [3]
    assert all(call.prompt == 2 for call in main if call.error.startswith("400 "))
    assert len({call.prompt_key for call in main}) == len({call.prompt for call in main})


@pytest.mark.parametrize(
    ("recording", "role", "title"),
    [
        ("copilot/nested", "general-purpose", "child"),
        ("gemini/subagent", "generalist", ""),
        ("grok/subagent", "general-purpose", "Side job"),
        ("opencode/subagent", "general", "Side job"),
        ("opencode/v2-subagent", "general", "Side job"),
        ("qwen/nested", "general-purpose", "Side job"),
    ],
)
def test_a_sub_agent_has_its_role_and_the_name_it_was_given(recording, role, title, home, workspace):
    install(recording, home)
    scanned(workspace)
    first = min((task for task in ledger_tasks(workspace).values() if task.agent), key=lambda task: task.started_at)
    assert (first.role, first.title) == (role, title)


def respelled(value):
    if isinstance(value, dict):
        return {key: respelled(value[key]) for key in reversed(value)} | (NEW_FIELD if "timestamp" in value else {})
    if isinstance(value, list):
        return [respelled(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"2026-\S+Z", value):
        return datetime.fromisoformat(value).astimezone(timezone(timedelta(hours=5.5))).isoformat(" ")
    return float(value) if type(value) is int else value


NEW_FIELD = {"futureField": {"text": "one\u2028line"}}
NEW_LINE = {"type": "future", "id": [1], "message": "text", "data": 7, "usage": "none"}


@pytest.mark.parametrize("recording", ALL)
def test_spelling_and_unknown_lines_change_nothing(recording, home, workspace, clean_rows):
    install(recording, home)
    for path in home.rglob("*.jsonl"):
        lines = [json.dumps(record, ensure_ascii=False) for record in [*respelled(records_in(path)), NEW_LINE]]
        path.write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    for path in home.rglob("*.json"):
        document = json.dumps(respelled(json.loads(path.read_bytes())), ensure_ascii=False, indent="\t")
        path.write_bytes(document.replace("\n", "\r\n").encode("utf-8-sig"))
    assert rows_of(workspace) == clean_rows(recording)
    assert skips(workspace) == []


@pytest.mark.parametrize("recording", SAMPLES)
def test_a_copied_folder_counts_once(recording, home, places, open_workspace):
    expected = install(recording, home)
    shutil.copytree(home / expected["place"], home / "copy")
    places.config_dir.mkdir(parents=True)
    places.config_file.write_text(f'[[accounts]]\nid = "copy"\nkind = "{expected["provider"]}"\nfolder = "copy"')
    workspace = open_workspace()
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert len({root.root for root in workspace.scanner.status.roots if root.files}) == 2


@pytest.mark.parametrize(
    ("recording", "origin"), [("gemini/fork", "session-2026*"), ("pi/fork", "*29-762Z*"), ("qwen/fork", "650a*")]
)
def test_copies_count_when_their_origin_was_deleted_unread(recording, origin, home, workspace):
    expected = install(recording, home)
    next(home.rglob(origin)).unlink()
    assert totals_of(scanned(workspace)) == expected["totals"]


# A recording, and the output count of its last call.
LAST_OUTPUT = {
    "copilot/v1.0.50-subagent": r'"outputTokens":503(?=,"cacheRead)',
    "gemini/errors": r'"output":692',
    "grok/errors": r'"outputTokens":534',
    "pi/errors": r'"output":333',
    "qwen/errors": r'"output_token_count":956',
}


def damage_last_output(recording, damage, home):
    expected = install(recording, home)
    for path in home.rglob("*.jsonl"):
        text = path.read_text(encoding="utf-8")
        damaged = re.sub(LAST_OUTPUT[recording], lambda count: damage.format(key=count[0].partition(":")[0]), text)
        path.write_text(damaged, encoding="utf-8")
    return expected["totals"]


@pytest.mark.parametrize("count", ["-1", "1e15", "null"])
@pytest.mark.parametrize("recording", LAST_OUTPUT)
def test_a_count_that_cannot_be_right_costs_only_itself(recording, count, home, workspace):
    billed = damage_last_output(recording, "{key}:" + count, home)
    calls = scanned(workspace)
    got, lost = totals_of(calls), int(re.search(r"\d+", LAST_OUTPUT[recording])[0])
    assert (got["calls"], got["input"]) == (billed["calls"], billed["input"])
    assert billed["output"] - lost <= got["output"] < billed["output"]  # its reasoning may be known
    assert ([call.shortfall for call in calls if call.shortfall], skips(workspace)) == (["wrong-count"], [])


@pytest.mark.parametrize("damage", ['{key}:"many"', '"renamed":7'])
@pytest.mark.parametrize("recording", LAST_OUTPUT)
def test_a_count_that_cannot_be_read_costs_one_call_and_is_reported(recording, damage, home, workspace):
    billed = damage_last_output(recording, damage, home)
    whole = [call for call in scanned(workspace) if not call.shortfall]
    assert totals_of(whole)["calls"] == billed["calls"] - 1
    assert len(skips(workspace)) == 1


@pytest.mark.parametrize(
    ("recording", "kind"),
    [
        ("gemini/plain", '"type":"gemini"'),
        ("grok/plain", '"turn_completed"'),
        ("pi/plain", '"type":"message"'),
        ("qwen/plain", '"qwen-code.api_response"'),
    ],
)
def test_usage_under_a_new_type_is_reported(recording, kind, home, workspace):
    install(recording, home)
    for path in home.rglob("*.jsonl"):
        path.write_text(path.read_text(encoding="utf-8").replace(kind, kind[:-1] + '_v2"'), encoding="utf-8")
    assert scanned(workspace) == []
    assert {reason for _, reason in skips(workspace)} == {"usage on a line of an unknown type"}


@pytest.mark.parametrize(
    ("recording", "variable", "place"),
    [
        ("copilot/plain", "COPILOT_HOME", "moved"),
        ("gemini/plain", "GEMINI_CLI_HOME", "moved/.gemini"),
        ("grok/plain", "GROK_HOME", "moved"),
        ("opencode/plain", "XDG_DATA_HOME", "moved/opencode"),
        ("pi/plain", "PI_CODING_AGENT_DIR", "moved"),
        ("pi/plain", "PI_CODING_AGENT_SESSION_DIR", "moved"),
        ("qwen/plain", "QWEN_HOME", "moved"),
        ("qwen/plain", "QWEN_RUNTIME_DIR", "moved"),
    ],
)
def test_a_clis_variable_moves_its_folder(recording, variable, place, home, open_workspace):
    expected = install(recording, home, place)
    workspace = open_workspace(Places.under(home, {variable: str(home / "moved")}))
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize("system", ["darwin", "win32"])
@pytest.mark.parametrize("provider", SOURCES)
def test_a_cli_is_found_on_each_system(provider, system, home, places, open_workspace):
    elsewhere, folder = places._replace(system=system), SOURCES[provider].folder
    expected = install(recordings(provider)[0], home)
    if (theirs := folder.default(elsewhere)) != folder.default(places):
        shutil.move(folder.default(places), theirs)
    assert totals_of(scanned(open_workspace(elsewhere))) == expected["totals"]


@cache
def transcripts(provider):
    formats = ((path, SOURCES[provider].format_of(str(path))) for path in sorted((RECORDINGS / provider).rglob("*")))
    return [(path, format) for path, format in formats if isinstance(format, LineFormat)]


ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
) | st.sampled_from([10**30, -(10**30), 1e308, "\ud800", "\0", "..", "/", "x" * 5000])


def damaged(value, chance, junk):
    if chance.random() < 0.03:
        return chance.choice(junk)
    if isinstance(value, dict):
        return {key: damaged(item, chance, junk) for key, item in value.items() if chance.random() > 0.02}
    return [damaged(item, chance, junk) for item in value] if isinstance(value, list) else value


def assert_can_be_stored(found):
    calls = [*found.calls, *(one.total for one in found.sums)]
    for row in (*calls, *found.tasks):
        assert all(abs(value) < 2**63 for value in astuple(row) if isinstance(value, int))
        assert "CANARY" not in repr(row)
    assert all(count >= 0 for call in calls for count in totals_of([call]).values())
    assert {call.task for call in calls} <= {task.id for task in found.tasks}


@pytest.mark.parametrize("provider", [name for name in PROVIDERS if transcripts(name)])
@given(seed=st.integers(), junk=st.lists(ANY_VALUE, min_size=1, max_size=4))
def test_damaged_lines_are_refused_cleanly_or_give_rows_that_can_be_stored(provider, seed, junk):
    chance = random.Random(seed)
    path, format = chance.choice(transcripts(provider))
    found, state = Found(Root("", provider, ""), 1), None
    for record in records_in(path):
        reader = format.open(path, state, found)
        with suppress(BadRecordError, msgspec.DecodeError):
            reader.feed(json.dumps(damaged(record, chance, junk)).encode())
        state = reader.checkpoint()
    assert_can_be_stored(found)


@cache
def documents(provider):
    formats = (
        (path, SOURCES[provider].format_of(str(path))) for path in sorted((RECORDINGS / provider).rglob("*.json"))
    )
    return [(path, format) for path, format in formats if isinstance(format, WholeFormat) and "files" in path.parts]


@pytest.mark.parametrize("provider", [name for name in SOURCES if documents(name)])
def test_damaged_documents_are_refused_cleanly_or_give_rows_that_can_be_stored(provider, tmp_path):
    chance, junk = random.Random(provider), [None, True, -1, 1.5, 10**30, "", "..", [], {}, [None], {"a": 1}]
    shutil.copytree(RECORDINGS / provider, tmp_path / provider)
    for original, format in chance.choices(documents(provider), k=60):
        path, found = tmp_path / original.relative_to(RECORDINGS), Found(Root("", provider, ""), 1)
        path.write_text(json.dumps(damaged(json.loads(original.read_bytes()), chance, junk)), encoding="utf-8")
        with suppress(BadRecordError, msgspec.DecodeError):
            list(format.read(path, None, found))
        assert_can_be_stored(found)
