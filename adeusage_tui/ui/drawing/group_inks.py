"""The ink of each group of a context's parts, which is the same on every page."""

from adeusage_tui.reports.context.groups import GROUPS
from adeusage_tui.ui.drawing.inks import OTHER, SERIES

GROUP_INKS = dict(zip(GROUPS, (*(SERIES[number] for number in (5, 7, 4, 2, 3, 1, 0, 6)), OTHER), strict=True))
