"""The call log: one JSON line per call, written by any program."""

from adeusage_tui.sources.kit.formats import LineFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

_FORMATS = (LineFormat(("*.jsonl", "*.ndjson"), "call_log.reader:Reader"),)
_MANUAL = Manual(
    sub_agents="any depth",
    duration="yes",
    failures="yes",
    cut_off="yes",
)


def call_log_source(provider: str) -> Source:
    """The source for a folder of call logs. It has no folder of its own: the config names one."""
    return Source(
        provider, provider, version=1, color=0, folder=Folder(""), watched=(".",), formats=_FORMATS, manual=_MANUAL
    )
