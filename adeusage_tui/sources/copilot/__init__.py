"""GitHub Copilot CLI: a store of calls, and a folder of events per session."""

from adeusage_tui.sources.kit.formats import LineFormat, StoreFormat, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

STORE = "session-store.db"

SOURCE = Source(
    provider="copilot",
    label="Copilot CLI",
    version=2,
    color=3,
    folder=Folder(".copilot", moved_by=("$COPILOT_HOME",)),
    watched=(".",),
    formats=(
        StoreFormat((STORE,), "copilot.store:read_store"),
        LineFormat(("session-state/*/events.jsonl",), "copilot.reader:Reader", expects_calls=False),
        WholeFormat(("session-state/*/workspace.yaml",), "copilot.side_files:read_name"),
        LineFormat(("otel/*.jsonl",), "copilot.side_files:SpansReader", expects_calls=False),
    ),
    max_depth=2,
    resume_command=("copilot", "--resume"),
    activity="copilot.activity:read",
    folder_variable="COPILOT_HOME",
    probe="copilot.probe:PROBE",
    manual=Manual(
        row="a call; before 1.0.69 **the sum of a run**",
        sub_agents="any depth",
        forks="yes",
        duration="yes",
        failures="final ones",
        cut_off="yes",
        compactions="yes",
        branch="yes",
        title="the user's",
        charge="AI credits",
        unchecked="AI credits, cache writes, cut-off answers, titles, span names from before 1.0.64",
        notes="""
            - From 1.0.69 the store has a row per call. Older versions write only sums, per model, when they exit:
              such a run's sums appear when it ends, on that day. Its sub-agents are listed, but their calls are in
              the main thread's sum.
            - A run that has neither rows nor sums, because it is still going or was killed, counts as a
              [lower bound](#lower-bounds): the output of its answers, and the credits of its last checkpoint.
            - If the store has no rows for a newer session, its last sums stand in until rows arrive. This does not
              hold for forks, whose sums include their parent's.
            - Spans in `otel/` repeat the same calls, so they count only for a session that has neither events nor
              rows. They are withdrawn if those arrive later.
            - One AI credit is $0.01. With your own provider there are no credits and the list price applies.
        """,
    ),
)
