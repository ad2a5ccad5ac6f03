"""Opens the dashboard in a test, and looks at it."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from adeusage_tui.ui.app import Dashboard


@asynccontextmanager
async def opened(workspace, page="usage", size=(120, 35), period=None):
    async with Dashboard(workspace, page, period).run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        yield pilot


async def settle(pilot, *, warnings=False):
    """Waits until every question is answered and drawn. An error that the dashboard caught fails the test."""
    app = pilot.app
    await pilot.pause(0)
    while True:
        while app.shared.pending:
            await asyncio.wait(app.shared.pending)
        await pilot.pause(0)
        await pilot.pause(0.02)
        if not app.shared.pending:
            break
    log = app.workspace.places.log_file
    assert warnings or not app.shared.warnings, f"{app.shared.warnings}\n{log.read_text() if log.exists() else ''}"


async def press(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await settle(pilot)


async def resize(pilot, *size):
    """Textual passes a new size on by a timer, which on Windows can outlast `settle`."""
    await pilot.resize_terminal(*size)
    async with asyncio.timeout(30):
        while pilot.app.screen.outer_size != size:
            await pilot.pause(0.02)
    await settle(pilot)


async def click_on(pilot, text):
    """Clicks the first place where the screen shows `text`."""
    y, line = next((y, line) for y, line in enumerate(screen_text(pilot).splitlines()) if text in line)
    await pilot.click(offset=(line.index(text), y))
    await settle(pilot)


def screen_strips(app):
    """The screen's rows, with their styles. Textual's only public picture of a screen is an SVG file."""
    return app.screen._compositor.render_strips()


def screen_text(pilot):
    return "\n".join(strip.text for strip in screen_strips(pilot.app))


def in_one_read(pilot, *keys):
    """Sends keys with no pause between them, as they can come over ssh."""
    for key in keys:
        pilot.app.post_message(events.Key(key, {"slash": "/"}.get(key, key if len(key) == 1 else None)))
