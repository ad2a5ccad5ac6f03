"""How a change of state reaches the user: the lookout, alerts and the commands."""

import json
import os
import re
import time

import pytest

import adeusage_tui
from adeusage_tui.cli.commands.status_agents import waiting_count
from adeusage_tui.core.clock import MINUTE_MS, now_ms
from adeusage_tui.core.processes import system_processes
from adeusage_tui.live.alerts import fire_alerts
from adeusage_tui.live.lookout import Lookout
from tests.support import write_config
from tests.systems import not_on_wine

_SESSION_FILE = ".claude/sessions/*.json"


def alerts(replay):
    return [f"{alert.title}: {alert.message}" for alert in fire_alerts(replay.open())]


def started(replay):
    """A lookout that has had its first look, and a function that gives what it announces in one step."""
    heard = []
    lookout = Lookout(replay.open(), lambda: heard.append("change"), lambda: heard.append("long wait"))
    lookout.step()

    def step():
        heard.clear()
        lookout.step()
        return list(heard)

    return step


def test_the_lookout_is_silent_until_a_file_or_a_process_changes(replay):
    (claude,), (codex,) = replay.add("claude/tool-running"), replay.add("codex/turn-finished")
    step = started(replay)
    assert step() == []
    replay.edit(_SESSION_FILE, '"busy"', '"waiting"')
    assert (step(), step()) == (["change"], [])
    for session in (claude, codex):
        del replay.table.running[session["pid"]]
        assert (step(), step()) == (["change"], [])


def test_the_first_agent_of_a_new_cli_is_noticed(replay):
    step = started(replay)
    replay.add("claude/start")
    assert step() == ["change"]


@not_on_wine("a file's access time cannot be set back")
def test_tmux_is_asked_about_a_prompt_only_once_the_user_has_typed_there(replay):
    replay.add("codex/permission-prompt")
    step, table = started(replay), replay.table
    terminal = table.tmux_panes[0].terminal
    os.utime(terminal, (time.time() - 60,) * 2)
    asked = table.tmux_questions
    assert (step(), table.tmux_questions) == ([], asked)
    os.utime(terminal)
    table.tmux_panes = [table.tmux_panes[0]._replace(title="⠙ Tidy the parser | parser")]
    assert step() == ["change"]


def test_alerts_about_agents_are_off_until_asked_for(replay):
    replay.add("claude/api-error")
    replay.add("claude/permission-prompt")
    replay.now += 30 * MINUTE_MS
    assert alerts(replay) == []


def test_a_long_wait_is_told_on_time_and_once(replay):
    write_config(replay.places, "[alerts]\nagent_waiting = 0.5")
    replay.add("claude/start")
    replay.add("claude/permission-prompt")
    step = started(replay)
    assert (step(), alerts(replay)) == ([], [])
    replay.now += 29_000
    assert step() == ["long wait"]
    told = ["An agent has waited for 31 s: shop · Tidy the checkout page · needs permission"]
    assert (alerts(replay), alerts(replay)) == (told, [])
    replay.edit(".claude/sessions/3480.json", '"statusUpdatedAt":1798280357537', f'"statusUpdatedAt":{replay.now}')
    assert step() == ["change"]
    replay.now += MINUTE_MS
    assert len(alerts(replay)) == 1


def test_a_stop_is_told_once_with_its_reset(replay):
    write_config(replay.places, 'time_zone = "UTC"\n[alerts]\nagent_stopped = true\nthresholds = []')
    replay.add("claude/limit-reached")
    replay.add("claude/suspended")
    told = ["An agent has stopped: shop · Tidy the checkout page · stopped by a limit, which resets at 12:23"]
    assert ([one for one in alerts(replay) if "agent" in one], alerts(replay)) == (told, [])


def test_a_nearly_full_context_is_told_once(replay):
    write_config(replay.places, "[alerts]\nagent_context = 60")
    replay.add("codex/turn-finished")
    assert alerts(replay) == []
    replay.edit(".codex/sessions/*/*/*/*.jsonl", '"total_tokens":12468', '"total_tokens":165407')
    assert (alerts(replay), alerts(replay)) == (["An agent's context is at 62%: parser · 165K of 258K tokens"], [])


def test_the_status_field_counts_those_that_wait_with_or_without_a_ledger(replay):
    for name in ("claude/permission-prompt", "claude/killed", "claude/tool-running", "codex/turn-finished"):
        replay.add(name)
    assert waiting_count(replay.places, replay.now) == 2
    replay.open()
    assert waiting_count(replay.places, replay.now) == 2


@pytest.fixture
def this_process_asks(replay, home):
    """A recorded Claude Code, whose process is the real one of this test."""
    (truth,) = replay.add("claude/permission-prompt")
    system = system_processes({})
    own = {"pid": os.getpid(), "procStart": system.process(os.getpid()).start_ticks, "startedAt": now_ms()}
    (path,) = home.glob(_SESSION_FILE)
    path.write_text(json.dumps(json.loads(path.read_text()) | own | {"pidDomain": ":".join(system.domain())}))
    return truth["session"]


def test_the_commands_and_python_agree(this_process_asks, cli):
    (printed,) = cli("agents", "--json")
    wanted = {"task": f"claude:{this_process_asks}", "state": "waiting", "reason": "permission", "since": 1798280357537}
    assert printed.items() >= (wanted | {"provider": "claude", "account": "claude", "contextWindow": 200_000}).items()
    with adeusage_tui.Usage() as usage:
        assert [agent.model_dump(mode="json") for agent in usage.agents()] == [printed]
    assert re.search(r"◆ needs permission +\d.* shop · Tidy the checkout page", cli("agents"))
    assert cli("status", "--format", "{waiting} waiting") == "1 waiting\n"


def test_no_agent_is_said_in_words(cli):
    assert (cli("agents", "--json"), cli("agents")) == ([], "No agent is open, and none was in the last hour.\n")
