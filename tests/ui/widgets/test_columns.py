from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.ui.drawing.lines import shortened, text_width
from adeusage_tui.ui.widgets.columns import GAP, Column, column_widths

COLUMNS = [
    Column("name", "Name", str, kind="name"),
    Column("calls", "Calls", str, priority=20),
    Column("tokens", "Tokens", str, priority=50),
    Column("cost", "Cost", str, priority=90),
]


@given(st.lists(st.integers(1, 14), min_size=3, max_size=3), st.integers(1, 80), st.integers(20, 120))
def test_the_least_useful_columns_go_first_and_no_figure_is_cut(figures, name, room):
    wanted = [name, *figures]
    widths = column_widths(COLUMNS, wanted, room)
    assert list(widths) in ([0, 1, 2, 3], [0, 2, 3], [0, 3])
    assert all(widths[at] >= wanted[at] for at in widths if at)
    assert widths[0] >= name or all(widths[at] == wanted[at] for at in widths if at)
    assert sum(widths.values()) + GAP * (len(widths) - 1) == room


def test_a_wide_table_spreads_its_spare_room_over_all_columns():
    assert column_widths(COLUMNS, [20, 5, 6, 7], 124) == {0: 40, 1: 25, 2: 26, 3: 27}


def test_a_shortened_name_keeps_what_tells_it_apart():
    names = ["company-platform-backend", "company-platform-frontend", "漢字漢字漢字漢字漢字"]
    short = [shortened(name, 14, names) for name in names]
    assert short[:2] == ["comp…m-backend", "comp…-frontend"]
    assert list(map(text_width, short)) == [14] * 3
