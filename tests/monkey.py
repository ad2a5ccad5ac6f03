"""Uses the dashboard at random, and fails on a crash, a hang or a logged error.

python -m tests.monkey --events 100000
"""

import argparse
import asyncio
import random
import sys
import time
import traceback
from collections import deque
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

from adeusage_tui.core.places import Places
from adeusage_tui.demo.workspace import DemoWorkspace, demo_workspace
from adeusage_tui.ui.app import Dashboard
from adeusage_tui.ui.pages import PAGES
from adeusage_tui.workspace import Overrides, Workspace
from tests.lines import NOON, answer, append
from tests.support import install, readable_recordings
from tests.ui.driving import settle

HOMES = ("demo", "recordings", "demo", "unpriced", "demo", "empty")
_KEYS = (
    *("enter", "escape", "tab", "down") * 3,
    *("shift+tab", "up", "left", "right", "pageup", "pagedown", "home", "end", "space", "backspace", "ctrl+p", "f5"),
    *"abcdefghijklmnoprstuvwxyzGMPT0123456789",
    *map(str, range(len(PAGES))),
)
_PASTES = (
    "",
    "shop",
    "2026-12-01",
    "0001-01-01",
    "9999-12-31",
    "[red]a[/b]",
    "店\n🙂\t\x1b[2J",
    "*",
    "\\(",
    "x" * 3000,
)
_ANSWER_DELAYS_S = (0, 0, 0, 0, 0, 0, 0.01, 0.08)
_HANG_S = 120


class Monkey:
    def __init__(self, workspace, seed):
        self.workspace, self.random = workspace, random.Random(seed)
        self.last_events = deque(maxlen=25)
        self.app = Dashboard(workspace, self.random.choice(PAGES))
        self.app.save_folder = workspace.places.home
        self.app.action_quit = lambda: None  # a click or the palette can reach it

    async def run(self, count):
        ask, delays = self.workspace.ask, random.Random(self.random.random())
        self.workspace.ask = lambda question: (time.sleep(delays.choice(_ANSWER_DELAYS_S)), ask(question))[1]
        moves = {self.key: 66, self.click: 14, self.scroll: 4, self.paste: 4, self.resize: 7, self.change: 5}
        async with self.app.run_test(size=self.size(), notifications=True) as pilot:
            for _ in range(count):
                self.random.choices(list(moves), list(moves.values()))[0]()
                # Without a pause, events come in one read, as they do over ssh.
                if (patience := self.random.random()) < 0.6:
                    async with asyncio.timeout(_HANG_S):
                        await pilot.pause(0)
                        if patience < 0.25 and self.app.shared.pending:
                            await asyncio.wait(self.app.shared.pending)
                    self.check()
            await settle(
                pilot
            )  # the harness, unlike a real exit, takes the screens from under keys that are on their way
            self.check()

    def check(self):
        log = self.workspace.places.log_file
        assert not log.exists(), f"{self.app.shared.warnings}\n{log.read_text()}"
        assert self.app.is_running, "the dashboard has ended"

    def post(self, what, *messages):
        self.last_events.append(what)
        for message in messages:
            self.app.post_message(message)

    def key(self):
        """Half are keys that do something here and now, so that the monkey gets deep into the pages."""
        bound = sorted(self.app.screen.active_bindings)
        key = self.random.choice(bound if bound and self.random.random() < 0.5 else _KEYS)
        self.post(key, events.Key(key, key_to_character(key)))

    def point(self):
        width, height = self.app.size
        row = self.random.choice([0, 1, 2, *[self.random.randrange(height)] * 7])
        return None, self.random.randrange(width), row, 0, 0, 1, False, False, False

    def click(self):
        point, times = self.point(), self.random.choice([1, 1, 2])
        kinds = (events.MouseMove, *(events.MouseDown, events.MouseUp) * times)
        self.post(f"{times} clicks at {point[1:3]}", *(kind(*point) for kind in kinds))

    def scroll(self):
        point, kind = self.point(), self.random.choice([events.MouseScrollUp, events.MouseScrollDown])
        self.post(f"{kind.__name__} at {point[1:3]}", kind(*point))

    def paste(self):
        text = self.random.choice(_PASTES)
        self.post(f"paste {text[:20]!r}", events.Paste(text))

    def size(self):
        widest, highest = self.random.choice([(1, 1), (6, 4), (50, 14), (90, 26), (130, 40), (220, 60)])
        return self.random.randint(1 + widest // 3, widest), self.random.randint(1 + highest // 3, highest)

    def resize(self):
        size = Size(*self.size())
        self.post(f"resize to {tuple(size)}", events.Resize(size, size))

    def change(self):
        """The ledger changes under the page."""
        if isinstance(self.workspace, DemoWorkspace):
            self.workspace.make_a_call()
        self.post("change")
        self.app.call_next(self.app.notice_change)


def workspace_of(home, folder):
    if home == "demo":
        return demo_workspace(folder, lambda: NOON, Overrides("UTC"), days=20)
    if home == "recordings":
        for recording in readable_recordings():
            if recording.endswith(("/subagent", "/errors", "/api-errors", "/fork")):
                install(recording, folder)
    elif home == "unpriced":
        append(folder, answer(1, NOON - 1000, model="[acme]店", folder="/code/[b]"), b'{"type":"assistant","usage":\n')
    clock = {} if home == "recordings" else {"clock": lambda: NOON}
    workspace = Workspace(Places.under(folder, {"ADEUSAGE_OFFLINE": "1"}), Overrides("UTC"), **clock)
    workspace.scan()
    return workspace


async def run_seed(seed, count, folder):
    """The seed fixes the home and the choices. What is on screen as they arrive also depends on timing."""
    with closing(workspace_of(HOMES[seed % len(HOMES)], folder)) as workspace:
        monkey = Monkey(workspace, seed)
        try:
            await monkey.run(count)
        except Exception as error:
            error.add_note(f"seed {seed}, after: {'; '.join(monkey.last_events)}")
            raise


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=100_000, help="in all")
    parser.add_argument("--each", type=int, default=500, help="events for one seed, in a dashboard of its own")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    arguments, failures = parser.parse_args(), 0
    for seed, done in enumerate(range(0, arguments.events, arguments.each), arguments.seed):
        with TemporaryDirectory() as folder:
            try:
                asyncio.run(run_seed(seed, min(arguments.each, arguments.events - done), Path(folder).resolve()))
                print(f"seed {seed}: ok", flush=True)
            except Exception:  # noqa: BLE001
                failures += 1
                print(f"seed {seed}: FAILED\n{traceback.format_exc(limit=-6)}", flush=True)
    print(f"{arguments.events:,} events asked for; {failures} seeds failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
