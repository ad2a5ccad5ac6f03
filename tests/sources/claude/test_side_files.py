import json

import pytest

from tests.support import install, ledger_tasks


def titles(workspace):
    workspace.scan()
    return {task.session[:8]: task.title for task in ledger_tasks(workspace).values() if not task.agent}


def test_the_users_title_outranks_the_clis_and_is_carried_over_a_clear(home, workspace):
    install("claude/interactive", home)
    assert titles(workspace) == {"d253a3eb": "Checkout work", "32581ffa": "Checkout work"}


def test_a_rename_counts_in_versions_that_write_no_title_file(home, workspace):
    install("claude/interactive", home)
    for path in list(home.rglob("custom-title.json")):
        path.unlink()
    assert titles(workspace) == {"d253a3eb": "Checkout work", "32581ffa": ""}


@pytest.mark.parametrize("by", ["auto", "carried", None])
def test_a_title_cut_from_a_prompt_is_never_taken(by, home, workspace):
    install("claude/interactive-branch", home)
    [path] = home.rglob("custom-title.json")
    path.write_text(json.dumps({**json.loads(path.read_text()), "by": by}))
    assert titles(workspace) == {"ba3a538e": "Tidy the checkout page", "92d7cc88": ""}
