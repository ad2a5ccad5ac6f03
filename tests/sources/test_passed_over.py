"""The folders that a sweep does not list."""

import shutil

import pytest

from adeusage_tui.sources.registry import SOURCES
from tests.sources.others import only, scanned, totals_of
from tests.support import RECORDINGS, install


@pytest.mark.parametrize("provider", [name for name, source in SOURCES.items() if source.passed_over])
def test_they_hold_no_recorded_file_of_a_format(provider):
    source = SOURCES[provider]
    read = [path for path in (RECORDINGS / provider).rglob("*") if source.format_of(str(path))]
    assert read
    assert {name for path in read for name in path.relative_to(RECORDINGS).parts}.isdisjoint(source.passed_over)


@pytest.mark.parametrize(("name", "is_listed"), [("events", False), ("other", True)])
def test_a_file_in_one_is_not_found(name, is_listed, home, workspace):
    expected = install("openhands/plain", home)
    conversation = only(home, ".openhands/conversations/*/base_state.json").parent
    install("openhands/errors", home, "more")
    shutil.move(only(home, "more/conversations/*/base_state.json").parent, conversation / "events" / "inner")
    (conversation / "events").rename(conversation / name)
    assert (totals_of(scanned(workspace))["calls"] > expected["totals"]["calls"]) is is_listed


def test_gptmes_link_to_the_project_is_not_followed(home, workspace):
    expected = install("gptme/plain", home)
    install("gptme/errors", home, "project")
    (only(home, ".local/share/gptme/logs/*") / "workspace").symlink_to(only(home, "project/logs/*"))
    assert totals_of(scanned(workspace)) == expected["totals"]
