"""What holds for both readers, on every recording."""

import json
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict

from adeusage_tui.sources.claude import SOURCE as CLAUDE
from adeusage_tui.sources.codex import SOURCE as CODEX
from tests.sources.feeding import Fed, as_line, recorded_files
from tests.support import install, ledger_calls, ledger_tasks, recordings

ALL = recordings("claude", "codex")
TOKENS = ("input", "cacheRead", "cacheWrite", "cacheWrite1h", "output", "reasoning")


def feed(recording, files, restart=False):
    return Fed(CLAUDE if recording.startswith("claude") else CODEX, files, restart)


@pytest.mark.parametrize("recording", ALL)
def test_each_call_is_as_billed_and_in_its_task(recording, home, workspace):
    expected = install(recording, home)
    workspace.scan()
    calls, tasks = ledger_calls(workspace), ledger_tasks(workspace)

    def got(call):
        task = tasks[call.task]
        parent = tasks[task.parent].agent if task.parent else ""
        counts = (call.input, call.cache_read, call.cache_write, call.cache_write_1h, call.output, call.reasoning)
        return task.session, task.agent, parent, call.model, call.truncated, call.searches, call.speed, *counts

    def billed(call):
        place = (call["session"], call["agent"] or "", call["parent_agent"] or "")
        extras = (call["truncated"], call.get("web_searches", 0), "fast" if call.get("speed") == "fast" else "")
        return *place, call["model"], *extras, *(call[name] for name in TOKENS)

    assert sorted(got(call) for call in calls if call.calls) == sorted(
        billed(call) for call in expected["calls"] if call["in_transcript"]
    )
    assert sum(bool(call.error) for call in calls) == expected["errors"]
    assert all(tasks[call.task].started_at and tasks[call.task].folder for call in calls)


@pytest.mark.parametrize("recording", ALL)
def test_restarts_and_the_order_of_files_change_nothing_and_store_no_text(recording):
    files = recorded_files(recording)
    in_pieces = feed(recording, dict(reversed(files.items())), restart=True)
    assert in_pieces.outcome == feed(recording, files).outcome
    assert not in_pieces.skipped
    assert "CANARY" not in "".join(in_pieces.stored)


def respelled(line):
    """Keys in reverse, spaces, another zone, an unknown field and a Windows line end."""
    record = json.loads(line, object_pairs_hook=lambda pairs: dict([("novel", [None]), *reversed(pairs)]))
    if "timestamp" in record:
        moment = datetime.fromisoformat(record["timestamp"]).astimezone(timezone(timedelta(hours=5.5)))
        record["timestamp"] = moment.isoformat(" ")
    return json.dumps(record).encode() + b"\r\n"


def without_sizes(call):
    """Some items are measured as they are spelled, and an unmarked copy is told by the order of its keys."""
    return {**asdict(call), "items": [word[0] for word in call.items.split() if word[0] != "F"]}


def with_broken_text(line):
    return line.replace(b"CANARY-", b"\xff\\ud83d-")


@pytest.mark.parametrize("rewrite", [respelled, with_broken_text])
@pytest.mark.parametrize("recording", ALL)
def test_lines_written_another_way_give_the_same_calls(recording, rewrite):
    files = recorded_files(recording)
    clean = feed(recording, files)
    other = feed(recording, {path: list(map(rewrite, lines)) for path, lines in files.items()})
    assert (other.readings, other.skipped) == (clean.readings, [])
    if recording == "claude/v2.0.77-fork-of-fork":  # only the order of keys tells whose these calls are
        assert other.each("key", "at", "input", "output") == clean.each("key", "at", "input", "output")
    else:
        assert list(map(without_sizes, other.calls)) == list(map(without_sizes, clean.calls))


FUZZED = [
    *("claude/" + name for name in ("compact", "limit-reached", "advisor-iteration", "api-errors")),
    *("claude/" + name for name in ("v1.0.128-subagent", "v2.1.70-subagent", "v2.1.70-api-errors", "fork")),
    *("codex/" + name for name in ("errors", "v0.145-subagent", "model-switch-compacts", "weekly-only", "plain")),
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9) | st.just(10**30),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "usage", "x"]), inner),
    max_leaves=3,
)


def slots(value):
    """Every place in a record that holds a value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@given(st.sampled_from(FUZZED), VALUES, st.randoms(use_true_random=True))
def test_any_value_in_any_field_is_read_or_skipped_wherever_the_reader_restarts(recording, value, random):
    files = recorded_files(recording)
    for lines in files.values():
        for index in random.sample(range(len(lines)), len(lines) // 2):
            record = json.loads(lines[index])
            holder, key = random.choice(list(slots(record)))
            holder[key] = value
            lines[index] = as_line(record)
    whole = feed(recording, files)
    assert whole.outcome == feed(recording, files, restart=True).outcome
    assert all(0 <= call.input < 2**63 and call.duration_ms >= -1 for call in whole.calls)


@given(st.sampled_from(FUZZED), st.randoms(use_true_random=True))
def test_a_cut_off_line_is_counted_and_costs_nothing_else(recording, random):
    files = recorded_files(recording)
    clean = feed(recording, files)
    lines = max(files.values(), key=len)
    line = random.choice(lines)
    lines.insert(random.randrange(len(lines)), line[: random.randrange(1, len(line) - 2)].rstrip(b"}") + b"\n")
    damaged = feed(recording, files)
    assert (damaged.calls, len(damaged.skipped)) == (clean.calls, 1)
