"""Deprecated."""

from adeusage_tui.query.request import PeriodChoice as PeriodChoice
