import json
import zipfile
from datetime import date

from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.history import Downloaded, History, read_snapshot
from scripts.make_prices import TABLE_IN_WHEEL, make_snapshot, midnight_ms


def snapshot_of(folder, day, input_rates, genai_wheel=None):
    wheel, target = folder / "litellm-1.0-py3-none-any.whl", folder / "snapshot.json"
    entries = {
        name: {"mode": "chat", "input_cost_per_token": rate, "output_cost_per_token": rate}
        for name, rate in input_rates.items()
    }
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(TABLE_IN_WHEEL, json.dumps(entries))
    make_snapshot(wheel, day, target, genai_wheel)
    return read_snapshot(target)


def test_a_later_snapshot_keeps_earlier_prices_and_dropped_models(tmp_path):
    first, second = date(2030, 1, 1), date(2030, 2, 1)
    snapshot_of(tmp_path, first, {"acme-1": 1e-6, "acme-2": 2e-6})
    book = PriceBook(History(snapshot_of(tmp_path, second, {"acme-1": 5e-6}), Downloaded()), {})
    asked = [("acme-1", first), ("acme-1", second), ("acme-2", second)]
    assert [book.rates("pi", model, midnight_ms(day), 1).input for model, day in asked] == [100_000, 500_000, 200_000]


def test_the_bundled_snapshot_was_rebuilt_after_the_last_change_to_the_dated_table(tmp_path):
    made = snapshot_of(tmp_path, date(2030, 1, 1), {"acme-1": 1e-6})
    bundled = read_snapshot()
    assert made.checked_at == bundled.checked_at
    assert made.dated == {name: bundled.dated.get(name) for name in made.dated}


GENAI = """providers: list[Provider] = [Provider(id='zai', models=[
    ModelInfo(id='GLM-8', match=ClauseStartsWith(starts_with='glm-8'), prices=ModelPrice(
        input_mtok=Decimal('1'), cache_read_mtok=Decimal('0.2'), output_mtok=Decimal('1'))),
    ModelInfo(id='GLM-9', match=ClauseEquals(equals='glm-9'), prices=ModelPrice(
        input_mtok=Decimal('7'), cache_read_mtok=Decimal('0.7'), output_mtok=Decimal('7'))),
    ModelInfo(id='GLM-10', match=ClauseEquals(equals='glm-10'), prices=[
        ConditionalPrice(prices=ModelPrice(input_mtok=Decimal('3'), output_mtok=Decimal('3'))),
        ConditionalPrice(constraint=StartDateConstraint(start_date=datetime.date(2030, 2, 1)),
                         prices=ModelPrice(input_mtok=Decimal('4'), output_mtok=Decimal('4')))]),
])]"""


def test_genai_prices_fills_gaps_and_never_outranks_litellm(tmp_path):
    wheel, day = tmp_path / "genai_prices-1.0-py3-none-any.whl", date(2026, 12, 1)
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("genai_prices/data.py", GENAI)
    book = PriceBook(
        History(snapshot_of(tmp_path, day, {"zai/glm-8": 1e-6, "zai/glm-9": 2e-6}, wheel), Downloaded()), {}
    )
    asked = [("glm-8", day), ("glm-9", day), ("glm-10", day), ("glm-10", date(2030, 2, 1))]
    found = [book.rates("pi", model, midnight_ms(when), 1)[:2] for model, when in asked]
    assert found == [(100_000, 20_000), (200_000, 200_000), (300_000, 300_000), (400_000, 400_000)]
