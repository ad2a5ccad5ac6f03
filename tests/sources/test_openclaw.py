import json
import sqlite3
import sys
from contextlib import closing

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.sessions import cli_id_of
from tests.sources.others import append, execute, only, records_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STORE = ".openclaw/agents/main/agent/openclaw-agent.sqlite"
FILES = ".openclaw/agents/main/sessions"
UNCHECKED = "pragma ignore_check_constraints = on;"  # they name a function that older SQLite lacks


def lines_by_session(store):
    sessions = {}
    for session, text, packed in store.execute("select session_id, event_json, event_zstd from transcript_events"):
        sessions.setdefault(session, []).append(text.encode() if text else zstd.decompress(packed))
    return sessions


def test_a_failure_has_the_status_that_was_written_as_text(home, workspace):
    install("openclaw/errors", home)
    assert [(call.prompt, call.error) for call in scanned(workspace) if call.error] == [(2, "400 bad_request")]


def test_rows_still_in_the_log_go_on_with_their_sessions_prompts(home, workspace):
    install("openclaw/plain", home)
    before = scanned(workspace)
    answer = {"role": "assistant", "model": "m", "usage": {"input": 1, "output": 2}}
    other = {"role": "assistant", "usage": {"input": 3, "output": 4}}
    lines = [answer, other | {"model": "delivery-mirror"}, other | {"model": "opus", "provider": "claude-cli"}]
    with closing(sqlite3.connect(home / STORE, isolation_level=None)) as store:
        store.executescript(f"pragma journal_mode = wal; {UNCHECKED}")
        (session,) = lines_by_session(store)
        for number, message in enumerate(lines, 1000):
            line = json.dumps({"type": "message", "timestamp": "2026-12-26T11:00:00Z", "message": message})
            columns = "session_id, seq, event_json, created_at"
            store.execute(f"insert into transcript_events ({columns}) values (?, ?, ?, 1)", (session, number, line))
        *earlier, new = scanned(workspace)
    assert (earlier, new.model, new.prompt, new.folder) == (before, "m", 2, "/home/dev/code/shop")


def test_a_damaged_compressed_row_is_reported_and_costs_no_other(home, workspace):
    expected = install("openclaw/plain", home)
    execute(
        home / STORE, f"{UNCHECKED} update transcript_events set event_json = null, event_zstd = x'00' where seq = 1"
    )
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert skips(workspace) == [(2, "the compressed row is damaged or too large")]


def test_archived_sub_agents_count_once_and_keep_their_parent(home, workspace):
    expected = install("openclaw/subagent", home)
    with closing(sqlite3.connect(home / STORE, isolation_level=None)) as store:
        lines = lines_by_session(store)
        for session, key in store.execute(
            "select session_id, session_key from session_windows where spawned_by > ''"
        ).fetchall():
            blob, name = zstd.compress(b"\n".join(lines[session])), f"{session}.jsonl.deleted.2026-12-26.zst"
            values = (session, key, blob, "0" * 64, name)
            store.execute(
                "insert into session_transcript_archives values (?, '', ?, 'deleted', 'zstd', ?, ?, ?, 1, 1, 0, 0, '')",
                values,
            )
            for table in ("transcript_events", "session_windows"):
                store.execute(f"delete from {table} where session_id = ?", (session,))
    (home / FILES).mkdir()
    (home / FILES / name).write_bytes(blob)
    assert totals_of(scanned(workspace)) == expected["totals"]
    parents = [task.parent for task in ledger_tasks(workspace).values() if task.agent]
    assert (parents, skips(workspace)) == ([f"openclaw:{expected['calls'][0]['session']}"] * 2, [])


def test_a_session_that_is_both_in_a_file_and_in_the_store_counts_once(home, workspace):
    expected = install("openclaw/anthropic", home)
    with closing(sqlite3.connect(home / STORE)) as store:
        ((session, lines),) = lines_by_session(store).items()
    append(home / FILES / f"{session}.jsonl.reset.2026-12-26", *map(json.loads, lines))
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert len(ledger_tasks(workspace)) == 1


def test_a_chosen_id_that_repeats_is_two_sessions_and_the_index_links_sub_agents(home, workspace):
    install("openclaw/v2026.5-plain", home)
    header = records_in(only(home, f"{FILES}/talk1.jsonl"))[0]
    for number, path in enumerate([f"{FILES}/child.jsonl", ".openclaw-work/agents/main/sessions/talk1.jsonl"], 1):
        start = header | {"id": (home / path).stem, "timestamp": f"2026-12-26T11:0{number}:00Z"}
        message = {"role": "assistant", "model": "m", "usage": {"input": number, "output": 2}}
        append(home / path, start, {"type": "message", "timestamp": start["timestamp"], "message": message})
    index = {"a": {"sessionId": "talk1"}, "b": {"sessionId": "child", "spawnedBy": "a", "label": "left"}}
    (home / FILES / "sessions.json").write_text(json.dumps(index), encoding="utf-8")
    first, *_, child, namesake = scanned(workspace)
    task = ledger_tasks(workspace)[child.task]
    assert (task.parent, task.title) == (first.task, "left")
    assert namesake.task != first.task


@pytest.mark.parametrize(
    ("place", "variables"),
    [
        ("moved", {"OPENCLAW_STATE_DIR": "~/moved"}),
        ("moved/.openclaw", {"OPENCLAW_HOME": "~/moved"}),
        (".clawdbot", {}),
    ],
)
def test_moved_and_earlier_folders_are_read(place, variables, home, open_workspace):
    expected = install("openclaw/plain", home, place)
    assert totals_of(scanned(open_workspace(Places.under(home, variables)))) == expected["totals"]


def cold_archive(session, lines):
    events = [{"kind": "event", "row": {"seq": seq, "event_json": line.decode()}} for seq, line in enumerate(lines)]
    records = [{"kind": "header", "sessionId": session}, *events, {"kind": "fts", "row": {"text": "CANARY-PROMPT"}}]
    return zstd.compress("".join(json.dumps(record) + "\n" for record in records).encode())


def move_to_cold_storage(home, storage):
    (folder := home / FILES / "cold").mkdir(parents=True)
    with closing(sqlite3.connect(home / STORE, isolation_level=None)) as store:
        for number, (session, lines) in enumerate(lines_by_session(store).items()):
            blob, name = cold_archive(session, lines), f"{number:064}.jsonl.zst"
            if storage == "file":
                (folder / name).write_bytes(blob)
            values = (session, name, "0" * 64, storage, blob if storage == "sqlite" else None)
            store.execute(
                "insert into session_transcript_cold_archives values (?, '', ?, ?, 1, 1, 1, 1, 1, ?, ?)", values
            )
        store.execute("delete from transcript_events")


@pytest.mark.parametrize("storage", ["file", "sqlite"])
@pytest.mark.parametrize("was_read", [False, True])
def test_sessions_in_cold_storage_count_once_and_keep_their_parents(storage, was_read, home, workspace):
    expected = install("openclaw/subagent", home)
    if was_read:
        scanned(workspace)
    move_to_cold_storage(home, storage)
    calls = scanned(workspace)
    parents = [task.parent for task in ledger_tasks(workspace).values() if task.agent]
    assert (totals_of(calls), parents, skips(workspace)) == (expected["totals"], [calls[0].task] * 2, [])


def test_a_file_that_cold_storage_has_lost_is_reported(home, workspace):
    install("openclaw/plain", home)
    move_to_cold_storage(home, "file")
    only(home, f"{FILES}/cold/*").unlink()
    assert (scanned(workspace), skips(workspace)) == ([], [(1, "a session's file is missing from cold storage")])


@pytest.mark.parametrize("origin_is_gone", [False, True])
def test_a_fork_names_its_origin_and_is_charged_only_for_its_own_calls(origin_is_gone, home, workspace):
    expected = install("openclaw/plain", home)
    fork, forked_at = "0a000000-0000-4000-8000-000000000000", "2026-12-27T00:00:00Z"
    with closing(sqlite3.connect(home / STORE, isolation_level=None)) as store:
        store.executescript(UNCHECKED)
        ((origin, (header, *copies)),) = lines_by_session(store).items()
        answer = {"role": "assistant", "model": "m", "responseId": "r", "usage": {"input": 1, "output": 2}}
        lines = [
            json.loads(header) | {"id": fork, "timestamp": forked_at},
            *map(json.loads, copies),
            {"type": "message", "timestamp": forked_at, "message": answer},
        ]
        if origin_is_gone:
            store.execute("delete from transcript_events")
        store.executemany(
            "insert into transcript_events (session_id, seq, event_json, created_at) values (?, ?, ?, 1)",
            [(fork, seq, json.dumps(line)) for seq, line in enumerate(lines)],
        )
        store.executescript(
            f"""insert into session_nodes
                (session_key, current_session_id, entry_json, updated_at, fork_source_session_id)
                values ('fork', '{fork}', '{{}}', 1, '{origin}');
                insert into session_windows (session_id, session_key, created_at, updated_at)
                values ('{fork}', 'fork', 1, 1)"""
        )
    *copied, own = scanned(workspace)
    assert (totals_of(copied), own.task) == (expected["totals"], f"openclaw:{fork}")
    assert {call.task for call in copied} == {ledger_tasks(workspace)[own.task].forked_from}
    assert cli_id_of(copied[0].task) == f"openclaw:{origin}"
