import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.config.settings import PriceOverride
from adeusage_tui.core.money import to_decimal
from adeusage_tui.pricing.book import PriceBook, load_prices
from adeusage_tui.pricing.history import Downloaded, History, read_snapshot
from tests.support import RECORDINGS

BOOK = PriceBook(History(read_snapshot(), Downloaded()), {})


def rates(model, when="2026-12-01", prompt=1000, book=BOOK, **mode):
    return book.rates(
        "claude", model, int(datetime.fromisoformat(when).replace(tzinfo=UTC).timestamp() * 1000), prompt, **mode
    )


def per_million(found):
    return " / ".join(f"{(to_decimal(rate) * 10**6).normalize():f}" for rate in found[:5])


@pytest.mark.parametrize(
    ("model", "day", "counts", "mode", "dollars"),
    [
        ("claude-haiku-4-5-20251001", "2026-06-01", (1200, 30000, 4000, 0, 850, 0), {}, "0.01345"),
        ("claude-sonnet-4-6", "2026-06-01", (3, 52000, 10000, 6000, 700, 0), {}, "0.077109"),
        ("claude-opus-4-6", "2026-03-01", (10, 240000, 5000, 5000, 1000, 0), {}, "0.3776"),
        ("claude-opus-4-6[1m]", "2026-04-01", (10, 240000, 5000, 5000, 1000, 0), {}, "0.19505"),
        ("gpt-5.4", "2026-06-01", (2000, 270000, 0, 0, 1500, 0), {}, "0.095"),
        ("gpt-5.4", "2026-06-01", (2001, 270000, 0, 0, 1500, 0), {}, "0.178755"),
        ("claude-opus-5", "2026-09-01", (20, 80000, 3000, 3000, 2000, 0), {"speed": "fast"}, "0.2402"),
        ("claude-sonnet-4-5-20250929", "2026-06-01", (9000, 0, 0, 0, 400, 3), {}, "0.063"),
        ("gpt-5.2", "2026-11-01", (1001, 12801, 0, 0, 333, 0), {"tier": "flex"}, "0.0043269625"),
    ],
)
def test_worked_examples_are_exact(model, day, counts, mode, dollars):
    found = rates(model, day, sum(counts[:3]), **mode)
    assert (to_decimal(found.cost(*counts)), found.basis) == (Decimal(dollars), "exact")


def test_every_cost_that_claude_code_wrote_in_a_recording_is_reproduced():
    checked = set()
    for path in (RECORDINGS / "claude").rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            if b'"cost-state"' not in line or "fast-mode" in path.parts:
                continue
            for model, used in json.loads(line)["modelUsage"].items():
                if "cacheCreationEphemeral1hInputTokens" not in used:
                    continue
                kinds = ("input", "cacheReadInput", "cacheCreationInput", "cacheCreationEphemeral1hInput", "output")
                cost = rates(model).cost(*(used[f"{kind}Tokens"] for kind in kinds), used["webSearchRequests"])
                assert float(to_decimal(cost)) == pytest.approx(used["costUSD"], abs=1e-9), (path, model)
                checked.add(model)
    assert checked >= {"claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-5-5"}


def test_every_model_billed_in_a_recording_has_an_exact_price():
    expected = [json.loads(path.read_bytes()) for path in RECORDINGS.glob("*/*/expected.json")]
    models = {call["model"] for recording in expected for call in recording["calls"]}
    assert len(models) > 15
    assert {model for model in models if getattr(rates(model), "basis", None) != "exact"} == set()


@pytest.mark.parametrize(
    ("model", "when", "prompt", "expected"),
    [
        ("gpt-5.6-sol", "2026-08-20T23:59:59", 1, "5 / 0.5 / 6.25 / 6.25 / 30"),
        ("gpt-5.6-sol", "2026-08-21", 1, "4 / 0.4 / 5 / 5 / 20"),
        ("gpt-5.6-sol", "2026-12-01", 1, "5 / 0.5 / 6.25 / 6.25 / 30"),
        ("gpt-5.6-luna", "2026-07-29", 1, "1 / 0.1 / 1.25 / 1.25 / 6"),
        ("gemini-3.8-flash", "2026-12-31", 1, "0.75 / 0.075 / 0.75 / 0.75 / 3.75"),
        ("gemini-3.8-flash", "2027-01-01", 1, "1.5 / 0.15 / 1.5 / 1.5 / 7.5"),
        ("gemini/gemini-2.5-pro", "2026-12-01", 1, "0.75 / 0.075 / 0.75 / 0.75 / 3.75"),
        ("gemini-2.5-pro", "2026-12-01", 1, "1.25 / 0.125 / 1.25 / 1.25 / 10"),
        ("claude-opus-4-1-20250805", "2025-09-01", 1, "15 / 1.5 / 18.75 / 30 / 75"),
        ("claude-sonnet-4-5", "2026-04-29", 200_001, "6 / 0.6 / 7.5 / 12 / 22.5"),
        ("us.anthropic.claude-opus-4-6-v1", "2026-03-12", 200_001, "11 / 1.1 / 13.75 / 22 / 41.25"),
        ("us.anthropic.claude-opus-4-6-v1", "2026-03-13", 200_001, "5.5 / 0.55 / 6.875 / 11 / 27.5"),
        ("claude-haiku-5-5", "2026-12-01", 100_000, "0.1 / 0.01 / 0.125 / 0.2 / 0.5"),
        ("claude-haiku-5-5", "2026-12-01", 100_001, "0.5 / 0.05 / 0.625 / 1 / 2.5"),
        ("grok-4.5", "2026-12-01", 199_999, "2 / 0.3 / 2 / 2 / 6"),
        ("grok-4.5", "2026-12-01", 200_000, "4 / 0.6 / 4 / 4 / 12"),
        ("grok-4.20", "2026-04-29", 1, "2 / 0.2 / 2 / 2 / 6"),
        ("qwen3-coder-plus", "2026-12-01", 32_000, "1 / 0.1 / 1 / 1 / 5"),
        ("qwen3-coder-plus", "2026-12-01", 32_001, "1.8 / 0.18 / 1.8 / 1.8 / 9"),
    ],
)
def test_a_call_takes_the_rates_of_its_day_and_size(model, when, prompt, expected):
    assert per_million(rates(model, when, prompt)) == expected


@pytest.mark.parametrize(
    ("model", "call", "expected", "basis"),
    [
        ("claude-opus-4-6", {"speed": "fast"}, "30 / 3 / 37.5 / 60 / 150", "exact"),
        ("claude-opus-5", {"speed": "fast", "geo": "us"}, "11 / 1.1 / 13.75 / 22 / 55", "exact"),
        ("claude-haiku-4-5", {"geo": "us", "tier": "standard"}, "1 / 0.1 / 1.25 / 2 / 5", "exact"),
        ("claude-haiku-4-5", {"speed": "fast"}, "2 / 0.2 / 2.5 / 4 / 10", "family"),
        ("gpt-5.5", {"tier": "fast"}, "12.5 / 1.25 / 12.5 / 12.5 / 75", "exact"),
        ("gpt-5.4", {"tier": "flex"}, "1.25 / 0.13 / 1.25 / 1.25 / 7.5", "exact"),
        ("gpt-5.5", {"tier": "priority", "prompt": 272_001}, "25 / 2.5 / 25 / 25 / 112.5", "family"),
        ("gpt-5.2-codex", {"tier": "priority"}, "3.5 / 0.35 / 3.5 / 3.5 / 28", "family"),
        ("gpt-5.4", {"tier": "brand-new"}, "2.5 / 0.25 / 2.5 / 2.5 / 15", "family"),
        ("deepseek-v4-pro", {}, "1.32 / 0.044 / 1.32 / 1.32 / 3.96", "family"),
    ],
)
def test_modes_use_listed_rates_and_an_assumed_one_is_an_estimate(model, call, expected, basis):
    found = rates(model, **call)
    assert (per_million(found), found.basis) == (expected, basis)


def test_multipliers_leave_the_search_fee_alone_and_savings_use_the_calls_own_rates():
    fast = rates("claude-opus-5", speed="fast", geo="us")
    assert to_decimal(fast.search) == to_decimal(rates("claude-haiku-4-5").search) == Decimal("0.01")
    assert to_decimal(fast.savings(10**6)) == Decimal("9.9")


@pytest.mark.parametrize(
    ("model", "priced_as", "basis"),
    [
        (" Claude-Opus-4-6[1M] ", "claude-opus-4-6", "exact"),
        ("anthropic/claude-opus-4-6", "claude-opus-4-6", "exact"),
        ("cx/gpt-5.5", "gpt-5.5", "exact"),
        ("claude-haiku-4.5", "claude-haiku-4-5", "exact"),
        ("claude-opus-5-20260701", "claude-opus-5", "exact"),
        ("gpt-5.3-codex-2026-02-05", "gpt-5.3-codex", "exact"),
        ("claude-sonnet-4-5@20250929", "vertex_ai/claude-sonnet-4-5@20250929", "exact"),
        ("x-ai/grok-4.5", "xai/grok-4.5", "exact"),
        ("MiniMax-M2.5", "minimax/minimax-m2.5", "exact"),
        (
            "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-4-6-v1",
            "us.anthropic.claude-opus-4-6-v1",
            "exact",
        ),
        ("us.anthropic.claude-opus-5-6-v1:0", "claude-opus-5-6", "family"),
        ("gpt-5.3-codex-spark", "gpt-5.3-codex", "family"),
        ("claude-opus-4.6-thinking", "claude-opus-4-6", "family"),
    ],
)
def test_other_spellings_find_their_entry(model, priced_as, basis):
    assert rates(model)[-2:] == (basis, priced_as)


@pytest.mark.parametrize(
    "model",
    [
        *("", "acme-coder-9", "auto", "opus", "sonnet", "haiku", "fable", "gpt", "codex", "<synthetic>"),
        *("claude-opus-4-9", "claude-opus-latest", "gpt-5.9", "gpt-5.5-nano", "gpt-5.3-codex-mini", "gpt-5.5-luna"),
        *("claude-opus-4-6-fast", "gemini-exp-1114", "sample_spec"),
        "arn:aws:bedrock:us-east-1:1:application-inference-profile/a1b2c3",
    ],
)
def test_what_is_not_listed_is_unknown_and_never_a_lookalike(model):
    assert rates(model) is None


def test_the_codex_reviewer_is_estimated_as_the_model_behind_it_that_day():
    days = ("2026-02-05", "2026-03-04", "2026-03-05", "2026-07-29", "2026-07-30")
    found = [rates("codex-auto-review", day) for day in days]
    assert [each.priced_as for each in found] == [
        "gpt-5.3-codex",
        "gpt-5.3-codex",
        "gpt-5.4",
        "gpt-5.4",
        "gpt-5.6-luna",
    ]
    assert {each.basis for each in found} == {"family"}
    assert rates("codex-auto-review", "2026-02-04") is None


def test_the_users_price_comes_first_and_holds_for_every_size_and_mode(places):
    own = PriceOverride(Decimal(2), Decimal(8))
    book = load_prices(
        places, {"Local-Llama": own, "claude-opus-5": own, "gift": PriceOverride(Decimal(0), Decimal(0))}
    )
    local, opus = rates("local-llama", book=book), rates("claude-opus-5[1m]", prompt=10**6, speed="fast", book=book)
    assert (per_million(local), local.basis) == ("2 / 2 / 2 / 2 / 8", "override")
    assert (per_million(opus), opus.basis) == ("2 / 0.2 / 2.5 / 4 / 8", "override")
    assert rates("gift", book=book).cost(5, 5, 5, 0, 5, 0) == 0
    assert (book.source, book.model_count) == ("snapshot", BOOK.model_count + 2)


def test_thresholds_hold_every_step_of_every_model():
    history = History(read_snapshot(), Downloaded())
    names = {*history.snapshot.listed, *history.snapshot.dated}
    steps = {above for name in names for _, tariff in history.timeline(name) for above in tariff.bands}
    assert (steps, len(names)) == ({0, *BOOK.thresholds}, BOOK.model_count)


@given(st.text() | st.lists(st.sampled_from(["gpt", "claude", "-", "/", "@", "[", "]", ".", "5", "opus"])).map("".join))
def test_any_name_is_priced_above_zero_or_unknown(model):
    found = rates(model)
    assert found is None or found.input + found.output > 0
