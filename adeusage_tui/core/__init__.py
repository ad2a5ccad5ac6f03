"""Row types, our own paths and arithmetic. Imports nothing else of ours."""
