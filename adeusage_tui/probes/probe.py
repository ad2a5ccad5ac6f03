"""Asks an installed CLI for its limits. The CLI holds the login; we never see it."""

import threading
from collections.abc import Mapping

from msgspec import ValidationError

from adeusage_tui.core.clock import Clock
from adeusage_tui.probes.commands import find_command
from adeusage_tui.probes.process import running
from adeusage_tui.sources.kit.formats import load
from adeusage_tui.sources.kit.probing import Channel, Probe, ProbeError, ProbeResult
from adeusage_tui.sources.kit.source import Source


def probe(source: Source, env: Mapping[str, str], clock: Clock, stop: threading.Event, timeout_s: float) -> ProbeResult:
    """Starts the CLI and returns what it says of its limits. Raises ProbeError where it cannot."""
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
