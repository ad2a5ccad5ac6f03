from contextlib import closing

import pytest

from adeusage_tui.demo.workspace import demo_workspace
from adeusage_tui.workspace import Overrides
from tests.lines import NOON
from tests.reports.plans import Plans


@pytest.fixture(scope="session")
def _demo(tmp_path_factory):
    with closing(demo_workspace(tmp_path_factory.mktemp("demo"), lambda: NOON, Overrides("UTC"), days=40)) as workspace:
        yield workspace


@pytest.fixture
def demo(_demo):
    (_demo.places.data_dir / "dashboard.json").unlink(missing_ok=True)
    return _demo


@pytest.fixture
def plans(open_workspace, places):
    """$10 in shop yesterday and $20 today, and $3 in api today, in a task that is running."""
    plans = Plans(open_workspace, places)
    plans.spend({-1500: 10, -100: 12, -90: 8})
    plans.spend({-2: 1, -1: 2}, "codex", "two", "api", "small-sonnet", "Add paging")
    return plans
