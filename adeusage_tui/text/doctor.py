"""A checkup in words, laid out for a width. `adeusage doctor` and the Sources screen only add colour."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from rich.cells import cell_len
from rich.filesize import decimal

from adeusage_tui.documents.doctor import Checkup, InexactCalls, ModelReport, RootReport, Status
from adeusage_tui.text.figures import counted, short_count, short_span
from adeusage_tui.text.paths import from_home

Emphasis = Literal["plain", "muted", "good", "warning", "error", "code"]
Span = tuple[str, Emphasis]
Line = list[Span]

_MOST_ROWS = 20
_SIGNS: dict[Status, Span] = {
    "ok": ("● ok", "good"),
    "missing": ("○ missing", "muted"),
    "failed": ("✗ failed", "error"),
    "pending": ("… pending", "muted"),
    "kept": ("◇ kept", "plain"),
    "imported": ("◆ imported", "plain"),
}


class Section(NamedTuple):
    name: str
    title: str
    lines: list[Line]


def sections_of(
    report: Checkup, home: Path, width: int, *, all_roots: bool = False, in_dashboard: bool = False
) -> list[Section]:
    """The sections that have something to say. A line longer than `width` is for the caller to wrap."""
    sections = [
        Section("problems", "Needs attention", list(_warnings(report, in_dashboard))),
        Section("dismissed", "Dismissed", [[("△ ", "muted"), (text, "muted")] for text in report.dismissed]),
        Section("roots", "Sources", _sources(report, home, width, all_roots)),
        Section("history", "History", list(_history(report))),
        Section("projects", "Project folders that match nothing", list(_unmatched(report))),
        Section("suggestions", "Accounts to name", list(_suggestions(report))),
        Section("skipped", "Skipped lines", list(_skipped(report))),
        Section("lower-bounds", "Lower bounds (≥)", list(_inexact(report.lower_bounds, report.at))),
        Section("dates", "Approximate dates", list(_inexact(report.approximate_dates, report.at))),
        Section("unpriced", "Models without a price", list(_unpriced(report))),
        Section("prices", "Prices", list(_prices(report))),
        Section("files", "Files", list(_files(report))),
    ]
    return [
        Section(name, title, [[(from_home(text, home), emphasis) for text, emphasis in line] for line in lines])
        for name, title, lines in sections
        if lines
    ]


def config_to_paste(report: Checkup) -> str:
    snippets = [suggestion.config for suggestion in report.suggestions] + [model.config for model in report.unpriced]
    return "\n".join(filter(None, snippets))


def _warnings(report: Checkup, in_dashboard: bool) -> Iterator[Line]:
    for text in report.problems:
        if text not in report.dismissed:
            yield [("▲ ", "warning"), (text, "plain")]
    if report.dismissible:
        yield [(f"If nothing can be done, {'press d' if in_dashboard else 'run adeusage doctor --dismiss'}.", "muted")]


def _history(report: Checkup) -> Iterator[Line]:
    history, now = report.history, report.at
    for folder in history.deleting:
        yield [(f"{folder.label} deletes transcripts after {folder.kept_days:g} days.", "plain")]
        yield [(f"  {folder.setting} in {folder.settings_file} changes that.", "muted")]
    if history.scheduler or history.scheduled_run_at:
        ran = f"last ran {_ago(history.scheduled_run_at, now)}" if history.scheduled_run_at else "has not run yet"
        yield _fact("Collects", history.scheduler or "your own scheduler", ran)
    if history.background_scan_at:
        yield _fact("Collects", "the status line", f"last scanned {_ago(history.background_scan_at, now)}")
    if history.at_risk:
        yield [("▲ ", "warning"), ("History is at risk: what is not read by then is lost. Run one of:", "plain")]
        yield from _code("adeusage collect --install\nadeusage statusline --install")
    for span in history.unknown:
        days = f"{span.first} to {span.last}" if span.first else f"up to {span.last}"
        yield _fact("Unknown", f"{span.account}, {days}", "probably deleted before it was read")


def _sources(report: Checkup, home: Path, width: int, all_roots: bool) -> list[Line]:
    """The sources that the user has. The others are counted, and named only to a user who has none."""
    lines = _roots(report, [root for root in report.roots if all_roots or not root.unused], home, width)
    if not all_roots and (others := [root.provider for root in report.roots if root.unused]):
        names = counted(len(others), "other CLI") if lines else ", ".join(others)
        lines.append([("○ ", "muted"), (f"Not found: {names} (adeusage doctor --all says where it looked)", "muted")])
    return lines


def _roots(report: Checkup, roots: list[RootReport], home: Path, width: int) -> list[Line]:
    """A table, or where that would cut a path, a few lines for each root."""
    if not roots:
        return []
    roots = sorted(roots, key=lambda root: root.status == "missing" and not root.calls)
    titles = ("Status", "CLI", "Account", "Folder", "Files", "Calls", "Last call")
    rows = [[(title, "muted") for title in titles], *(_root_cells(root, report.at, home) for root in roots)]
    for columns in (range(7), (0, 2, 3, 4, 5, 6)):
        widths = {column: max(cell_len(row[column][0]) for row in rows) for column in columns}
        if sum(widths.values()) + 2 * (len(widths) - 1) <= width:
            lines = [_aligned(rows[0], widths)]
            for root, row in zip(roots, rows[1:], strict=True):
                lines += [_aligned(row, widths), *_root_notes(root, " " * (widths[0] + 2))]
            return lines
    lines = []
    for root, (status, _, account, folder, *_) in zip(roots, rows[1:], strict=True):
        lines.append([status, ("  ", "plain"), account, ("  ", "plain"), folder])
        facts = [counted(root.files, "file")] * (root.status in ("ok", "failed"))
        if root.last_call_at:
            facts += [counted(root.calls, "call"), _ago(root.last_call_at, report.at)]
        if facts:
            lines.append([("  " + " · ".join(facts), "muted")])
        lines += _root_notes(root, "  ")
    return lines


def _root_cells(root: RootReport, now: int, home: Path) -> Line:
    machine = f"{root.machine} ({root.person})" if root.person else root.machine
    folder = f"{machine}:{root.path}" if root.status == "imported" else from_home(root.path, home)
    files = f"{root.files:,}" if root.status in ("ok", "failed") else ""
    calls = f"{root.calls:,}" if files or root.calls else ""
    last = _ago(root.last_call_at, now) if root.last_call_at else ""
    emphasis: Emphasis = "plain" if calls else "muted"
    return [
        _SIGNS[root.status],
        *((text, emphasis) for text in (root.provider, root.account, folder, files, calls, last)),
    ]


def _aligned(row: Line, widths: dict[int, int]) -> Line:
    line = []
    for column, width in widths.items():
        text, emphasis = row[column]
        padding, gap = " " * (width - cell_len(text)), "  " if column else ""
        line.append((gap + (text + padding if column < 4 else padding + text), emphasis))
    return line


def _root_notes(root: RootReport, indent: str) -> Iterator[Line]:
    if root.status == "failed":
        yield [(f"{indent}{root.message}", "error")]
    if root.status == "kept":
        yield [(f"{indent}No longer read; its calls stay in the ledger.", "muted")]
    if root.files_without_calls:
        yield [(f"{indent}▲ No calls in its {counted(root.files_without_calls, 'newest file')}.", "warning")]
    if root.summed_calls:
        yield [(f"{indent}{root.summed_calls:,} calls were recorded only as sums, not one by one.", "muted")]


def _unmatched(report: Checkup) -> Iterator[Line]:
    for unmatched in report.unmatched_folders:
        yield [(unmatched.folder, "plain"), (f"  in the config's project {unmatched.project}", "muted")]
    for one in report.unmatched_client_folders:
        yield [(one.folder, "plain"), (f"  in the config's client {one.client}", "muted")]


def _suggestions(report: Checkup) -> Iterator[Line]:
    for number, suggestion in enumerate(report.suggestions):
        yield from [[]] * bool(number)
        yield [(f"{suggestion.path} {suggestion.reason}. Add to the config:", "plain")]
        yield from _code(suggestion.config)


def _skipped(report: Checkup) -> Iterator[Line]:
    shown = 0
    lines: dict[tuple[str, str], list[int]] = {}
    for skip in report.skipped:
        lines.setdefault((skip.path, skip.reason), []).append(skip.line)
    for (path, reason), (first, *others) in list(lines.items())[:_MOST_ROWS]:
        also = f"; also {'lines' if others[1:] else 'line'} {', '.join(map(str, others[:8]))}" if others else ""
        shown += 1 + len(others[:8])
        yield [(f"{path}:{first}" if first else path, "plain")]
        yield [(f"  {reason}{also}", "muted")]
    if shown < report.skipped_lines:
        yield [(f"and {report.skipped_lines - shown:,} more", "muted")]
    if shown:
        yield [("The rest of each file is counted.", "muted")]


def _inexact(groups: list[InexactCalls], now: int) -> Iterator[Line]:
    for group in groups:
        yield _fact(group.provider, counted(group.calls, "call"), f"most recently {_ago(group.last_at, now)}")
        yield [(f"  {group.reason}", "muted")]


def _unpriced(report: Checkup) -> Iterator[Line]:
    shown = report.unpriced[:_MOST_ROWS]
    for model in shown:
        yield [("? ", "warning"), (model.model or "(no model named)", "plain"), (f"  {_use(model)}", "muted")]
    if more := len(report.unpriced) - len(shown):
        yield [(f"and {more:,} more", "muted")]
    if snippets := [model.config for model in shown if model.config]:
        yield []
        yield [("Add to the config, with dollars per million tokens for the zeros:", "plain")]
        yield from _code("\n".join(snippets))


def _prices(report: Checkup) -> Iterator[Line]:
    pricing, rate = report.pricing, report.rate
    origin = "LiteLLM's, downloaded" if pricing.source == "litellm" else "bundled, made"
    yield _fact("Table", f"{origin} {_ago(pricing.fetched_at, report.at)}", counted(pricing.models, "model"))
    if pricing.problem:
        yield _fact("Download", f"▲ failed: {pricing.problem}", emphasis="warning")
    yield _fact("Updates", "off (offline)" if pricing.offline else "daily")
    if rate:
        yield _fact("Currency", f"$1 = {rate.rate:.6g} {rate.currency}", f"ECB, {rate.date}" if rate.date else "fixed")
    if rate and rate.problem:
        yield _fact("Download", f"▲ failed: {rate.problem}", emphasis="warning")
    for model in report.estimated[:_MOST_ROWS]:
        how = f" as {model.priced_as}" if model.priced_as != model.model.lower() else ""
        yield _fact("Estimate", model.model + how, _use(model))
    if more := len(report.estimated[_MOST_ROWS:]):
        yield _fact("", f"and {more:,} more", emphasis="muted")


def _files(report: Checkup) -> Iterator[Line]:
    paths, backups = report.paths, report.backups
    yield _fact("Config", paths.config, "" if report.has_config else "none yet; see adeusage config")
    yield _fact("Ledger", paths.ledger, decimal(report.ledger_bytes))
    kept = f"{len(backups)}, newest {_ago(backups[0], report.at)}" if backups else "none yet"
    yield _fact("Backups", paths.backups, kept)
    yield _fact("Log", paths.log)
    yield from _sync(report)
    yield _fact("Version", report.version)


def _sync(report: Checkup) -> Iterator[Line]:
    if (sync := report.sync) is None:
        yield _fact("Sync", "off")
        return
    yield _fact("Sync", sync.folder)
    written = f"last wrote {_ago(sync.written_at, report.at)}" if sync.written_at else "has written nothing yet"
    yield _fact("", f"{report.machine} (this machine)", written)
    merged = f"last merged {_ago(sync.merged_at, report.at)}" if sync.merged_at else ""
    yield _fact("", ", ".join(sync.machines) or "no other machine has files there", merged)
    for refusal in sync.refused[:_MOST_ROWS]:
        yield _fact("", f"▲ {refusal}", emphasis="warning")


def _fact(label: str, value: str, note: str = "", emphasis: Emphasis = "plain") -> Line:
    return [(f"{label:<10}", "muted"), (value, emphasis), (note and f"  {note}", "muted")]


def _code(snippet: str) -> Iterator[Line]:
    return ([(f"  {line}", "code")] for line in snippet.rstrip("\n").split("\n"))


def _use(model: ModelReport) -> str:
    return f"{counted(model.calls, 'call')}, {short_count(model.tokens)} tokens"


def _ago(at: int, now: int) -> str:
    return f"{short_span(now - at)} ago"
