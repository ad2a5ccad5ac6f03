import platformdirs
from platformdirs.macos import MacOS

from adeusage_tui.core.places import Places


def test_on_macos_the_config_and_the_ledger_are_where_the_manual_says(home, monkeypatch):
    monkeypatch.delenv("ADEUSAGE_HOME")
    with monkeypatch.context() as patch:
        patch.setattr(platformdirs, "PlatformDirs", MacOS)
        patch.setattr("sys.platform", "darwin")
        places = Places.of_user()
    folder = home / "Library/Application Support/adeusage"
    assert (places.config_file, places.ledger_file) == (folder / "config.toml", folder / "ledger.sqlite")
    assert (places.system, places.shared_config.as_posix()) == ("darwin", "/Library/Application Support")
