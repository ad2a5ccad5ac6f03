import subprocess
import sys
from io import BufferedReader, BytesIO

import pytest

from adeusage_tui.scan.read_file import MAX_LINE_BYTES, DamagedArchiveError, blocks_of, packed_blocks_of
from tests.lines import answer, append
from tests.scan.test_any_history import zstd

UNDER_A_CAP = """
import resource, sys
from adeusage_tui.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (700 * 2**20,) * 2)
sys.exit(main(["summary", "--period", "all"]))
"""


def test_a_line_past_the_limit_is_left_out_and_the_offsets_stay_right():
    data = b"{}\n" + b"x" * 900_000 + b"\n{}\n"
    blocks = list(blocks_of(BufferedReader(BytesIO(data)), at_start=True, max_line_bytes=400_000))
    assert [line for block in blocks for line in block.lines] == [b"{}\n", b"{}\n"]
    assert [block.too_long for block in blocks] == [True, False]
    assert (sum(block.size for block in blocks), sum(block.line_ends for block in blocks)) == (len(data), 3)


def test_an_archive_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(DamagedArchiveError, match="more than 1,000,000 bytes"):
        list(packed_blocks_of(BytesIO(zstd.compress(b"{}\n" * 2_000_000)), max_bytes=1_000_000))


def test_an_archive_that_is_cut_off_is_refused():
    with pytest.raises(DamagedArchiveError, match="cut off"):
        list(packed_blocks_of(BytesIO(zstd.compress(answer(1) * 50)[:-5])))


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap and sparse files")
def test_a_line_larger_than_memory_is_refused_and_the_rest_counts(home):
    with append(home, answer(1)).open("r+b") as file:
        file.seek(3 * MAX_LINE_BYTES)
        file.write(b"\n" + answer(2))
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP], capture_output=True, text=True, check=True)
    assert "2 calls" in done.stdout
    assert "1 line skipped" in done.stderr
