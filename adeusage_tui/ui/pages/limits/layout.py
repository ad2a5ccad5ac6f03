"""Which panels stand beneath the cards. Those that do not fit are on further sheets."""

Sheet = dict[str, int]  # each panel's width, in sixths

LEAST_ROW = 7
TWO_ROWS = 16
_LEAST_BARE_ROW = 4  # a short screen draws no borders

_TABLES: Sheet = {"project": 2, "model": 2, "task": 2}
_PAIRS: list[Sheet] = [{"project": 3, "task": 3}, {"model": 3, "task": 3}]
_SINGLES: list[Sheet] = [{"project": 6}, {"model": 6}, {"task": 6}]


def sheets_for(width: int, height: int, has_gauge: bool, bordered: bool) -> list[Sheet]:
    if height < (LEAST_ROW if bordered else _LEAST_BARE_ROW):
        return []
    tables = [_TABLES] if width >= 110 else _PAIRS if width >= 76 else _SINGLES
    tops: list[Sheet]
    if not has_gauge:
        tops = [{"outlook": 6}]
    elif width >= 76:
        tops = [{"outlook": 4, "sizing": 2} if width >= 120 else {"outlook": 3, "sizing": 3}]
    else:
        tops = [{"outlook": 6}, {"sizing": 6}]
    if height < TWO_ROWS:
        return tops + tables
    if len(tops) > 1:
        return [tops[0] | tops[1], *(tops[0] | table for table in tables)]
    return [tops[0] | table for table in tables]
