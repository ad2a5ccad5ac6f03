"""Shares out the overview's height. The spend and a limit are always in sight, and the agents come next."""

from typing import NamedTuple

from adeusage_tui.ui.pages.overview.tiles import BOXED_HEIGHT, BOXED_WIDTH, LARGE_FIGURE_HEIGHT, LINED_HEIGHT

_FEWEST_EARLIER = 3
_AGENTS_BEFORE_LIMITS = 6


class Needs(NamedTuple):
    """The lines that each part would fill."""

    agents: int
    fullest_gauges: int
    all_gauges: int
    earlier: int


class Heights(NamedTuple):
    tiles: int
    gauges: int
    board: int
    details: int
    earlier: int
    has_headings: bool


def share_out(needs: Needs, width: int, height: int, border: int) -> Heights:
    """The height of each part. `border` is the number of lines that a panel's frame takes.

    Each part starts with its least, and the `grow` calls hand out what is spare in order of importance.
    """
    lines = {"tiles": 1, "gauges": min(needs.fullest_gauges, 1), "agents": 1, "headings": 0, "details": 0}
    spare = height - sum(lines.values()) - border * (1 + lines["gauges"])

    def grow(part: str, wanted: int, *, in_part: bool = False) -> None:
        nonlocal spare
        more = min(wanted - lines[part], spare) if in_part else wanted - lines[part]
        if 0 < more <= spare:
            lines[part] += more
            spare -= more

    has_agents = min(needs.agents, 1)
    grow("agents", min(needs.agents, _AGENTS_BEFORE_LIMITS), in_part=True)
    grow("details", has_agents)
    grow("gauges", needs.fullest_gauges, in_part=True)
    grow("headings", has_agents)
    grow("agents", needs.agents, in_part=True)
    grow("tiles", LINED_HEIGHT)
    grow("details", 2 * has_agents * (width < 2 * BOXED_WIDTH))
    grow("tiles", BOXED_HEIGHT * (width >= BOXED_WIDTH))
    grow("gauges", needs.all_gauges)
    earlier_frame = border + 1
    if spare - (LARGE_FIGURE_HEIGHT - BOXED_HEIGHT) >= earlier_frame + min(needs.earlier, 2 * _FEWEST_EARLIER):
        grow("tiles", LARGE_FIGURE_HEIGHT * (width >= BOXED_WIDTH))
    earlier = spare if needs.earlier and spare >= earlier_frame + min(needs.earlier, _FEWEST_EARLIER) else 0
    board = lines["agents"] + lines["headings"] + border + max(spare, 0) - earlier
    gauges = lines["gauges"] and lines["gauges"] + border
    return Heights(lines["tiles"], gauges, board, lines["details"], earlier, bool(lines["headings"]))
