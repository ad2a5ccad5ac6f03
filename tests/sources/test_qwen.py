import pytest

from tests.sources.others import append, only, replace_in, scanned, skips
from tests.support import install, ledger_tasks


@pytest.fixture
def chat(home):
    install("qwen/errors", home)
    return only(home, ".qwen/projects/*/chats/*.jsonl")


def system(second, subtype, payload, **fields):
    line = {"uuid": f"line-{second}", "timestamp": f"2026-12-25T18:00:{second:02}Z", "type": "system", **fields}
    return line | {"subtype": subtype, "systemPayload": payload}


def response(second, total=130, **fields):
    counts = {"input_token_count": 100, "cached_content_token_count": 20, "output_token_count": 30}
    counts |= {"thoughts_token_count": 5, "total_token_count": total}
    event = {"event.name": "qwen-code.api_response", "response_id": "always-the-same", "model": "m", **counts}
    return system(second, "ui_telemetry", {"uiEvent": event}, **fields)


def test_a_failure_has_its_status_kind_and_duration(chat, workspace):
    failures = [(call.error, call.duration_ms, call.calls) for call in scanned(workspace) if call.error]
    assert failures == [("400 BadRequestError", 735, 0)]


def test_the_total_tells_whether_thoughts_are_part_of_the_output(chat, workspace):
    append(chat, response(1, total=130), response(2, total=135))
    counts = [(call.input, call.cache_read, call.output, call.reasoning) for call in scanned(workspace)[-2:]]
    assert counts == [(80, 20, 30, 5), (80, 20, 35, 5)]


def test_calls_carry_their_branch_and_follow_a_compression(chat, workspace):
    append(chat, system(1, "chat_compression", {}), response(2, gitBranch="tax"), response(3))
    assert [(call.branch, call.after_compaction) for call in scanned(workspace)[-2:]] == [("tax", True), ("", False)]


def test_only_a_title_that_the_user_gave_is_kept(chat, workspace):
    append(
        chat,
        system(1, "custom_title", {"customTitle": "Rounding", "titleSource": "manual"}),
        system(2, "custom_title", {"customTitle": "CANARY-PROMPT (1)", "titleSource": "auto"}),
    )
    scanned(workspace)
    assert ledger_tasks(workspace)[f"qwen:{chat.stem}"].title == "Rounding"


def test_an_archived_chat_counts_once(chat, workspace):
    before = scanned(workspace)
    (chat.parent / "archive").mkdir()
    append(chat.rename(chat.parent / "archive" / chat.name), response(1))
    assert scanned(workspace)[:-1] == before


@pytest.mark.parametrize("word", ["system", "ui_telemetry", "uiEvent", "qwen-code.api_response"])
def test_calls_under_a_renamed_type_are_counted_as_skipped(word, home, workspace):
    expected = install("qwen/plain", home)
    replace_in(only(home, ".qwen/projects/*/chats/*.jsonl"), f'"{word}"', '"renamed"')
    assert scanned(workspace) == []
    assert len(skips(workspace)) == expected["totals"]["calls"]
