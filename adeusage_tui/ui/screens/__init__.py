"""The dashboard's screen, and those laid over it."""
