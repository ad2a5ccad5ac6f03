"""Tells which damaged lines cannot have held a call, such as a tool's output that a crash cut off."""

import re

# Inside a JSON string these quotes would be escaped, so no prompt or output can match.
_SAYS_WHAT_IT_IS = re.compile(
    rb'"(?:type|role)": ?"(?:user|user\.message|response_item|toolResult|tool\.execution_\w+)"'
)
# The next record can follow on the same line, since the cut took the line end.
_MAY_BE_A_CALL = re.compile(
    rb'(?:usage|usageMetadata|tokens)": ?[{\d]'
    rb'|"(?:type|role)": ?"(?:assistant|gemini|token_|turn_context|session|event_msg)',
    re.IGNORECASE,
)


def is_harmless(line: bytes) -> bool:
    return bool(_SAYS_WHAT_IT_IS.search(line)) and not _MAY_BE_A_CALL.search(line)
