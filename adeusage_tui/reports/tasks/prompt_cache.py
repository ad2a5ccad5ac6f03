"""Deprecated."""

from adeusage_tui.reports.tasks.call_rows import mark_rebuild as mark_rebuild
