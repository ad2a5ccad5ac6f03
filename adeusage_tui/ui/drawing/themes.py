"""The dashboard's own themes, beside Textual's."""

from textual.theme import Theme

DARK = Theme(
    name="adeusage",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#7aa2f7",
    success="#5fd7a7",
    warning="#f0b650",
    error="#ff6b7a",
    foreground="#d5dae8",
    background="#12141c",
    surface="#1a1d28",
    panel="#232736",
)
LIGHT = Theme(
    name="adeusage-light",
    primary="#2458c5",
    secondary="#7a3fc0",
    accent="#2458c5",
    success="#0a7d55",
    warning="#a86400",
    error="#c62840",
    foreground="#1f2433",
    background="#fafaf7",
    surface="#f0f0ec",
    panel="#e4e5e3",
    dark=False,
)
