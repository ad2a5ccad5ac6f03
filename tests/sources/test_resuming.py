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
        ("omp/plain", None, "omp --resume {}"),
        ("omp/plain", ".omp/profiles/work/agent", "omp --resume {} --profile work"),
        ("openclaw/plain", None, "openclaw agent --local --session-id {} -m"),
        ("openclaw/plain", ".openclaw-work", "openclaw agent --local --session-id {} --profile work -m"),
        ("openclaw/v2026.5-plain", ".openclaw-work", "openclaw agent --local --session-id {} --profile work -m"),
    ],
)
def test_the_command_has_the_words_that_its_cli_needs(recording, place, command, home, workspace):
    session = install(recording, home, place)["calls"][0]["session"]
    task = scanned(workspace)[0].task
    given = workspace.ask(lambda view: resume_command(view, task, powershell=False))
    assert given == f"cd -- /home/dev/code/shop && {command.format(session)}"


def test_hermes_is_told_the_usual_profile_while_another_is_active(home, workspace):
    install("hermes/plain", home)
    (home / ".hermes/active_profile").write_text("work", encoding="utf-8")
    task = scanned(workspace)[0].task
    assert workspace.ask(lambda view: resume_command(view, task, powershell=False)).endswith(" --profile default")
