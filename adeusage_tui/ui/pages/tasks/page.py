"""The tasks page: what each task cost, down to its calls."""

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.filters import FIELDS
from adeusage_tui.query.request import Request
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.tasks.call_rows import SLOW_MS
from adeusage_tui.reports.tasks.detail import TaskDetail, task_detail, task_outline
from adeusage_tui.reports.tasks.listing import TaskListing, task_listing
from adeusage_tui.reports.tasks.naming import checked_name, name_task
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.resume import resume_command
from adeusage_tui.text.figures import short_span
from adeusage_tui.ui.messages import AskForText, Copy, send
from adeusage_tui.ui.page import Page
from adeusage_tui.ui.pages.tasks.outline import TaskOutline
from adeusage_tui.ui.pages.tasks.task_list import TaskChosen, TaskList
from adeusage_tui.ui.shared import Asker, Question, Shared
from adeusage_tui.ui.wording import Wording

if TYPE_CHECKING:
    from adeusage_tui.ui.pages.tasks.opened_task import OpenedTask

Answer = tuple[TaskListing | TaskDetail, Wording]


class TasksPage(Page[Answer]):
    has_period = True
    GLOSSARY: ClassVar[dict[str, str]] = {
        "Session": "A conversation in a CLI. Its sub-agents belong to it.",
        "Task": "A session's main thread, or a sub-agent beneath the task that started it.",
        "In period": "What a task and those beneath it cost in the period, under the filters.",
        "+3": "After a name: the sub-agents beneath it. Space unfolds them.",
        "Own, Total": "The cost of a task's own calls, and of those and every call beneath it, over its whole life.",
        "Headline": "With cost by role and by branch, it sums In period: of all tasks, or of those a search finds.",
        "Median": "Half of the sessions cost less in the period. Those without a known cost are left out.",
        "Lasted": "From a task's start to the last call beneath it, pauses included.",
        "◆ ◇ ● ✕": "Before a name: its agent asks you, waits for a prompt, works or has stopped, as on the overview.",
        "Context": "The tokens in the prompt of a call, or of a task's latest call.",
        "Cache warm": "How much longer the prompt cache lasts. ~ marks a guess, where the vendor does not say.",
        "↻ Rebuilt": "The call missed the cache, and paid again for tokens that had been sent before. The amount is "
        "what they cost beyond a cache hit.",
        "Item": "One tool result, prompt or answer. It is paid for when first sent, and in each call that carries it.",
        "✕ ✂ ◆": "A call that failed, was truncated, or compacted the context.",
        "Slow": f"The call took {short_span(SLOW_MS)} or more.",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "copy_resume", "Copy command", tooltip="Copy the command that resumes the task's session"),
        Binding("n", "name", "Name", tooltip="Give the task a name of your own"),
        Binding("y", "copy_id", "Copy id", tooltip="Copy the task's id"),
    ]

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.listed = TaskList()
        self.outline = TaskOutline()
        self.opened: OpenedTask | None = None  # made on first use, so that the list comes up sooner
        self._asked_task: str | None = None

    def compose(self) -> ComposeResult:
        yield from (self.listed, self.outline)

    @staticmethod
    def prepare(view: LedgerView, request: Request) -> None:
        task_listing(view, request)

    def question(self) -> Question[Answer]:
        choices, mask, model_ink = self.choices, self.shared.mask, self.shared.series_inks.of_model
        is_opening = choices.task != self._asked_task
        if self.opened and is_opening:
            self.opened.keep, self.opened.wanted_view = None, ""
        self._asked_task = choices.task
        whole, keep = (self.opened.whole, self.opened.keep) if self.opened else (True, None)
        with_items = self.opened is not None and self.opened.items.display

        def ask(view: LedgerView) -> Answer:
            detail = None
            if task := choices.task:
                outline = task_outline(view, task, whole) if is_opening else None
                detail = outline or task_detail(view, task, whole, keep, with_items)
            return detail or task_listing(view, choices.request), Wording.of(view, mask, model_ink)

        return ask

    def show(self, answer: Answer) -> None:
        found, words = answer
        is_list = isinstance(found, TaskListing)
        outline = found if isinstance(found, TaskDetail) and found.is_outline else None
        is_opened = not (is_list or outline)
        if is_opened and not self.opened:
            from adeusage_tui.ui.pages.tasks.opened_task import OpenedTask

            self.opened = OpenedTask()
            self.restore_sorts(self.opened.panels)
            self.mount(self.opened)
        self.has_period = self.listed.display = is_list
        self.filtered_by = tuple(FIELDS) if is_list else ()
        by_model = found.totals.by_model if isinstance(found, TaskListing) else found.costs.by_model
        self.shared.series_inks.for_chart([share.key for share in by_model if share.key])
        if self.opened:
            self.opened.display = is_opened
        self.outline.show(outline, words)
        if isinstance(found, TaskListing):
            self.listed.show(found, words)
        elif outline:
            self.screen.set_focus(self.outline)
            self.call_after_refresh(self.ask_again)
        elif self.opened:
            self.opened.show(found, words)
        states = found.states.values() if isinstance(found, TaskListing) else [found.state]
        self.tick_s = 10 if any(state.is_warm(words.now) for state in states) else 30

    def on_task_chosen(self, event: TaskChosen) -> None:
        self.drill(task=event.task)

    def on_opened_task_changed(self) -> None:
        self.ask_again()

    @property
    def _selected(self) -> TaskNode | None:
        if self.outline.detail:
            return self.outline.detail.node
        return (self.opened if self.opened and self.opened.display else self.listed).selected

    def action_name(self) -> None:
        if not (node := self._selected):
            return
        workspace = self.shared.workspace

        def store(name: str) -> None:
            with workspace.writing() as db:
                name_task(db, node, name, workspace.clock())

        async def keep(name: str) -> None:
            with self.shared.guarded("the task's new name"):
                await asyncio.to_thread(store, name)  # a scan may be holding the ledger
            self.ask_again()

        hint, title = "Empty brings back the CLI's title", "" if self.shared.mask.is_on else node.title
        send(self, AskForText("Name the task", title, hint, lambda typed: checked_name(typed, workspace.config), keep))

    def action_copy_id(self) -> None:
        if node := self._selected:
            send(self, Copy(printable(node.id), "the task's id"))

    def action_copy_resume(self) -> None:
        if not (node := self._selected):
            return

        def copy(command: str | None) -> None:
            if command:
                send(self, Copy(command, "the command that resumes the session"))
            else:
                send(self, Copy(printable(node.id), "the task's id, as it has no resume command"))

        Asker(self, self.shared, "the resume command", lambda: lambda view: resume_command(view, node.id), copy).ask()
