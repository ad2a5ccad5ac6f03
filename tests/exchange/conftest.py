from functools import partial

import pytest

from tests.exchange.machines import machine_in


@pytest.fixture
def machine(home, open_workspace):
    """Makes a scanned home of its own: `machine("laptop", "claude/plain", config="...")`."""
    return partial(machine_in, home, open_workspace)
