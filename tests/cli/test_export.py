import csv
import gzip
import io
import os
import re
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from adeusage_tui.core.rows import Call, Task
from tests.exchange.machines import NOON, exported, machine_in
from tests.support import add_calls, install, ledger_calls, run, write_config
from tests.systems import ON_WINDOWS, native


def test_an_export_goes_through_a_pipe(home, monkeypatch, cli):
    expected = install("claude/plain", home / "server")
    monkeypatch.setenv("ADEUSAGE_HOME", str(home / "server"))
    cli("summary")  # the first run warns that history is at risk
    sent = run("export", "-", text=False)
    monkeypatch.setenv("ADEUSAGE_HOME", str(home))
    received = run("import", "-", text=False, input=sent.stdout)
    assert (sent.returncode, sent.stderr, received.returncode, received.stderr) == (0, b"", 0, b"")
    calls = expected["totals"]["calls"]
    assert received.stdout.decode() == f"standard input: {calls} calls, {calls} new or updated{os.linesep}"
    assert sum(model["totals"]["calls"] for model in cli("summary", "--period", "all", "--json")["models"]) == calls


def test_files_are_private_and_hold_no_text_of_the_transcripts(home, cli):
    install("claude/subagent", home)
    assert any(b"canary" in path.read_bytes().lower() for path in home.glob(".claude/**/*.jsonl"))
    (home / "all.gz").touch(mode=0o644)
    cli("export", "--titles", home / "all.gz")
    cli("export", "--csv", home / "all.csv")
    assert ON_WINDOWS or {(home / name).stat().st_mode & 0o777 for name in ("all.gz", "all.csv")} == {0o600}
    assert b"canary" not in (gzip.decompress((home / "all.gz").read_bytes()) + (home / "all.csv").read_bytes()).lower()


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["-"], 2, "binary"),
        (["calls.CSV"], 2, "add --csv"),
        (["a.gz", "--account", "wrok"], 2, "unknown account"),
        (["a.gz", "--person", " "], 2, "needs a name"),
        (["a.gz", "--person", "me"], 2, "give your name"),
        (["a.gz", "--titles"], 2, "titles = false"),
        (["--csv", "--account", "wrok"], 2, "unknown account"),
        ([".local/share/adeusage/ledger.sqlite"], 2, "own data folder"),
        (["nowhere/a.gz"], 1, native("cannot write nowhere/a.gz: No such file")),
    ],
)
def test_a_wrong_export_is_refused(home, places, cli, monkeypatch, words, status, cause):
    write_config(places, "titles = false")
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("export", *words, status=status) == ""
    assert cause in cli.stderr
    assert not (home / "a.gz").exists()


def test_a_refused_file_does_not_keep_the_others_out(home, open_workspace, workspace, cli):
    data = exported(machine_in(home, open_workspace, "far", "claude/plain"))
    (home / "cut.gz").write_bytes(data[:-30])
    (home / "whole.gz").write_bytes(data)
    cli("import", home / "cut.gz", home / "absent.gz", home / "whole.gz", status=1)
    assert cli.stderr.splitlines() == [
        f"adeusage: cannot import {home / 'cut.gz'}: it is cut off",
        f"adeusage: cannot import {home / 'absent.gz'}: No such file or directory",
    ]
    assert ledger_calls(workspace)


def test_csv_rows_have_exact_costs_and_text_that_stays_text(places, open_workspace, cli):
    write_config(places, "[prices.tiny]\ninput = 0.01\noutput = 2")
    add_calls(
        open_workspace(),
        [
            Call(1, NOON + 5, "claude:s", "tiny", "/shop", "=1+1", input=1, output=3),
            Call(2, NOON + 6, "claude:s", "@nobody", "/a,b\n\x1b[2J/日本", input=1),
            Call(-1, NOON + 7, "claude:s", "", calls=0, error="-429"),
            Call(4, NOON + 8, "codex:t", "tiny", input=1),
        ],
        [Task("claude:s", "s")],
    )
    text = cli("export", "--csv", "--account", "claude", "--time-zone", "Pacific/Auckland")
    priced, unknown, failed = csv.DictReader(io.StringIO(text))
    assert (priced["answeredAt"], priced["day"]) == ("2026-12-17T12:00:00.005+00:00", "2026-12-18")
    assert [row["costUsd"] for row in (priced, unknown, failed)] == ["0.00000601", "", "0"]
    assert (priced["branch"], unknown["model"], failed["error"]) == ("'=1+1", "'@nobody", "'-429")
    assert (unknown["folder"], failed["key"]) == ("/a,b\ufffd\ufffd[2J/日本", "kffffffffffffffff")
    assert len(cli("export", "--csv", "--to", "2026-12-16").splitlines()) == 1


def test_the_documented_query_over_a_teams_files_gives_our_total(home, cli, monkeypatch):
    def as_person(name, *recordings):
        (home / name).mkdir(exist_ok=True)
        for recording in recordings:
            install(recording, home / name)
        monkeypatch.setenv("ADEUSAGE_HOME", str(home / name))

    (home / "team").mkdir()
    monkeypatch.chdir(home)
    ada, bo = ["claude/fork", "claude/api-errors", "codex/v0.120-fork"], ["claude/fork", "codex/subagent", "pi/plain"]
    for name, recordings in (("ada", ada), ("bo", bo), ("idle", [])):
        as_person(name, *recordings)
        cli("export", "--csv", f"team/{name}.csv")
    as_person("all", *ada, *bo)
    ours = list(csv.DictReader(io.StringIO(cli("summary", "--period", "all", "--by", "model", "--csv"))))

    page = (Path(__file__).parents[2] / "docs/export-formats.md").read_text(encoding="utf-8")
    [(calls, tokens, cost, unpriced)] = duckdb.sql(re.search(r"```sql\n(.*?)```", page, re.DOTALL)[1]).fetchall()

    def total(*columns):
        return sum(Decimal(row[column] or 0) for row in ours for column in columns)

    assert cost == total("costUsd") > 0
    assert (calls, unpriced) == (total("calls"), total("unpricedCalls"))
    assert tokens == total("input", "cacheRead", "cacheWrite", "output")
    rows = [line for path in home.glob("team/*.csv") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    assert len({row.partition(",")[0] for row in rows}) < len(rows)  # the files do overlap
