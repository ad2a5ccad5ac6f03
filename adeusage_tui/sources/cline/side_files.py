"""What the files beside a task of the older layout say of its folder, its parent and its models."""

import re
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct, field

from adeusage_tui.sources.cline import task_files
from adeusage_tui.sources.kit.endings import stamp_of
from adeusage_tui.sources.kit.records import decode_neighbour
from adeusage_tui.sources.kit.times import Timestamp, epoch_ms_or_zero

# The extensions end each request with a block of facts about the editor.
_DETAILS = "<environment_details>"
_MODEL = re.compile(r"^<model>([\w./:@-]{1,100})</model>$", re.MULTILINE)
_FOLDER = re.compile(r"^# Current Work(?:ing|space) Directory \((.{1,1000})\) Files$", re.MULTILINE)


class _HistoryItem(Struct, rename="camel"):
    id: str | None = None
    cwd_on_task_initialization: str | None = None
    workspace: str | None = None
    parent_task_id: str | None = None


class _ModelUse(Struct):
    ts: Timestamp = None
    model_id: str | None = None
    model_provider_id: str | None = None


class _Metadata(Struct):
    model_usage: list[_ModelUse] = field(default_factory=list)


class _Block(Struct):
    text: object = None


class _Sent(Struct):
    role: object = None
    ts: Timestamp = None
    content: str | list[_Block] | None = None


class SideFiles:
    """The files beside a task. Each is opened only if the task's own messages leave something out."""

    def __init__(self, messages: Path) -> None:
        self._messages = messages
        index = messages.parent.parent.parent / "state/taskHistory.json"
        own = decode_neighbour(messages.with_name("history_item.json"), _HistoryItem)
        self._item = own or _history(index, stamp_of(str(index))).get(messages.parent.name) or _HistoryItem()
        self.parent = self._item.parent_task_id or ""

    @property
    def folder(self) -> str:
        if named := self._item.cwd_on_task_initialization or self._item.workspace:
            return named
        return next((match[1] for _, text in self._details if (match := _FOLDER.search(text))), "")

    def model_at(self, requested_at: int) -> tuple[str, str]:
        """A request's model and route. Cline notes each change before the request, and Roo Code the model after it."""
        if uses := self._model_uses:
            use = next((use for use in reversed(uses) if epoch_ms_or_zero(use.ts) <= requested_at), uses[0])
            return use.model_id or "", use.model_provider_id or ""
        named = self._named_models
        return next((model for at, model in named if at >= requested_at), named[-1][1] if named else ""), ""

    def notes_route_by(self, requested_at: int) -> bool:
        """A request before the first note only borrows its route from that note."""
        return any(epoch_ms_or_zero(use.ts) <= requested_at for use in self._model_uses)

    @cached_property
    def _model_uses(self) -> list[_ModelUse]:
        metadata = decode_neighbour(self._messages.with_name("task_metadata.json"), _Metadata)
        return metadata.model_usage if metadata else []

    @cached_property
    def _named_models(self) -> list[tuple[int, str]]:
        return [(at, match[1]) for at, text in self._details if (match := _MODEL.search(text))]

    @cached_property
    def _details(self) -> list[tuple[int, str]]:
        return [
            (epoch_ms_or_zero(sent.ts), block.text)
            for sent in decode_neighbour(task_files(self._messages)[0], list[_Sent]) or []
            if sent.role == "user" and isinstance(sent.content, list)
            for block in sent.content
            if isinstance(block.text, str) and block.text.startswith(_DETAILS)
        ]


@lru_cache(4)
def _history(index: Path, _stamp: object) -> dict[str | None, _HistoryItem]:
    return {item.id: item for item in decode_neighbour(index, list[_HistoryItem]) or []}
