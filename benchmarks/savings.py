"""The savings page in a tmux pane, against an empty Textual app."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import ADEUSAGE, Home, Row
from benchmarks.dashboard import FRAME, Agent, first_frame
from benchmarks.terminal import tmux_pane

_SUM = r"(?:Sum|Total) +(\$[\d,.]+)"  # of where the money went; the usage page has calls in that place


def savings_page(home: Home, runs: int) -> Iterator[Row]:
    """A second after its launch, the dashboard begins to walk the last 30 days. An earlier key has to wait for that."""
    home.summary("today")
    times, agent = defaultdict(list), Agent(home, 300)
    with tmux_pane(home) as pane:
        for _ in range(runs):
            times["frame"].append(first_frame(pane, 1))
            for moment, rest_s in (("early", 0.6), ("later", 5)):
                pane.start(ADEUSAGE, "--page", "usage", "--period", "30d", until="Total")
                pane.rest(rest_s)
                times[moment].append(pane.press("4", _SUM))
            pane.rest(1)
            spent = re.search(_SUM, pane.screen())[1]
            for _ in range(3):  # one call may cost less than a cent
                agent.call()
            started = time.perf_counter()
            pane.wait_for(rf"(?s)\A(?!.*{re.escape(spent)}).*{_SUM}")
            times["live"].append(time.perf_counter() - started)
    frame = median(times["frame"])
    yield Row("Key to the savings of 30 days, 5 s after the launch", median(times["later"]), frame, FRAME)
    yield Row("The same, before any call has been walked", median(times["early"]), frame, FRAME)
    yield Row("Line appended to savings changed", median(times["live"]), frame, FRAME)
