"""One day set against the user's usual day: the tasks, models and causes that make the difference."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date, timedelta
from operator import attrgetter
from statistics import median
from typing import Generic, NamedTuple, TypeVar

from adeusage_tui.query.cells import Cell
from adeusage_tui.query.days import daily_cells
from adeusage_tui.query.filters import Filters
from adeusage_tui.query.periods import Period, day_of
from adeusage_tui.query.request import Request
from adeusage_tui.query.tally import Tally, grouped, total_of
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.context.groups import group_of
from adeusage_tui.reports.context.labels import Label
from adeusage_tui.reports.context.parts import parts_of
from adeusage_tui.reports.context.threads import Selected, selected_threads
from adeusage_tui.reports.savings.repricing import repriced
from adeusage_tui.reports.tasks.nodes import TaskNode
from adeusage_tui.reports.tasks.tree import task_node, top_ids

K = TypeVar("K", bound=Hashable)

COMPARED_DAYS = 20  # the nearest earlier days that have a cost
_FEWEST_DAYS = 3
_REACH = timedelta(days=90)
_MOST_NAMED = 5
_ENOUGH = 0.8  # of the difference
_NOTABLE = 0.1


class Figures(NamedTuple):
    """The sums of one day, or the means of several."""

    cost: float
    calls: float
    prompt_tokens: float
    tasks: float


class Difference(NamedTuple, Generic[K]):
    """What one task, model or cause cost on the day, and on a usual day."""

    key: K
    cost: float
    usual: float

    @property
    def extra(self) -> float:
        return self.cost - self.usual


class ExpensiveDay(NamedTuple):
    day: date
    spent: Tally
    figures: Figures
    usual: Figures | None  # None with too few days to compare
    compared: int  # days
    tasks: list[Difference[TaskNode]]  # top tasks with their trees, against a usual day's task of the same rank
    models: list[Difference[str]]
    causes: list[Difference[str]]  # groups of parts
    surcharges: list[Difference[str]]  # for speed and for long contexts, which are within the causes
    main_parts: dict[str, Difference[Label]]  # for a cause, the part of it that differs most


def expensive_day(view: LedgerView, request: Request, first: date, last: date) -> ExpensiveDay:
    """The most expensive day from `first` to `last`, under the request's filters."""
    filters = request.filters_in(view)
    days = _cells_by_day(view, first - _REACH, last + _REACH, filters)
    costs = {day: cost for day, cells in days.items() if (cost := total_of(cells).cost)}
    day = max((day for day in costs if first <= day <= last), key=costs.__getitem__, default=first)
    compared = _days_to_compare(day, costs.keys() - {day, day_of(view.now, view.zone)})
    usual = _middle_half(compared, costs) if len(compared) >= _FEWEST_DAYS else []

    own, others = days.get(day, []), [days[other] for other in usual]
    tasks, usual_tasks = _cost_by_tree(view, own), [_cost_by_tree(view, cells) for cells in others]
    figures = _figures([own], [tasks])
    usual_figures = _figures(others, usual_tasks) if usual else None
    extra = figures.cost - (usual_figures.cost if usual_figures else 0)
    threads = [_threads_on(view, one, filters) for one in (day, *usual)]
    parts, surcharges = _compared(view, threads, _cost_by_part), _compared(view, threads, _surcharges)
    sign = 1 if extra >= 0 else -1
    return ExpensiveDay(
        day,
        total_of(own),
        figures,
        usual_figures,
        len(compared),
        _the_few(_by_rank(view, tasks, usual_tasks), extra),
        _the_few(_differences(_cost_by_model(own), [_cost_by_model(cells) for cells in others]), extra),
        _the_few(_by_group(parts), extra),
        [one for one in surcharges if sign * one.extra > _NOTABLE * abs(extra)],
        {group_of(part.key): part for part in sorted(parts, key=lambda part: sign * part.extra)},
    )


def _cells_by_day(view: LedgerView, first: date, last: date, filters: Filters) -> dict[date, list[Cell]]:
    return {day: filters.keep(cells) for day, cells in daily_cells(view).during(view, first, last).items()}


def _days_to_compare(day: date, others: Iterable[date]) -> list[date]:
    """The latest days before it. Early in a history, days after it make up the number."""
    return sorted(others, key=lambda other: (other > day, abs(other - day)))[:COMPARED_DAYS]


def _middle_half(days: Sequence[date], costs: Mapping[date, int]) -> list[date]:
    """The half of the days whose costs are nearest the median.

    Their mean ignores odd days, as a median does, and unlike a median it is the sum of its parts' means.
    """
    middle, count = median(costs[day] for day in days), (len(days) + 1) // 2
    return sorted(days, key=lambda day: (abs(costs[day] - middle), day))[:count]


def _figures(days: Sequence[list[Cell]], tasks: Sequence[Counter[str]]) -> Figures:
    total = total_of(cell for cells in days for cell in cells)
    sums = total.cost, total.calls, total.tokens - total.output, sum(map(len, tasks))
    return Figures(*(one / len(days) for one in sums))


def _cost_by_tree(view: LedgerView, cells: list[Cell]) -> Counter[str]:
    tops, costs = top_ids(view), Counter[str]()
    for cell in cells:
        costs[tops.get(cell.origin.task, cell.origin.task)] += cell.tally.cost
    return costs


def _cost_by_model(cells: list[Cell]) -> Counter[str]:
    costs: Counter[str] = Counter()
    for cell in cells:
        costs[cell.model] += cell.tally.cost
    return costs


def _threads_on(view: LedgerView, day: date, filters: Filters) -> list[Selected]:
    period = Period(day, day, view.zone)
    return selected_threads(view, period.start, period.end, filters)


def _cost_by_part(view: LedgerView, threads: list[Selected]) -> Counter[Label]:
    return Counter({part.label: part.cost for part in parts_of(view, threads).parts})


def _surcharges(view: LedgerView, threads: list[Selected]) -> Counter[str]:
    found = repriced(view.prices, [step for one in threads for step in one.steps], is_sub_agent=False)
    return Counter({"Fast mode": found.standard_speed.total(), "Long-context rates": found.short_context.total()})


def _compared(
    view: LedgerView, days: Sequence[list[Selected]], costs_of: Callable[[LedgerView, list[Selected]], Counter[K]]
) -> list[Difference[K]]:
    """The first day against the others."""
    return _differences(costs_of(view, days[0]), [costs_of(view, day) for day in days[1:]])


def _differences(own: Counter[K], usual_days: Sequence[Counter[K]]) -> list[Difference[K]]:
    keys = dict.fromkeys(key for costs in (own, *usual_days) for key in costs)
    return [Difference(key, own[key], sum(day[key] for day in usual_days) / (len(usual_days) or 1)) for key in keys]


def _by_group(parts: Iterable[Difference[Label]]) -> list[Difference[str]]:
    return [
        Difference(group, sum(part.cost for part in own), sum(part.usual for part in own))
        for group, own in grouped(parts, lambda part: group_of(part.key)).items()
    ]


def _by_rank(view: LedgerView, own: Counter[str], usual_days: Sequence[Counter[str]]) -> list[Difference[TaskNode]]:
    """Tasks seldom repeat, so the day's most expensive is set against a usual day's most expensive, and so on."""
    ranked = [Counter(dict(enumerate(sorted(day.values(), reverse=True)))) for day in (own, *usual_days)]
    nodes = (task_node(view, task) for task, _ in own.most_common())
    pairs = zip(nodes, _differences(ranked[0], ranked[1:]), strict=False)
    return [Difference(node, of_rank.cost, of_rank.usual) for node, of_rank in pairs if node]


def _the_few(differences: Iterable[Difference[K]], extra: float) -> list[Difference[K]]:
    """The largest differences in the day's own direction, until they make up most of it."""
    sign, few = 1 if extra >= 0 else -1, list[Difference[K]]()
    for one in sorted(differences, key=attrgetter("extra"), reverse=sign > 0)[:_MOST_NAMED]:
        if sign * one.extra > 0 and sign * sum(named.extra for named in few) <= _ENOUGH * abs(extra):
            few.append(one)
    return few
