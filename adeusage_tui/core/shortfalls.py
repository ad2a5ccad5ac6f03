"""The ways in which a CLI's files can hold less than was billed. The names are stored, so they never change."""

OUTPUT_NOT_FINAL = "output"
WRONG_COUNT = "wrong-count"
UNRECORDED_CALL = "later-call"
UNFINISHED_RUN = "run"
REASONING_LEFT_OUT = "reasoning"
PARTLY_RECORDED = "part"

_REASONS = {
    OUTPUT_NOT_FINAL: "The CLI wrote their output count before it was final, or their stream broke.",
    WRONG_COUNT: "The CLI wrote an impossible count for them, which is left out.",
    UNRECORDED_CALL: "A recap or a compaction followed them, which was billed but written without counts.",
    UNFINISHED_RUN: "Their run has not written its sums, so only output and credits are known.",
    REASONING_LEFT_OUT: "The CLI takes any reasoning off their output, and stores it nowhere.",
    PARTLY_RECORDED: "The CLI's files hold only a part of their usage.",
}


def reason_for(shortfall: str) -> str:
    """A sentence about the calls that have this shortfall."""
    return _REASONS.get(shortfall, _REASONS[PARTLY_RECORDED])
