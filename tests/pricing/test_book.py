import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.config.load import parse_config
from adeusage_tui.config.settings import PriceOverride
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.money import to_decimal
from adeusage_tui.pricing.book import PriceBook, load_prices
from adeusage_tui.pricing.history import Downloaded, History, read_snapshot
from adeusage_tui.query.tally import priced
from tests.lines import answer, append
from tests.support import RECORDINGS, write_config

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
        ("anthropic/claude-4.6-opus-20260205", "claude-opus-4-6-20260205", "exact"),
        ("claude-4.5-sonnet", "claude-sonnet-4-5", "exact"),
        ("claude-sonnet-3.7", "claude-3-7-sonnet", "exact"),
        ("Claude Sonnet 4.6", "claude-sonnet-4-6", "exact"),
        ("opus-4.6-thinking", "claude-opus-4-6", "family"),
        ("accounts/acme/models/glm-4p7", "zai/glm-4.7", "exact"),
        ("x-ai/grok-4.1-fast", "xai/grok-4-1-fast", "exact"),
        ("claude-4.6-opus-high-thinking", "claude-opus-4-6", "family"),
        ("claude-sonnet-4-5-20250929-thinking-32k", "claude-sonnet-4-5-20250929", "family"),
        ("claude-opus-4.6-1m", "claude-opus-4-6", "family"),
        ("claude-opus-4-7-max", "claude-opus-4-7", "family"),
        ("gpt-5.5(xhigh)", "gpt-5.5", "family"),
        ("gpt-5.5(auto)", "gpt-5.5", "family"),
        ("claude-sonnet-4-6(16384)", "claude-sonnet-4-6", "family"),
        ("openai/gpt-5.4-mini:high", "gpt-5.4-mini", "family"),
        ("z-ai/glm-4.7:nitro", "zai/glm-4.7", "family"),
        ("kimi-k2.5:cloud", "moonshot/kimi-k2.5", "family"),
        ("gemini-3-pro-high", "gemini-3-pro-preview", "family"),
        ("antigravity-claude-opus-4-6-thinking", "claude-opus-4-6", "family"),
        ("anthropic--claude-4.6-opus", "claude-opus-4-6", "family"),
        ("duo-chat-opus-4-6", "claude-opus-4-6", "family"),
        ("openai/gpt-5.4@preset/work", "gpt-5.4", "family"),
        ("openai:gpt-5.4", "gpt-5.4", "family"),
        ("databricks-gpt-5-4-nano", "gpt-5.4-nano", "family"),
        ("openrouter/qwen/qwen3-32b:floor", "openrouter/qwen/qwen3-32b", "family"),
    ],
)
def test_other_spellings_find_their_entry(model, priced_as, basis):
    assert (rates(model).basis, rates(model).priced_as) == (basis, priced_as)


@pytest.mark.parametrize(
    "model",
    [
        *("", "acme-coder-9", "auto", "opus", "sonnet", "haiku", "fable", "gpt", "codex", "<synthetic>"),
        *("claude-opus-4-9", "claude-opus-latest", "gpt-5.9", "gpt-5.5-nano", "gpt-5.3-codex-mini", "gpt-5.5-luna"),
        *("gemini-exp-1114", "sample_spec", "glm-5.1-flashx", "glm-4.7-airx", "gpt-5.3-codex-max", "gpt-5.4-quasar"),
        *("grok-4.5-fast", "deepseek-v3.2-speciale", "gpt-5.5-nano-high", "z-ai/glm-4.7:free", "qwen3-32b"),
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
    names = {*history.snapshot.listed, *history.snapshot.dated, *history.snapshot.filled}
    steps = {above for name in names for _, tariff in history.timeline(name) for above in tariff.bands}
    assert (steps, len(names)) == ({0, *BOOK.thresholds}, BOOK.model_count)


@given(st.text() | st.lists(st.sampled_from(["gpt", "claude", "-", "/", "@", "[", "]", ".", "5", "opus"])).map("".join))
def test_any_name_is_priced_above_zero_or_unknown(model):
    found = rates(model)
    assert found is None or found.input + found.output > 0


@pytest.mark.parametrize(
    ("model", "input_read_output"),
    [  # from genai-prices 0.4.0
        ("glm-4.7-flashx", "0.07 0.01 0.4"),
        ("glm-5.3-flashx", "0.37 0.075 1.25"),
        ("GLM-4.5", "0.6 0.11 2.2"),
        ("GLM-5.4", "1.4 0.26 4.4"),
        ("MiniMax-M2.7", "0.3 0.06 1.2"),
        ("MiniMax-M2.7-highspeed", "0.6 0.06 2.4"),
        ("MiniMax-M4", "0.8 0.05 3.1"),
        ("kimi-k2-thinking", "0.6 0.15 2.5"),
        ("grok-4-fast", "0.2 0.05 0.5"),
        ("claude-opus-4.8-fast", "10 1 50"),
        ("anthropic/claude-opus-4.6-fast", "30 3 150"),
        ("gpt-5.5-fast", "12.5 1.25 75"),
        ("gpt-5.4:flex", "1.25 0.13 7.5"),
    ],
)
def test_makers_prices_and_listed_speeds_are_exact(model, input_read_output):
    found = rates(model)
    listed = per_million(found).split(" / ")
    assert (" ".join(listed[n] for n in (0, 1, 4)), found.basis_of(1, 0, 0, 1, 0)) == (input_read_output, "exact")


def test_a_speed_without_a_listed_price_is_an_estimate():
    found = rates("claude-sonnet-4-6-fast")
    assert (per_million(found), found.basis) == ("6 / 0.6 / 7.5 / 12 / 30", "family")


def test_only_a_call_that_uses_an_assumed_rate_is_an_estimate():
    def basis(model, read=0, write=0, searches=0):
        return priced(rates(model), (1, 10, read, write, 0, 10, 0), searches, 0, 0)[1]

    assert [basis("kimi-k2"), basis("kimi-k2", read=5)] == ["exact", "family"]
    assert [basis("glm-5.4", read=5), basis("glm-5.4", write=5), basis("glm-5.4", searches=1)] == [
        "exact",
        "family",
        "family",
    ]
    assert basis("claude-haiku-4-5", read=5, write=5, searches=1) == "exact"


def book_with(places, text):
    return load_prices(places, parse_config(text).prices)


def test_a_name_priced_as_another_follows_that_ones_dates_sizes_and_modes(places):
    book = book_with(places, '[prices.House]\nas = "Claude-Opus-4.6"\n[prices.twice]\nas = "house"')
    for model in ("house", "twice", "gateway/house[1m]"):
        found = rates(model, "2026-03-01", 200_001, book)
        assert (per_million(found), found.basis) == ("10 / 1 / 12.5 / 20 / 37.5", "override")
        assert (found.priced_as, book.thresholds_for(model)) == ("claude-opus-4-6", (200_000,))
    assert per_million(rates("house", book=book, speed="fast")) == "30 / 3 / 37.5 / 60 / 150"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[prices.a]\nas = "claude-sonet-4-6"', "no price is known"),
        ('[prices.a]\nas = "b"\n[prices.b]\nas = "a"', "no price is known"),
        ('[prices.a]\nas = "gpt-5.4"\ninput = 1', "both `as` and rates"),
        ("[prices.a]\ninput = 1", "output is missing"),
    ],
)
def test_a_price_that_leads_nowhere_is_refused(places, text, cause):
    with pytest.raises(InputError, match=cause):
        book_with(places, text)


def test_the_summary_prices_a_gateways_name_and_the_users_own_name(home, places, cli):
    write_config(places, '[prices."house-blend"]\nas = "claude-sonnet-4-6"')
    names = ("house-blend", "anthropic/claude-4.6-opus-20260205")
    append(home, *(answer(number, model=name, output=1000) for number, name in enumerate(names)))
    models = cli("summary", "--period", "all", "--json")["models"]
    assert {one["model"]: one["costUsd"] for one in models} == dict(zip(names, (0.015003, 0.025005), strict=True))


def test_ollamas_latest_is_not_the_makers_model():
    assert rates("deepseek-r1")
    assert rates("ollama/deepseek-r1:latest") is None


@pytest.mark.parametrize("route", ["lmstudio", "Ollama", "ollama_chat", "lm_studio/qwen", "llama.cpp", "proxy/vllm"])
def test_a_local_model_does_not_cost_its_makers_price(route):
    assert rates("gateway/qwen3-max").basis == "exact"
    assert rates(f"{route}/qwen3-max") is None


def test_a_local_model_takes_the_users_price_and_ollamas_hosted_one_an_estimate(places):
    assert book_with(places, '[prices."qwen3-max"]\ninput = 0\noutput = 0').knows("lmstudio/qwen3-max")
    assert rates("ollama/glm-4.7:cloud").basis == "family"
