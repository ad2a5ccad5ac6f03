"""A folder per CLI: its `Source` in `__init__.py`, and beside it the reader and the probe, which load when needed."""
