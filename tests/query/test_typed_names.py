from datetime import date

import pytest

from adeusage_tui.core.errors import InputError
from adeusage_tui.query.request import PeriodChoice, Request
from adeusage_tui.reports.usage.no_match import why_no_match
from tests.made_tasks import NOW, call
from tests.support import add_calls, write_config

CONFIG = """
projects = [
    {id = "web", name = "Web shop", folders = ["/work/shop", "~/shop-admin"], client = "Café Acme"},
    {id = "idle", folders = ["/work/idle"]},
]
"""


@pytest.fixture
def ledger(open_workspace, places, home):
    write_config(places, CONFIG)
    workspace = open_workspace(clock=lambda: NOW)
    calls = [
        call("shop", branch="feat/ACME-12-cart"),
        call("admin", folder=str(home / "shop-admin"), branch="Main", model="claude-opus-4-6[1m]"),
        call("codex:api", folder="/work/api", branch="main", model="gpt-5.4"),
        call("other-api", 9000, folder="/play/api"),
        call("windows", folder="C:\\code\\till", branch="acme-123"),
    ]
    add_calls(workspace, calls)
    return workspace


@pytest.mark.parametrize(
    ("filters", "tasks"),
    [
        ({"projects": "web SHOP"}, "admin shop"),
        ({"projects": " WEB "}, "admin shop"),
        ({"projects": "~/shop-admin/"}, "admin shop"),
        ({"projects": "work/api"}, "api"),
        ({"projects": "*api"}, "api other-api"),
        ({"projects": "/play/*"}, "other-api"),
        ({"projects": "c:/CODE/till/"}, "windows"),
        ({"projects": "idle"}, ""),
        ({"branches": "*ACME-12*"}, "shop windows"),
        ({"branches": "main"}, "api"),
        ({"branches": "MAIN"}, "admin api"),
        ({"branches": ""}, "other-api"),
        ({"branches": ["(no branch)", "main"]}, "api other-api"),
        ({"models": "*[1m]"}, "admin"),
        ({"providers": "Claude Code", "branches": "m*"}, "admin"),
        ({"providers": "gemini"}, ""),
        ({"clients": "cafe\u0301 acme"}, "admin shop"),
        ({"people": "me", "providers": "codex"}, "api"),
    ],
)
def test_what_typed_names_keep(filters, tasks, ledger):
    with ledger.reading() as view:
        _, start, end, values = Request.parse(**filters).resolve(view)
        assert sorted(cell.origin.task.partition(":")[2] for cell in view.cells(start, end, values)) == tasks.split()


def test_the_working_folder_names_its_project(ledger, home, monkeypatch):
    for name in (".git", "src"):
        (home / "shop-admin" / name).mkdir(parents=True)
    monkeypatch.chdir(home / "shop-admin/src")
    assert ledger.ask(Request.parse(projects=".").filters_in).projects == ("/work/shop",)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"projects": "api"}, "unknown project 'api'; did you mean play/api, work/api"),
        ({"branches": "*ACME-13*"}, r"no branch matches '\*ACME-13\*'; did you mean acme-123"),
        ({"branches": "*ranch*"}, "no branch matches"),
        ({"models": "opus"}, r"did you mean claude-opus-4-6\[1m\]"),
        ({"models": "gpt-5?4"}, "did you mean gpt-5.4"),
        ({"clients": "zzz"}, "known: Café Acme"),
        ({"people": "Ada"}, "no import names its person"),
        ({"colours": "red"}, "unknown filter 'colours'"),
    ],
)
def test_a_name_that_matches_nothing_is_refused_with_near_ones(filters, message, ledger):
    with pytest.raises(InputError, match=message):
        ledger.ask(Request.parse(**filters).resolve)


def test_known_names_that_leave_no_call_say_what_has_some(ledger):
    def why(**filters):
        return ledger.ask(lambda view: why_no_match(view, Request.parse("today", **filters)))

    assert why(projects="web") == ""
    assert why(projects="web", providers="codex").endswith(
        "Web shop · CLI codex; the other filters leave calls with the CLI claude"
    )


@pytest.mark.parametrize(
    ("choice", "first", "last"),
    [
        (PeriodChoice("last-week"), date(2026, 12, 7), date(2026, 12, 13)),  # today is a Monday
        (PeriodChoice("last-month"), date(2026, 11, 1), date(2026, 11, 30)),
        (PeriodChoice("last-month", 1), date(2026, 10, 1), date(2026, 10, 31)),
    ],
)
def test_the_last_whole_week_and_month(choice, first, last, ledger):
    assert ledger.ask(choice.resolve)[:2] == (first, last)


def test_a_clients_folders_take_in_projects_without_joining_them(ledger, places):
    write_config(places, CONFIG + 'clients = [{name = "CAFÉ ACME", folders = "/play"}, {name = "B", folders = "/w*"}]')
    ledger.reload()
    projects = ledger.ask(lambda view: {cell.origin.project for cell in view.all_cells()})
    expected = {"Web shop": "CAFÉ ACME", "play/api": "CAFÉ ACME", "work/api": "B", "till": ""}
    assert {project.name: project.client for project in projects} == expected
