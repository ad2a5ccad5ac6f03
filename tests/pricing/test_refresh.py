import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from adeusage_tui.core.clock import DAY_MS, HOUR_MS, MINUTE_MS
from adeusage_tui.core.errors import InputError
from adeusage_tui.core.money import Currency
from adeusage_tui.pricing import download
from adeusage_tui.pricing.book import load_prices, price_files
from adeusage_tui.pricing.currency import load_currency
from adeusage_tui.pricing.history import read_snapshot
from adeusage_tui.pricing.refresh import refresh_exchange_rates, refresh_prices
from adeusage_tui.pricing.stored import last_attempt
from tests.systems import ON_WINDOWS

NOW = read_snapshot().fetched_at + 100 * DAY_MS + 12 * HOUR_MS
DOLLAR_PER_MILLION = 100_000
ECB = b"""<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
    xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
  <gesmes:subject>Reference rates</gesmes:subject>
  <Cube><Cube time='2026-12-23'>
    <Cube currency='USD' rate='1.25'/><Cube currency='JPY' rate='175.00'/>
  </Cube></Cube>
</gesmes:Envelope>"""


def table(models):
    def entry(input, output, more=None):
        rates = {"input_cost_per_token": input / 1e6, "output_cost_per_token": output / 1e6}
        return {"mode": "chat", **rates, **(more or {})}

    return json.dumps({name: entry(*price) for name, price in models.items()}).encode()


def input_rate(places, model, at, prompt=1, **mode):
    return load_prices(places, {}).rates("codex", model, at, prompt, **mode).input / DOLLAR_PER_MILLION


def refreshed(places, server, at, models):
    server.serve(table(models))
    return refresh_prices(places, at, server.url)


def test_a_changed_price_applies_from_its_day_and_a_first_price_also_before(places, server):
    assert refreshed(places, server, NOW, {"gpt-5.4": (9, 90), "acme-1": (1, 2)})
    assert refreshed(places, server, NOW + DAY_MS, {"acme-1": (3, 4)})
    midnight = NOW - 12 * HOUR_MS
    assert [input_rate(places, "gpt-5.4", at) for at in (midnight - 1, midnight, NOW + 9 * DAY_MS)] == [2.5, 9, 9]
    assert [input_rate(places, "acme-1", at) for at in (0, NOW, NOW + DAY_MS)] == [1, 1, 3]
    book = load_prices(places, {})
    assert (book.source, book.fetched_at, book.model_count) == ("litellm", NOW + DAY_MS, read_snapshot().models + 1)
    assert ON_WINDOWS or price_files(places)[0].stat().st_mode & 0o077 == 0


def test_rates_that_the_table_drops_are_kept(places, server):
    refreshed(places, server, NOW, {"gpt-5.4": (2.5, 15, {"cache_read_input_token_cost": 2.5e-7})})
    refreshed(places, server, NOW + DAY_MS, {"claude-opus-4-6": (4, 20)})
    assert input_rate(places, "gpt-5.4", NOW, 272_001) == 5
    assert input_rate(places, "claude-opus-4-6", NOW + DAY_MS, speed="fast") == 24


def test_a_new_long_context_step_becomes_a_threshold(places, server):
    refreshed(places, server, NOW, {"acme-1": (1, 2, {"input_cost_per_token_above_77k_tokens": 3e-6})})
    assert 77_000 in load_prices(places, {}).thresholds
    assert [input_rate(places, "acme-1", NOW, prompt) for prompt in (77_000, 77_001)] == [1, 3]


def test_a_table_that_runs_ahead_of_an_announced_date_does_not_move_it(places, server):
    new_year = int(datetime(2027, 1, 1, tzinfo=UTC).timestamp() * 1000)
    early = {"gemini-3.8-flash": (1.5, 7.5, {"cache_read_input_token_cost": 1.5e-7})}
    refreshed(places, server, new_year - 3 * DAY_MS, early)
    assert [input_rate(places, "gemini-3.8-flash", at) for at in (new_year - 1, new_year)] == [0.75, 1.5]


def test_a_clock_years_behind_does_not_change_old_prices(places, server):
    assert refreshed(places, server, 10 * DAY_MS, {"gpt-5.4": (9, 90)})
    assert input_rate(places, "gpt-5.4", NOW - 200 * DAY_MS) == 2.5


@pytest.mark.parametrize("wrong", [-1e-6, 3.0, "1e-6", None, True, [], float("nan"), 10**400])
def test_an_absurd_entry_is_left_out_and_the_rest_is_used(places, server, wrong):
    refreshed(places, server, NOW, {"gpt-5.4": (9, 90, {"input_cost_per_token": wrong}), "acme-1": (1, 2)})
    assert (input_rate(places, "gpt-5.4", NOW), input_rate(places, "acme-1", NOW)) == (2.5, 1)


@pytest.mark.parametrize("text", ['{"fetched_at": 1, "lis', '{"listed": {"gpt-5.4": [[1, {"bands": {}}]]}}'])
def test_a_damaged_file_is_set_aside_and_the_snapshot_serves_meanwhile(places, server, text):
    places.data_dir.mkdir(parents=True)
    price_files(places)[0].write_text(text)
    assert load_prices(places, {}).source == "snapshot"
    assert refreshed(places, server, NOW, {"acme-1": (1, 2)})
    assert len(list(places.data_dir.glob("prices.damaged-*.json"))) == 1


def test_exchange_rates_are_converted_from_euros_and_kept(places, server):
    server.serve(ECB)
    assert refresh_exchange_rates(places, NOW, server.url)
    assert load_currency(places, " eur", None) == Currency("EUR", 0.8, "2026-12-23", NOW)
    assert load_currency(places, "Jpy", None).per_usd == 140
    assert load_currency(places, "EUR", 0.5) == Currency("EUR", 0.5)
    assert "publishes none" in load_currency(places, "ARS", None).problem


def test_without_a_rate_money_stays_in_dollars_and_says_why(places, server):
    assert load_currency(places, "usd", 3.0) == Currency()
    assert "none has been downloaded" in load_currency(places, "EUR", None).problem
    server.serve(b"", 404)
    refresh_exchange_rates(places, NOW, server.url)
    currency = load_currency(places, "EUR", None)
    assert (currency.code, currency.per_usd) == ("USD", 1)
    assert "404" in currency.problem


@pytest.mark.parametrize("code", ["EURO", "XYZ", "", "€"])
def test_what_is_no_currency_is_refused(places, code):
    with pytest.raises(InputError, match="unknown currency"):
        load_currency(places, code, None)


@pytest.fixture(params=["prices", "exchange rates"])
def fetched(request, places):
    """Each download: its function, its file and a good answer."""
    if request.param == "prices":
        return refresh_prices, price_files(places)[0], table({"acme-1": (1, 2)})
    return refresh_exchange_rates, price_files(places)[1], ECB


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("404", "answered 404"),
        ("html", "the answer is not"),
        ("empty", "the answer"),
        ("cut off", "cut off"),
        ("slow", "too slow"),
    ],
)
def test_a_failed_download_keeps_the_old_copy_and_its_cause(places, server, fetched, fault, cause, monkeypatch):
    refresh, path, good = fetched
    server.serve(good)
    assert refresh(places, NOW, server.url)
    before = path.read_bytes()
    if fault == "slow":
        monkeypatch.setattr(download, "SILENCE_SECONDS", 0.05)
        server.may_answer.clear()
    answers = {
        "404": (good, 404),
        "html": (b"<html><body>Sign in to this network</body></html>",),
        "empty": (b"{}",),
        "cut off": (good[:40], 200, {"Content-Length": len(good)}),
    }
    server.serve(*answers.get(fault, (good,)))
    assert not refresh(places, NOW + DAY_MS, server.url)
    assert path.read_bytes() == before
    assert cause in last_attempt(path).problem


def test_downloads_are_daily_and_back_off_after_failures(places, server, fetched):
    refresh, path, good = fetched

    def asks(minutes):
        before = server.requests
        refresh(places, NOW + minutes * MINUTE_MS, server.url)
        return server.requests > before

    server.serve(b"", 500)
    assert [minutes for minutes in (0, 14, 15, 44, 45, 104) if asks(minutes)] == [0, 15, 45]
    server.serve(good)
    assert [minutes for minutes in (105, 105 + 1439) if asks(minutes)] == [105]
    assert last_attempt(path).problem is None
    assert not refresh(places, NOW + 2 * DAY_MS, server.url)
    assert server.requests == 5


def test_panes_make_one_download_between_them(places, server, fetched):
    refresh, _, good = fetched
    server.serve(good)
    server.may_answer.clear()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(refresh, places, NOW, server.url)
        assert server.asked.wait(20)
        assert not refresh(places, NOW + DAY_MS, server.url)
        server.may_answer.set()
        assert first.result()
    assert server.requests == 1


def test_nothing_is_downloaded_when_it_could_not_be_kept(places, server, fetched):
    places.data_dir.parent.mkdir(parents=True)
    places.data_dir.touch()
    assert not fetched[0](places, NOW, server.url)
    assert server.requests == 0


def test_the_size_limit_counts_what_a_compressed_answer_grows_to(places, server):
    server.serve(gzip.compress(b" " * (download.MOST_BYTES + 1), 1), headers={"Content-Encoding": "gzip"})
    assert not refresh_prices(places, NOW, server.url)
    assert last_attempt(price_files(places)[0]).problem == "the answer is larger than 64 MiB"


def test_an_answer_that_outlasts_the_deadline_is_given_up(server, monkeypatch):
    monkeypatch.setattr(download, "MOST_SECONDS", 0)
    server.serve(ECB)
    with pytest.raises(OSError, match="too slow"):
        download.download(server.url)
