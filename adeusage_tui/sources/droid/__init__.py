"""Factory Droid: a transcript for each session, with its sum in a settings file beside it."""

from pathlib import Path

from adeusage_tui.sources.kit.formats import WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source


def settings_of(transcript: Path) -> Path:
    return transcript.with_suffix(".settings.json")


SOURCE = Source(
    provider="droid",
    label="Factory Droid",
    version=1,
    color=1,
    folder=Folder(".factory", moved_by=("$FACTORY_HOME_OVERRIDE/.factory",)),
    watched=("sessions",),
    formats=(WholeFormat(("*.jsonl",), "droid.reader:read_session", lambda path: [settings_of(path)]),),
    max_depth=1,
    resume_command=("droid", "--resume"),
    activity="droid.activity:read",
    manual=Manual(
        row="a part of a sum",
        sub_agents="any depth",
        forks="yes",
        failures="final ones",
        also_read="`<session>.settings.json`; `logs/droid-log-single.log*`",
        unchecked="resuming, sub-agents, compactions, a change of model, Factory's own models",
        notes="""
            - The number and times of calls are exact. Their tokens are one sum for each session, whose growth is
              spread evenly over its new answers.
            - A session with several models is split between them by Droid's log if that adds up to the sum, and
              otherwise by their numbers of answers, which makes its cost an estimate.
            - Costs are at the models' list prices. Factory's credits are not shown.
        """,
    ),
)
