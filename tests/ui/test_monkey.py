import pytest

from adeusage_tui.ui.screens.frame import Frame
from tests.monkey import HOMES, run_seed


@pytest.mark.parametrize("home_name", sorted(set(HOMES)))
async def test_random_use_neither_crashes_nor_logs_an_error(home_name, tmp_path):
    await run_seed(HOMES.index(home_name), 80, tmp_path)


async def test_the_monkey_finds_an_error_that_the_dashboard_only_logs(tmp_path, monkeypatch):
    monkeypatch.setattr(Frame, "action_show_page", lambda frame, name: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        await run_seed(HOMES.index("empty"), 1000, tmp_path)
