"""Limit readings as Codex and Claude Code leave them. Times are epoch milliseconds."""

import json
from collections import Counter
from contextlib import closing

from adeusage_tui.core.clock import MINUTE_MS
from adeusage_tui.ledger.accounts import root_id
from adeusage_tui.ledger.connection import open_ledger
from adeusage_tui.reports.limits.snapshot import limits_snapshot
from adeusage_tui.sources.claude.turn_report import keep_report, parse_report
from benchmarks.history import encode, iso

SHORT, WEEK, MONTH = 300, 10_080, 43_200  # minutes


class Rollouts:
    """Codex threads, by any name. A window is its minutes, its percent and its reset."""

    def __init__(self, home):
        self._folder = home / ".codex/sessions"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._calls, self._last = Counter(), {}

    def call(self, thread, at, *windows, model="gpt-5.3-codex", output=50, **more):
        if not self._calls[thread]:
            self.write(thread, at, "session_meta", {"id": f"thread-{thread}", "cwd": "/code/shop"})
            self.write(thread, at, "turn_context", {"model": model})
        self._calls[thread] += 1
        listed = [{"window_minutes": m, "used_percent": used, "resets_at": end // 1000} for m, used, end in windows]
        limits = {"limit_id": "codex", **dict(zip(("primary", "secondary"), listed, strict=False)), **more}
        last, total = ({"input_tokens": 0, "output_tokens": output * n} for n in (1, self._calls[thread]))
        info = {"total_token_usage": total, "last_token_usage": last}
        self._last[thread] = {"type": "token_count", "info": info, "rate_limits": limits}
        self.repeat(thread, at)

    def repeat(self, thread, at):
        """The thread writes its last count again, as it does when a turn starts."""
        if thread in self._last:
            self.write(thread, at, "event_msg", self._last[thread])

    def write(self, thread, at, kind, payload):
        with (self._folder / f"rollout-{thread}.jsonl").open("ab") as file:
            file.write(encode({"timestamp": iso(at), "type": kind, "payload": payload}))


def claude_root(workspace, db):
    root = next(folder.root for folder in workspace.folders if folder.root.provider == "claude")
    return root_id(db, root.machine, root.provider, root.path)


def status_line(workspace, session, at, *windows, cost=1.0):
    """What `adeusage statusline` does with a turn's report."""
    keys = {SHORT: "five_hour", WEEK: "seven_day"}
    limits = {keys[minutes]: {"used_percentage": used, "resets_at": end // 1000} for minutes, used, end in windows}
    report = json.dumps({"session_id": session, "cost": {"total_cost_usd": cost}, "rate_limits": limits})
    with workspace.writing() as db:
        root = claude_root(workspace, db)
    with closing(open_ledger(workspace.places.ledger_file)) as db:
        keep_report(db, root, parse_report(report.encode(), at), at)


def windows_of(workspace):
    workspace.scan()
    return [window for card in workspace.ask(limits_snapshot).providers for window in card.windows]


def percents(workspace):
    return {window.id: round(100 * window.used) for window in windows_of(workspace)}


def as_reported(workspace):
    return {(w.duration_ms // MINUTE_MS, round(100 * w.used), w.resets_at) for w in windows_of(workspace)}
