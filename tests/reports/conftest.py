import pytest

from tests.reports.plans import Plans


@pytest.fixture
def plans(open_workspace, places):
    return Plans(open_workspace, places)
