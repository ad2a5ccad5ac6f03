from adeusage_tui.query.tally import total_of
from adeusage_tui.reports.limits.budgets import budget_warnings, budgets_of
from tests.reports.plans import USD, Plans

CONFIG = """
[[projects]]
id = "api"
folders = ["/code/api"]
client = "Acme"
[budgets]
monthly = 100
accounts.WORK = {daily = 10, monthly = 50, billing_day = 5}
projects."sh*" = {weekly = 20}
projects.shpo = {weekly = 20}
clients.acme = {monthly = 30}
"""


def test_each_budget_counts_only_its_own_calls(open_workspace, places):
    plans = Plans(open_workspace, places, CONFIG)
    plans.spend({-10: 1})
    plans.spend({-10: 2}, "work", "two")
    plans.spend({-10: 4}, "codex", "three", "api")

    def spent(view):
        return [
            (one.id, one.name, one.period.first.day, total_of(view.all_cells(one.filters)).cost / USD)
            for one in budgets_of(view)
        ]

    assert plans.ask(spent) == [
        ("monthly", "", 1, 7),
        ("account:WORK:daily", "Day job", 11, 2),
        ("account:WORK:monthly", "Day job", 5, 2),
        ("project:sh*:weekly", "sh*", 9, 3),
        ("client:acme:monthly", "Acme", 1, 4),
    ]
    assert plans.ask(budget_warnings) == [
        "a budget in the config counts nothing: unknown project 'shpo'; did you mean shop?"
    ]
