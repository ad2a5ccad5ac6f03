import threading

import pytest

from adeusage_tui.core.files import replacing
from tests.systems import only_on_windows


def test_a_file_is_replaced_although_a_reader_has_it_open_for_a_moment(tmp_path):
    (path := tmp_path / "state.json").write_text("old")
    reader = path.open()
    with replacing(path) as file:
        file.write(b"new")
        (closing := threading.Timer(0.2, reader.close)).start()
    closing.join()
    assert (path.read_text(), list(tmp_path.iterdir())) == ("new", [path])


@only_on_windows
def test_a_file_that_stays_open_is_named_and_left_as_it_was(tmp_path):
    (path := tmp_path / "calls.csv").write_text("old")
    with path.open(), pytest.raises(OSError, match="open in another program") as refusal, replacing(path) as file:
        file.write(b"new")
    assert (refusal.value.filename, path.read_text(), list(tmp_path.iterdir())) == (str(path), "old", [path])
