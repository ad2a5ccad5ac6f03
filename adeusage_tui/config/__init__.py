"""`config.toml`: its keys, and reading it."""
