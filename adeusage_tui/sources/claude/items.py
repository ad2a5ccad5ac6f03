"""Notes the kind, name and size of what Claude Code adds to a conversation between two calls."""

import re
from collections import Counter
from typing import Any

from msgspec import DecodeError, Raw, Struct, field
from msgspec.json import Decoder

from adeusage_tui.core import items
from adeusage_tui.core.items import Entry, plain_name, tool_label
from adeusage_tui.core.rows import Call
from adeusage_tui.sources.claude.attachments import SHORT_HASH, attachment_entries, base_entries
from adeusage_tui.sources.claude.records import Answer, BlockHead, is_usual_tool_result
from adeusage_tui.sources.kit.items import Label, nameless, size_of
from adeusage_tui.sources.kit.records import decode_line


class _Part(Struct, gc=False):
    """A block of a user line, or of a tool's result."""

    type: str = ""
    text: str = ""
    tool_use_id: str = ""
    content: "str | list[_Part] | None" = None
    is_error: bool | None = None


class _Message(Struct, gc=False):
    content: str | list[_Part] = ""


class _UserLine(Struct, gc=False, rename="camel"):
    message: _Message = field(default_factory=_Message)
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    skill_call: str | None = field(default=None, name="sourceToolUseID")


class _SkillInput(Struct, gc=False):
    skill: str = ""
    command: str = ""  # its name in version 2.0


_USER = Decoder(_UserLine)
_PARTS = Decoder(list[_Part])
_SKILL = Decoder(_SkillInput)
_RESULTS_FROM = len(b'[{"tool_use_id":"')
_UNKNOWN_TOOL = (items.TOOL, "")
_MOST_KEPT = 20  # shapes, and places to which a rewind may lead
_CALL_FRAME = 40  # bytes that a tool call takes besides its input
_NOTICE_OPENINGS = ("<command-name>", "<local-command-", "<bash-", "<system-reminder>", "[Request interrupted")
_command_in = re.compile(r"<command-name>/([\w.:-]+)</command-name>").search


class Items(Struct, omit_defaults=True):
    """What the next call will send for the first time. A line that cannot be measured is only passed over."""

    entries: list[Entry] = field(default_factory=list)
    answered_at: int = 0  # of the latest call
    tools: dict[str, Label] = field(default_factory=dict)  # the latest answer's, by id; "" for a command
    prompt_parents: list[str] = field(default_factory=list)  # the uuids of the lines that recent prompts follow
    renders: bool = False  # whether this version writes down what each attachment sent

    shapes: dict[str, list[Entry]] = field(default_factory=dict)  # base prompts, by their hashes
    shape: str = ""  # of the latest request
    told_shape: str = ""  # the one that was last given to a call

    answer_bytes: int = 0  # this and the next two are about the latest answer
    answer_thought: bool = False  # it held thinking, and no count of it
    answer_is_final: bool = True

    def give_to(self, call: Call, answer: Answer, keeps_names: bool) -> None:
        """Gives a call all that was noted since the call before. It is called at the first line of an answer."""
        entries = self.entries
        if not self.answer_is_final:
            entries.append((items.UNCOUNTED, self.answer_bytes, ""))
        if self.answer_thought:
            entries.append((items.THOUGHT, self.answer_bytes, ""))
        if not self.answered_at:
            entries.append((items.START, 0, ""))
        if self.shape != self.told_shape:
            entries += self.shapes.get(self.shape, ())
        if answer.diagnostics and (reason := _miss_reason(answer.diagnostics)):
            entries.append((items.MISS, reason, ""))
        call.items, call.item_names = items.packed(entries, keeps_names)
        self.entries, self.tools, self.answered_at, self.told_shape = [], {}, call.at, self.shape
        self.answer_bytes, self.answer_thought = 0, False

    def note_answer(self, answer: Answer, call: Call) -> None:
        """Measures one line of an answer, and notes the tools that it calls."""
        self.answer_is_final = answer.stop_reason is not None
        for block in answer.content or ():
            if type(block) is not BlockHead:
                continue
            if type(block.name) is str:
                self.answer_bytes += len(block.input) + _CALL_FRAME
                self.tools[str(block.id)] = (
                    _skill_label(block.input) if block.name == "Skill" else tool_label(block.name)
                )
            elif block.text:
                self.answer_bytes += len(block.text)
            else:
                self.answer_thought = not call.reasoning

    def add_usual_results(self, raw: bytes, id_start: int) -> None:
        """Adds the results on a usual line, mostly without decoding them, which would slow a scan by half.

        A lone result is measured with its JSON escapes: its size hardly matters, since the counts give it.
        """
        end = raw.find(b'}]},"', id_start)
        if len(self.tools) == 1 and (start := raw.find(b'"content":"', id_start, id_start + 100)) > 0:
            ((letter, name),) = self.tools.values()
            if letter != items.SKILL:
                self.entries.append((letter, max(end - start - len('"content":""'), 0), name))
                return
        try:
            parts = _PARTS.decode(raw[id_start - _RESULTS_FROM : end + 2])
        except (DecodeError, UnicodeDecodeError):
            self._add_decoded(raw)
        else:
            for part in parts:
                self._add_result(part)

    def add_user_line(self, raw: bytes) -> None:
        if usual := is_usual_tool_result(raw):
            self.add_usual_results(raw, usual.end())
        else:
            self._add_decoded(raw)

    def _add_decoded(self, raw: bytes) -> None:
        try:
            line = decode_line(_USER, raw)
        except DecodeError:
            return
        content = line.message.content
        for part in [_Part("text", content)] if isinstance(content, str) else content:
            if part.type == "tool_result":
                self._add_result(part)
            else:
                self._add(self._label_of(line, part.text), part.text or [part])

    def note_prompt(self, parent_uuid: str | None) -> None:
        """Notes a prompt, before its line is added.

        A second prompt beneath one line means that the user went back to there.
        """
        if parent_uuid in self.prompt_parents:
            self.entries = [(items.REWIND, 0, "")]
        elif parent_uuid:
            self.prompt_parents = [*self.prompt_parents[-_MOST_KEPT:], parent_uuid]
        if self.answered_at and (follows := (items.FOLLOWS, self.answered_at, "")) not in self.entries:
            self.entries.append(follows)

    def add_attachment(self, raw: bytes) -> None:
        self.renders = self.renders or b'"rendered":' in raw
        self.entries += attachment_entries(raw, self.renders)

    def add_shape(self, raw: bytes) -> None:
        """Notes a base prompt, which Claude Code calls a request's shape."""
        if shape := base_entries(raw):
            self.shape, self.shapes[shape[0]] = shape
            if len(self.shapes) > _MOST_KEPT:
                del self.shapes[next(iter(self.shapes))]

    def note_request(self, shape_hash: object) -> None:
        self.shape = shape_hash[:SHORT_HASH] if isinstance(shape_hash, str) else self.shape

    def note_compaction(self, raw: bytes) -> None:
        """Starts the context anew. The messages that are kept end with the latest answer, and are not written again."""
        keeps_some = b'"preservedSegment":' in raw or b'"preservedMessages":' in raw
        self.entries = [(items.KEPT_OUTPUT, self.answer_bytes, ""), *self.entries] if keeps_some else []
        self.told_shape, self.answer_thought, self.answer_is_final = "", False, True

    def drop_names(self) -> None:
        self.entries = nameless(self.entries)
        self.tools = {call_id: (letter, "") for call_id, (letter, _) in self.tools.items()}
        self.shapes = {shape: nameless(entries) for shape, entries in self.shapes.items()}

    def _label_of(self, line: _UserLine, text: str) -> Label:
        """The label of a text in a user line. A skill's text follows its tool call or its command."""
        if line.is_compact_summary:
            return items.SUMMARY, ""
        if text.startswith("<task-notification>"):
            return items.REPORT, ""
        if text.startswith(_NOTICE_OPENINGS):
            return items.NOTICE, ""
        if line.is_meta:
            skills = (label for label in reversed(self.tools.values()) if label[0] == items.SKILL)
            return self.tools.get(line.skill_call or "") or next(skills, (items.NOTICE, ""))
        if text.startswith("<command-message>") and (command := _command_in(text)):
            self.tools[""] = items.SKILL, plain_name(command[1])
        return items.USER, ""

    def _add_result(self, result: _Part) -> None:
        label = self.tools.get(result.tool_use_id, _UNKNOWN_TOOL)
        if result.is_error and label[0] == items.SKILL:  # there may be no such skill, and then the name is any word
            label = self.tools[result.tool_use_id] = items.TOOL, "Skill"
        self._add(label, result.content or result.text)

    def _add(self, label: Label, content: str | list[_Part]) -> None:
        letter, name = label
        if isinstance(content, str):
            self.entries.append((letter, size_of(content), name))
            return
        self.entries.append((letter, sum(size_of(part.text) for part in content), name))
        counts = Counter(_COUNTED.get(part.type) for part in content if not part.text)
        self.entries += [(counted, count, "") for counted, count in counts.items() if counted]


_COUNTED = {"image": items.IMAGES, "document": items.IMAGES, "tool_reference": items.TOOL_REFERENCES}


def _skill_label(tool_input: Raw) -> Label:
    try:
        named = _SKILL.decode(tool_input)
    except (DecodeError, UnicodeDecodeError):
        return items.SKILL, ""
    return items.SKILL, plain_name((named.skill or named.command.partition(" ")[0]).removeprefix("/"))


def _miss_reason(diagnostics: Any) -> int:
    match diagnostics:
        case {"cache_miss_reason": {"type": reason}} if reason in items.MISS_REASONS:
            return items.MISS_REASONS.index(reason)
    return 0
