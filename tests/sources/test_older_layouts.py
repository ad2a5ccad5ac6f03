"""OpenCode's early versions, pi's sub-agents and Gemini CLI's sandbox, on made-up lines."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.sources.others import append, only, scanned, skips, totals_of
from tests.support import install, ledger_tasks


@pytest.mark.parametrize(
    ("total", "version", "wanted"),
    [
        (12_000, "1.2.27", (10_000, 2_000)),
        (13_500, "1.2.27", (10_000, 3_500)),
        (None, "1.2.27", (10_000, 2_000)),
        (None, "1.3.16", (10_000, 3_500)),
    ],
)
def test_an_opencode_file_tells_whether_its_output_holds_the_reasoning(total, version, wanted, home, workspace):
    storage = home / ".local/share/opencode/storage"
    tokens = {"input": 10_000, "output": 2_000, "reasoning": 1_500, "total": total}
    message = {"role": "assistant", "modelID": "gpt-5.4", "time": {"created": 1_787_220_000_000}, "tokens": tokens}
    append(storage / "message/ses_1/msg_1.json", message)
    append(storage / "session/shop/ses_1.json", {"version": version, "directory": "/shop"})
    assert [(call.input, call.output, call.folder) for call in scanned(workspace)] == [(*wanted, "/shop")]


def test_an_opencode_file_that_was_moved_into_the_store_counts_once(home, workspace):
    expected = install("opencode/plain", home)
    folder = home / ".local/share/opencode"
    with closing(sqlite3.connect(folder / "opencode.db")) as store:
        for name, session, data in store.execute("select id, session_id, data from message"):
            append(folder / f"storage/message/{session}/{name}.json", json.loads(data))
    assert totals_of(scanned(workspace)) == expected["totals"]


def pi_line(minute, role, size):
    message = {"role": role, "model": "m", "usage": {"input": size, "output": 1, "cacheRead": 0}}
    return {"type": "message", "timestamp": f"2026-08-20T10:0{minute}:00Z", "message": message}


@pytest.mark.parametrize("order", [1, -1])
def test_a_pi_child_counts_once_whichever_file_comes_first(order, home, workspace):
    folder = home / ".pi/agent/sessions/--shop--"
    head = {"type": "session", "timestamp": "2026-08-20T10:01:00Z"}
    files = [
        ("0_a", [pi_line(0, "assistant", 10), pi_line(5, "toolResult", 700), pi_line(6, "assistant", 20)]),
        ("1_b", [{**head, "parentSession": "/elsewhere/0_a.jsonl"}, pi_line(2, "assistant", 700)]),
        ("0_a/subagent-artifacts/b_transcript", [{"recordType": "message", **pi_line(3, "assistant", 700)["message"]}]),
    ]
    for name, lines in files[::order]:
        append(folder / f"{name}.jsonl", *lines)
        calls = scanned(workspace)
    assert [(call.task, call.input) for call in calls] == [("pi:a", 10), ("pi:b", 700), ("pi:a", 20)]
    assert skips(workspace) == []


def test_gemini_is_read_in_its_sandbox(home, workspace):
    expected = install("gemini/plain", home, ".cache/.gemini")
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_a_gemini_fork_finds_its_origin_in_another_project(home, workspace):
    install("gemini/fork", home)
    (other := home / ".gemini/tmp/other/chats").mkdir(parents=True)
    shutil.move(only(home, ".gemini/tmp/shop/chats/*2026b90f.jsonl"), other)
    scanned(workspace)
    assert [task.forked_from[:15] for task in ledger_tasks(workspace).values() if task.forked_from] == [
        "gemini:2026b90f"
    ]
