"""What coding agents cost, and how much of a plan is left. Only the names in `__all__` are public."""

from importlib import import_module

__version__ = "0.2.0"

TYPE_CHECKING = False  # importing `typing` for it would slow the status line
if TYPE_CHECKING:
    from adeusage_tui.api.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Loads pydantic only once a public name is used. Lower-case words are taken for submodules."""
        if (name.isalpha() and name.islower()) or (name.startswith("__") and name != "__all__"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("adeusage_tui.api.public"), name)
