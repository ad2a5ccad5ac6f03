"""Where our own files are, and the environment in which the CLIs' files are looked up."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs

if TYPE_CHECKING:
    from adeusage_tui.core.processes import Processes

_SHARED_CONFIG = {"darwin": "/Library/Application Support", "win32": "C:/Program Files"}


class Places(NamedTuple):
    home: Path
    env: Mapping[str, str]
    config_dir: Path
    data_dir: Path
    system: str = "linux"  # as `sys.platform` names it; it decides where the CLIs' folders are
    processes: "Processes | None" = None  # stands in for the system's own
    shared_config: Path | None = None  # where an administrator sets programs up for all users

    @classmethod
    def of_user(cls) -> "Places":
        """The system's own folders, unless `ADEUSAGE_HOME` names a home. Windows does not take them from `HOME`."""
        if home := os.environ.get("ADEUSAGE_HOME"):
            return cls.under(Path(home).absolute(), os.environ)
        folders = platformdirs.PlatformDirs("adeusage", appauthor=False)
        own = cls(Path.home(), dict(os.environ), folders.user_config_path, folders.user_data_path, sys.platform)
        return own._replace(shared_config=Path(_SHARED_CONFIG.get(sys.platform, "/etc")))

    @classmethod
    def under(cls, home: Path, env: Mapping[str, str] | None = None) -> "Places":
        """Everything beneath `home`, laid out as on Linux and blind to any variable outside `env`."""
        env = {"HOME": str(home), "PATH": str(home / "bin"), **(env or {})}
        return cls(home, env, home / ".config/adeusage", home / ".local/share/adeusage", shared_config=home / "etc")

    @property
    def config_file(self) -> Path:
        return self.config_dir / "config.toml"

    @property
    def ledger_file(self) -> Path:
        return self.data_dir / "ledger.sqlite"

    @property
    def log_file(self) -> Path:
        return self.data_dir / "adeusage.log"

    @property
    def downloads_off(self) -> bool:
        return self.env.get("ADEUSAGE_OFFLINE", "").lower() not in ("", "0", "false", "no")

    def expand(self, path: str) -> Path:
        """A path as the user typed it. `~`, and a relative path, start at home."""
        return self.home / (path[2:] if path == "~" or path.startswith(("~/", "~\\")) else path)
