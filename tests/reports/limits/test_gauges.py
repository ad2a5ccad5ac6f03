"""A gauge is what the vendor last said of that limit."""

import random
from datetime import datetime

import pytest

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from adeusage_tui.core.readings import ALL_LISTED, LOGIN, Fact, Reading
from adeusage_tui.ledger.limits import replace_facts, store_readings
from adeusage_tui.sources.kit.resets import reset_in_words
from benchmarks.history import encode, iso
from tests.limit_lines import MONTH, SHORT, WEEK, Rollouts, as_reported, claude_root, percents, status_line, windows_of
from tests.lines import answer, append
from tests.reports.plans import NOW, at


@pytest.fixture
def codex(home):
    return Rollouts(home)


@pytest.fixture
def ledger(open_workspace, home):
    (home / ".claude/projects").mkdir(parents=True)
    workspace = open_workspace(clock=lambda: workspace.now)
    workspace.now = NOW
    return workspace


OLD, NEW, THIRD = at(60), at(290), at(299)


@pytest.mark.parametrize(
    ("readings", "shown"),
    [
        pytest.param([(-9, 79, OLD), (-8, 1, NEW)], {"5h": 1}, id="an early reset"),
        pytest.param([(-9, 79, OLD), (-8, 1, NEW), (-7, 79, OLD)], {"5h": 79, "5h#2": 1}, id="two limits"),
        pytest.param([(-9, 79, OLD), (-8, 1, NEW), (-7, 80, OLD), (-6, 2, NEW)], {"5h": 80, "5h#2": 2}, id="fuller"),
        pytest.param([(-59, 79, OLD), (-58, 1, at(200)), (-57, 80, OLD), (0, 2, at(200))], {"5h": 2}, id="one goes"),
        pytest.param([(-9, 79, OLD), (-8, 1, NEW), (-7, 80, OLD), (-1, 0, THIRD)], {"5h": 0}, id="both are reset"),
        pytest.param([(-9, 79, OLD), (-8, 9, at(-5)), (-7, 80, OLD), (-1, 0, THIRD)], {"5h": 80, "5h#2": 0}, id="next"),
        pytest.param([(-9, 79, OLD), (-8, 80, OLD + 9000), (-7, 81, OLD)], {"5h": 81}, id="a reset that jitters"),
        pytest.param([(-9, 7, OLD), (-8, 4000, OLD), (-7, -3, OLD)], {"5h": 7}, id="impossible percentages"),
        pytest.param([(-9, 7, OLD), (-8, 50, at(99_999)), (-7, 50, at(-300))], {"5h": 7}, id="impossible resets"),
        pytest.param([(-9, 103, OLD)], {"5h": 100}, id="an overshoot"),
    ],
)
def test_readings_under_one_id(readings, shown, codex, ledger):
    for minute, percent, reset in readings:
        codex.call("one", at(minute), (SHORT, percent, reset))
    assert percents(ledger) == shown


def test_a_side_models_readings_do_not_replace_the_main_gauge(codex, ledger):
    codex.call("main", at(-1), (SHORT, 92, OLD), (WEEK, 60, at(3000)))
    codex.call("side", at(-0.5), (SHORT, 1, NEW), (WEEK, 2, at(9000)), model="gpt-5.3-codex-spark")
    assert percents(ledger) == {"5h": 92, "7d": 60, "codex_bengalfox:5h": 1, "codex_bengalfox:7d": 2}


def test_a_later_complete_reading_drops_a_window_and_an_empty_one_does_not(codex, ledger):
    codex.call("one", at(-9), (SHORT, 92, OLD), (WEEK, 60, at(3000)))
    codex.call("one", at(-8))
    assert percents(ledger) == {"5h": 92, "7d": 60}
    codex.call("one", at(-7), (WEEK, 61, at(3000)))
    assert percents(ledger) == {"7d": 61}


def test_another_plan_starts_afresh_in_whatever_order_its_files_are_read(codex, ledger):
    codex.call("paid", at(-1), (SHORT, 3, NEW), (WEEK, 8, at(9000)), plan_type="plus")
    ledger.scan()
    codex.call("free", at(-1440), (MONTH, 100, at(20_000)), plan_type="free")
    codex.call("free", at(-1439), (WEEK, 100, at(2000)), plan_type="free", limit_id="other")
    assert percents(ledger) == {"5h": 3, "7d": 8}


def test_a_plan_is_sized_by_the_rises_in_its_rollouts(codex, ledger):
    for n in range(11):  # at $14 a million tokens, each call costs $1.40
        codex.call("one", at(-120) + 700_000 * n // 2, (WEEK, 50 + 2 * n, at(4000)), output=100_000)
    assert [window.percent_worth_usd for window in windows_of(ledger)] == [0.7]


@pytest.mark.parametrize(("hours", "worth"), [(1, 0.7), (12, None)])
def test_rises_overnight_do_not_size_a_plan_by_themselves(hours, worth, codex, ledger):
    for n in range(6):
        codex.call("one", NOW - (5 - n) * hours * HOUR_MS, (WEEK, 50 + 2 * n, at(4000)), output=100_000)
    assert [window.percent_worth_usd for window in windows_of(ledger)] == [worth]


def test_a_block_in_a_rollout_lasts_until_a_call_succeeds(codex, ledger):
    codex.call("one", at(-9), (SHORT, 41, OLD), rate_limit_reached_type="workspace_owner_credits_depleted")
    assert percents(ledger) == {"5h": 41, "blocked:limit": 100}
    codex.call("two", at(-8), (SHORT, 42, OLD))
    assert percents(ledger) == {"5h": 42}


@pytest.mark.parametrize(("percent", "shown"), [(97, {"5h": 97, "blocked:limit": 100}), (100, {"5h": 100})])
def test_codexs_refusal_is_a_block_unless_a_full_window_explains_it(percent, shown, codex, ledger):
    codex.call("one", at(-9), (SHORT, percent, OLD))
    error = {"message": "You’ve hit your usage limit. Upgrade to Pro or try again at Mar 14th, 2026 1:01 AM."}
    codex.write("one", at(-8), "event_msg", {"type": "task_complete", "error": error})
    assert percents(ledger) == shown


def test_an_epoch_is_no_percentage(ledger):
    status_line(ledger, "one", NOW, (SHORT, NEW // 1000, NEW), (WEEK, 20, at(2000)))
    assert percents(ledger) == {"7d": 20}


@pytest.mark.parametrize(("session", "cost"), [("idle", 1), ("cleared", 0)])
def test_an_idle_session_does_not_undo_an_early_reset(session, cost, ledger):
    status_line(ledger, "idle", at(-3), (SHORT, 30, at(-1)), (WEEK, 95, at(4000)))
    status_line(ledger, "busy", at(-2), (SHORT, 2, NEW), (WEEK, 4, at(10_000)))
    status_line(ledger, session, NOW, (WEEK, 95, at(4000)), cost=cost)
    assert percents(ledger) == {"5h": 2, "7d": 4}


@pytest.mark.parametrize(
    ("text", "window", "reset"),
    [
        ("You've hit your session limit · resets 3:30pm (UTC)", "5h", at(90)),
        ("5-hour limit reached ∙ resets 4pm", "5h", at(120)),
        ("You’ve hit your weekly limit · resets Mar 14, 3pm (Europe/Brussels)", "7d", at(3 * 1440)),
        ("You've hit your Opus limit · resets Mar 12 at 2pm (UTC)", "opus:7d", at(1440)),
        ("Sonnet weekly limit reached ∙ resets Thu 14:00", "sonnet:7d", at(1440)),
        ("You've hit your monthly spend limit · resets Apr 1 (UTC)", "spend:limit", at(20 * 1440 + 600)),
        ("You've hit your limit · resets 3pm (UTC)", "blocked:limit", at(60)),
        (f"Claude AI usage limit reached|{OLD // 1000}", "blocked:limit", OLD),
        ("You've hit your monthly spend limit · raise it at claude.ai", None, None),
        ("You've hit your session limit · resets 3pm (Nowhere/Land)", None, None),
        ("API Error: Rate limit reached", None, None),
    ],
)
def test_a_limit_reached_in_words(text, window, reset, home, ledger):
    append(home, refusal(text, NOW))
    assert [(w.id, w.used, w.resets_at) for w in windows_of(ledger)] == [(window, 1, reset)] * bool(window)


def refusal(text, said_at, **more):
    message = {"model": "<synthetic>", "content": [{"type": "text", "text": text}]}
    line = {"type": "assistant", "message": message, "timestamp": iso(said_at), "sessionId": "s1", "uuid": str(said_at)}
    return encode(line | {"isApiErrorMessage": True, "error": "rate_limit", **more})


@pytest.mark.parametrize(("limit", "window"), [("limit", "blocked:limit"), ("monthly spend limit", "spend:limit")])
def test_a_stop_ends_once_a_later_call_is_answered(limit, window, home, ledger):
    append(home, refusal(f"You've hit your {limit} · resets Apr 1 (UTC)", at(-60)))
    append(home, answer(1, at(-59.9)))  # it was under way
    append(home, refusal("API Error: 500", at(-30)))
    assert percents(ledger) == {window: 100}
    append(home, answer(2, at(-1)))
    assert percents(ledger) == {}


@pytest.mark.parametrize("limit", ["cinder_cove", "five_hour"])
def test_a_refusal_by_one_time_credit_or_with_an_impossible_reset_is_no_gauge(limit, home, ledger):
    quota = {"status": "rejected", "rateLimitType": limit, "resetsAt": at(9000) // 1000}
    append(home, refusal("", NOW, quotaLimits=quota))
    assert percents(ledger) == {}


def test_readings_as_format_1_stored_them(ledger):
    with ledger.writing() as db:
        old = [Reading(NOW, 1.0, at(9000), None, "cinder_cove"), Reading(NOW, 0.96, at(9000), None, "spend_limit")]
        store_readings(db, claude_root(ledger, db), old)
    assert [(w.id, w.used) for w in windows_of(ledger)] == [("spend:limit", 0.96)]


def test_a_side_models_reading_that_format_1_took_for_the_main_one_moves(codex, ledger):
    codex.call("main", at(-2), (SHORT, 92, OLD))
    ledger.scan()
    with ledger.writing() as db:
        (root,) = db.execute("SELECT root FROM readings").fetchone()
        store_readings(db, root, [Reading(at(-1), 0.01, NEW, 5 * HOUR_MS)])
    codex.call("side", at(-1), (SHORT, 1, NEW), model="gpt-5.3-codex-spark")
    assert percents(ledger) == {"5h": 92, "codex_bengalfox:5h": 1}


@pytest.mark.parametrize(
    ("said", "text", "reset"),
    [
        ("2026-12-30T10:00Z", "Jan 2, 12am (UTC)", "2027-01-02T00:00Z"),
        ("2026-03-11T23:00Z", "12:30pm (America/Los_Angeles)", "2026-03-12T19:30Z"),
        ("2026-03-28T22:00Z", "4am (Europe/Berlin)", "2026-03-29T02:00Z"),  # the clocks go forward
        ("2026-03-11T15:00:20Z", "3pm (UTC)", "2026-03-11T15:01Z"),
        ("2026-03-11T15:00Z", "in 1 day 2 hours 5 minutes.", "2026-03-12T17:05Z"),
    ],
)
def test_a_reset_in_words_is_the_next_such_moment(said, text, reset):
    said_at, reset_at = (int(datetime.fromisoformat(time).timestamp()) * 1000 for time in (said, reset))
    assert reset_in_words(text, said_at) == reset_at


class Login:
    """A vendor's own account of one login. A window starts with the first call after its reset."""

    def __init__(self, plan, *lengths):
        self.plan, self._windows = plan, dict.fromkeys(lengths, (0, 0))

    def use(self, now, points):
        for minutes, (used, end) in self._windows.items():
            used, end = (used, end) if end > now else (0, now + minutes * MINUTE_MS)
            self._windows[minutes] = (min(used + points, 100), end)

    def reset(self, chance):
        self._windows |= {minutes: (0, 0) for minutes in self._windows if chance.random() < 0.7}

    def state(self):
        return [(minutes, *window) for minutes, window in self._windows.items()]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("provider", ["codex", "claude"])
def test_after_a_fresh_reading_we_show_the_vendors_state(provider, seed, codex, ledger):
    chance, costs, heard, shown = random.Random(seed), dict.fromkeys("abc", 0), {}, []
    login, *others = [Login("plus", SHORT, WEEK), Login("pro", SHORT, WEEK), Login("free", WEEK)]
    ledger.now = NOW - 100 * DAY_MS

    def probe():
        """Claude Code's turns name no login, so a probe is what tells of another."""
        with ledger.writing() as db:
            root, now = claude_root(ledger, db), ledger.now
            state = login.state()
            store_readings(db, root, [Reading(now, u / 100, e, m * MINUTE_MS, source="probe") for m, u, e in state])
            replace_facts(db, root, [Fact(LOGIN, login.plan, now), Fact(ALL_LISTED, "", now)])

    for step in chance.choices(["call", "repeat", "reset", "login"], [6, 4, 1, 1], k=40):
        ledger.now += chance.choice([1000, 1000, MINUTE_MS, 20 * MINUTE_MS, 3 * HOUR_MS, 2 * DAY_MS])
        session = chance.choice("abc")
        if step == "reset":
            login.reset(chance)
        elif step == "login":
            login, *others = (*others, login)
        if step in ("call", "login"):
            login.use(ledger.now, chance.choice([0, 1, 9]))
            shown = login.state()
            if provider == "codex":
                codex.call(session, ledger.now, *shown, plan_type=login.plan)
            elif step == "login":
                probe()
            else:
                costs[session], heard[session] = costs[session] + 1, shown
                status_line(ledger, session, ledger.now, *shown, cost=costs[session])
        elif step == "repeat":
            codex.repeat(session, ledger.now)
            running = [window for window in heard.get(session, ()) if window[2] > ledger.now]
            status_line(ledger, session, ledger.now, *running, cost=costs[session])
        assert as_reported(ledger) == {window for window in shown if window[2] > ledger.now}
