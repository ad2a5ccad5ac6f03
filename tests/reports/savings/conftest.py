import pytest

from adeusage_tui.workspace import Overrides
from tests.made_tasks import NOW


@pytest.fixture
def workspace(open_workspace):
    return open_workspace(overrides=Overrides("UTC"), clock=lambda: NOW)
