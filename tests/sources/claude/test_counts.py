"""Counts that are guesses, wrong or incomplete, and what Claude Desktop writes."""

import pytest

from adeusage_tui.sources.claude import SOURCE
from tests.lines import answer as plain_answer
from tests.lines import append
from tests.sources.claude.test_transcript import REAL_ID, answer, line, read, recorded, user
from tests.sources.feeding import Fed
from tests.sources.others import scanned, skips

GATEWAY_ID = "msg_8671913f13ca07e82d0b363c3dd9a2b9"


def counts(fresh=0, cached=0, written=0, output=0, **more):
    cache = {"cache_read_input_tokens": cached, "cache_creation_input_tokens": written}
    return {"input_tokens": fresh, "output_tokens": output, **cache, **more}


@pytest.mark.parametrize("stop", ["end_turn", None])
@pytest.mark.parametrize("parent", ["u1", "a tool's result"])
def test_measured_counts_replace_a_gateways_guess(stop, parent):
    guess = answer(1, GATEWAY_ID, None, counts(50_000))
    fed = read(guess, answer(2, GATEWAY_ID, stop, counts(2_000, 48_000, 0, 300), parentUuid=parent))
    assert fed.each("input", "cache_read", "output", "shortfall") == [(2_000, 48_000, 300, "")]


def test_a_guess_that_is_repeated_with_one_token_of_output_is_still_a_guess():
    usages = [(None, counts(50_000)), (None, counts(50_000, output=1)), ("end_turn", counts(2_000, 48_000, 0, 300))]
    fed = read(*(answer(n, GATEWAY_ID, stop, usage, parentUuid=f"u{n - 1}") for n, (stop, usage) in enumerate(usages)))
    assert fed.each("input", "cache_read", "output") == [(2_000, 48_000, 300)]


@pytest.mark.parametrize(
    ("output", "category", "billed"), [(600, "cyber", True), (0, "bio", True), (0, "cyber", False), (0, None, False)]
)
def test_an_attempt_before_a_fallback_is_a_call_if_it_is_billed(output, category, billed):
    first = counts(10, 70_000, 10_000, output, type="message", model="fable")
    second = counts(10, 80_000, 0, 2_000, type="fallback_message", model="opus")
    record = answer(1, usage=counts(10, 80_000, 0, 2_000, iterations=[first, second]))
    record["message"]["content"] = [{"type": "fallback", "trigger": {"category": category}}]
    wanted = [("fable", 10_000, output)] * billed + [("opus", 0, 2_000)]
    assert sorted(read(record).each("model", "cache_write", "output")) == wanted


@pytest.mark.parametrize("fields", [{"requestId": "req_1"}, {}])
def test_a_repeat_with_zeros_changes_nothing(fields):
    split = {"cache_creation": {"ephemeral_1h_input_tokens": 900}}
    fed = read(answer(1, usage=counts(2, 0, 900, 50, **split), **fields), answer(2, usage=counts(**split), **fields))
    assert (fed.each("cache_write_1h", "output", "shortfall"), fed.skipped) == ([(900, 50, "")], [])


@pytest.mark.parametrize("wrong", [-5, 10**15, None])
def test_a_wrong_count_costs_only_itself(wrong):
    fed = read(answer(1, usage=counts(wrong, 700, 0, 400)))
    assert (fed.each("input", "cache_read", "output", "shortfall"), fed.skipped) == ([(0, 700, 400, "wrong-count")], [])


@pytest.mark.parametrize(
    ("name", "outputs"),
    [("v2.1.70-plain", [3]), ("v1.0.128-plain", [1]), ("broken-stream", [2, 3]), ("plain", []), ("max-tokens", [])],
)
def test_output_that_the_mock_billed_higher_is_a_lower_bound(name, outputs):
    assert [call.output for call in recorded(name).calls if call.shortfall == "output"] == outputs


def test_a_recap_marks_the_call_before_it():
    assert read(answer(1), line("system", 2, subtype="away_summary")).each("shortfall") == ["later-call"]


def test_a_command_is_a_prompt_if_the_model_answers_it():
    command, woken = user(3, "<command-name>/goal</command-name>"), user(4, "<task-notification>")
    assert read(command, user(4, "work on it", isMeta=True), answer(5)).each("prompt") == [1]
    assert read(user(1), answer(2), command, woken, answer(5, "b")).each("prompt") == [1, 1]


def test_an_unmarked_copy_leaves_the_calls_with_their_session():
    both = [user(2), answer(3)]
    copy = [line("queue-operation", 8, "a"), *({**one, "sessionId": "a"} for one in both), answer(9, "b", session="a")]
    assert read(line("queue-operation", 1), *both, a=copy).each("task") == ["claude:s", "claude:a"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("entrypoint", "title", "kept"),
    [("claude-desktop", "Tax", "Tax"), ("cli", "Tax", ""), ("claude-desktop", "my prompt (Branch)", "")],
)
def test_only_claude_desktop_names_a_session_on_its_title_lines(entrypoint, title, kept, is_first):
    lines = [
        {"type": "custom-title", "customTitle": title, "sessionId": "s"},
        answer(1, REAL_ID, entrypoint=entrypoint),
    ]
    assert Fed(SOURCE, {"s.jsonl": lines[:: 1 if is_first else -1]}).tasks["claude:s"].title == kept


def test_a_title_of_an_unknown_writer_is_not_saved_with_the_readers_state():
    fed = Fed(SOURCE, {"s.jsonl": [{"type": "custom-title", "customTitle": "CANARY-PROMPT", "sessionId": "s"}]})
    assert fed.stored
    assert "CANARY" not in repr(fed.stored)


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", ".config"),
        ("darwin", "Library/Application Support"),
        ("win32", "AppData/Roaming"),
        ("win32", "AppData/Local/Packages/Claude_pzs8/LocalCache/Roaming"),
    ],
)
def test_cowork_is_found_on_each_system(system, folder, home, places):
    projects = home / folder / "Claude/local-agent-mode-sessions/a/b/local_c/.claude/projects"
    projects.mkdir(parents=True)
    assert projects in SOURCE.transcript_folders(home / ".claude", places._replace(system=system, env={}))


def test_cowork_follows_the_config_folder_on_linux(home, places):
    projects = home / "moved/Claude/local-agent-mode-sessions/a/b/local_c/.claude/projects"
    projects.mkdir(parents=True)
    moved = places._replace(env={"XDG_CONFIG_HOME": str(home / "moved")})
    assert projects in SOURCE.transcript_folders(home / ".claude", moved)


def test_cowork_and_xcode_count_but_not_the_audit_copy(home, workspace):
    task = ".config/Claude/local-agent-mode-sessions/a/b/local_c"
    append(home, plain_answer(1, output=1), place=f"{task}/.claude")
    append(home, plain_answer(2, output=2), place="Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig")
    (home / task / "audit.jsonl").write_bytes(plain_answer(3))
    assert sorted(call.output for call in scanned(workspace)) == [1, 2]


@pytest.mark.parametrize(("before", "calls", "skipped"), [(slice(-1), 2, 0), (slice(25), 1, 1)])
def test_a_record_is_read_although_the_one_before_it_lacks_its_end(before, calls, skipped, home, workspace):
    append(home, plain_answer(1)[before], b"\0\0", plain_answer(2))
    assert (len(scanned(workspace)), len(skips(workspace))) == (calls, skipped)
