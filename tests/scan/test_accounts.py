import os
import shutil
from types import SimpleNamespace

from tests.lines import answer, append
from tests.support import write_config

WORK = '[[accounts]]\nid = "work"\nkind = "claude"\nlabel = "Day job"\ncolor = "#112233"\nfolder = "~/.claude-work"\n'


def summary(cli, *accounts):
    return cli("summary", "--period", "all", "--json", *(word for name in accounts for word in ("--account", name)))


def outputs(document):
    return {model.get("account"): model["totals"]["output"] for model in document["models"]}


def two_logins(home):
    append(home, answer(1, output=10))
    append(home, answer(2, output=20, session="s2"), name="s2", place=".claude-work")


def test_asking_for_accounts_narrows_and_splits(home, places, cli):
    two_logins(home)
    write_config(places, WORK)
    assert outputs(summary(cli)) == {None: 30}
    assert outputs(summary(cli, "WORK")) == {"work": 20}
    both = summary(cli, "work", "claude")
    assert outputs(both) == {"claude": 10, "work": 20}
    assert [bucket["account"] for bucket in both["buckets"]] == ["claude", "work"]


def test_a_removed_account_keeps_its_history_and_label(home, places, cli):
    two_logins(home)
    write_config(places, WORK)
    summary(cli)
    write_config(places, "")
    after = summary(cli, "work")
    assert outputs(after) == {"work": 20}
    assert after["accounts"][1] == {"id": "work", "kind": "claude", "label": "Day job", "color": "#112233"}


def test_a_folder_from_the_clis_variable_is_an_account_of_its_own_until_named(home, places, cli, monkeypatch):
    two_logins(home)
    summary(cli)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude-work"))
    assert outputs(summary(cli, "claude", "claude-work")) == {"claude": 10, "claude-work": 20}
    write_config(places, WORK)
    named = summary(cli, "claude", "work")
    assert outputs(named) == {"claude": 10, "work": 20}
    assert [account["id"] for account in named["accounts"]] == ["claude", "work"]


def test_a_renamed_host_keeps_its_accounts(home, places, cli, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude-work"))
    for number, host in enumerate(("first", "second", "third"), 1):
        monkeypatch.setattr(os, "uname", lambda host=host: SimpleNamespace(nodename=host), raising=False)
        monkeypatch.setenv("COMPUTERNAME", host)
        write_config(places, f'machine = "{host}"')
        append(home, answer(number, output=10), place=".claude-work")
        assert outputs(summary(cli, "claude-work")) == {"claude-work": 10 * number}


def test_a_folder_reached_by_a_link_and_by_a_copy_counts_once(home, places, cli):
    append(home, answer(1))
    (home / ".claude-work").symlink_to(home / ".claude")
    shutil.copytree(home / ".claude", home / "copy")
    write_config(places, WORK + '[[accounts]]\nid = "copy"\nkind = "claude"\nfolder = "~/copy"')
    assert outputs(summary(cli)) == {None: 10}


def test_a_mistyped_account_or_kind_is_an_error_not_an_empty_result(places, cli):
    cli("summary", "--account", "wrok", status=2)
    assert "unknown account 'wrok'" in cli.stderr
    write_config(places, WORK.replace('"claude"', '"clod"'))
    cli("summary", status=2)
    assert "'clod'" in cli.stderr
