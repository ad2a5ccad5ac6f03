import gzip
import json

from adeusage_tui.core.rows import Call
from tests.lines import NOON, answer, append
from tests.support import add_calls, ledger_calls, write_config

TITLE = json.dumps({"type": "ai-title", "aiTitle": "Buy Initech", "sessionId": "s1"}).encode() + b"\n"


def test_turning_titles_off_wipes_the_earlier_ones_and_turning_them_on_reads_them_again(cli, places, home):
    append(home, answer(1), TITLE)
    assert cli("tasks", "--json")[0]["title"] == "Buy Initech"
    before = list(places.data_dir.glob("backups/*"))

    write_config(places, "titles = false\n")
    cli("summary")
    assert [path for path in places.data_dir.rglob("*") if path.is_file() and b"Initech" in path.read_bytes()] == []
    assert list(places.data_dir.glob("backups/*")) == before != []

    write_config(places, "")
    (task,) = cli("tasks", "--json")
    assert (task["title"], task["own"]["totals"]["calls"]) == ("Buy Initech", 1)


def test_the_names_of_tools_go_with_the_titles(cli, workspace, places):
    add_calls(workspace, [Call(1, NOON, "claude:s", "m", input=5, item_names="initech-server")])
    write_config(places, "titles = false\n")
    cli("summary")
    assert [(call.input, call.item_names) for call in ledger_calls(workspace)] == [(5, "")]


def test_a_name_that_the_user_gave_is_hidden_while_titles_are_off_and_not_lost(cli, places, home):
    append(home, answer(1))
    task = cli("tasks", "--json")[0]["id"]
    cli("name", task, "Pay Initech")

    write_config(places, "titles = false\n")
    cli("export", home / "all.gz")
    assert (
        "Initech" not in cli("tasks") + cli("tasks", "--csv") + gzip.decompress((home / "all.gz").read_bytes()).decode()
    )

    write_config(places, "")
    assert cli("tasks", "--json")[0]["title"] == "Pay Initech"

    write_config(places, "titles = false\n")
    cli("name", task, "--clear")
    write_config(places, "")
    assert "Initech" not in cli("tasks")
