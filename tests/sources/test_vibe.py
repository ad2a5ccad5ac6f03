import json
import shutil

import pytest

from tests.sources.others import billed, only, replace_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks


def test_a_running_turn_counts_call_by_call_and_once(home, workspace):
    expected = install("vibe/plain", home)
    current = only(home, ".vibe/logs/session/unified/*/CURRENT")
    older, newer = sorted(current.with_name("generations").iterdir())
    # Back to before the last turn. The recording has left out the older generation's runtime state.
    runtime = json.loads((newer / "runtime-state.json").read_bytes())
    del runtime["provider_operations"][2:]
    (older / "runtime-state.json").write_text(json.dumps(runtime), encoding="utf-8")
    replace_in(current, newer.name, older.name)
    journal, empty = sorted(current.with_name("journal").iterdir())
    empty.unlink()
    lines, seen = journal.read_bytes().splitlines(True), []
    for length in range(len(lines) + 1):
        journal.write_bytes(b"".join(lines[:length]))
        if (totals := totals_of(scanned(workspace))) not in seen:
            seen.append(totals)
    assert seen == [billed(expected["calls"][:number]) for number in (2, 3, 4)]
    replace_in(current, older.name, newer.name)
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_a_failure_has_its_turns_time_and_status(home, workspace):
    install("vibe/errors", home)
    assert [(call.at, call.error) for call in scanned(workspace) if call.error] == [
        (1798279746013, "400 model_stream_failed")
    ]


def test_sub_agents_have_the_names_they_were_given(home, workspace):
    install("vibe/subagent", home)
    scanned(workspace)
    assert {task.title for task in ledger_tasks(workspace).values()} == {"", "left", "right"}


@pytest.mark.parametrize(("recording", "approximate"), [("vibe/v2-plain", True), ("vibe/plain", False)])
def test_only_version_2_has_approximate_dates(recording, approximate, home, workspace):
    install(recording, home)
    assert {call.approximate_date for call in scanned(workspace)} == {approximate}


@pytest.mark.parametrize("goes_on_with_the_sum", [True, False])
def test_a_rewind_or_fork_in_version_2_adds_only_its_own_call(goes_on_with_the_sum, home, workspace):
    expected = install("vibe/v2-plain", home)["totals"]
    parent = only(home, ".vibe/logs/session/session_*")
    child = shutil.copytree(parent, parent.with_name("session_20261226_110000_11111111"))
    meta = json.loads((child / "meta.json").read_bytes())
    own = {"steps": 2, "session_prompt_tokens": 50, "session_completion_tokens": 7, "session_cached_tokens": 0}
    stats = {name: count + meta["stats"][name] * goes_on_with_the_sum for name, count in own.items()}
    meta |= {"session_id": "11111111-0", "parent_session_id": meta["session_id"], "stats": stats}
    (child / "meta.json").write_text(json.dumps(meta), encoding="utf-8")
    kept = (parent / "messages.jsonl").read_bytes().splitlines(True)[:4]
    (child / "messages.jsonl").write_bytes(b"".join(kept) + b'{"role":"user"}\n{"role":"assistant"}\n')
    totals = totals_of(scanned(workspace))
    assert [totals[name] - expected[name] for name in ("calls", "input", "output")] == [1, 50, 7]


def test_the_config_moves_the_sessions(home, open_workspace):
    expected = install("vibe/plain", home)
    shutil.move(home / ".vibe/logs/session", home / "elsewhere")
    (home / ".vibe/config.toml").write_text('[session_logging]\nsave_dir = "~/elsewhere"', encoding="utf-8")
    assert totals_of(scanned(open_workspace())) == expected["totals"]


def test_a_renamed_sum_is_reported(home, workspace):
    install("vibe/plain", home)
    for path in home.rglob("projection-state.json"):
        replace_in(path, '"tokenUsage"', '"usage"')
    assert scanned(workspace) == []
    assert [reason for _, reason in skips(workspace)] == ["missing or impossible value at tokenUsage"]


@pytest.mark.parametrize("recording", ["vibe/plain", "vibe/v2-plain"])
@pytest.mark.parametrize(("model", "basis"), [("claude-sonnet-4-5", "family"), ("gpt-4.1", "exact")])
def test_a_model_whose_cache_writes_pass_for_input_is_an_estimate(recording, model, basis, home, cli):
    install(recording, home)
    for path in (*home.rglob("meta.json"), *home.rglob("runtime-state.json")):
        replace_in(path, "devstral-medium-latest", model)
    assert [row["priceBasis"] for row in cli("summary", "--period", "all", "--json")["models"]] == [basis]
