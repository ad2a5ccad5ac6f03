"""Pins what users' ledgers and scripts rest on. A changed key would count every stored call a second time."""

import json
from pathlib import Path

import pytest

from adeusage_tui.ledger.calls import select_calls
from tests.support import install, ledger_tasks, recordings

GOLDEN = Path(__file__).parent / "golden"
SAMPLE = ("claude/subagent", "claude/api-errors", "codex/fork", "opencode/plain", "pi/plain")
OUTPUTS = {
    "summary.json": "summary --period all --json",
    "summary.csv": "summary --period all --csv",
    "summary-by-model.csv": "summary --period all --by model --csv",
    "tasks.json": "tasks --json",
    "tasks.csv": "tasks --csv",
    "calls.json": "calls {task} --all --json",
    "calls.csv": "calls {task} --all --csv",
}
CHANGING = ("scan", "pricing", "roots")  # these follow the clock, the price table and the list of CLIs


@pytest.fixture
def golden(request):
    """Compares text with a file in tests/golden."""

    def compare(name, text):
        path = GOLDEN / name
        if request.config.getoption("--golden-update"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.mark.parametrize("recording", recordings())
def test_call_keys_and_task_ids_never_change(recording, home, workspace, golden):
    install(recording, home)
    workspace.scan()
    keys = workspace.ask(lambda view: sorted(f"{call.key % 2**64:016x}" for call in select_calls(view.db, "1")))
    golden(f"keys/{recording}.txt", "".join(f"{line}\n" for line in (*sorted(ledger_tasks(workspace)), *keys)))


@pytest.mark.parametrize("name", OUTPUTS)
def test_output_stays_as_released(name, home, cli, golden):
    for recording in SAMPLE:
        install(recording, home)
    task = min(task["parent"] for task in cli("tasks", "--json") if task["parent"])
    output = cli(*OUTPUTS[name].format(task=task).split())
    if name == "summary.json":
        output = {**output, **dict.fromkeys(CHANGING)}
    golden(f"outputs/{name}", output.replace("\r\n", "\n") if isinstance(output, str) else json.dumps(output, indent=1))
