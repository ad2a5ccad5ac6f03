"""The resume commands that are more than a CLI's flag and an id."""

import pytest

from adeusage_tui.reports.tasks.resume import resume_command
from tests.sources.others import scanned
from tests.support import install


@pytest.mark.parametrize(
    ("recording", "place", "command"),
    [
        ("continue/plain", None, "cn --fork {}"),
        ("hermes/plain", None, "hermes --resume {}"),
        ("hermes/plain", ".hermes/profiles/work", "hermes --resume {} --profile work"),
        ("openclaw/plain", None, "openclaw agent --local --session-id {} -m"),
    ],
)
def test_the_command_has_the_words_that_its_cli_needs(recording, place, command, home, workspace):
    session = install(recording, home, place)["calls"][0]["session"]
    task = scanned(workspace)[0].task
    given = workspace.ask(lambda view: resume_command(view, task, powershell=False))
    assert given == f"cd -- /home/dev/code/shop && {command.format(session)}"
