import gzip
import json

from tests.support import RECORDINGS


def test_a_ledger_of_format_1_opens_whole_without_its_transcripts(places, cli):
    places.data_dir.mkdir(parents=True)
    places.ledger_file.write_bytes(gzip.decompress((RECORDINGS.parent / "formats/ledger-1.sqlite.gz").read_bytes()))
    tasks = cli("tasks", "--json")
    for recording, account in (("claude/nested-subagent", "work"), ("codex/plain", "codex")):
        expected = json.loads((RECORDINGS / recording / "expected.json").read_text(encoding="utf-8"))
        (root,) = (task for task in tasks if task["account"] == account and not task["parent"])
        assert root["all"]["totals"] == expected["totals"]
    assert len(tasks) == 4
    assert "Day job" in [account["label"] for account in cli("summary", "--period", "all", "--json")["accounts"]]
