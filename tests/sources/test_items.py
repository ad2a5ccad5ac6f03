"""What the readers note of the things that enter a conversation."""

import pytest

from adeusage_tui.core import items
from adeusage_tui.core.fields import MAX_TEXT
from adeusage_tui.sources.registry import SOURCES
from tests.sources.feeding import Fed, as_line

AT, AT_MS = "2026-12-01T10:00:00.000Z", 1_796_119_200_000


def entries_of(provider, lines, **options):
    """Those of each call, which must be the same when the reader restarts at each line."""
    files = {"rollout.jsonl": lines}
    whole, in_pieces = (Fed(SOURCES[provider], files, restart, **options) for restart in (False, True))
    assert (whole.calls, whole.skipped) == (in_pieces.calls, [])
    assert "SECRET" not in "".join(in_pieces.stored)
    return [items.unpacked(call.items, call.item_names) for call in sorted(whole.calls, key=lambda call: call.input)]


def answer(number, *tools, **fields):
    content = [
        {"type": "tool_use", "id": f"t{n}", "name": name, "input": given} for n, (name, given) in enumerate(tools)
    ]
    usage = {"input_tokens": number, "output_tokens": 5}
    message = {"id": f"m{number}", "model": "m", "content": content, "stop_reason": "end", "usage": usage, **fields}
    return {"type": "assistant", "message": message, "timestamp": AT, "sessionId": "s", "uuid": f"a{number}"}


def said(content, **fields):
    message = {"role": "user", "content": content}
    return {"parentUuid": None, "type": "user", "message": message, "uuid": "u" * 36, "timestamp": AT, **fields}


def results(*contents):
    return said([{"tool_use_id": f"t{n}", "type": "tool_result", "content": one} for n, one in enumerate(contents)])


def attached(kind, **fields):
    return {"type": "attachment", "attachment": {"type": kind, **fields}}


def after_first(*lines, tools=()):
    return entries_of("claude", [said("SECRET"), answer(1, *tools), *lines, answer(2)])[1]


def sorts(entries):
    return [(letter, name) for letter, _, name in entries]


def test_claude_results_are_named_by_their_calls_and_measured_without_their_echo():
    tools = [("Bash", {"command": "SECRET"}), ("mcp__my_docs__find", {}), ("Read", {})]
    line = results("é\n" * 50, [{"type": "text", "text": "SECRET"}], [{"type": "image", "source": {"data": "A" * 999}}])
    got = after_first({**line, "toolUseResult": "x" * 5000}, tools=tools)
    assert got == [("t", 150, "Bash"), ("m", 6, "my_docs"), ("t", 0, "Read"), ("i", 1, "")]
    assert after_first({**results("x" * 70), "toolUseResult": "x" * 70}, tools=tools[:1]) == [("t", 70, "Bash")]


def test_claude_skills_come_by_a_tool_or_by_a_command():
    by_tool = [results("Launching"), said("SECRET" * 10, isMeta=True, sourceToolUseID="t0")]
    tools = [("Skill", {"skill": "pdf", "args": "SECRET"})]
    assert after_first(*by_tool, tools=tools) == [("k", 9, "pdf"), ("k", 60, "pdf")]
    command = said("<command-message>ship</command-message><command-name>/ship</command-name>SECRET")
    assert sorts(after_first(command, said("SECRET", isMeta=True))) == [("F", ""), ("u", ""), ("k", "ship")]


@pytest.mark.parametrize("words", ["/home/SECRET/SKILL.md", "C:\\SECRET", "SECRET is a sentence", "SECRET" * 20])
def test_what_a_model_puts_in_the_place_of_a_name_is_not_kept(words):
    assert sorts(after_first(results("a", "b"), tools=[(words, {}), ("Skill", {"skill": words})])) == [
        ("t", ""),
        ("k", ""),
    ]
    assert entries_of("codex", [*ran(words, "text"), count(1), count(2)])[1] == [("t", 4, "")]


def test_a_claude_skill_that_did_not_start_has_no_name():
    refused = said([{"tool_use_id": "t0", "type": "tool_result", "content": "Unknown skill", "is_error": True}])
    assert after_first(refused, tools=[("Skill", {"skill": "notes.txt"})]) == [("t", 13, "Skill")]


@pytest.mark.parametrize(("line", "fields"), [("- SECRET.env: never", {}), ("- deploys: never", {"names": ["pdf"]})])
def test_a_list_within_a_claude_skills_description_names_no_skill(line, fields):
    listing = attached("skill_listing", content=f"- pdf: Not for:\n{line}", **fields)
    assert sorts(after_first(listing)) == [("a", "pdf"), ("l", "")]


def test_claude_attachments_count_only_if_they_were_sent():
    got = after_first(
        attached("hook_success", content="SECRET", hookEvent="Stop"),
        attached("hook_additional_context", content=["SECRET"], hookEvent="SessionStart"),
        attached("nested_memory", path="/SECRET/CLAUDE.md"),
        attached("skill_listing", content="- pdf: SECRET\n  more: SECRET\n- team:ship: SECRET"),
        attached("mcp_instructions_delta", addedNames=["claude.ai Mail"], addedBlocks=["SECRET"]),
        attached("deferred_tools_delta", addedNames=["WebFetch", "mcp__claude_ai_Mail__send"]),
        {**attached("date"), "rendered": [{"content": "SECRET"}]},
        attached("session_context"),
    )
    offers = [("a", "pdf"), ("a", "team:ship"), ("b", "claude_ai_Mail"), ("b", "claude_ai_Mail")]
    assert [sort for sort in sorts(got) if sort[0] != "l"] == [("h", "SessionStart"), ("y", ""), *offers, ("n", "")]


def test_claude_marks_a_rewind_a_miss_and_an_output_that_is_not_final():
    lines = [answer(1), said("a", parentUuid="a1"), answer(2, stop_reason=None), said("b", parentUuid="a1")]
    miss = answer(3, diagnostics={"cache_miss_reason": {"type": "tools_changed"}})
    first, _, last = entries_of("claude", [*lines, miss])
    assert (first, last) == ([("B", 0, "")], [("R", 0, ""), ("F", AT_MS, ""), ("u", 1, ""), ("U", 0, ""), ("C", 2, "")])


def test_claude_line_ends_change_no_size():
    lines = [as_line(line) for line in (answer(1, ("Bash", {})), results("two\nlines"), answer(2))]
    assert entries_of("claude", [line.replace(b"\n", b"\r\n") for line in lines]) == entries_of("claude", lines)


def item(kind, **payload):
    return {"timestamp": AT, "type": "response_item", "payload": {"type": kind, **payload}}


def message(role, *texts):
    return item("message", role=role, content=[{"type": "input_text", "text": text} for text in texts])


def count(number):
    usage = {"input_tokens": number, "output_tokens": 5}
    info = {"total_token_usage": usage, "last_token_usage": usage}
    return {"timestamp": AT, "type": "event_msg", "payload": {"type": "token_count", "info": info}}


def ran(name, output, arguments="SECRET", **fields):
    asked = item("function_call", name=name, **fields, arguments=arguments, call_id="c1")
    return [asked, item("function_call_output", call_id="c1", output=output)]


def test_a_codex_output_that_comes_before_its_calls_count_belongs_to_the_next_call():
    opening = message("user", "# AGENTS.md SECRET", "<environment_context>SECRET", "SECRET", "more")
    lines = [opening, *ran("shell", "x" * 80), count(1), *ran("find", "SECRET", namespace="mcp__docs"), count(2)]
    assert entries_of("codex", [*lines, count(3)]) == [
        [("y", 18, ""), ("n", 27, ""), ("u", 10, ""), ("B", 0, "")],
        [("t", 80, "shell")],
        [("m", 6, "docs")],
    ]


def test_a_codex_skill_is_used_by_reading_its_file():
    listing = message("developer", "<skills_instructions>\n- team:pdf: SECRET (file: /SECRET/pdf/SKILL.md)\n")
    lines = [listing, *ran("shell", "text", "cat /SECRET/pdf/SKILL.md"), count(1)]
    lines += [*ran("shell", "text", "cat SECRET/SKILL.md"), count(2), count(3)]
    first, second, third = entries_of("codex", lines)
    assert (sorts(first)[0], second, third) == (("a", "team:pdf"), [("k", 4, "team:pdf")], [("t", 4, "shell")])


def test_a_codex_skills_folder_is_not_kept_and_its_use_counts_without_titles():
    listing = message("developer", "<skills_instructions>\n- pdf: Reads (file: /home/SECRET/SKILL.md)\n")
    lines = [listing, *ran("shell", "text", "cat /home/SECRET/SKILL.md"), count(1), count(2)]
    assert entries_of("codex", lines)[1] == [("k", 4, "pdf")]
    assert entries_of("codex", lines, keeps_titles=False)[1] == [("k", 4, "")]


@pytest.mark.parametrize(
    ("script", "sort"),
    [
        ('await tools.apply_patch("+ tools.SECRET(1); self.tools.shell(2)")', ("t", "apply_patch")),
        ("// first\ntools.mcp__docs__find({})", ("m", "docs")),
        ('text("tools.SECRET(")', ("t", "exec")),
    ],
)
def test_the_code_in_a_codex_script_names_no_tool(script, sort):
    asked = item("custom_tool_call", call_id="c1", name="exec", input=script)
    lines = [asked, item("custom_tool_call_output", call_id="c1", output="text"), count(1), count(2)]
    assert sorts(entries_of("codex", lines)[1]) == [sort]


@pytest.mark.parametrize(
    ("provider", "lines"),
    [
        ("claude", [answer(1, ("mcp__SECRET__find", {})), results("text"), answer(2)]),
        ("codex", [*ran("mcp__SECRET__find", "text"), count(1), count(2)]),
    ],
)
def test_without_titles_no_name_is_kept_even_between_scans(provider, lines):
    assert entries_of(provider, lines, keeps_titles=False)[1] == [("m", 4, "")]


@pytest.mark.parametrize("names", [["Read"] * 5000, [f"skill-{number}" for number in range(5000)]])
def test_very_many_items_still_fit_an_export_and_keep_their_sum(names):
    text, item_names = items.packed([(items.SKILL_OFFER, 100, name) for name in names])
    assert max(len(text), len(item_names)) <= MAX_TEXT
    assert sum(size for _, size, _ in items.unpacked(text, item_names)) == 500_000


@pytest.mark.parametrize("text", ["", "2 t5", "1 t-5", "1 t", "1  t5", "1 t" + "9" * 5000])
def test_items_in_an_unknown_form_are_not_guessed_at(text):
    assert items.unpacked(text, "") is None
