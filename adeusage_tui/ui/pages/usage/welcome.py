"""What the usage page shows until the ledger holds a call."""

from pathlib import Path

from adeusage_tui.scan.discover import RootStatus
from adeusage_tui.scan.scanner import ScanStatus
from adeusage_tui.text.figures import counted
from adeusage_tui.text.paths import short_path
from adeusage_tui.ui.drawing.lines import Line, Span, fitted, progress_bar, shortened, spread, width_of, wrapped
from adeusage_tui.ui.widgets.canvas import Canvas

_WIDEST = 72
_SHOWN_MISSING = 2  # where no CLI is found: Claude Code and Codex
_ADVICE = (
    "Figures appear here as soon as a coding agent makes a call. If your transcripts are elsewhere, name the folder "
    "in the config (adeusage config). To look around first, run adeusage --demo."
)


class Welcome(Canvas):
    def __init__(self, home: Path, id: str | None = None) -> None:
        super().__init__(id=id)
        self._home = home
        self.scan = ScanStatus()

    def show(self, scan: ScanStatus) -> None:
        self.scan = scan
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        scan, room = self.scan, min(width, _WIDEST)
        if scan.running or scan.at is None:
            share = scan.done_bytes / scan.total_bytes if scan.total_bytes else 0
            lines = [[Span("Reading your transcripts, newest first", "bold")], [], progress_bar(share, room)]
        else:
            found = [root for root in scan.roots if root.status != "missing"]
            places = [self._place(root, room) for root in found or scan.roots[:_SHOWN_MISSING]]
            shown = {root.provider for root in found or scan.roots[:_SHOWN_MISSING]}
            if others := dict.fromkeys(root.provider for root in scan.roots if root.provider not in shown):
                text = f"{counted(len(others), 'other CLI')} not found: {', '.join(others)}"
                places.append([Span(shortened(text, room), "muted")])
            if len(places) >= height:
                more = len(places) - max(height - 2, 0)
                places[-more:] = [[Span(f"and {more} more: press i", "muted")]]
            lines = [[Span("No calls found yet. ", "bold"), Span("Looked in:", "muted")], *places]
            if len(lines) + len(advice := wrapped(_ADVICE, room)) + 2 <= height:
                lines = [lines[0], [], *places, [], *advice]
        margin = Span(" " * ((width - room) // 2))
        return [[]] * ((height - len(lines)) // 2) + [[margin, *line] for line in lines]

    def _place(self, root: RootStatus, width: int) -> Line:
        name = short_path(Path(root.path), self._home)
        state = {
            "missing": Span("not there", "faint"),
            "failed": Span("cannot be read", "bad"),
            "ok": Span(f"{root.files:,} read" if root.files else "empty", "muted"),
        }[root.status]
        provider = fitted([Span(root.provider, "accent")], 10) if width > 50 else []
        return spread([*provider, Span(shortened(name, width - width_of([*provider, state]) - 1))], [state], width)
