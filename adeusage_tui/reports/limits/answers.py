"""The line that answers "can I start now?", for an account and for the budgets."""

from typing import NamedTuple

from adeusage_tui.core.pace import used_percent
from adeusage_tui.core.readings import BLOCKED, SPEND_CAP
from adeusage_tui.core.safe_text import printable
from adeusage_tui.query.view import LedgerView
from adeusage_tui.reports.limits.accounts import AccountLimits
from adeusage_tui.reports.limits.forecast import is_long
from adeusage_tui.reports.limits.gauges import Gauge
from adeusage_tui.reports.limits.headroom import Room, room_in, tightest_room
from adeusage_tui.reports.limits.verdict import TONE_SIGNS, Tone, gauge_amount, verdict_of
from adeusage_tui.text.dates import short_time, when
from adeusage_tui.text.figures import share_text, short_span
from adeusage_tui.text.money import Locale

_BARELY = 0.05
_LITTLE = 0.3  # as for the gauges, which turn amber at 70%
_LENGTHS = {"Hour": "hourly", "Day": "daily", "Week": "weekly", "Month": "monthly"}
_SCOPES = {BLOCKED: "the account", SPEND_CAP: "the spend cap"}
_WHY_UNREAD = {"not-installed": "not installed", "no-subscription": "no subscription", "failed": "the probe failed"}


class Answer(NamedTuple):
    tone: Tone
    word: str  # "Go ahead", "Hold off", "No plan limits" or "Cannot tell"
    reason: str
    more: tuple[str, ...] = ()  # further parts of the sentence, each of which a narrow pane may drop
    gauge: str = ""  # the key of the one that it rests on
    room: Room | None = None  # where a task can start

    @property
    def is_yes(self) -> bool:
        return self.word == "Go ahead"

    @property
    def is_no(self) -> bool:
        return self.word == "Hold off"

    @property
    def sign(self) -> str:
        """A yes never bears a warning sign, whatever its colour."""
        return "✓" if self.is_yes else TONE_SIGNS[self.tone]

    @property
    def brief(self) -> str:
        return f"{self.word}: {self.reason}"

    @property
    def text(self) -> str:
        return self.brief + "".join(self.more)


def deciding_gauges(gauges: list[Gauge]) -> list[Gauge]:
    """The gauges that stop all of an account's work.

    One that has reset is left out if another has a fresh reading. It was empty at that reading or since, which is as
    good as a fresh reading of its own.
    """
    own = [gauge for gauge in gauges if gauge.window.stops == "all"]
    if any(gauge.is_sure and not gauge.window.scope for gauge in own):
        return [gauge for gauge in own if not gauge.expired]
    return own


def first_doubtful(gauges: list[Gauge]) -> Gauge | None:
    """The first gauge whose room cannot be counted on. Turns do not refresh a cap, so beside windows it may be old."""
    windows = [gauge for gauge in gauges if not gauge.window.scope]
    return next((gauge for gauge in windows or gauges if not gauge.is_sure), None)


def why_doubted(locale: Locale, gauge: Gauge) -> str:
    if gauge.expired:
        return f"no reading since the reset {short_span(locale.now - gauge.window.ends_at)} ago"
    if gauge.has_unknown_days:
        return f"{name_of(gauge)} has days that were probably deleted unread"
    if gauge.partial:
        return f"{name_of(gauge)} has calls without a price"
    return f"{share_text(gauge.left)} was left {short_span(locale.now - gauge.window.checked_at)} ago"


def why_unread(limits: AccountLimits) -> str:
    return _WHY_UNREAD[limits.unavailable.reason] if limits.unavailable else "no reading yet"


def why_full(locale: Locale, gauge: Gauge) -> str:
    if gauge.budget:
        return f"{name_of(gauge)} is spent"
    return f"{name_of(gauge)} is {verdict_of(locale, gauge).text}"


def name_of(gauge: Gauge) -> str:
    """A gauge as a sentence names it: `the 5-hour limit`, `the weekly Sonnet limit`, `the daily budget of shop`."""
    window = gauge.window
    if budget := gauge.budget:
        return f"the {budget.kind} budget" + printable(f" of {budget.name}") * bool(budget.name)
    if window.scope in _SCOPES:
        return _SCOPES[window.scope]
    length, _, model = window.label.partition(" (")[0].partition(" · ")
    length = _LENGTHS.get(length) or (length.replace(" ", "-").removesuffix("s") if window.duration_ms else length)
    return " ".join(filter(None, ("the", "second" * ("#" in window.id), length, model, "limit")))


def covers_account(gauge: Gauge, account: str) -> bool:
    """Whether a budget counts all of an account's work."""
    return bool(gauge.budget and (not gauge.budget.scope or gauge.budget.account == account))


def account_answer(view: LedgerView, limits: AccountLimits, gauges: list[Gauge], budgets: list[Gauge]) -> Answer:
    locale, own = view.locale, deciding_gauges(gauges)
    if full := [gauge for gauge in own if gauge.is_full]:
        last = max(full, key=lambda gauge: gauge.window.ends_at)
        wait = (f", {short_span(end - locale.now)} from now",) if (end := last.window.resets_at) else ()
        which = "; the vendor refuses work" if last.is_block else f"; {name_of(last)} is used up"
        if not (wait or last.is_block):
            return Answer("bad", "Hold off", why_full(locale, last), gauge=last.key)
        return Answer("bad", "Hold off", verdict_of(locale, last).text, (*wait, which), last.key)
    if spent := next((gauge for gauge in budgets if gauge.is_full and covers_account(gauge, limits.account.id)), None):
        return Answer("bad", "Hold off", why_full(locale, spent), gauge=spent.key)
    if limits.has_no_plan:
        return Answer("unknown", "No plan limits", "it is billed by use")
    if not own:
        return Answer("unknown", "Cannot tell", why_unread(limits), gauge=gauges[0].key if gauges else "")
    if unsure := first_doubtful(own):
        return Answer("unknown", "Cannot tell", why_doubted(locale, unsure), gauge=unsure.key)
    rooms = [room_in(view, gauge, limits.account.provider) for gauge in own]
    answer = _of_room(locale, tightest_room(rooms), all(room.worth for room in rooms))
    if answer.is_no:
        return answer
    models = [gauge for gauge in gauges if gauge.is_full and gauge.window.stops == "model"]
    later = [gauge for gauge in own if gauge.forecast and (gauge.forecast.full_at or 0) > locale.now]
    cautions = [f"; {why_full(locale, gauge)}" for gauge in models]
    cautions += [f"; {name_of(gauge)} will be {verdict_of(locale, gauge).text}" for gauge in later]
    return answer._replace(tone="warn", more=(*answer.more, *cautions)) if cautions else answer


def budgets_answer(view: LedgerView, budgets: list[Gauge]) -> Answer:
    locale = view.locale
    if spent := max((gauge for gauge in budgets if gauge.is_full), key=lambda g: g.window.used, default=None):
        ends = short_time(spent.window.ends_at, locale.now, locale.zone)
        figure = f"{name_of(spent)} is at {'≥' * spent.partial}{spent.window.percent}%"
        return Answer("bad", "Hold off", figure, (f", and starts anew {ends}",), spent.key)
    if unsure := first_doubtful(budgets):
        return Answer("unknown", "Cannot tell", why_doubted(locale, unsure), gauge=unsure.key)
    return _of_room(locale, tightest_room([room_in(view, gauge, None) for gauge in budgets]), True)


def _of_room(locale: Locale, room: Room, all_sized: bool) -> Answer:
    """The answer for the gauge with least room. `all_sized` says that the size of every other window is known."""
    gauge, sizes = room.gauge, room.task_sizes
    left = f"{gauge_amount(locale, gauge, gauge.left)} left"
    hourly = f"{locale.currency.show(room.quoted_rate)}/h" if room.quoted_rate else ""
    if not room.free and room.taken:
        return _filling(locale, room, f"the present {hourly}" if hourly else "its recent rate")
    if used_percent(room.taken):
        work = f"running work at {hourly}" if hourly else "work under way"
        use = f", of which {work} will take about {gauge_amount(locale, gauge, room.taken)}"
    else:
        use = ", and nothing else is using it" if room.per_hour is None else ", with work running"
    which = f" of {name_of(gauge)}"
    if sizes and room.fit == "neither":
        need = f"; a typical task takes about {gauge_amount(locale, gauge, room.share_of(sizes.median))}"
        return Answer("warn", "Barely", left, (which, use, need), gauge.key, room)
    if room.free < _BARELY and not room.fit:
        return Answer("warn", "Barely", left, (which, use), gauge.key, room)
    fits = {"large": "; a large task fits", "median": "; a typical task fits, a large one does not"}
    fit = (fits[room.fit],) if room.fit and (all_sized or room.fit == "median") else ()
    tone: Tone = "warn" if room.free <= _LITTLE and not (fit and room.fit == "large") else "good"
    return Answer(tone, "Go ahead", left, (which, use, *fit), gauge.key, room)


def _filling(locale: Locale, room: Room, rate: str) -> Answer:
    """The answer where work that is already running will use up what is left."""
    gauge, ahead = room.gauge, room.gauge.forecast
    if not ahead or ahead.full_at is None or gauge.budget or is_long(gauge.window.duration_ms or 0):
        left = gauge_amount(locale, gauge, gauge.left)
        return Answer("bad", "Hold off", f"running work will take the last {left}", (f" at {rate}",), gauge.key)
    full_at = max(ahead.full_at, locale.now)
    early = f", {short_span(gauge.window.ends_at - full_at)} before its reset"
    return Answer(
        "bad", "Hold off", f"full {when(full_at, locale.now, locale.zone)}", (f" at {rate}", early), gauge.key
    )
