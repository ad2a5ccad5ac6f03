import json

from tests.lines import answer, append
from tests.support import write_config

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
