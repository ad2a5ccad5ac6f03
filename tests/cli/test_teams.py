import csv
import gzip
import json

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.rows import Call, Sum, Task
from adeusage_tui.ledger.writer import store
from tests.lines import NOON, answer, append
from tests.support import add_calls, install, recordings, write_config


@pytest.fixture
def on(home, cli, monkeypatch):
    """Runs a command on the machine of that name."""

    def run(machine, *words, **options):
        if not (places := Places.under(home / machine)).config_file.exists():
            write_config(places, f'machine = "{machine}"')
        monkeypatch.setenv("ADEUSAGE_HOME", str(places.home))
        return cli(*words, **options)

    return run


def work(home, machine, *numbers, folder="/code/shop"):
    append(home / machine, *(answer(number, session=machine, folder=str(folder)) for number in numbers))


def calls(on, machine, *filters):
    return on(machine, "summary", "--period", "all", *filters, "--json")["total"]["totals"]["calls"]


def send(on, home, source, target, *words):
    on(source, "export", home / "sent.gz", *words)
    on(target, "import", home / "sent.gz")
    return gzip.decompress((home / "sent.gz").read_bytes()).decode()


def test_nothing_of_private_work_travels(home, on, open_workspace):
    places = Places.under(home / "ada")
    write_config(places, "machine = 'ada'\n[[accounts]]\nid = 'secret'\nkind = 'codex'\nfolder = '~/secret-login'")
    secret = {"folder": "/code/secret", "branch": "secret"}
    tasks = [
        Task("claude:shared", "shared", title="Checkout", folder="/code/shop", started_at=NOON),
        Task("claude:mixed", "mixed", title="secret", forked_from="claude:secret", started_at=NOON, **secret),
        Task("claude:a@mixed", "mixed", "a", "claude:secret@mixed", folder="/code/shop", started_at=NOON),
        Task("claude:secret@mixed", "mixed", "secret", role="secret", started_at=NOON, **secret),
        Task("claude:fork", "fork", title="secret", forked_from="claude:secret", folder="/code/shop", started_at=NOON),
        Task("claude:secret", "secret", title="secret", started_at=NOON, **secret),
    ]
    rows = [
        Call(1, NOON, "claude:shared", folder="/code/shop", output=1),
        Call(2, NOON, "claude:mixed", folder="/code/shop", output=1, items="secret", item_names="secret"),
        Call(3, NOON, "claude:a@mixed", folder="/code/shop", output=1),
        Call(4, NOON, "claude:mixed", output=1, **secret),
        Call(5, NOON, "claude:secret", "secret-model", output=1, **secret),
        Call(6, NOON, "claude:secret", folder="/code/old", output=1),
        Call(8, NOON, "claude:fork", folder="/code/shop", output=1, items="secret", item_names="secret"),
    ]
    workspace = open_workspace(places)
    add_calls(workspace, rows, tasks)
    with workspace.writing() as db:
        store(db, [], sums=[Sum(Call(7, NOON, "claude:secret", output=9, root=rows[0].root, **secret))])
    on("ada", "forget", "--project", "old", "--yes")

    sent = send(on, home, "ada", "lead", "--project", "shop", "--titles")
    assert "secret" not in sent
    assert {json.loads(line)["type"] for line in sent.splitlines()}.isdisjoint({"tombstone", "total"})
    assert "Checkout" in sent
    summary = on("lead", "summary", "--period", "all", "--json")
    assert (summary["total"]["totals"]["calls"], summary["sessions"]) == (4, 3)


@pytest.mark.parametrize("provider", ["claude", "codex", "copilot"])
def test_a_narrowed_export_adds_up_to_its_slice_and_a_whole_one_completes_it(home, on, provider):
    for recording in recordings(provider)[:6]:
        install(recording, home / "ada")
    models = on("ada", "summary", "--period", "all", "--json")["models"]
    narrowed = ("--model", models[0]["model"])
    send(on, home, "ada", "lead", *narrowed)
    assert on("lead", "summary", "--period", "all", "--json")["models"] == models[:1]
    send(on, home, "ada", "lead", "--titles")
    assert on("lead", "tasks", "--json") == on("ada", "tasks", "--json")


def test_a_teammates_calls_show_by_person_and_clones_are_one_project(home, on):
    for machine, numbers, url in (
        ("ada", (1, 2), "https://x:t0ken@git.test/a/shop"),
        ("lead", (3,), "git.test:a/shop"),
    ):
        clone = home / machine / f"{machine}-clone"
        (clone / ".git").mkdir(parents=True)
        (clone / ".git/config").write_text(f'[remote "origin"]\nurl = {url}', encoding="utf-8-sig")
        work(home, machine, *numbers, folder=clone)
    assert "t0ken" not in send(on, home, "ada", "lead", "--person", "Ada")
    assert [calls(on, "lead", "--person", name) for name in ("ada", "me")] == [2, 1]
    assert [one["name"] for one in on("lead", "summary", "--period", "all", "--json")["projects"]] == ["lead-clone"]
    on("lead", "export", home / "x.gz", "--person", "ADA", status=2)
    assert len(on("lead", "export", "--csv", "--person", "Ada").splitlines()) == 1 + 2


def test_the_users_own_name_and_unnamed_files_count_as_their_own(home, on):
    work(home, "laptop", 1)
    work(home, "bob", 2, 3)
    write_config(Places.under(home / "desk"), "person = 'ada'")
    send(on, home, "laptop", "desk", "--person", "Ada")
    send(on, home, "bob", "desk")
    assert calls(on, "desk", "--person", "me") == 3
    on("desk", "import", "--person", "Bob", home / "sent.gz")
    send(on, home, "bob", "desk")
    assert calls(on, "desk", "--person", "me") == 1
    on("desk", "import", "--person", "me", home / "sent.gz")
    assert calls(on, "desk", "--person", "me") == 3


def test_a_teammates_file_neither_claims_nor_removes_the_users_calls(home, on):
    work(home, "server", 1)
    work(home, "ada", 2)
    send(on, home, "server", "ada")
    send(on, home, "ada", "lead", "--person", "Ada")
    send(on, home, "lead", "ada", "--person", "Lee")
    assert calls(on, "ada", "--person", "me") == 2
    on("lead", "forget", "--project", "shop", "--yes")
    send(on, home, "lead", "ada", "--person", "Lee")
    assert (calls(on, "lead"), calls(on, "ada"), len(on("ada", "tasks", "--json"))) == (0, 2, 2)


@pytest.mark.parametrize("words", [("--machine", "ADA-PC"), ("--person", "ada")])
def test_an_import_is_undone_and_its_owner_forgets_nothing(home, on, words):
    work(home, "lead", 1, 2)
    work(home, "ada-pc", 2, 3, 4, folder="/code/hers")
    install(recordings("copilot")[0], home / "ada-pc")
    before, hers = on("lead", "tasks", "--json"), calls(on, "ada-pc")
    send(on, home, "ada-pc", "lead", "--person", "Ada")
    assert "ada-pc (Ada" in on("lead", "forget", *words, "--yes")
    assert on("lead", "tasks", "--json") == before

    sent = send(on, home, "lead", "ada-pc")
    assert [word for word in ("ada-pc", "Ada", "hers", '"type":"total"') if word in sent] == []
    assert sent.count('"type":"tombstone"') == sent.count('"reason":"rejected"')
    assert calls(on, "ada-pc") == hers + 1
    send(on, home, "ada-pc", "lead")
    assert calls(on, "lead") == hers + 1


def test_the_sync_folder_brings_no_undone_import_back(home, on):
    (home / "sync").mkdir()
    for name in ("lead", "desk"):
        write_config(Places.under(home / name), f"machine = '{name}'\nsync_folder = '{home / 'sync'}'")
    work(home, "ada", 1, 2)
    send(on, home, "ada", "lead", "--person", "Ada")
    assert calls(on, "desk", "--person", "Ada") == 2
    on("lead", "forget", "--machine", "ada", "--yes")
    work(home, "desk", 3)
    assert [calls(on, name) for name in ("desk", "lead")] == [3, 1]


def test_only_an_import_that_is_named_beyond_doubt_is_undone(home, on, cli):
    for number, person in enumerate(("Ada", "Bob")):
        write_config(Places.under(home / person), "machine = 'laptop'")
        work(home, person, number)
        send(on, home, person, "lead", "--person", person)
    for words, cause in (
        (("--machine", "laptop"), "give the id"),
        (("--machine", "lead"), "is this machine"),
        (("--machine", "lap"), "unknown machine"),
        (("--person", "me"), "a teammate's name"),
        (("--person", "Ada", "--project", "shop"), "whole imports"),
    ):
        on("lead", "forget", *words, "--yes", status=2)
        assert cause in cli.stderr
    assert calls(on, "lead") == 2


def test_machines_of_one_name_are_told_apart_by_their_people(home, on):
    for person, numbers in (("lead", (1,)), ("Ada", (2, 3)), ("Bob", (4, 5, 6))):
        write_config(Places.under(home / person), "machine = 'laptop'")
        work(home, person, *numbers)
    for person in ("Ada", "Bob"):
        send(on, home, person, "lead", "--person", person)
    groups = on("lead", "summary", "--period", "all", "--by", "machine", "--json")["groups"]
    expected = {"laptop": 1, "laptop (Ada)": 2, "laptop (Bob)": 3}
    assert {group["names"]["machine"]: group["totals"]["calls"] for group in groups} == expected
    assert {name: calls(on, "lead", "--machine", name) for name in expected} == expected
    on("lead", "forget", "--machine", "laptop (Bob)", "--yes")
    assert calls(on, "lead") == 3


def test_a_clients_folders_at_home_are_in_everybodys_home(home, on):
    places = Places.under(home / "lead")
    write_config(places, "[[clients]]\nname = 'Acme'\nfolders = ['~/code/acme-*', '~/typo']")
    work(home, "lead", 0, folder=home / "lead/code/acme-shop")
    homes = ("/home/ada", "/Users/ada", "C:\\Users\\Ada", "/root", "/srv", "/home/ada/old")
    for number, hers in enumerate(homes, 1):
        append(home / "ada", answer(number, session=f"ada{number}", folder=f"{hers}/code/acme-{number}"))
    send(on, home, "ada", "lead", "--person", "Ada")
    assert calls(on, "lead", "--client", "Acme") == 5
    rows = csv.DictReader(on("lead", "export", "--csv").splitlines())
    whose = sorted((row["client"], row["person"]) for row in rows)
    assert whose == [("", "Ada")] * 2 + [("Acme", "")] + [("Acme", "Ada")] * 4
    assert on("lead", "doctor", "--json")["unmatchedClientFolders"] == [{"client": "Acme", "folder": "~/typo"}]


def test_estimates_and_lower_bounds_are_marked_in_any_grouping(cli, open_workspace):
    guessed = Call(1, NOON, "claude:a", "claude-sonnet-4-5", branch="guessed", speed="fast", output=1_000_000)
    short = Call(2, NOON, "claude:a", "claude-sonnet-4-5", branch="short", output=1, shortfall="output")
    add_calls(open_workspace(), [guessed, short])
    words = ("summary", "--period", "all", "--by", "branch")
    assert "$30.00 is an estimate" in cli(*words)
    assert "$30.00 is an estimate" in cli(*words, "--markdown")
    for text, column in ((cli(*words, "--csv"), "lowerBoundCalls"), (cli("export", "--csv"), "lowerBound")):
        marks = {row["branch"]: (row[column], row["priceBasis"]) for row in csv.DictReader(text.splitlines())}
        assert marks == {"guessed": ("0", "family"), "short": ("1", "exact")}


@pytest.mark.parametrize("steps", ["scan named", "named scan", "scan unnamed named", "unnamed scan named"])
def test_a_call_on_two_peoples_machines_is_the_users_own(steps, home, on):
    append(home / "ada", answer(1, NOON - 1, session="both"))  # the earlier sighting, which would otherwise win
    on("ada", "export", home / "ada.gz")
    for step in steps.split():
        if step == "scan":
            append(home / "lead", answer(1, NOON, session="both"))
            on("lead", "summary")
        else:
            on("lead", "import", home / "ada.gz", *(["--person", "Ada"] if step == "named" else []))
    assert (calls(on, "lead"), calls(on, "lead", "--person", "me")) == (1, 1)
    assert [task["startedAt"] for task in on("lead", "tasks", "--json")] == [NOON]
