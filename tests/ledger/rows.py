from adeusage_tui.core.fields import Key, stored_fields
from adeusage_tui.core.rows import Root
from tests.lines import NOON


def filled(row_type):
    """A row with a value of its own in every field. Counts fall, so that no part is larger than its whole."""

    def value(number, field):
        if field.type is int:
            return NOON - number if field.values == Key or field.name.endswith("at") else 100 - number
        return {str: f"claude:{number}", bool: True, Root: Root("far", "claude", "/c")}.get(field.type, {"role": 1})

    return row_type(**{field.name: value(number, field) for number, field in enumerate(stored_fields(row_type))})
