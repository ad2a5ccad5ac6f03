from adeusage_tui.core.clock import DAY_MS
from adeusage_tui.core.rows import NO_ROOT
from adeusage_tui.scan.discover import Transcript, newest_first
from tests.lines import NOON, answer, append


def test_files_go_by_their_dates_unless_a_copy_made_those_alike(home):
    paths = [append(home, answer(age, NOON - age * DAY_MS), name=str(age)) for age in range(100)]
    for step_ms, order in ((1, paths), (DAY_MS, paths[::-1])):
        found = [Transcript(str(path), NO_ROOT, "", path.stat().st_size, at * step_ms) for at, path in enumerate(paths)]
        assert [transcript.path for transcript in newest_first(found)] == list(map(str, order))
