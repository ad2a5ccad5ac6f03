"""What the reader of a transcript carries from line to line, and saves between scans."""

from msgspec import Struct, field

from adeusage_tui.sources.claude.calls import Response
from adeusage_tui.sources.claude.items import Items
from adeusage_tui.sources.claude.tasks import Spawns
from adeusage_tui.sources.claude.titles import Titles
from adeusage_tui.sources.kit.times import Timestamp


class State(Struct, omit_defaults=True):
    responses: dict[str, Response] = field(default_factory=dict)  # by message id, oldest first
    requests: dict[str, Timestamp] = field(default_factory=dict)  # when each went out, by id
    spawns: Spawns = field(default_factory=Spawns)
    items: Items = field(default_factory=Items)
    asked_at: Timestamp = None  # the latest user line, until it is answered
    model: str = ""  # the latest, for failures
    prompt: int = 0
    prompt_key: int = 0
    compacted: bool = False
    forked_from: str = ""  # a session id
    announced: bool = False  # whether the file's own task has its start
    opened_at: int | None = None  # of the queued prompt with which the file opens; 0 if it opens otherwise
    titles: Titles = field(default_factory=Titles)
    in_turn: bool = False  # a prompt awaits the answer that ends its turn
    after_command: bool = False  # the latest thing typed was a slash command
    command_key: int = 0
