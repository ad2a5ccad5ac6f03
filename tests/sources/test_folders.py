import pytest

from adeusage_tui.core.places import Places
from tests.sources.others import scanned, totals_of
from tests.support import install


@pytest.mark.parametrize(
    ("provider", "system", "variable", "place"),
    [
        ("continue", "linux", "CONTINUE_GLOBAL_DIR", "moved"),
        ("droid", "linux", "FACTORY_HOME_OVERRIDE", "moved/.factory"),
        ("goose", "linux", "GOOSE_PATH_ROOT", "moved/data"),
        ("goose", "darwin", "XDG_DATA_HOME", "moved/goose"),
        ("goose", "win32", "APPDATA", "moved/Block/goose/data"),
        ("gptme", "linux", "XDG_DATA_HOME", "moved/gptme"),
        ("gptme", "win32", "LOCALAPPDATA", "moved/gptme/gptme"),
        ("hermes", "linux", "HERMES_HOME", "moved"),
        ("hermes", "win32", "LOCALAPPDATA", "moved/hermes"),
        ("vibe", "linux", "VIBE_HOME", "moved"),
    ],
)
def test_a_cli_is_found_where_its_system_and_variables_put_it(provider, system, variable, place, home, open_workspace):
    expected = install(f"{provider}/plain", home, place)
    places = Places.under(home, {variable: str(home / "moved")})._replace(system=system)
    assert totals_of(scanned(open_workspace(places))) == expected["totals"]
