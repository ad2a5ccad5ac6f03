import gzip
import shutil

import pytest

from adeusage_tui.core.places import Places
from adeusage_tui.core.shortfalls import UNRECORDED_CALL
from tests.sources.others import append, only, records_in, scanned, skips, totals_of
from tests.support import install, ledger_tasks

SESSION = ".omp/agent/sessions/*/*.jsonl"


def test_a_failure_has_its_status_and_a_call_its_stated_duration(home, workspace):
    install("omp/errors", home)
    assert [(call.prompt, call.error, call.duration_ms) for call in scanned(workspace) if call.error] == [
        (2, "400 bad_request", 280)
    ]


def test_a_compaction_marks_the_calls_around_it(home, workspace):
    install("omp/compact", home)
    *_, before, after = scanned(workspace)
    assert (before.shortfall, after.shortfall, after.after_compaction) == (UNRECORDED_CALL, "", True)


def test_a_side_call_counts_with_its_one_hour_writes(home, workspace):
    install("omp/plain", home)
    usage = {"input": 5, "output": 6, "cacheWrite": 30, "cttl": {"ephemeral1h": 20}}
    append(
        only(home, SESSION), {"type": "model_usage", "timestamp": "2026-12-26T11:00:00Z", "model": "m", "usage": usage}
    )
    last = scanned(workspace)[-1]
    assert (last.model, last.cache_write, last.cache_write_1h) == ("m", 30, 20)


@pytest.mark.parametrize("keeps_original", [True, False])
def test_a_fork_is_not_charged_for_the_sub_agents_that_it_copied(keeps_original, home, workspace):
    expected = install("omp/nested", home)
    original, session = only(home, SESSION), expected["calls"][0]["session"]
    title, header, *lines = records_in(original)
    fork = original.with_name("2026-12-26T11-00-00-000Z_0.jsonl")
    append(fork, title, header | {"id": "0", "timestamp": "2026-12-26T11:00:00Z", "parentSession": session}, *lines)
    shutil.copytree(original.with_suffix(""), fork.with_suffix(""))
    if not keeps_original:
        shutil.rmtree(original.with_suffix(""))
        original.unlink()
    calls, tasks = scanned(workspace), ledger_tasks(workspace)
    assert [(tasks[call.task].session, tasks[call.task].agent or None) for call in calls] == [
        (session, call["agent"]) for call in expected["calls"]
    ]
    assert {(task.role, task.title) for task in tasks.values() if task.agent} == {
        ("task", "child"),
        ("task", "grandchild"),
    }


def test_an_archived_session_is_unpacked_and_a_damaged_one_reported(home, workspace):
    expected = install("omp/subagent", home, ".omp/agent/archive")
    path = only(home, ".omp/agent/archive/sessions/*/*.jsonl")
    path.with_suffix(".jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.rename(path.with_name("other.jsonl.gz"))
    assert totals_of(scanned(workspace)) == expected["totals"]
    assert skips(workspace) == [(1, "the compressed file is damaged or cut off")]


def test_in_a_folder_shared_with_pi_each_call_counts_once_for_the_cli_that_made_it(home, open_workspace):
    expected = {name: install(f"{name}/plain", home, "shared")["totals"] for name in ("pi", "omp")}
    calls = scanned(open_workspace(Places.under(home, {"PI_CODING_AGENT_DIR": str(home / "shared")})))
    assert {name: totals_of([call for call in calls if call.task.startswith(name)]) for name in expected} == expected


@pytest.mark.parametrize(
    ("place", "variables"),
    [
        (".omp/profiles/work/agent", {}),
        (".other/agent", {"PI_CONFIG_DIR": ".other"}),
        ("data/omp", {"XDG_DATA_HOME": "~/data"}),
        (".omp/agent", {"PI_CODING_AGENT_DIR": "~/only-for-pi"}),
    ],
)
def test_profiles_and_moved_folders_are_read(place, variables, home, open_workspace):
    expected = install("omp/plain", home, place)
    assert totals_of(scanned(open_workspace(Places.under(home, variables)))) == expected["totals"]


@pytest.mark.parametrize("provider", ["pi", "omp"])
def test_a_folder_that_the_shared_variable_names_goes_to_the_one_cli_that_uses_it(provider, home, open_workspace):
    expected = install(f"{provider}/plain", home, "moved")
    only(home, "moved/sessions/*").rename(home / "moved/sessions/--srv-shop--")
    calls = scanned(open_workspace(Places.under(home, {"PI_CODING_AGENT_DIR": str(home / "moved")})))
    assert (totals_of(calls), {call.root.provider for call in calls}) == (expected["totals"], {provider})
