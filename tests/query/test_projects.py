import os
import shutil
import threading
from pathlib import Path

import pytest

from adeusage_tui.query.folder_paths import distinct_names
from adeusage_tui.scan.repository import remote_name
from benchmarks.history import encode
from tests.lines import answer, append
from tests.support import eventually, write_config


def projects(cli, home, *folders):
    append(home, *(answer(number, folder=str(folder)) for number, folder in enumerate(folders)))
    found = cli("summary", "--period", "all", "--json")["projects"]
    return {project["name"]: project["totals"]["calls"] for project in found}


def worktree(repository, folder):
    (repository / ".git/worktrees" / folder.name).mkdir(parents=True)
    folder.mkdir(parents=True)
    (folder / ".git").write_text(f"gitdir: {repository}/.git/worktrees/{folder.name}\n")
    return folder


def test_sub_folders_and_worktrees_count_toward_their_repository_even_once_deleted(home, cli):
    shop = home / "code/shop"
    trees = [worktree(shop, home / "trees" / name) for name in ("fix", "try")]
    assert projects(cli, home, shop, shop / "src/deep", *trees) == {"shop": 4}
    shutil.rmtree(home / "trees")
    append(home, answer(9, folder=str(trees[0])))
    assert projects(cli, home) == {"shop": 5}


def test_a_dotfiles_repository_at_home_claims_nothing(home, cli):
    (home / ".git").mkdir()
    assert projects(cli, home, home / "notes", home / "content-os") == {"notes": 1, "content-os": 1}


def test_the_config_names_a_project_and_joins_its_folders_also_afterwards(home, places, cli):
    projects(cli, home, home / "web/src", "C:\\Code\\api", home / "website")
    write_config(places, "[[projects]]\nid = 'shop'\nname = 'Shop'\nfolders = ['~/web', 'C:\\Code\\api']")
    assert projects(cli, home) == {"Shop": 2, "website": 1}
    assert cli("summary", "--period", "all", "--json")["projects"][0]["projectId"] == "shop"


def test_a_name_keeps_the_part_that_tells_it_apart():
    names = distinct_names(["/a/work/api", "/a/own/api", "C:\\Users\\Zoë\\Café", "/api", ""])
    assert list(names.values()) == ["work/api", "own/api", "Café", "/api", "(no folder)"]


def sessions_in(cli, home, *folders):
    """One session of one call in each."""
    for number, folder in enumerate(folders):
        append(home, answer(100 + number, folder=str(folder), session=f"own{number}"), name=f"own{number}")
    return projects(cli, home)


def repository(folder, remote=None):
    (folder / ".git").mkdir(parents=True)
    if remote:
        others = '[core]\n\tbare = false\n[remote "backup"]\n\turl = git@example.org:old/copy\n'
        (folder / ".git/config").write_text(f'{others}[remote "origin"]\n\tfetch = x\n\turl = {remote}\n')
    return folder


def test_gone_folders_go_to_the_one_in_which_their_session_began(home, cli):
    folders = ("/srv/shop", "/srv/shop/web/assets", "/srv/shop/.claude/worktrees/brave-otter", "/srv/shopping")
    assert projects(cli, home, *folders) == {"shop": 3, "shopping": 1}
    assert sessions_in(cli, home, "/srv/other/assets") == {"shop": 3, "shopping": 1, "assets": 1}


def test_a_session_that_began_at_home_claims_nothing(home, cli):
    assert projects(cli, home, "/Users/ada", "/Users/ada/shop") == {"ada": 1, "shop": 1}


def test_a_folder_follows_its_session_once_it_is_gone_but_a_repository_never_does(home, cli):
    (home / "code/notes").mkdir(parents=True)
    shop = repository(home / "code/shop")
    assert projects(cli, home, home / "code", home / "code/notes", shop) == {"code": 1, "notes": 1, "shop": 1}
    shutil.rmtree(home / "code")
    assert projects(cli, home) == {"code": 2, "shop": 1}


def test_folders_that_format_1_stored_are_mended(home, workspace, cli):
    clones = [repository(home / name, "git@example.org:acme/shop.git") for name in ("shop", "second")]
    projects(cli, home, "/srv/api", "/srv/api/src", *clones)
    with workspace.writing() as db:
        db.execute("UPDATE folders SET state = '', remote = ''")
    assert projects(cli, home) == {"api": 2, "shop": 2}


@pytest.mark.parametrize(
    "layout",
    [
        "conductor/workspaces/shop/{}",
        ".codex/worktrees/{}/shop/web",
        ".cursor/worktrees/shop/{}",
        ".claude-worktrees/shop/{}",
        ".config/superpowers/worktrees/shop/{}",
        "code/shop.worktrees/{}",
        "code/shop__worktrees/{}/src",
        "code/wt/shop/{}",
    ],
)
def test_worktrees_that_were_gone_before_the_first_scan_go_to_their_repository(home, cli, layout):
    shop = repository(home / "code/shop")
    assert sessions_in(cli, home, shop, *(home / layout.format(name) for name in ("lima", "oslo"))) == {"shop": 3}
    assert cli("summary", "--period", "all", "--json")["projects"][0]["folder"] == str(shop)


def test_worktrees_of_an_unknown_repository_are_one_project_of_its_name(home, cli):
    folders = ("/home/a/.codex/worktrees/1/shop", "/home/a/.codex/worktrees/2/shop", "/srv/api/.claude/worktrees/x")
    assert sessions_in(cli, home, *folders, "/srv/wt/docs/site") == {"shop": 2, "api": 1, "site": 1}


def test_a_worktree_is_not_given_to_one_of_two_namesakes(home, cli):
    namesakes = [repository(home / owner / "api") for owner in ("work", "own")]
    found = sessions_in(cli, home, *namesakes, home / "conductor/workspaces/api/lima")
    assert found == {"work/api": 1, "own/api": 1, "workspaces/api": 1}


def test_only_windows_paths_match_in_any_case(home, places, cli):
    folders = ("c:\\code\\shop", "C:\\Code\\Shop\\", "C:/code/shop", "\\\\?\\C:\\code\\shop", "/srv/API", "/srv/api")
    assert sessions_in(cli, home, *folders) in [{shop: 4, "API": 1, "api": 1} for shop in ("shop", "Shop")]
    write_config(places, "[[projects]]\nid = 'all'\nfolders = ['c:/CODE/s*', '/srv/api']")
    assert projects(cli, home) == {"all": 5, "API": 1}


def test_the_config_takes_patterns_and_those_that_match_nothing_are_known(home, places, cli, open_workspace):
    write_config(
        places,
        "[[projects]]\nid = 'api'\nfolders = ['/srv/acme-api', '*/deep/a[1]']\n"
        "[[projects]]\nid = 'acme'\nname = 'Acme'\nclient = 'Big'\nfolders = ['/srv/acme-*', '/srv/typo-*']",
    )
    folders = ("/srv/acme-web/src", "/srv/acme-app", "/srv/acme-api", "/x/y/deep/a[1]", "/srv/acme")
    assert sessions_in(cli, home, *folders) == {"Acme": 2, "api": 2, "acme": 1}
    assert cli("summary", "--period", "all", "--client", "big", "--json")["projects"][0]["name"] == "Acme"
    assert open_workspace().ask(lambda view: view.unmatched_folders()) == [("acme", "/srv/typo-*")]


def test_clones_are_one_project_and_no_credential_is_stored(home, places, cli):
    first = repository(home / "x", "https://ada:s3cret@Example.org/Acme/Shop.git")
    second = repository(home / "code/shop", "git@example.org:acme/shop")
    fork = repository(home / "fork", "git@example.org:ada/shop")
    assert sessions_in(cli, home, first, second, fork) == {"shop": 2, "fork": 1}
    assert not any(b"s3cret" in file.read_bytes() for file in places.data_dir.rglob("*") if file.is_file())
    write_config(places, "[[projects]]\nid = 'named'\nfolders = ['~/x']")
    assert projects(cli, home) == {"named": 2, "fork": 1}


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://token@example.org/a/b.git/", "example.org/a/b"),
        ("https://ada:p@ss/w:rd@example.org:8443/a/b?private_token=x", "example.org/a/b"),
        ("ssh://git@example.org:22/a/b.git", "example.org/a/b"),
        ("example.org:a/b.git", "example.org/a/b"),
        *((folder, "") for folder in ("/srv/b.git", "../b", "C:\\code\\b", "file:///srv/b", "")),
    ],
)
def test_every_spelling_of_a_remote_has_one_name(url, name):
    assert remote_name(url) == name


def test_a_folder_that_never_answers_holds_up_no_other_and_is_looked_at_later(home, cli, monkeypatch):
    hung, shop, mended = repository(home / "hung"), repository(home / "shop"), threading.Event()
    exists = os.path.exists
    monkeypatch.setattr(
        os.path, "exists", lambda path: (hung not in Path(path).parents or mended.wait(20)) and exists(path)
    )
    monkeypatch.setattr("adeusage_tui.scan.repository._PATIENCE_S", 0.2)
    assert sessions_in(cli, home, hung / "src", shop / "src") == {"src": 1, "shop": 1}
    mended.set()
    eventually(lambda: projects(cli, home) == {"hung": 1, "shop": 1})


def test_a_repository_follows_its_remote_when_that_is_renamed(home, cli):
    old, new = repository(home / "old", "git.test:a/old"), repository(home / "new", "git.test:a/new")
    assert sessions_in(cli, home, old, new) == {"old": 1, "new": 1}
    shutil.copy(new / ".git/config", old / ".git/config")
    assert projects(cli, home) == {"new": 2}


def test_gone_folders_go_by_the_remote_that_codex_noted(home, cli):
    repository(home, "git.test:ada/dotfiles")
    namesakes = [repository(home / owner / "api", f"git.test:{owner}/api") for owner in ("work", "own")]
    gone = {
        ".codex/worktrees/1a/api": "work/api",
        "deleted": "own/api",
        "notes": "ada/dotfiles",
        "letters": "ada/dotfiles",
    }
    for number, (folder, remote) in enumerate(gone.items()):
        git = {"repository_url": f"https://git.test/{remote}.git"}
        used = {"input_tokens": 5, "cached_input_tokens": 0, "output_tokens": 1, "total_tokens": 6}
        lines = {
            "session_meta": {"id": f"thread{number}", "cwd": str(home / folder), "git": git},
            "event_msg": {"type": "token_count", "info": {"total_token_usage": used, "last_token_usage": used}},
        }
        path = home / f".codex/sessions/2026/12/17/rollout-{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        stamp = f"2026-12-17T12:0{number}:00.000Z"
        path.write_bytes(b"".join(encode({"timestamp": stamp, "type": k, "payload": v}) for k, v in lines.items()))
    assert sessions_in(cli, home, *namesakes) == {"work/api": 2, "own/api": 2, "notes": 1, "letters": 1}
