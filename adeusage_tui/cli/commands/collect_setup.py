"""`adeusage collect --install` and `--uninstall`."""

import os
from argparse import Namespace
from collections import UserDict

from adeusage_tui.cli.consent import own_command, require_consent
from adeusage_tui.cli.schedulers.cron import Cron
from adeusage_tui.cli.schedulers.launchd import Launchd
from adeusage_tui.cli.schedulers.scheduler import EVERY_MINUTES, Change, Entry, Scheduler
from adeusage_tui.cli.schedulers.schtasks import TaskScheduler
from adeusage_tui.cli.schedulers.systemd import Systemd
from adeusage_tui.config.load import load_config
from adeusage_tui.core.errors import AdeusageError
from adeusage_tui.core.places import Places
from adeusage_tui.core.safe_text import printable
from adeusage_tui.scan.folders import cli_folders
from adeusage_tui.scan.marks import mark_file, marked_at, set_mark

# Beside the variables that move a CLI's folder. Keys and tokens are never written into an entry.
_CARRIED = (
    *("HOME", "PATH", "LANG", "LC_ALL", "TZ", "PYTHONPATH", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("ADEUSAGE_HOME", "ADEUSAGE_OFFLINE", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
    "DBUS_SESSION_BUS_ADDRESS",  # for an alert command such as notify-send
)
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")


def set_up(arguments: Namespace, places: Places) -> int:
    usable = [one for one in _schedulers(places, arguments.scheduler) if one.is_available()]
    chosen = next((one for one in usable if arguments.scheduler in (None, one.name)), None)
    if not arguments.install:
        chosen = None
    elif chosen is None:
        raise AdeusageError(
            f"found no {arguments.scheduler or 'scheduler'} that works here; "
            "have one of your own run `adeusage collect --scheduled`"
        )
    wanted = [one.installing(_entry(arguments, places)) if one is chosen else one.removing() for one in usable]
    if changes := [change for change in wanted if change]:
        _make(changes, arguments.yes)
    if chosen is None:
        for mark in ("schedule-installed", "schedule-ran"):
            mark_file(places, mark).unlink(missing_ok=True)
        print("Uninstalled." if changes else "Nothing to change: it is not installed.")
    else:
        if changes or marked_at(places, "schedule-installed") is None:
            set_mark(places, "schedule-installed", chosen.label)
        done = "Installed:" if changes else "Nothing to change: it is already installed, and"
        print(f"{done} {chosen.label} runs it every {EVERY_MINUTES} minutes.")
        print("`adeusage doctor` says when it last ran, and `adeusage collect --uninstall` takes it back.")
    return 0


def _schedulers(places: Places, asked_for: str | None) -> list[Scheduler]:
    """The system's own first, so that it is the one chosen."""
    kinds: list[type[Scheduler]] = [Systemd, Launchd, TaskScheduler, Cron]
    system = {"darwin": ("launchd", "cron"), "win32": ("schtasks",)}.get(places.system, ("systemd", "cron"))
    return [kind(places) for kind in kinds if kind.name in (*system, asked_for)]


def _make(changes: list[Change], without_asking: bool) -> None:
    for change in changes:
        print("\n".join(map(printable, change.lines)))
    if not without_asking:
        require_consent()
    for change in changes:
        change.make()


def _entry(arguments: Namespace, places: Places) -> Entry:
    env = places.env
    proxies = [name for upper in _PROXIES for name in (upper, upper.lower()) if "@" not in env.get(name, "")]
    variables = {name: env[name] for name in (*_CARRIED, *_cli_variables(places), *proxies) if env.get(name)}
    if "ADEUSAGE_HOME" in variables:
        variables["ADEUSAGE_HOME"] = os.path.abspath(variables["ADEUSAGE_HOME"])
    flags = ["--no-probe"] * arguments.no_probe + ["--offline"] * arguments.offline
    return Entry(own_command(), ["collect", "--scheduled", *flags], {"HOME": str(places.home)} | variables)


def _cli_variables(places: Places) -> list[str]:
    """The variables that the sources look at to find their files, so that a new source needs no list."""
    asked: set[str] = set()

    class Noting(UserDict[str, str]):
        def __getitem__(self, name: str) -> str:
            asked.add(name)
            return super().__getitem__(name)

    noting = places._replace(env=Noting(places.env))
    for cli in cli_folders(noting, load_config(places.config_file), ""):
        cli.source.transcript_folders(cli.path, noting)
    return sorted(asked)
