from hashlib import sha256

import pytest

from tests.sources.others import append, only, records_in, replace_in, scanned, skips, totals_of
from tests.support import install

TOKENS = {"input": 100, "cached": 20, "output": 30, "thoughts": 5, "tool": 7}


@pytest.fixture
def chat(home):
    install("gemini/errors", home)
    return only(home, ".gemini/tmp/*/chats/*.jsonl")


def message(kind="gemini", **fields):
    return {"id": "new", "timestamp": "2026-12-25T18:00:00Z", "type": kind, **fields}


def test_cached_tokens_leave_the_input_tool_tokens_join_it_and_thoughts_join_the_output(chat, workspace):
    append(chat, message(tokens=TOKENS))
    call = scanned(workspace)[-1]
    assert (call.input, call.cache_read, call.output, call.reasoning) == (87, 20, 35, 5)
    assert call.model == ""


def test_a_message_counts_once_its_tokens_come(chat, workspace):
    append(chat, message(tokens=None))
    assert len(scanned(workspace)) == 3
    append(chat, message(tokens=TOKENS), message(tokens=TOKENS), {"$rewindTo": "new"})
    assert len(scanned(workspace)) == 4


def test_a_new_list_of_messages_adds_only_what_is_new(chat, workspace):
    before = scanned(workspace)
    earlier = [record for record in records_in(chat) if "type" in record]
    append(chat, {"$set": {"messages": [*earlier, message(id="bad", tokens={}), message(tokens=TOKENS)]}})
    *same, new = scanned(workspace)
    assert (same, new.prompt, len(skips(workspace))) == (before, 3, 1)


def test_an_api_error_that_was_shown_is_a_failed_call(chat, workspace):
    append(chat, message("error", content='[API Error: {"error":{"code":429,"message":"CANARY-"}}]'))
    append(chat, message("error", id="other", content="Unknown command: /x"))
    assert [call.error for call in scanned(workspace) if call.error] == ["429 too_many_requests"]


@pytest.mark.parametrize("name", ["shop", sha256(b"/home/dev/code/shop").hexdigest()])
def test_without_its_marker_a_project_is_found_by_name_or_hash(name, chat, workspace):
    project = chat.parents[1]
    (project / ".project_root").unlink()
    project.rename(project.with_name(name))
    assert {call.folder for call in scanned(workspace)} == {"/home/dev/code/shop"}


def test_an_old_chat_is_read_again_once_it_is_whole(home, workspace):
    expected = install("gemini/v0.35-plain", home)
    chat = only(home, ".gemini/tmp/*/chats/*.json")
    whole = chat.read_bytes()
    chat.write_bytes(whole[:2000])
    assert (scanned(workspace), len(skips(workspace))) == ([], 1)
    chat.write_bytes(whole)
    assert (totals_of(scanned(workspace)), skips(workspace)) == (expected["totals"], [])


def test_one_damaged_message_of_an_old_chat_costs_only_itself(home, workspace):
    expected = install("gemini/v0.35-plain", home)
    replace_in(only(home, ".gemini/tmp/*/chats/*.json"), '"output": 666', '"output": "many"')
    assert len(scanned(workspace)) == expected["totals"]["calls"] - 1
    assert [number for number, _ in skips(workspace)] == [2]
