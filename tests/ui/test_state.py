from itertools import permutations

from adeusage_tui.query.filters import Filters
from adeusage_tui.sources.registry import SOURCES
from adeusage_tui.ui.drawing.inks import SERIES, SeriesInks
from adeusage_tui.ui.state import Choices, Navigation


def test_escape_retraces_each_step_and_keeps_an_account_chosen_on_the_way():
    navigation = Navigation("usage", Choices())
    navigation.drill("tasks", navigation.choices.changed(filters=Filters(models=("opus",))))
    for _ in range(2):  # a second Enter in one read is no second step
        navigation.drill(None, navigation.choices.changed(task="one"))
    navigation.set_filter("accounts", ("work",))
    navigation.go_back()
    assert (navigation.page, navigation.choices.task) == ("tasks", None)
    navigation.go_back()
    assert (navigation.page, navigation.choices.request.filters) == ("usage", Filters(("work",)))
    navigation.go_back()
    assert navigation.choices == Choices()


def test_providers_in_one_chart_differ_in_colour_and_the_first_keeps_its_own(monkeypatch):
    monkeypatch.setitem(SOURCES, "twin", SOURCES["claude"])
    inks = SeriesInks().for_providers(["a-call-log", "twin", "claude", "codex"])
    assert (len(set(inks)), inks[1], inks[3]) == (4, SERIES[SOURCES["claude"].color], SERIES[SOURCES["codex"].color])


def test_any_two_clis_differ_in_colour_and_keep_it_from_page_to_page():
    for pair in permutations(SOURCES, 2):
        inks = SeriesInks()
        on_cards = [inks.of_provider(name) for name in pair]
        assert on_cards[0] != on_cards[1]
        assert inks.for_providers(pair[::-1]) == on_cards[::-1]
