"""The sums that Copilot writes when it exits: all that is known of a session without rows in the store."""

from msgspec import Raw, Struct, structs

from adeusage_tui.sources.copilot.counts import Tokens
from adeusage_tui.sources.kit.records import NOTHING, Charge
from adeusage_tui.sources.kit.source import Count

# By model: calls, charge, then the fields of `Tokens`.
Sums = dict[str, list[int]]


class _Requests(Struct):
    count: Count


class _Metrics(Struct, rename="camel"):
    requests: _Requests
    usage: Tokens
    total_nano_aiu: Charge | None = None


class Shutdown(Struct, rename="camel"):
    model_metrics: dict[str, _Metrics]
    events_file_size_bytes: object = None  # missing in versions that are too old to carry sums over
    agent_metrics: Raw = NOTHING  # written only by versions that fill the store

    def sums(self) -> Sums:
        return {
            model: [part or 0 for part in (used.requests.count, used.total_nano_aiu, *structs.astuple(used.usage))]
            for model, used in self.model_metrics.items()
        }

    def since(self, before: Sums, answers: int) -> Sums:
        """What the process that gave `answers` answers added to the sums of the shutdown before.

        Up to 1.0.63 the sums cover one process, and from 1.0.68 on they go on from the last. A resume does not
        say which version it is, so the reading whose number of calls is nearer to the answers is taken.
        """
        now = self.sums()
        added = {
            model: [new - old for new, old in zip(sums, before.get(model, [0] * len(sums)), strict=True)]
            for model, sums in now.items()
        }
        possible = before.keys() <= now.keys() and all(min(sums) >= 0 for sums in added.values())
        nearer = abs(_calls(added) - answers) < abs(_calls(now) - answers)
        return added if possible and nearer and self.events_file_size_bytes is not None else now


def _calls(sums: Sums) -> int:
    return sum(calls for calls, *_ in sums.values())
