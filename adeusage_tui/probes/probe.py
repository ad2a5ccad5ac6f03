"""Asks an installed CLI for its limits. The CLI holds the login; we never see it."""

import threading
from collections.abc import Mapping
from pathlib import Path

from msgspec import ValidationError

from adeusage_tui.core.clock import Clock
from adeusage_tui.core.places import Places
from adeusage_tui.probes.commands import find_command
from adeusage_tui.probes.process import running
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.kit.probing import Channel, Probe, ProbeError, ProbeResult
from adeusage_tui.sources.kit.source import Source


def environment_for(source: Source, folder: Path, is_default: bool, places: Places) -> dict[str, str]:
    """The user's environment, pointed at one account's folder."""
    how: Probe = load(source.probe)
    env = {name: value for name, value in places.env.items() if name not in how.unset}
    moved = source.folder.moved(places)
    if moved and moved.resolve() == folder.resolve():
        folder, is_default = moved, False  # as the user runs it: on macOS the variable's text picks the keychain entry
    elif moved or not is_default:
        for name in how.login_variables:
            env.pop(name, None)
    env.pop(source.folder_variable, None)
    # Claude Code looks for its login elsewhere once the variable is set, even to the default folder.
    return env if is_default else env | {source.folder_variable: str(folder)}


def probe(source: Source, env: Mapping[str, str], clock: Clock, stop: threading.Event, timeout_s: float) -> ProbeResult:
    """Raises ProbeError."""
    how: Probe = load(source.probe)
    if (command := find_command(source.provider, env)) is None:
        raise ProbeError("no-command")
    try:
        with running([command, *how.arguments], {**env, **how.env}, stop, timeout_s) as pipes:
            return how.ask(Channel(pipes, how.headers), clock)
    except ValidationError:
        raise ProbeError("garbled") from None
    except ProbeError as error:
        if error.cause == "unreachable" and env.get(how.traffic_switch):
            raise ProbeError("traffic-off") from None
        raise
