"""Which of the usage page's panels are in sight at each size."""

from textual.geometry import Size

# styles/usage.tcss places the panels of each layout.
LAYOUTS = ("single", "pair", "stack", "side", "large")
TABLES = ("models", "projects", "buckets")  # the second holds any grouping


def layout_for(size: Size) -> str:
    if size.height < 15:
        return "single"
    if size.width >= 110 and size.height >= 20:
        return "large" if size.height >= 44 else "side"
    return "stack" if size.height >= 32 else "pair"


def panels_in(layout: str, chosen: str) -> tuple[str, ...]:
    """The panels in sight. `chosen` is the one that the user last asked for."""
    if layout == "single":
        return (chosen,)
    if layout == "pair":
        return "chart", chosen if chosen in TABLES else "models"
    if layout == "large":
        return "chart", *TABLES, "year", "week"
    return "chart", "models", "buckets" if chosen == "buckets" else "projects"
