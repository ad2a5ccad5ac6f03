from adeusage_tui.config.load import parse_config
from adeusage_tui.config.settings import Config
from tests.support import write_config


def test_the_starting_file_changes_nothing_and_is_printed_even_when_the_config_is_wrong(cli, places):
    write_config(places, "wrong")
    text = cli("config")
    assert "# [[accounts]]" in text
    assert parse_config(text) == Config()
