import json
import zipfile
from datetime import date

from adeusage_tui.pricing.book import PriceBook
from adeusage_tui.pricing.history import Downloaded, History, read_snapshot
from scripts.make_prices import TABLE_IN_WHEEL, make_snapshot, midnight_ms


def snapshot_of(folder, day, input_rates):
    wheel, target = folder / "litellm-1.0-py3-none-any.whl", folder / "snapshot.json"
    entries = {
        name: {"mode": "chat", "input_cost_per_token": rate, "output_cost_per_token": rate}
        for name, rate in input_rates.items()
    }
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(TABLE_IN_WHEEL, json.dumps(entries))
    make_snapshot(wheel, day, target)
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
