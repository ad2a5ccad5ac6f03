import shutil

from adeusage_tui.query.folder_paths import distinct_names
from tests.lines import answer, append
from tests.support import write_config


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
