import pytest

from adeusage_tui.core.clock import now_ms
from tests.lines import answer, append
from tests.reports.plans import Plans, at
from tests.support import write_config


@pytest.fixture
def plans(open_workspace, places, monkeypatch):
    plans = Plans(open_workspace, places)
    monkeypatch.setattr("adeusage_tui.cli.commands.status.now_ms", lambda: at(plans.minute))
    plans.read({0: 93})
    plans.read({0: 20}, hours=168, resets=3000)
    plans.read({-60: 40}, "work")
    plans.read({-10: 70}, "codex", resets=-1)
    return plans


def test_each_accounts_tightest_window_with_doubt_marked(plans, cli):
    assert cli("status") == "claude 5h 93%!! · Day job 5h ~40% · codex 5h ?\n"
    assert cli("status", "--format=TMUX").startswith("claude 5h #[fg=red,bold]93%!!#[default] · Day job 5h #[dim]~40%")


def test_the_users_own_format(plans, cli):
    format = "#{session_name} {claude.wk} {claude.5h.reset} {work} {codex.5h} {gemini}"
    assert cli("status", "--format", format) == "#{session_name} 20% 3h ~40% ? ?\n"
    for wrong in ("{claud}", "{claude.5hr}", "json"):
        cli("status", "--format", wrong, status=2)
        assert wrong in cli.stderr


def test_a_label_cannot_start_a_tmux_format(plans, places, cli):
    write_config(places, '[[accounts]]\nid = "work"\nkind = "claude"\nfolder = "~/.claude-work"\nlabel = "#(id)"')
    cli("summary")
    assert " ##(id) 5h" in cli("status", "--format", "tmux")
    assert "#" not in cli("status")


def test_it_makes_no_ledger(places, cli):
    assert (cli("status"), places.data_dir.exists()) == ("no limit reading\n", False)


def test_a_cost_is_a_lower_bound_while_transcripts_are_unread(home, places, cli):
    write_config(places, "[budgets]\ndaily = 2")
    append(home, answer(1, now_ms(), output=100_000))
    assert cli("status", "--format", "{today}") == "?\n"
    cli("summary")
    assert cli("status", "--format", "{today} {month} {budget}") == "$1.50 $1.50 75%!\n"
    append(home, answer(2, now_ms()))
    assert cli("status", "--format", "{today} {budget}") == "≥$1.50 ~75%!\n"


def test_filters_narrow_the_costs(cli, home):
    append(home, answer(1, now_ms(), output=10**6), answer(2, now_ms(), output=10**5, folder="/code/api"))
    cli("summary")
    assert cli("status", "--format", "{month}", "--project", "API") == "$1.50\n"
    cli("status", "--project", "api", status=2)


def test_the_demo_leaves_the_users_data_alone(cli, places):
    assert "%" in cli("status", "--demo")
    assert not places.data_dir.exists()
