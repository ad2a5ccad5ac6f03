import gzip
import json
import sys
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import fields

from adeusage_tui.exchange import container, importing, records
from adeusage_tui.exchange.container import RefusedError
from tests.exchange.machines import CALL, HEADER, NOON, ROOT, dump, exported, imported, packed, summary_of
from tests.support import ledger_calls, run

GOOD = packed(HEADER, ROOT, CALL)
TEXT = gzip.decompress(GOOD)
SAMPLES = [
    HEADER,
    {"type": "machine", "id": "far", "name": "far away"},
    {"type": "account", "id": "work", "kind": "claude", "label": "Work"},
    {**ROOT, "account": "work"},
    {"type": "tombstone", "key": "0" * 16},
    {"type": "task", "id": "claude:s", "root": 1},
    {**CALL, "echo": "1" * 16},
    {"type": "folder", "machine": "far", "path": "", "repository": "/shop"},
]
REFUSED = {
    "empty": (b"", "it is empty"),
    "text": (b"date,cost\n", "not an adeusage export"),
    "unpacked": (TEXT, "not an adeusage export"),
    "after a login banner": (b"Welcome!\n" + GOOD, "nothing before or after it"),
    "other gzip": (gzip.compress(b"\xff\x00 canary\n"), "not an adeusage export"),
    "other format": (packed({**HEADER, "format": "canary"}), "not an adeusage export"),
    "newer": (packed({"format": "adeusage-export", "version": 3}, b"?"), "format 3 .* upgrade"),
    "no end": (gzip.compress(TEXT.rsplit(b"\n", 2)[0]), "cut off"),
    "no trailer": (GOOD[:-4], "cut off"),
    "edited": (gzip.compress(TEXT.replace(b'"input": 5', b'"input": 6')), "checksum"),
    "joined": (GOOD + GOOD, "one by one"),
    "not JSON": (packed(HEADER, ROOT, CALL, b"canary"), "line 4 is not valid JSON"),
    "unknown type": (packed(HEADER, ROOT, CALL, {"type": "canary"}), "line 4 .* `type`"),
    "negative": (packed(HEADER, ROOT, {**CALL, "input": -1}), "line 3 .* `input`"),
    "fraction": (packed(HEADER, ROOT, {**CALL, "output": 1.5}), "`output`"),
    "absurd": (packed(HEADER, ROOT, {**CALL, "cacheRead": 10**15}), "`cacheRead`"),
    "key as number": (packed(HEADER, ROOT, {**CALL, "key": 5}), "`key`"),
    "too early": (packed(HEADER, ROOT, {**CALL, "at": 5}), "`at`"),
    "too late": (packed(HEADER, ROOT, {**CALL, "at": NOON * 10}), "more than a year from now"),
    "contradiction": (packed(HEADER, ROOT, {**CALL, "reasoning": 8}), "contradict"),
    "no root": (packed(HEADER, CALL), "line 2 names a root"),
    "root twice": (packed(HEADER, ROOT, CALL, ROOT), "line 4 repeats"),
    "deep": (packed(HEADER, ROOT, b'{"type":"call","x":' + b"[" * 500_000), "nested too deeply"),
    "long line": (packed(HEADER, ROOT, CALL, b"x" * 2**20), "longer than 1,048,576 bytes"),
    "many names": (packed(HEADER, *[{"type": "machine", "id": "x" * 9000, "name": "n"}] * 500), "take more than"),
}
shares_a_ledger = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_whole_with_its_cause(workspace, case):
    data, cause = REFUSED[case]
    before = dump(workspace)
    with pytest.raises(RefusedError, match=cause) as refusal:
        imported(workspace, data)
    assert "canary" not in str(refusal.value)
    assert dump(workspace) == before


def test_a_file_cut_or_damaged_at_any_byte_is_refused(workspace):
    flipped = [GOOD[:at] + bytes([GOOD[at] ^ 1]) + GOOD[at + 1 :] for at in range(10, len(GOOD))]  # past gzip's own
    for data in [GOOD[:length] for length in range(len(GOOD))] + flipped:
        with pytest.raises(RefusedError):
            imported(workspace, data)
    assert ledger_calls(workspace) == []


def test_a_fault_after_several_batches_leaves_none_of_them(workspace, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_BYTES", 500)
    calls = [{**CALL, "key": f"{key:016x}"} for key in range(50)]
    with pytest.raises(RefusedError):
        imported(workspace, packed(HEADER, ROOT, *calls, {**CALL, "input": -1}))
    assert ledger_calls(workspace) == []
    assert imported(workspace, packed(HEADER, ROOT, *calls)).changed == len(ledger_calls(workspace)) == 50


@pytest.mark.parametrize(
    "text",
    [b"\xef\xbb\xbf" + TEXT, TEXT.replace(b"\n", b"\r\n"), TEXT.rstrip(), TEXT.replace(b"\n", b"\n\n")],
    ids=["byte-order mark", "CRLF", "no last line end", "blank lines"],
)
def test_a_file_that_an_editor_saved_unchanged_is_read(workspace, text):
    assert imported(workspace, gzip.compress(text)).changed == 1


def test_fields_added_by_a_later_release_are_ignored(workspace):
    assert imported(workspace, packed({**HEADER, "new": 1}, ROOT, {**CALL, "new": [{}]})).changed == 1


@pytest.mark.parametrize(("module", "limit"), [(container, "MAX_UNPACKED_BYTES"), (importing, "MAX_FILE_BYTES")])
def test_a_file_past_a_size_limit_is_refused(workspace, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(RefusedError, match="than 100 bytes"):
        imported(workspace, GOOD)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_bombs_are_refused_under_a_memory_cap(home):
    import resource

    start = gzip.compress(json.dumps(HEADER).encode() + b"\n")
    (home / "line.gz").write_bytes(start + gzip.compress(b"x" * 2**22) * 1000)
    (home / "blank.gz").write_bytes(start + gzip.compress(b"\n" * 2**22) * 1000)
    (home / "deep.gz").write_bytes(REFUSED["deep"][0])
    result = run(
        *("import", "line.gz", "blank.gz", "deep.gz"),
        cwd=home,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 * 2**20,) * 2),
    )
    assert result.returncode == 1
    line, blank, deep = result.stderr.splitlines()
    assert ("longer than" in line, "blank lines" in blank, "nested too deeply" in deep) == (True, True, True)


def refused_whole_or_usable(workspace, data):
    before = dump(workspace)
    try:
        imported(workspace, data)
    except RefusedError:
        assert dump(workspace) == before
    else:
        summary_of(workspace)
        assert imported(workspace, exported(workspace, titles=True)).changed == 0


@st.composite
def altered_samples(draw):
    lines = [dict(line) for line in SAMPLES]
    kinds = {kind.__struct_config__.tag: kind for kind in (records.Header, *get_args(records.AnyLine))}
    edges = st.sampled_from([0, 1, NOON, 10**12, 2**53, 2**63, -(2**63), "claude:s", "\0", "\ud800", "f" * 16, [], {}])
    for line in draw(st.lists(st.sampled_from(lines), min_size=1, max_size=2)):
        name = draw(st.sampled_from([field.encode_name for field in fields(kinds[line["type"]])]))
        line[name] = draw(edges | st.text(max_size=5) | st.integers() | st.booleans() | st.floats() | st.none())
    return lines


@shares_a_ledger
@given(altered_samples())
def test_any_values_under_a_right_checksum(workspace, lines):
    refused_whole_or_usable(workspace, packed(*lines))


@shares_a_ledger
@given(st.integers(0, len(TEXT)), st.integers(0, 5), st.binary(max_size=8))
def test_any_bytes_under_a_right_checksum(workspace, at, length, noise):
    text = TEXT.rsplit(b"\n", 2)[0]
    refused_whole_or_usable(workspace, packed(text[:at] + noise + text[at + length :]))
