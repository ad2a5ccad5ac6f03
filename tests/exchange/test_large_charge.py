from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Call
from tests.lines import NOON
from tests.support import add_calls


def test_a_call_for_which_the_vendor_charged_20_000_dollars_is_imported(workspace, cli, home, monkeypatch):
    add_calls(workspace, [Call(1, NOON, "grok:s", "grok-4.5", input=5, charge=20_000 * UNITS_PER_USD)])
    cli("export", home / "a.jsonl.gz")
    monkeypatch.setenv("ADEUSAGE_HOME", str(home / "other"))
    cli("import", home / "a.jsonl.gz")
    assert cli("summary", "--period", "all", "--json")["total"]["costUsd"] == 20_000
