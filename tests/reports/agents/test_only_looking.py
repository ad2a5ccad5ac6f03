import json
import subprocess
import sys

_PRIVATE = (
    ".claude/sessions/3480.key",
    ".claude/.credentials.json",
    ".claude/history.jsonl",
    ".codex/auth.json",
    ".codex/history.jsonl",
    ".codex/shell_snapshots/thread.sh",
    ".codex/state_5.sqlite",
    ".codex/thread_history_1.sqlite",
)
# In a process of its own, because an audit hook cannot be removed.
_NOTE_OPENINGS = """
import json, sys
from adeusage_tui.cli.main import main

opened = set()
sys.addaudithook(lambda event, given: event in ("open", "sqlite3.connect") and opened.add(str(given[0])))
for words in (["agents"], ["doctor"], ["context"], ["status", "--format", "{waiting}"]):
    main(words)
print(json.dumps(sorted(opened)))
"""


def test_no_command_opens_a_clis_keys_prompt_history_or_snapshots(replay, home):
    replay.add("claude/permission-prompt")
    replay.add("codex/permission-prompt")
    for name in _PRIVATE:
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text("{}\n")
    command = [sys.executable, "-X", "utf8", "-c", _NOTE_OPENINGS]  # given words, `main` leaves the streams as they are
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    opened = [path.replace("\\", "/") for path in json.loads(done.stdout.splitlines()[-1])]
    assert any(path.endswith("sessions/3480.json") for path in opened)
    assert [path for path in opened if path.endswith(".lock") and "thread-writer-locks" in path] == []
    assert [name for name in _PRIVATE if any(name in path for path in opened)] == []
