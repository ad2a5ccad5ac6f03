import pytest

from adeusage_tui.query.worktrees import worktree_at


@pytest.mark.parametrize(
    "folder", ["/home/a/.cline/worktrees/4a955/shop/web", "/home/a/.mux/src/shop/fix", r"C:\Users\a\.mux\src\shop\fix"]
)
def test_a_managers_path_names_the_repository(folder):
    worktree = worktree_at(folder, "/home/a")
    assert (worktree.name, worktree.is_certain) == ("shop", True)
