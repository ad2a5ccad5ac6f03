"""How long a CLI keeps its transcripts."""

from typing import NamedTuple


class Retention(NamedTuple):
    days: float  # since a session was last written to
    setting: str  # what the user can change, and in which file of the CLI's folder
    file: str
