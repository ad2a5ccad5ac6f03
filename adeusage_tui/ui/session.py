"""Runs the dashboard in a terminal, fed by the workers behind it."""

import asyncio
import signal
import sys
from collections.abc import Callable

from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.news import News
from adeusage_tui.workspace import Workspace


def run_dashboard(
    workspace: Workspace, page: str | None, period: str | None, news: News, refresh: Callable[[], None], mode: str
) -> int:
    """Returns the exit status."""
    dashboard = Dashboard(workspace, page, period, refresh, mode, news)
    asyncio.run(_run(dashboard))
    return dashboard.return_code or 0


async def _run(dashboard: Dashboard) -> None:
    if sys.platform != "win32":
        # Left to their defaults, these would keep the terminal on the alternate screen with the mouse captured.
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, dashboard.exit)
    await dashboard.run_async()
