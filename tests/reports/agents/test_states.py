import json
import os
import pickle
import shutil

import pytest

from adeusage_tui.core.clock import HOUR_MS, MINUTE_MS
from adeusage_tui.core.processes import Process
from adeusage_tui.reports.agents.board import agents_of, pane_of
from adeusage_tui.sources.claude.activity import context_window
from tests.situations import SITUATIONS
from tests.support import install, ledger_calls

# Where the evidence says less than the screen did. No other situation may differ from the truth.
_UNSEEN_REASONS = {"retrying": None, "window-killed": "exited"}
_UNSEEN_CLEARS = {"claude/cleared", "claude/clean-exit", "codex/clean-exit", "codex/daemon-clean-exit"}
_UNDECIDED = {("codex/daemon-turn-went-on", "permission"): ("unknown", "tool-or-permission")}
_SESSION_FILE, _ROLLOUT = ".claude/sessions/*.json", ".codex/sessions/*/*/*/*.jsonl"


def expected(name, truth):
    reason = "exited" if truth["reason"] == "cleared" and name in _UNSEEN_CLEARS else truth["reason"]
    return _UNDECIDED.get((name, reason), (truth["state"], _UNSEEN_REASONS.get(reason, reason)))


def told(replay):
    return {agent.session: agent.activity[:2] for agent in replay.ask(agents_of)}


def only(replay):
    (agent,) = replay.ask(agents_of)
    return agent


def test_every_recorded_situation_is_here():
    assert len(SITUATIONS) == 47


@pytest.mark.parametrize("name", SITUATIONS)
def test_a_recorded_situation_shows_what_the_screen_showed(replay, name):
    truths = replay.add(name)
    assert told(replay) == {truth["session"]: expected(name, truth) for truth in truths}
    assert all(0 <= replay.now - agent.activity.since < 4 * MINUTE_MS for agent in replay.ask(agents_of))


@pytest.mark.parametrize("system", ["darwin", "win32"])
@pytest.mark.parametrize("name", SITUATIONS)
def test_without_start_ticks_or_tmux_only_a_codex_prompt_is_in_doubt(replay, name, system):
    truths, table = replay.add(name), replay.table
    table.system, table.tmux_panes = (system, "", ""), []
    table.running = {pid: process._replace(start_ticks="") for pid, process in table.running.items()}
    for path in replay.places.home.glob(_SESSION_FILE):
        other = {"pidDomain": system, "procStart": "Sat Dec 26 10:19:12 2026"}
        path.write_text(json.dumps(json.loads(path.read_text()) | other))
    wanted = {truth["session"]: expected(name, truth) for truth in truths}
    if name.startswith("codex"):
        wanted = {
            key: ("unknown", "tool-or-permission") if one[1] == "permission" else one for key, one in wanted.items()
        }
    assert told(replay) == wanted


@pytest.mark.parametrize("reused", [{"start_ticks": "299999"}, {"start_ticks": "", "started_at": 1798280338000}])
def test_a_pid_that_went_to_another_program_is_no_sign_of_life(replay, reused):
    replay.add("claude/tool-running")
    replay.table.running[2723] = replay.table.running[2723]._replace(**reused)
    assert only(replay).activity[:2] == ("ended", "killed")
    assert replay.ask(lambda view: pane_of(view, only_task(replay))) is None


def only_task(replay):
    return f"claude:{json.loads(next(replay.places.home.glob(_SESSION_FILE)).read_text())['sessionId']}"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("pid:[4026531836]", "pid:[4026532999]", ("unknown", "elsewhere")),
        ("0" * 32, "a" * 32, ("unknown", "elsewhere")),
        ('"busy"', '"pondering"', ("unknown", None)),
        ('"status":"busy",', "", ("unknown", None)),
        ('"status":"busy"', '"status":"waiting","waitingFor":"a new kind"', ("waiting", None)),
    ],
)
def test_what_claude_codes_file_does_not_prove_is_unknown(replay, old, new, shown):
    replay.add("claude/tool-running")
    replay.edit(_SESSION_FILE, old, new)
    assert only(replay).activity[:2] == shown


def test_a_half_written_session_file_does_not_end_its_agent(replay):
    replay.add("claude/tool-running")
    assert only(replay).activity.state == "working"
    next(replay.places.home.glob(_SESSION_FILE)).write_text('{"pid":27')
    assert only(replay).activity.state == "working"


@pytest.mark.parametrize(
    ("name", "pattern", "old", "new", "folder"),
    [
        ("claude/tool-running", ".claude/projects/*/*.jsonl", "2.1.358", "2.1.90", ".claude/sessions"),
        ("codex/tool-running", _ROLLOUT, "0.177.3", "0.120.0", ".codex/thread-writer-locks"),
    ],
)
def test_a_release_that_leaves_no_proof_of_life_is_neither_working_nor_ended(replay, name, pattern, old, new, folder):
    replay.add(name)
    replay.edit(pattern, old, new)
    shutil.rmtree(replay.places.home / folder)
    assert only(replay).activity.state == "unknown"


def test_a_rollout_is_found_under_another_day(replay):
    replay.add("codex/question")
    (replay.places.home / ".codex/sessions/2026").rename(replay.places.home / ".codex/sessions/2025")
    assert only(replay).activity[:2] == ("waiting", "question")


def test_hidden_lock_holders_leave_codex_unknown(replay):
    replay.add("codex/tool-running")
    replay.table.holders = None
    assert only(replay).activity[:2] == ("unknown", "mid-turn")


@pytest.mark.parametrize("text", ["", '{"pid":27', '{"pid":2723,"session":{"id":"new shape"}}'])
def test_a_session_file_that_was_never_readable_ends_no_agent_while_its_pid_lives(replay, text):
    replay.add("claude/tool-running")
    next(replay.places.home.glob(_SESSION_FILE)).write_text(text)
    assert only(replay).activity.state == "unknown"
    del replay.table.running[2723]
    assert only(replay).activity.state == "ended"


@pytest.mark.parametrize(("cli", "name"), [("claude", "sessions"), ("codex", "thread-writer-locks")])
def test_a_folder_that_is_closed_to_us_ends_no_agent(replay, monkeypatch, cli, name):
    replay.add(f"{cli}/tool-running")
    closed, access = replay.places.home / f".{cli}" / name, os.access
    for path in closed.iterdir():  # made up, since no mode stops root
        path.unlink()
    monkeypatch.setattr(os, "access", lambda path, mode: path != closed and access(path, mode))
    assert only(replay).activity.state == "unknown"


def test_a_lock_in_a_shared_folder_may_be_held_out_of_sight(replay):
    replay.add("codex/killed")
    replay.table.has_shared_folders = True
    assert only(replay).activity[:2] == ("unknown", "elsewhere")


def test_a_codex_that_writes_on_without_a_holder_was_not_killed(replay):
    replay.add("codex/killed")
    assert only(replay).activity[:2] == ("ended", "killed")
    with next(replay.places.home.glob(_ROLLOUT)).open("a") as file:
        file.write(json.dumps({"timestamp": replay.now, "type": "event_msg", "payload": {"type": "x"}}) + "\n")
    assert only(replay).activity[:2] == ("unknown", "elsewhere")


def test_a_program_that_has_asked_no_model_is_no_agent(replay):
    replay.add("claude/start")
    replay.edit(_SESSION_FILE, '"entrypoint":"cli"', '"entrypoint":"sdk-cli"')
    assert told(replay) == {}


def test_an_approved_tool_is_work_once_the_title_spins(replay):
    replay.add("codex/permission-prompt")
    replay.table.tmux_panes = [replay.table.tmux_panes[0]._replace(title="⠙ Tidy the parser | parser")]
    assert only(replay).activity.state == "working"


def test_age_ends_no_living_agent_and_an_ended_one_goes_after_an_hour(replay):
    (alive,), (dead,) = replay.add("claude/tool-running"), replay.add("codex/killed")
    replay.now += 50 * MINUTE_MS
    assert told(replay).keys() == {alive["session"], dead["session"]}
    replay.now += 30 * HOUR_MS
    assert told(replay) == {alive["session"]: ("working", None)}
    del replay.table.running[alive["pid"]]
    assert only(replay).activity[:3] == ("ended", "killed", replay.now)


def test_a_claude_code_that_left_after_a_long_rest_ended_when_it_left(replay):
    replay.add("claude/turn-finished")
    shutil.rmtree(replay.places.home / ".claude/sessions")
    started_at, replay.now = replay.now - MINUTE_MS, replay.now + 5 * HOUR_MS
    left_at, (path,) = replay.now - MINUTE_MS, replay.places.home.glob(".claude/projects/*/*.jsonl")
    os.utime(path, ns=(left_at * 10**6,) * 2)
    assert told(replay) == {}
    with path.open("a") as file:
        file.write(json.dumps({"type": "cost-state", "startTime": started_at, "totalDuration": left_at - started_at}))
        file.write("\n")
    os.utime(path, ns=(left_at * 10**6,) * 2)
    assert only(replay).activity[:3] == ("ended", "exited", left_at)


def test_those_that_need_the_user_come_first(replay):
    for name in ("claude/killed", "claude/tool-running", "codex/turn-finished", "claude/api-error", "codex/question"):
        replay.add(name)
    replay.add("claude/permission-prompt")
    assert [one[1] for one in told(replay).values()] == [
        "permission",
        "question",
        "error",
        "turn-ended",
        None,
        "killed",
    ]


@pytest.mark.parametrize(
    ("name", "reset_s"), [("claude/limit-reached", 1798287833), ("codex/limit-reached", 1798289629)]
)
def test_a_limit_has_its_reset(replay, name, reset_s):
    replay.add(name)
    assert only(replay).activity.resets_at == 1000 * reset_s


@pytest.mark.parametrize(
    ("name", "window"),
    [("claude/turn-finished", 200_000), ("claude/window-1m", 1_000_000), ("codex/turn-finished", 258_400)],
)
def test_the_context_is_the_last_calls_in_the_models_window(replay, name, window):
    replay.add(name)
    last = ledger_calls(replay.open())[-1]
    assert only(replay).fill[:2] == (last.prompt_tokens + last.output * name.startswith("codex"), window)


def test_codexs_percentage_is_the_one_that_it_shows_itself(replay):
    replay.add("codex/turn-finished")
    replay.edit(_ROLLOUT, '"total_tokens":12468', '"total_tokens":165407')
    assert round(100 * (1 - only(replay).fill.used)) == 38


@pytest.mark.parametrize(
    ("model", "requested", "tokens", "window"),
    [
        ("claude-opus-5-6", "claude-opus-5-6", 9, 1_000_000),
        ("claude-opus-4-7", "claude-opus-4-7", 9, 1_000_000),
        ("claude-haiku-5-5", None, 9, 1_000_000),
        ("claude-haiku-4-5-20251001", None, 9, 200_000),
        ("claude-sonnet-4-20250514", "claude-sonnet-4-20250514", 9, 200_000),
        ("claude-opus-4-6", None, 9, 0),
        ("claude-opus-4-6", None, 200_001, 1_000_000),
        ("claude-opus-9", "claude-opus-9", 9, 0),
        ("glm-5", "glm-5", 9, 0),
    ],
)
def test_a_window_is_never_guessed(model, requested, tokens, window):
    assert context_window(model, requested, tokens) == window


def test_a_compaction_leaves_the_context_and_its_cache_unknown_until_the_next_call(replay):
    replay.add("claude/turn-finished")
    assert only(replay).fill.tokens
    assert only(replay).last_call.warm_until > replay.now
    with next(replay.places.home.glob(".claude/projects/*/*.jsonl")).open("a") as file:
        file.write('{"type":"system","subtype":"compact_boundary"}\n')
    assert (only(replay).fill.used, only(replay).last_call.warm_until) == (None, 0)


def test_the_start_of_a_long_turn_is_found_behind_large_lines(replay):
    replay.add("codex/model-answering")
    with next(replay.places.home.glob(_ROLLOUT)).open("a") as file:
        file.write(
            (json.dumps({"type": "response_item", "payload": {"type": "reasoning", "x": "x" * 99_999}}) + "\n") * 9
        )
    assert only(replay).activity.state == "working"


@pytest.mark.parametrize(
    ("name", "panes"),
    [
        ("claude/permission-prompt", ["%0"]),
        ("claude/resumed-after-kill", ["%1"]),
        ("codex/resumed-after-kill", ["%1"]),
        ("codex/killed", [None]),
        ("codex/daemon-two-panes", ["%0", None]),  # the titles are alike, but only one asks
        ("codex/daemon-exit-busy", [None]),
        ("codex/daemon-turn-went-on", [None, None]),
    ],
)
def test_a_pane_is_named_only_where_it_is_certain(replay, name, panes):
    replay.add(name)
    tasks = [agent.task for agent in replay.ask(agents_of)]
    assert replay.ask(lambda view: [pane_of(view, task) for task in tasks]) == panes


def test_the_daemons_threads_are_told_apart_by_their_names(replay):
    asking, busy = (truth["session"] for truth in replay.add("codex/daemon-two-panes"))
    names = [{"id": asking, "thread_name": "Tidy the parser"}, {"id": busy, "thread_name": "Add a lexer"}]
    (replay.places.home / ".codex/session_index.jsonl").write_text("".join(f"{json.dumps(one)}\n" for one in names))
    replay.table.tmux_panes[1] = replay.table.tmux_panes[1]._replace(title="⠙ Add a lexer | parser")
    assert replay.ask(lambda view: [pane_of(view, f"codex:{one}") for one in (asking, busy)]) == ["%0", "%1"]


def test_a_helper_of_another_codex_is_no_window_of_the_daemon(replay):
    asking = replay.add("codex/daemon-two-panes")[0]["session"]
    (own,) = replay.add("codex/permission-prompt")
    replay.table.running[7], replay.table.names[7] = Process(7, own["pid"]), "codex-code-mode-host"
    assert told(replay)[asking] == ("waiting", "permission")


def test_no_title_or_prompt_is_kept(replay):
    replay.add("codex/permission-prompt")
    replay.add("claude/permission-prompt")
    replay.edit(_SESSION_FILE, "Tidy the checkout page", "CANARY-NAME")
    kept = pickle.dumps([agent._replace(last_call=None, origin=None) for agent in replay.ask(agents_of)])
    assert b"CANARY" not in kept
    assert b"Action Required" not in kept


@pytest.mark.parametrize(
    ("recording", "shown"),
    [
        ("copilot/plain", ("ended", "exited")),
        *((f"{cli}/plain", ("unknown", "turn-ended")) for cli in ("gemini", "grok", "opencode", "pi", "qwen")),
        ("opencode/v2-plain", ("unknown", "turn-ended")),
        ("droid/plain", ("unknown", "turn-ended")),
        ("openhands/plain", ("unknown", "turn-ended")),
        ("openhands/errors", ("stopped", "error")),
    ],
)
def test_other_clis_say_what_their_files_allow(replay, recording, shown):
    install(recording, replay.places.home)
    replay.now = ledger_calls(replay.open())[-1].at + MINUTE_MS
    assert only(replay).activity[:2] == shown
    assert only(replay).fill.window == {"qwen/plain": 1_000_000, "copilot/plain": 922_000}.get(recording, 0)


@pytest.mark.parametrize(
    ("recording", "pattern", "last", "shown"),
    [
        ("grok/plain", "**/events.jsonl", "permission_requested", ("waiting", "permission")),
        ("grok/plain", "**/events.jsonl", "permission_resolved", ("unknown", "mid-turn")),
        ("grok/errors", "**/events.jsonl", '"outcome":"error"', ("stopped", "error")),
        ("pi/errors", "**/*.jsonl", '"stopReason":"error"', ("stopped", "error")),
        ("pi/plain", "**/*.jsonl", '"toolUse"', ("unknown", "mid-turn")),
        ("droid/plain", "**/*.jsonl", '"tool_use"', ("unknown", "mid-turn")),
        ("copilot/errors", "**/events.jsonl", '"session.error"', ("stopped", "error")),
        ("copilot/plain", "**/events.jsonl", '"assistant.turn_end"', ("unknown", "mid-turn")),
        ("gemini/plain", "**/chats/*.jsonl", '"toolCalls"', ("unknown", "mid-turn")),
        ("qwen/plain", "**/chats/*.jsonl", '"functionCall"', ("unknown", "mid-turn")),
    ],
)
def test_a_turn_that_is_cut_short_is_never_working(replay, recording, pattern, last, shown):
    install(recording, replay.places.home)
    replay.now = ledger_calls(replay.open())[-1].at + MINUTE_MS
    (path,) = replay.places.home.glob(pattern)
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(lines[: 1 + next(at for at, line in enumerate(lines) if last in line)]), encoding="utf-8")
    assert only(replay).activity[:2] == shown


@pytest.mark.parametrize(
    ("recording", "pattern", "change", "shown"),
    [
        ("droid/plain", "**/*.jsonl", ('"completed"', '"model_request_rejected"'), ("stopped", "error")),
        ("droid/plain", "**/*.jsonl", ('"completed"', '"cancelled"'), ("unknown", "interrupted")),
        ("openhands/plain", "**/base_state.json", ('"finished"', '"running"'), ("unknown", "mid-turn")),
    ],
)
def test_a_clis_own_word_on_a_turn_is_no_proof_of_life(replay, recording, pattern, change, shown):
    install(recording, replay.places.home)
    replay.now = ledger_calls(replay.open())[-1].at + MINUTE_MS
    (path,) = replay.places.home.glob(pattern)
    path.write_text(path.read_text(encoding="utf-8").replace(*change), encoding="utf-8")
    assert only(replay).activity[:2] == shown
