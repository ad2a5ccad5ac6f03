import time

import pytest

from adeusage_tui.core.clock import HOUR_MS
from adeusage_tui.core.places import Places
from tests.sources.others import append, only, records_in, replace_in, scanned, totals_of
from tests.support import install, ledger_tasks

LOGS = ".local/share/gptme/logs"
CONVERSATION = f"{LOGS}/*/conversation.jsonl"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
def test_times_are_local_and_keys_the_same_in_every_zone(home, tmp_path, workspace, open_workspace, monkeypatch):
    install("gptme/plain", home)
    install("gptme/plain", tmp_path)
    time.tzset()
    in_utc = scanned(workspace)
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "JST-9")
            time.tzset()
            in_japan = scanned(open_workspace(Places.under(tmp_path)))
    finally:
        time.tzset()
    assert [(c.key, c.task, c.at + 9 * HOUR_MS) for c in in_japan] == [(c.key, c.task, c.at) for c in in_utc]


@pytest.mark.parametrize("kept_in", ["lossless.jsonl", "branches/main-undo-0.jsonl"])
def test_calls_taken_out_of_the_conversation_count_in_its_task(kept_in, home, workspace):
    expected = install("gptme/plain", home)
    path = only(home, CONVERSATION)
    records = records_in(path)
    append(path.parent / kept_in, *records)
    path.unlink()
    append(path, records[0], *records[-2:])
    calls = scanned(workspace)
    assert totals_of(calls) == expected["totals"]
    assert len({call.task for call in calls}) == 1


def test_copies_stay_with_the_generated_name_however_the_fork_sorts(home, workspace):
    install("gptme/fork", home)
    (home / LOGS / "copy").rename(home / LOGS / "1st")
    assert [call.task.startswith("gptme:1st") for call in scanned(workspace)] == [False] * 4 + [True] * 4


def test_a_name_used_on_two_machines_gives_two_sessions(home, open_workspace):
    for recording, place in [("gptme/plain", ".local/share/gptme"), ("gptme/errors", "other")]:
        install(recording, home, place)
        only(home, f"{place}/logs/*").rename(home / place / "logs/work")
    workspace = open_workspace(Places.under(home, {"GPTME_LOGS_HOME": str(home / "other/logs")}))
    assert len({call.task for call in scanned(workspace)}) == 2


def test_the_usual_folder_is_read_on_macos_too(home, places, open_workspace):
    expected = install("gptme/plain", home)
    assert totals_of(scanned(open_workspace(places._replace(system="darwin")))) == expected["totals"]


def test_older_versions_have_the_counts_beside_the_model(home, workspace):
    expected = install("gptme/plain", home)
    records = records_in(path := only(home, CONVERSATION))
    for metadata in (record["metadata"] for record in records if record["role"] == "assistant"):
        metadata |= metadata.pop("usage")
    path.unlink()
    append(path, *records)
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_nudges_are_no_prompts_and_a_failure_has_its_status(home, workspace):
    install("gptme/errors", home)
    calls = scanned(workspace)
    assert [call.prompt for call in calls] == [1, 1, 1, 1, 2, 3, 3, 3]
    assert (calls[4].error, calls[5].duration_ms) == ("400 bad_request", 5172)
    assert {call.folder for call in calls} == {f"{home}/code/shop"}


def test_a_sub_agent_finds_its_parent_after_the_folders_moved(home, workspace):
    install("gptme/subagent", home)
    replace_in(only(home, f"{LOGS}/*/subagent-meta.json"), "/home/dev/.local/share/gptme/logs/", "C:\\\\logs\\\\")
    calls = scanned(workspace)
    parents = {task.parent for task in ledger_tasks(workspace).values() if task.agent}
    assert parents == {calls[0].task}


def test_a_sub_agent_is_not_charged_for_the_conversation_that_it_starts_with(home, workspace):
    expected = install("gptme/plain", home)
    parent = only(home, f"{LOGS}/*").rename(home / LOGS / "work")
    copies = records_in(parent / "conversation.jsonl")
    own = {
        "role": "assistant",
        "timestamp": "2026-12-27",
        "metadata": {"usage": {"input_tokens": 1, "output_tokens": 2}},
    }
    append(home / LOGS / "subagent-left-abcd/conversation.jsonl", *copies, own)
    meta = {"agent_id": "left", "parent_logdir": str(parent), "fork_message_count": len(copies)}
    append(home / LOGS / "subagent-left-abcd/subagent-meta.json", meta)
    calls = scanned(workspace)
    assert totals_of([call for call in calls if call.task.startswith("gptme:work")]) == expected["totals"]
    assert [call.output for call in calls if call.task.startswith("gptme:subagent")] == [2]


def test_the_project_is_in_the_home_that_was_read(tmp_path, open_workspace):
    install("gptme/plain", tmp_path)
    assert {call.folder for call in scanned(open_workspace(Places.under(tmp_path)))} == {f"{tmp_path}/code/shop"}
