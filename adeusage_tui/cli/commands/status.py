"""`adeusage status`. A status bar runs it every few seconds, so it imports little, and waits for no scan."""

import os
import re
from contextlib import closing
from typing import TYPE_CHECKING

from adeusage_tui.cli.background import NO_BACKGROUND_SCAN, scan_in_background
from adeusage_tui.core.clock import now_ms
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.core.windows import Window, merged_windows, percent_text
from adeusage_tui.ledger.accounts import Account, stored_accounts, stored_roots
from adeusage_tui.ledger.connection import open_as_it_is
from adeusage_tui.ledger.limits import latest_readings
from adeusage_tui.probes.tightest import short_name, tightest_of
from adeusage_tui.text.figures import terse_span

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from adeusage_tui.query.request import Request

EXAMPLES = (
    "adeusage status",
    "adeusage status --format tmux",
    "adeusage status --format '{today} today, 5h {claude.5h}, reset in {claude.5h.reset}'",
)
_FIELDS = (
    "{limits}, {limits:tmux}, {today}, {month}, {budget}, {waiting}, "
    "{ACCOUNT}, {ACCOUNT.WINDOW} and {ACCOUNT.WINDOW.reset}"
)
_NAMED_FORMATS = {"plain": "{limits}", "tmux": "{limits:tmux}"}
_TMUX_COLOURS = {"ok": "fg=green", "amber": "fg=yellow", "red": "fg=red,bold", None: "dim"}
_LEDGER_WAIT_S = 1

Gauges = dict[Account, tuple[list[Window], list[Window]]]  # the windows that hold, and those that have ended


def add_arguments(parser: "ArgumentParser") -> None:
    from adeusage_tui.cli import options

    parser.add_argument("--format", default="plain", help=f"plain (default), tmux, or your own text with {_FIELDS}")
    parser.add_argument("--demo", action="store_true", help="use generated data, and leave your own alone")
    parser.set_defaults(time_zone=None, currency=None, offline=True)
    options.add_filter_options(parser)


def run_quickly(words: list[str]) -> int | None:
    """Runs the usual forms of the command without argparse. Returns None for any other, which `run` then gets."""
    if not words or (len(words) == 2 and words[0] == "--format"):
        return _print_line(Places.of_user(), words[1] if words else "plain")
    return None


def run(arguments: "Namespace") -> int:
    from adeusage_tui.cli.options import request_of

    if not arguments.demo:
        return _print_line(Places.of_user(), arguments.format, request_of(arguments))
    from adeusage_tui.cli.scanning import temporary_demo

    with temporary_demo(arguments) as demo:
        places = demo.places._replace(env={**demo.places.env, NO_BACKGROUND_SCAN: "1"})
        return _print_line(places, arguments.format, request_of(arguments))


def _print_line(places: Places, format: str, request: "Request | None" = None) -> int:
    template, now = _NAMED_FORMATS.get(format.lower(), format), now_ms()
    if "{" not in template:
        raise InputError(f"the format {format!r} is neither plain nor tmux, and has none of the fields {_FIELDS}")
    if request and request.filters.in_force() and not re.search(r"\{(today|month)\}", template):
        raise InputError("filters narrow only {today} and {month}, and the format has neither")
    scan_in_background(places)
    gauges = _gauges(places, now)
    known = _costs(places, request) if re.search(r"(?<!#)\{(today|month|budget)\}", template) else {}
    if "{waiting}" in template:
        from adeusage_tui.cli.commands.status_agents import waiting_count

        known["waiting"] = str(waiting_count(places, now))
    # tmux's own #{…} is left as it is.
    print(re.sub(r"(?<!#)\{([^{}]*)\}", lambda field: known.get(field[1]) or _value(field[1], gauges, now), template))
    return 0


def _gauges(places: Places, now: int) -> Gauges:
    if not places.ledger_file.exists():
        return {}
    with closing(open_as_it_is(places.ledger_file, _LEDGER_WAIT_S)) as db:
        accounts, roots = stored_accounts(db), dict[Account, list[int]]()
        for root in stored_roots(db):
            # A folder that only the status line has seen gets its account with the next scan.
            name = root.account or os.path.basename(root.path).lstrip(".")
            roots.setdefault(accounts.get(name) or Account(name, root.provider, name), []).append(root.id)
        in_order = sorted(roots, key=lambda account: (account.provider, account.id != account.provider, account.id))
        return {account: merged_windows(latest_readings(db, roots[account], now), now) for account in in_order}


def _value(field: str, gauges: Gauges, now: int) -> str:
    if field in ("limits", "limits:tmux"):
        return _limits(gauges, field.endswith("tmux"))
    account = max((a for a in gauges if f"{field}.".startswith(f"{a.id}.")), key=lambda a: len(a.id), default=None)
    if account is None:
        if all(known.label == known.id for known in gauges):  # before the first scan, not all accounts are known
            return "?"
        raise InputError(f"unknown field {{{field}}}; there are {_FIELDS}, for {', '.join(a.id for a in gauges)}")
    current, ended = gauges[account]
    if not (rest := field[len(account.id) + 1 :].lower()):
        return tightest_of(account, current, ended).figure if current or ended else "?"
    name = rest.removesuffix(".reset")
    if not (window := next((w for w in current if name in (w.id, w.short.lower(), w.label.lower())), None)):
        if not re.fullmatch(r"(.+[: ])?(\d+[mhd]|wk|week|mo|month|limit)", name):
            raise InputError(f"unknown window in {{{field}}}; write one such as 5h, 7d or sonnet:7d")
        return "?"
    if name == rest:
        return percent_text(window.percent, window.stale)
    return terse_span(window.resets_at - now) if window.resets_at else "?"


def _limits(gauges: Gauges, coloured: bool) -> str:
    parts = []
    for account, (current, ended) in gauges.items():
        if current or ended:
            fullest = tightest_of(account, current, ended)
            words = printable(f"{short_name(account)} {fullest.window}")
            if coloured:
                parts.append(f"{words.replace('#', '##')} #[{_TMUX_COLOURS[fullest.level]}]{fullest.figure}#[default]")
            else:  # this may end up in tmux too, where a # in a name would start a format
                parts.append(f"{words.replace('#', '＃')} {fullest.figure}")
    return " · ".join(parts) or "no limit reading"


def _costs(places: Places, request: "Request | None") -> dict[str, str]:
    """The fields `today`, `month` and `budget`.

    They need the config and the prices, which take several times as long to load as all the rest.
    """
    from adeusage_tui.query.filters import NO_FILTERS
    from adeusage_tui.query.tally import total_of
    from adeusage_tui.reports.header import tightest_budget
    from adeusage_tui.reports.health.history import has_unknown_days
    from adeusage_tui.reports.limits.budgets import budget_periods
    from adeusage_tui.workspace import Workspace

    with closing(Workspace(places, read_only=True)) as workspace, workspace.reading() as view:
        behind, periods = workspace.scanner.is_behind(view.db), budget_periods(view)
        filters = request.filters_in(view) if request else NO_FILTERS
        costs = {}
        for name, period in (("today", periods["daily"]), ("month", periods["monthly"])):
            tally = total_of(view.cells(period.start, period.end, filters))
            partial = behind or tally.is_partial or has_unknown_days(view, period, filters)
            costs[name] = view.currency.show(tally.cost, partial=partial)
        budget = tightest_budget(view)
        return costs | {"budget": budget._replace(stale=budget.stale or behind).figure if budget else "?"}
