"""Writes the tables and notes of docs/sources.md from the registry and the recordings."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import dedent

from adeusage_tui.core.places import Places
from adeusage_tui.sources.call_log import call_log_source
from adeusage_tui.sources.kit.formats import Ignored
from adeusage_tui.sources.kit.source import Folder, Source
from adeusage_tui.sources.registry import SOURCES

TOP = Path(__file__).parent.parent
PAGE = TOP / "docs/sources.md"

_GIVES = {
    "row": "One row is",
    "sub_agents": "Sub-agents",
    "forks": "Forks",
    "duration": "Duration",
    "failures": "Failures",
    "cut_off": "Cut-off answers",
    "compactions": "Compactions",
    "branch": "Branch",
    "title": "Title",
    "charge": "Vendor's charge",
}


def updated(page: str) -> str:
    """The page with all between `<!-- made: NAME -->` and `<!-- end -->` made anew."""
    clis = list(SOURCES.values())
    parts = {
        "gives": _table(
            ("Source", "Provider", *_GIVES.values(), "Plan limits"), map(_gives, [*clis, call_log_source("")])
        ),
        "folders": _table(("CLI", "Folder", "Moved by", "Looked at", "Files"), map(_folders, clis)),
        "checked": _table(("CLI", "Recorded versions", "Never checked against a real recording"), map(_checked, clis)),
        "notes": "\n\n".join(
            f"### {cli.label}\n\n{dedent(cli.manual.notes).strip()}" for cli in clis if cli.manual.notes
        ),
    }
    made = re.compile(r"(<!-- made: (\w+) -->\n).*?(?=<!-- end -->)", re.DOTALL)
    return made.sub(lambda part: f"{part[1]}\n{parts[part[2]]}\n\n", page)


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *lines = (f"| {' | '.join(cell or '–' for cell in row)} |" for row in (heads, *rows))
    return "\n".join([head, "|---" * len(heads) + "|", *lines])


def _gives(source: Source) -> list[str]:
    cells = [*(getattr(source.manual, name) for name in _GIVES), "yes" if source.probe else ""]
    if source.is_call_log:
        return ["[Call log](call-log.md)", "your own", *cells]
    anchor = re.sub(r"[^\w-]", "", source.label.lower().replace(" ", "-"))
    return [f"[{source.label}](#{anchor})" if source.manual.notes else source.label, f"`{source.provider}`", *cells]


def _folders(source: Source) -> list[str]:
    folders = (source.folder, *source.other_folders)
    moved_by = _listed([path for folder in folders for path in folder.moved_by], source.manual.also_moved_by)
    patterns = [name for format in source.formats if not isinstance(format, Ignored) for name in format.patterns]
    home = Path("/home")
    own = source.folder.default(places := Places.under(home))
    watched = source.watched(own, places) if callable(source.watched) else [own / name for name in source.watched]
    within = [path.relative_to(own) if path.is_relative_to(own) else "~" / path.relative_to(home) for path in watched]
    return [
        source.label,
        "<br>".join(map(_on_each_system, folders)),
        moved_by,
        _listed(path.as_posix() for path in within),
        _listed(patterns, source.manual.also_read),
    ]


def _on_each_system(folder: Folder) -> str:
    paths = {"": folder.linux, "macOS: ": folder.macos, "Windows: ": folder.windows}
    return "; ".join(
        f"{system}`{'' if path.startswith('$') else '~/'}{path}`" for system, path in paths.items() if path
    )


def _checked(source: Source) -> list[str]:
    bills = (TOP / "tests/recordings" / source.provider).glob("*/expected.json")
    named = (json.loads(bill.read_bytes())["cli_version"] for bill in bills)
    versions = {version for text in named for version in re.findall(r"\d+(?:\.\d+)+", text)}
    ordered = sorted(versions, key=lambda version: [*map(int, version.split("."))])
    return [source.label, ", ".join(ordered), source.manual.unchecked]


def _listed(names: Iterable[str], more: str = "") -> str:
    return ", ".join(filter(None, [*(f"`{name}`" for name in dict.fromkeys(names)), more]))


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
