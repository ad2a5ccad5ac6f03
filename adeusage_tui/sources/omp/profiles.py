"""Finds the profile that a session belongs to, since oh-my-pi looks for it in one profile only."""

from glob import escape
from pathlib import Path


def resume_options(folder: Path, session: str) -> list[str]:
    pattern = f"sessions/*/*_{escape(session)}.jsonl"
    if any(folder.glob(pattern)):
        return []
    path = min(folder.parent.glob(f"profiles/*/agent/{pattern}"), default=None)
    return ["--profile", path.relative_to(folder.parent).parts[1]] if path else []
