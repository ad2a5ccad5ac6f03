"""Continue's CLI, `cn`: one document for each session, rewritten whole."""

from adeusage_tui.sources.kit.formats import Ignored, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source

SOURCE = Source(
    provider="continue",
    label="Continue",
    version=1,
    color=2,
    folder=Folder(".continue", moved_by=("$CONTINUE_GLOBAL_DIR",)),
    watched=("sessions",),
    formats=(Ignored(("sessions.json",)), WholeFormat(("*.json",), "continue.reader:read_session")),
    max_depth=0,
    resume_command=("cn", "--fork"),
    folder_variable="CONTINUE_GLOBAL_DIR",
    manual=Manual(
        forks="yes",
        also_read="`sessions.json`",
        unchecked="the adapter that writes cache reads inside `prompt_tokens` in Anthropic's spelling",
        notes="""
            - Calls have no times, so **dates are approximate**: a call is dated by its file's last update when it was
              first read.
            - A compaction erases the calls before it. Those that were read stay in the ledger; the others are lost.
            - Sub-agents, compactions and titles are billed but not written. A call that started a sub-agent, and the
              first one after a compaction, are marked as lower bounds.
            - Calls have no ids either. Two calls with the same prompt, model and counts are taken for one and its
              copy in a fork, unless both sessions are in one folder and the later one's sum shows that it made all of
              its calls itself.
            - `cn` cannot resume a session by its id, so the resume command goes on in a fork of it.
        """,
    ),
)
