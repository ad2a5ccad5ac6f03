"""Runs the dashboard in a terminal, fed by the workers behind it."""

import asyncio
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.news import News
from adeusage_tui.workspace import Workspace

if TYPE_CHECKING:
    from adeusage_tui.live.alerts import Alert


def run_dashboard(
    workspace: Workspace, page: str | None, period: str | None, news: News, refresh: Callable[[], None], mode: str
) -> int:
    """Returns the exit status."""
    dashboard = Dashboard(workspace, page, period, refresh, mode)
    asyncio.run(_run(dashboard, news))
    return dashboard.return_code or 0
