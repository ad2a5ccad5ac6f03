"""What stands in for a long task while its calls are read."""

from adeusage_tui.reports.tasks.detail import TaskDetail
from adeusage_tui.ui.drawing.lines import Line, Span
from adeusage_tui.ui.pages.tasks.task_head import figures_line, name_line
from adeusage_tui.ui.widgets.canvas import Canvas
from adeusage_tui.ui.wording import Wording


class TaskOutline(Canvas, can_focus=True):
    """The task's name and totals, where the opened task will have them."""

    enter_label = ""

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self.detail: TaskDetail | None = None
        self._words: Wording | None = None

    def show(self, detail: TaskDetail | None, words: Wording) -> None:
        self.detail, self._words, self.display = detail, words, detail is not None
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if not ((detail := self.detail) and (words := self._words)):
            return []
        head = [name_line(detail, words, width, with_cost=False), figures_line(detail, words, width)]
        return [*head, [Span("Reading the calls…", "muted")]]
