"""The background workers of an open dashboard."""
