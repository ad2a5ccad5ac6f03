"""The little that a Copilot run's events tell of its usage before it writes its sums."""

from msgspec import Struct

from adeusage_tui.core.rows import Call
from adeusage_tui.core.shortfalls import UNFINISHED_RUN
from adeusage_tui.sources.kit.records import Charge
from adeusage_tui.sources.kit.tokens import Reported


class Credits(Struct, rename="camel"):
    total_nano_aiu: Charge | None = None


class SessionCredits(Credits, rename="camel"):
    """The credits of the whole session so far."""

    accounting_snapshot: Credits | None = None

    @property
    def total(self) -> int:
        return self.total_nano_aiu or (self.accounting_snapshot and self.accounting_snapshot.total_nano_aiu) or 0


class Answer(Struct, rename="camel"):
    model: str | None = None
    output_tokens: Reported | None = None


class Run(Struct, omit_defaults=True):
    """One process that had the session."""

    number: int = 0
    model: str = ""
    answers: int = 0
    output: int = 0
    credits: int = 0  # of the session, at the latest checkpoint
    counted: int = 0  # the part of those that other calls hold
    is_stored: bool = False

    def next(self, credits: int = 0) -> "Run":
        reached = max(self.credits, credits)
        return Run(self.number + 1, self.model, credits=reached, counted=reached)

    def note(self, answer: Answer) -> None:
        self.model = answer.model or self.model
        self.answers, self.output = self.answers + 1, self.output + max(answer.output_tokens or 0, 0)

    def fill(self, call: Call) -> None:
        call.calls, call.output, call.charge = self.answers or 1, self.output, max(self.credits - self.counted, 0)
        call.prompt, call.prompt_key, call.shortfall = 0, 0, UNFINISHED_RUN
