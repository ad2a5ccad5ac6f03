import pytest

from tests.situations import Replay


@pytest.fixture
def replay(places, open_workspace):
    return Replay(places, open_workspace)
