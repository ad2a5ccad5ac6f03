"""A table's rows as CSV, with every column and unrounded values."""

import csv
import io
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from adeusage_tui.core.files import replacing
from adeusage_tui.core.log import cause_of
from adeusage_tui.core.safe_text import spreadsheet_text
from adeusage_tui.query.periods import day_of
from adeusage_tui.ui.widgets.columns import Column, Row

if TYPE_CHECKING:
    from adeusage_tui.ui.app import Dashboard


def csv_of(columns: Sequence[Column[Row]], rows: Sequence[Row]) -> str:
    columns = [column for column in columns if column.kind != "bar"]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(f"{column.key}_{column.unit.lower()}" if column.unit else column.key for column in columns)
    for row in rows:
        values = ((column.export or column.value)(row) for column in columns)
        writer.writerow(spreadsheet_text(value) if isinstance(value, str) else value for value in values)
    return text.getvalue()


def save_csv(dashboard: "Dashboard", name: str, text: str) -> None:
    """Into the folder that the dashboard was started in, under a name that is still free."""
    workspace = dashboard.workspace
    stem = f"adeusage-{name}-{day_of(workspace.clock(), workspace.setup.zone)}"
    paths = (dashboard.save_folder / f"{stem}{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    try:
        path = next(path for path in paths if not path.exists())
        with replacing(path) as file:
            file.write(text.encode())
        dashboard.tell(f"Saved {path.name if dashboard.choices.masked else path.absolute()}")
    except OSError as error:
        dashboard.tell(f"Cannot save the table in {dashboard.save_folder.absolute()}: {cause_of(error)}", "error")
