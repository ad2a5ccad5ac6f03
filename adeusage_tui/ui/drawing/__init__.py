"""Lines, shapes and colours, of which the widgets are drawn."""
