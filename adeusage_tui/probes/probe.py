"""Asks an installed CLI for its limits. The CLI holds the login; we never see it."""

import threading
from collections.abc import Mapping
from pathlib import Path

from msgspec import ValidationError

from adeusage_tui.core.clock import Clock
from adeusage_tui.core.places import Places
from adeusage_tui.probes import claude, codex, copilot, grok
from adeusage_tui.probes.commands import find_command
from adeusage_tui.probes.errors import ProbeError
from adeusage_tui.probes.frames import Answer, Channel
from adeusage_tui.probes.process import running
from adeusage_tui.sources.kit.source import Source

_PROBES = {"claude": claude.PROBE, "codex": codex.PROBE, "copilot": copilot.PROBE, "grok": grok.PROBE}
# A login in one of these outranks the one in the CLI's folder.
_LOGIN_VARIABLES = {
    "claude": ("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "copilot": ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"),
}


def environment_for(source: Source, folder: Path, is_default: bool, places: Places) -> dict[str, str]:
    """The user's environment, pointed at one account's folder."""
    env = dict(places.env)
    env.pop("CLAUDECODE", None)  # some versions refuse to start inside another session
    moved = source.moved_folder(places)
    if moved and moved.resolve() == folder.resolve():
        folder, is_default = moved, False  # as the user runs it: on macOS the variable's text picks the keychain entry
    elif moved or not is_default:
        for name in _LOGIN_VARIABLES.get(source.provider, ()):
            env.pop(name, None)
    env.pop(source.folder_variable, None)
    # Claude Code looks for its login elsewhere once the variable is set, even to the default folder.
    return env if is_default else env | {source.folder_variable: str(folder)}


def probe(provider: str, env: Mapping[str, str], clock: Clock, stop: threading.Event, timeout_s: float) -> Answer:
    """Raises ProbeError."""
    how = _PROBES[provider]
    if (command := find_command(provider, env)) is None:
        raise ProbeError("no-command")
    try:
        with running([command, *how.arguments], {**env, **how.env}, stop, timeout_s) as pipes:
            return how.ask(Channel(pipes, how.headers), clock)
    except ValidationError:
        raise ProbeError("garbled") from None
    except ProbeError as error:
        if provider == "claude" and error.trouble == "unreachable" and env.get(claude.TRAFFIC_SWITCH):
            raise ProbeError("traffic-off") from None
        raise
