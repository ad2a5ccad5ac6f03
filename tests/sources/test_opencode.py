import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import NO_DURATION, Root
from adeusage_tui.sources.kit.found import Found
from adeusage_tui.sources.opencode import SOURCE
from tests.sources.others import append, execute, scanned, skips, totals_of
from tests.support import RECORDINGS, install

AT = 1_798_230_000_000
TOKENS = {"input": 10, "output": 32, "reasoning": 8, "cache": {"read": 20, "write": 30}}


@pytest.fixture
def store(home):
    return home / ".local/share/opencode/opencode.db"


@pytest.fixture
def write(home, store):
    """Adds or changes a message as a running OpenCode 2 does: in the write-ahead log."""
    install("opencode/v2-errors", home)
    with closing(sqlite3.connect(store, isolation_level=None)) as owner:

        def write_message(number, kind="assistant", **data):
            data = {"time": {"created": AT + number, "completed": AT + 500}, "model": {"id": "gpt-5.4"}, **data}
            owner.execute(
                """insert into session_message select :n, id, :kind, 100 + :n, :at, :at, :data from session_v2
                   where true on conflict (id) do update set data = :data""",
                {"n": number, "kind": kind, "at": AT + number, "data": json.dumps(data)},
            )

        yield write_message


@pytest.mark.parametrize(("recording", "durations"), [("fork", [NO_DURATION, 205, 814]), ("v2-fork", [196, 235, 209])])
def test_a_duration_never_includes_the_tools(recording, durations, home, workspace):
    install(f"opencode/{recording}", home)
    assert [call.duration_ms for call in scanned(workspace)[:3]] == durations


@pytest.mark.parametrize(
    ("recording", "error"), [("errors", "400 APIError"), ("v2-errors", "400 provider.invalid-request")]
)
def test_a_failure_has_its_status_and_kind(recording, error, home, workspace):
    install(f"opencode/{recording}", home)
    assert [call.error for call in scanned(workspace) if call.error] == [error]


def test_a_row_counts_once_it_is_filled_in_although_later_rows_came_first(write, workspace):
    write(1, time={"created": AT + 1})
    write(2, tokens=TOKENS)
    assert totals_of(scanned(workspace))["calls"] == 4
    write(1, tokens=TOKENS, finish="length")
    *_, first, second = scanned(workspace)
    assert (first.input, first.cache_read, first.cache_write, first.output, first.reasoning) == (10, 20, 30, 40, 8)
    assert (first.truncated, second.truncated) == (True, False)


def test_an_update_reads_only_the_new_rows(write, store):
    read, found = SOURCE.format_of(str(store)).read, Found(Root("", "opencode", ""), 1)
    ((state, _),) = read(store, None, Found(Root("", "opencode", ""), 1))
    write(1, tokens=TOKENS)
    list(read(store, state, found))
    assert [(call.at, call.prompt) for call in found.calls] == [(AT + 1, 3)]


def test_a_row_that_takes_a_deleted_ones_number_is_read(write, store, workspace):
    write(1, tokens=TOKENS)
    scanned(workspace)
    execute(store, "delete from session_message where id = '1'")
    write(2, tokens=TOKENS)
    assert totals_of(scanned(workspace))["calls"] == 5


def test_a_compaction_counts_and_marks_the_next_call(write, workspace):
    write(1, "compaction", status="completed", time={"created": AT + 1}, tokens=TOKENS)
    write(2, tokens=TOKENS)
    marks = [(call.compaction, call.after_compaction) for call in scanned(workspace)[-2:]]
    assert marks == [(True, False), (False, True)]


def test_a_cancelled_answer_is_no_failure(write, workspace):
    write(1, error={"type": "aborted"})
    assert len(scanned(workspace)) == 4


@pytest.mark.parametrize(
    "damage",
    [{"tokens": TOKENS | {"input": count}} for count in ("many", [1])]
    + [{"finish": "stop", "usage": TOKENS}, {"tokens": TOKENS, "time": {"created": 5}}],
)
def test_a_damaged_row_costs_only_itself(damage, write, workspace):
    write(1, **damage)
    write(2, tokens=TOKENS)
    assert (totals_of(scanned(workspace))["calls"], len(skips(workspace))) == (4, 1)


def test_a_row_that_is_no_json_costs_only_itself(home, store, workspace):
    install("opencode/fork", home)
    execute(store, "update message set data = '{CANARY-' where rowid = 13")
    assert (len(scanned(workspace)), skips(workspace)) == (4, [(13, "not valid JSON")])


@pytest.mark.parametrize("read_before", [False, True])
def test_a_forks_copies_count_once_when_their_origin_is_deleted(read_before, home, store, workspace):
    expected = install("opencode/fork", home)
    if read_before:
        scanned(workspace)
    execute(store, "pragma foreign_keys = on; delete from session where rowid = 1; vacuum")
    assert totals_of(scanned(workspace)) == expected["totals"]


def test_a_replaced_store_is_read_from_its_start(home, store, workspace):
    install("opencode/v2-errors", home)
    scanned(workspace)
    shutil.copyfile(RECORDINGS / "opencode/v2-fork/files/opencode.db", store)
    assert totals_of(scanned(workspace))["calls"] == 3 + 5


def test_a_store_with_unknown_tables_is_reported(home, store, workspace):
    install("opencode/v2-plain", home)
    execute(store, "alter table session_message rename to entry")
    assert (scanned(workspace), len(skips(workspace))) == ([], 1)


def test_a_variable_may_name_another_store(home, store, open_workspace):
    expected = install("opencode/plain", home)
    store.rename(home / "mine.db")
    workspace = open_workspace(Places.under(home, {"OPENCODE_DB": str(home / "mine.db")}))
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize(
    ("recording", "change"),
    [
        ("opencode/plain", """update message set data = replace(data, '"assistant"', '"model"')"""),
        ("opencode/v2-plain", "update session_message set type = 'model' where type = 'assistant'"),
    ],
)
def test_counts_in_a_row_of_an_unknown_kind_are_reported(recording, change, home, workspace):
    expected = install(recording, home)
    execute(home / expected["place"] / "opencode.db", change)
    assert scanned(workspace) == []
    reasons = [reason for _, reason in skips(workspace)]
    assert reasons == ["usage in a message of an unknown kind"] * expected["totals"]["calls"]


def test_counts_in_a_file_of_an_unknown_kind_are_reported(home, workspace):
    message = {"role": "model", "tokens": {"input": 1, "output": 2}}
    append(home / ".local/share/opencode/storage/message/ses_1/msg_1.json", message)
    assert (scanned(workspace), skips(workspace)) == ([], [(1, "usage in a message of an unknown kind")])
