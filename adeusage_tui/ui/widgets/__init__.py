"""Widgets that several pages use. They are given data, and post messages."""
