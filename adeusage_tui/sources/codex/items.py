"""Notes the kind, name and size of what Codex adds to a conversation between two calls."""

import re
from functools import lru_cache

from msgspec import Raw, Struct, ValidationError, field
from msgspec.json import Decoder

from adeusage_tui.core import items
from adeusage_tui.core.items import Entry, plain_name, tool_label
from adeusage_tui.core.rows import Call, key_of
from adeusage_tui.sources.codex.records import Line, P
from adeusage_tui.sources.kit.items import Label, listed_names, nameless, offer_entries, size_of
from adeusage_tui.sources.kit.records import decode_line


class _Block(Struct, gc=False):
    type: str = ""
    text: str = ""


class _Kinds(Struct, gc=False):
    content_item_kinds: list[str] = []


class _Item(Struct, gc=False):
    """A message, a tool's output, the list of tools, or a summary."""

    type: str = ""
    role: str | None = None
    call_id: str | None = None
    content: list[_Block] | str | None = None
    output: list[_Block] | str | None = None
    tools: Raw = Raw()
    encrypted_content: Raw = Raw()
    kinds: _Kinds | None = field(default=None, name="internal_chat_message_metadata_passthrough")


class _ToolCall(Struct, gc=False):
    type: str = ""
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: Raw = Raw()
    input: Raw = Raw()


class _InnerCall(Struct, gc=False):
    server: str | None = None
    aggregated_output: Raw = Raw()
    result: Raw = Raw()


class _Completed(Struct, gc=False):
    item: _InnerCall


class _Compacted(Struct, gc=False):
    message: str | None = None
    replacement_history: list[_Item] | None = None


_ITEM, _CALL, _COMPLETED = Decoder(Line[_Item]), Decoder(Line[_ToolCall]), Decoder(Line[_Completed])
_COMPACTED = Decoder(Line[_Compacted])

_SCRIPT = (items.TOOL, "exec")
_UNKNOWN_TOOL = [(items.TOOL, "")]
# Most lines are one of these, laid out just as the CLI writes them. Decoding them would slow a scan by half.
_HEAD = rb'\{[^{]*+\{"type":"[a-z_]++",(?:"id":"[^"]*+",)?'
_usual_call = re.compile(_HEAD + rb'"name":"(?!exec")(\w++)","arguments":"(?s:.*)"call_id":"([\w-]++)"').match
_usual_output = re.compile(_HEAD + rb'"call_id":"([\w-]++)","output":(?:"|(\[))').match
_BY_OPENING = (
    ("# AGENTS", items.MEMORY),
    ("<user_instructions", items.MEMORY),
    ("<subagent_notification", items.REPORT),
)
# A script also holds the code that it writes or searches for, so only what is known to be a tool's name is taken.
_tools_in_script = re.compile(
    rb"tools\.(?:(?<![\w.]tools\.)|(?<=\\[nt]tools\.))"  # at a word's start, which may follow an escaped line end
    rb"(mcp__\w+|exec_command|write_stdin|shell|shell_command|apply_patch|view_image"
    rb"|update_plan|web__run|image_gen__imagegen|(?:create|get|update)_goal|list_mcp_resources|read_mcp_resource)\("
).findall
_skill_folders_in = re.compile(r"(?<![\w.-])([\w.-]++)[/\\]++SKILL\.md").findall
_skill_name_in = re.compile(r"<skill>\s*<name>([\w.:@-]+)</name>").match
_opens_with_a_tag = re.compile(r"<(?!image)[a-z]+[_ -][a-z_ -]+>").match


class Items(Struct, omit_defaults=True):
    """What the next calls will send for the first time. A line of an unknown shape is only passed over."""

    entries: list[Entry] = field(default_factory=list)
    # A tool's output may be written before the count of the call that asked for it, so an answer sets these apart.
    sent: list[Entry] | None = None
    answer_bytes: int = 0
    begun: bool = False  # the conversation has had a call
    tools: dict[str, list[Label]] = field(default_factory=dict)  # by call id, until the output comes
    inner_calls: list[Entry] | None = None  # while a script of several tools runs
    skills: dict[str, str] = field(default_factory=dict)  # those on offer, by the keys of their folders' names
    base: dict[str, int] = field(default_factory=dict)  # bytes, by letter
    base_is_told: bool = False  # a call has been given the base prompt as it is now

    def give_to(self, call: Call, keeps_names: bool) -> None:
        """Gives a call that was just counted all that it sent for the first time."""
        if (entries := self.sent) is None:
            entries, self.entries = self.entries, []
        if not self.begun:
            entries.append((items.START, 0, ""))
        if not self.base_is_told:
            entries += [(letter, size, "") for letter, size in sorted(self.base.items())]
        call.items, call.item_names = items.packed(entries, keeps_names)
        self.sent, self.answer_bytes, self.begun, self.base_is_told = None, 0, True, True

    def add_meta(self, instructions: Raw, continues: bool) -> None:
        """Notes a file's own first line. It `continues` a conversation whose earlier lines are in another file."""
        self.begun = continues
        if len(instructions) > len('{"text":""}'):
            self.base[items.SYSTEM] = len(instructions)

    def start_turn(self) -> None:
        """Notes a new turn. An answer that was never counted, as in a copy of a parent, is sent like any other item."""
        if self.sent is not None:
            self.entries = [*self.sent, (items.KEPT_OUTPUT, self.answer_bytes, ""), *self.entries]
        self.sent, self.answer_bytes, self.tools, self.inner_calls = None, 0, {}, None

    def note_answer(self) -> None:
        """Notes that the model is answering, so that what comes later is for the next call."""
        if self.sent is None:
            self.sent, self.entries = self.entries, []

    def note_tool_call(self, raw: bytes) -> None:
        if self.sent is None:
            self.sent, self.entries = self.entries, []
        if (usual := _usual_call(raw)) and not (self.skills and b"SKILL.md" in raw):
            self.answer_bytes += usual.start(2) - usual.end(1)
            self.tools[usual[2].decode()] = _labels_of(usual[1])
            return
        if (call := _payload(_CALL, raw)) is None or not call.call_id:
            return
        self.answer_bytes += len(call.arguments) + len(call.input)
        name = call.name or call.type.removesuffix("_call")
        labels = [tool_label(call.namespace if call.namespace and call.namespace.startswith("mcp__") else name)]
        if self.skills and b"SKILL.md" in raw and name != "apply_patch":  # the model uses a skill by reading its file
            folders = dict.fromkeys(map(_folder_key, _skill_folders_in(raw.decode(errors="replace"))))
            labels = [(items.SKILL, self.skills[folder]) for folder in folders if folder in self.skills] or labels
        if labels == [_SCRIPT]:
            labels = list(dict.fromkeys(tool_label(tool.decode()) for tool in _tools_in_script(call.input))) or labels
            if len(labels) > 1:
                self.inner_calls = self.inner_calls or []
        self.tools[call.call_id] = labels

    def note_inner_call(self, raw: bytes) -> None:
        """Notes one of the tools that a running script called, by which the script's output is divided."""
        if self.inner_calls is not None and (event := _payload(_COMPLETED, raw)):
            if event.item.server:  # as the user spelled it, which its tools' names do not
                server = plain_name(re.sub(r"[^A-Za-z0-9]", "_", event.item.server))
                self.inner_calls.append((items.MCP, len(event.item.result), server))
            elif event.item.aggregated_output:
                self.inner_calls.append((items.TOOL, len(event.item.aggregated_output), "exec_command"))

    def add_output(self, raw: bytes) -> None:
        if (usual := _usual_output(raw)) and not (usual[2] and b'"input_image"' in raw):
            end = raw.rfind(b',"internal_chat_message', -500)
            self._add_output(usual[1].decode(), max((raw.rfind(b"}}") if end < 0 else end) - usual.end() - 1, 0))
        else:
            self.add_item(raw)

    def add_item(self, raw: bytes) -> str | None:
        """Adds any item by decoding it, and returns its role if it is a message."""
        if (item := _payload(_ITEM, raw)) is None:
            return None
        self._add_item(item)
        return item.role

    def note_compaction(self, raw: bytes) -> None:
        """Starts the context anew with a compaction's history, which has the list of tools if any line has."""
        self.entries, self.sent, self.base_is_told = [], None, False
        self.base.pop(items.BUILT_IN_TOOLS, None)
        if compacted := _payload(_COMPACTED, raw):
            history = compacted.replacement_history or []
            for item in history[:-1] if compacted.message else history:  # a written summary is also its last message
                self._add_item(item)
            self.start_turn()
            if compacted.message:
                self.entries.append((items.SUMMARY, size_of(compacted.message), ""))

    def drop_names(self) -> None:
        self.entries, self.skills = nameless(self.entries), dict.fromkeys(self.skills, "")
        self.sent = self.sent and nameless(self.sent)
        self.inner_calls = self.inner_calls and nameless(self.inner_calls)
        self.tools = {call_id: [(letter, "") for letter, _ in labels] for call_id, labels in self.tools.items()}

    def _add_item(self, item: _Item) -> None:
        if item.call_id:
            self._add_output(item.call_id, _size(item.output) + len(item.tools))
            if isinstance(item.output, list) and (images := sum(block.type == "input_image" for block in item.output)):
                self.entries.append((items.IMAGES, images, ""))
        elif item.type == "additional_tools":
            self._set_base(items.BUILT_IN_TOOLS, len(item.tools))
        elif item.type == "compaction":
            self.entries.append((items.SUMMARY, len(item.encrypted_content), ""))
        elif item.role == "assistant":
            self.note_answer()
            self.answer_bytes += _size(item.content)
        elif item.type == "agent_message":
            self.entries.append((items.REPORT, _size(item.content), ""))
        elif isinstance(item.content, list):
            first, kinds = len(self.entries), iter(item.kinds.content_item_kinds if item.kinds else ())
            for block in item.content:
                self._add_block(block, next(kinds, ""), item.role == "user", first)

    def _add_output(self, call_id: str, size: int) -> None:
        labels = self.tools.pop(call_id, _UNKNOWN_TOOL)
        if len(labels) == 1:
            self.entries.append((labels[0][0], size, labels[0][1]))
        else:
            inner = self.inner_calls or [(letter, 1, name) for letter, name in labels]
            whole = sum(part for _, part, _ in inner) or 1
            self.entries += [(letter, size * part // whole, name) for letter, part, name in inner]
        if self.inner_calls is not None:
            self.inner_calls = [] if any(len(waiting) > 1 for waiting in self.tools.values()) else None

    def _add_block(self, block: _Block, kind: str, is_users: bool, first: int) -> None:
        """Adds a block of a message whose first entry is at index `first`. Older versions name no `kind`."""
        text, size, entries = block.text, size_of(block.text), self.entries
        if block.type == "input_image":
            entries += [(items.USER, 0, ""), (items.IMAGES, 1, "")]
        elif kind == "model.base_instructions":
            self._set_base(items.SYSTEM, size)
        elif text.startswith("<skills_instructions>"):
            listed = [
                (name, line, folders[-1]) for name, line in listed_names(text) if (folders := _skill_folders_in(line))
            ]
            self.skills |= {_folder_key(folder): plain_name(name) for name, _, folder in listed}
            entries += offer_entries(items.SKILL_OFFER, ((name, line) for name, line, _ in listed), size)
        elif kind == "tools.deferred_namespaces":
            servers = ((tool_label(name)[1], line) for name, line in listed_names(text) if name.startswith("mcp__"))
            entries += offer_entries(items.MCP_OFFER, servers, size)
        elif skill := _skill_name_in(text):
            entries.append((items.SKILL, size, plain_name(skill[1])))
        else:
            is_typed = kind == "user.text" if kind else is_users and not _opens_with_a_tag(text)
            usual = items.USER if is_typed else items.NOTICE
            letter = next((letter for opening, letter in _BY_OPENING if text.startswith(opening)), usual)
            if len(entries) > first and entries[-1][0] == letter:  # a review's prompt has hundreds of blocks
                size += entries.pop()[1]
            entries.append((letter, size, ""))

    def _set_base(self, letter: str, size: int) -> None:
        self.base_is_told &= self.base.get(letter) == size
        self.base[letter] = size


def _folder_key(folder: str) -> str:
    """A hash of a skill's folder, so that what is saved between scans holds no part of a path."""
    return str(key_of(folder))


@lru_cache(256)
def _labels_of(tool: bytes) -> list[Label]:
    return [tool_label(tool.decode())]


def _payload(decoder: Decoder[Line[P]], raw: bytes) -> P | None:
    try:
        return decode_line(decoder, raw).payload
    except ValidationError:
        return None


def _size(content: list[_Block] | str | None) -> int:
    return size_of(content) if isinstance(content, str) else sum(size_of(block.text) for block in content or ())
