"""What the probes make of unusual plans, and when they must not start at all."""

import json

import pytest

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from adeusage_tui.core.places import Places
from adeusage_tui.reports.limits.planning import limits_answer
from tests.limit_lines import MONTH, SHORT, Rollouts
from tests.probes import stand_in
from tests.probes.conftest import RECORDED_AT, frames, used

COPILOT_FETCHED_AT = 1_798_286_581_000
NEW_YEAR = 1_798_761_600_000


def play(home, name, change):
    """Installs a stand-in that plays a recording, after `change` has edited the frames that the CLI sent."""
    records = [json.loads(line) for line in frames(name).read_text(encoding="utf-8").splitlines()]
    change([record["frame"] for record in records if record["dir"] == "out"])
    (home / "frames").write_text("\n".join(map(json.dumps, records)))
    return stand_in.install(home, name.partition("/")[0], home / "frames")


def claude(home, account=None, **limits):
    def change(sent):
        replies = [frame["response"]["response"] for frame in sent if frame["type"] == "control_response"]
        replies[0]["account"] |= account or {}
        replies[1]["rate_limits"] |= limits

    return play(home, "claude/subscription", change)


def codex(home, result=None, **limits):
    def change(sent):
        sent[-1]["result"] |= {"rateLimitsByLimitId": None, **(result or {})}
        sent[-1]["result"]["rateLimits"] |= limits

    return play(home, "codex/two-windows", change)


def first_card(panes):
    return panes.open().ask(limits_answer).cards[0]


def test_money_keeps_its_currencys_decimals(home, panes):
    extra = {"is_enabled": True, "monthly_limit": 5000, "used_credits": 1234, "currency": "JPY", "decimal_places": 0}
    claude(home, extra_usage=extra)
    assert panes.poll()["extraUsage"] == {"spent": 1234, "cap": 5000, "currency": "JPY"}
    assert first_card(panes).limits.extra_usage.shown() == "¥1,234 of ¥5,000"


def test_a_login_with_only_a_spend_cap_has_a_gauge(home, panes):
    extra = {"is_enabled": True, "monthly_limit": 50_000, "used_credits": 48_000}
    claude(home, five_hour=None, seven_day=None, seven_day_sonnet=None, extra_usage=extra)
    card = panes.poll()
    assert (used(card), card["unavailable"]) == ({"Spend cap": 96}, None)
    assert first_card(panes).answer.text.startswith("Barely: 4% left of the spend cap")


@pytest.mark.parametrize(
    "spent",
    [
        {"cinder_cove": {"utilization": 100, "resets_at": "2027-02-24T00:00:00Z"}},
        {"seven_day_omelette": {"utilization": 100, "resets_at": "2026-12-28T00:00:00Z"}},
        {"extra_usage": {"is_enabled": True, "monthly_limit": 500, "used_credits": 500}},
    ],
)
def test_one_time_credit_unknown_keys_and_extra_usage_never_block(spent, home, panes):
    claude(home, **spent)
    assert "Cinder cove" not in used(panes.poll())
    card = first_card(panes)
    assert (card.answer.brief, card.limits.tightest.id) == ("Go ahead: 38% left", "7d")


def test_an_impossible_value_leaves_the_other_windows(home, panes):
    claude(home, five_hour={"utilization": 1_798_225_000, "resets_at": None})
    assert used(panes.poll()) == {"Week": 62, "Week · Sonnet": 11}


def test_a_window_that_the_plan_no_longer_has_goes(home, panes):
    claude(home)
    panes.poll()
    claude(home, seven_day_sonnet=None)
    panes.now += HOUR_MS
    assert used(panes.poll()) == {"5 hours": 37, "Week": 62}


def test_another_login_starts_afresh_and_is_not_named(home, places, panes):
    for email, percent in (("CANARY-one@example.com", 10), ("CANARY-two@example.com", 37)):
        claude(home, {"email": email}, five_hour={"utilization": percent, "resets_at": "2026-12-25T19:16:18Z"})
        panes.now += 25 * MINUTE_MS
        panes.poll()
    assert [percent for _, percent in first_card(panes).rows[0].gauge.points] == [0.37]
    assert not any(b"CANARY" in path.read_bytes() for path in places.data_dir.iterdir() if path.is_file())


def test_a_spent_codex_cap_is_a_gauge(home, panes):
    cap = {"limit": "2500", "used": "2500", "remainingPercent": 0, "resetsAt": (RECORDED_AT + 5 * DAY_MS) // 1000}
    codex(home, individualLimit=cap, spendControlReached=True)
    assert used(panes.poll("codex")) == {"5 hours": 12, "Week": 41, "Spend cap": 100}
    assert first_card(panes).answer.brief == "Hold off: spent until Wed 17:18"


@pytest.mark.parametrize(
    "refusal",
    [{"rateLimitReachedType": "workspace_member_credits_depleted"}, {"result": {"ordinaryUsageAllowed": False}}],
)
def test_a_vendors_block_is_a_gauge_until_it_is_lifted(refusal, home, panes):
    codex(home, **refusal)
    assert max(used(panes.poll("codex")).values()) == 100
    assert first_card(panes).answer.brief == "Hold off: blocked"
    assert [row.verdict.text for row in first_card(panes).rows] == ["account blocked", "account blocked", "blocked"]
    codex(home)
    panes.now += HOUR_MS
    assert used(panes.poll("codex")) == {"5 hours": 12, "Week": 41}


@pytest.mark.parametrize(("minutes", "age"), [(-1, 0), (50, 50)])
def test_copilots_time_of_fetch_is_no_reset_but_dates_the_reading(minutes, age, home, panes):
    stand_in.install(home, "copilot", frames("copilot/subscription"))
    panes.now = COPILOT_FETCHED_AT + minutes * MINUTE_MS
    (window,) = panes.poll("copilot")["windows"]
    assert (window["resetsAt"], window["checkedAt"]) == (NEW_YEAR, panes.now - age * MINUTE_MS)


def test_a_free_copilot_plan_has_room_and_grok_uses_no_leader(home, panes):
    stand_in.install(home, "copilot", frames("copilot/free"))
    runs = stand_in.install(home, "grok", frames("grok/signed-out"))
    panes.poll("copilot")
    assert first_card(panes).answer.brief == "Go ahead: 60% left"
    assert runs()[0]["arguments"][-3:] == ["agent", "--no-leader", "stdio"]


@pytest.mark.parametrize(
    ("env", "settings", "probes"),
    [
        ({"CLAUDE_CODE_USE_BEDROCK": "1"}, "", 0),
        ({"CLAUDE_CODE_USE_VERTEX": "True"}, "", 0),
        ({"ANTHROPIC_API_KEY": "made-up"}, "", 0),
        ({}, '\ufeff{"env": {"CLAUDE_CODE_USE_FOUNDRY": 1}}', 0),
        ({}, '{"apiKeyHelper": "print-key"}', 0),
        ({"CLAUDE_CODE_USE_BEDROCK": "1"}, '{"env": {"CLAUDE_CODE_USE_BEDROCK": "0"}}', 1),
        ({"ANTHROPIC_API_KEY": ""}, "[", 1),
    ],
)
def test_claude_is_not_probed_on_a_cloud_or_a_key(env, settings, probes, home, panes):
    runs = claude(home)
    (home / ".claude/settings.json").write_text(settings, encoding="utf-8")
    workspace = panes.open(where=Places.under(home, {"PATH": str(home / "bin"), **env}))
    card = panes.poll(workspace=workspace, force=True)
    assert (len(runs()), "no plan limits" in str(card["unavailable"])) == (probes, not probes)


@pytest.mark.parametrize("name", ["claude-code/managed-settings.json", "ClaudeCode/managed-settings.d/10-cloud.json"])
@pytest.mark.parametrize(("switch", "probes"), [("1", 0), ("0", 1)])
def test_managed_settings_can_choose_a_cloud(name, switch, probes, home, places, panes):
    runs, file = claude(home), places.shared_config / name
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"env": {"CLAUDE_CODE_USE_BEDROCK": switch}}))
    card = panes.poll(force=True)
    assert (len(runs()), "no plan limits" in str(card["unavailable"])) == (probes, not probes)


def test_where_only_a_reply_tells_one_probe_is_the_last_until_the_user_asks(home, panes):
    runs = claude(home, {"apiProvider": "bedrock"})
    for _ in range(3):
        assert "no plan limits" in panes.poll()["unavailable"]["message"]
        panes.now += DAY_MS
    assert len(runs()) == 1
    panes.poll(force=True)
    assert len(runs()) == 2


def test_a_turn_under_another_plan_brings_one_probe(home, panes):
    runs, rollouts = codex(home), Rollouts(home)
    rollouts.call("free", RECORDED_AT - DAY_MS, (MONTH, 100, RECORDED_AT + 20 * DAY_MS), plan_type="free")
    rollouts.call("paid", RECORDED_AT - MINUTE_MS, (SHORT, 3, RECORDED_AT + HOUR_MS), plan_type="plus")
    assert used(panes.poll("codex")) == used(panes.poll("codex")) == {"5 hours": 12, "Week": 41}
    assert len(runs()) == 1


def test_a_plans_old_gauges_go_after_a_move_to_a_cloud(home, panes):
    runs = claude(home)
    panes.poll()
    (home / ".claude/settings.json").write_text('{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}')
    panes.now += HOUR_MS
    assert (used(panes.poll()), len(runs())) == ({}, 1)
