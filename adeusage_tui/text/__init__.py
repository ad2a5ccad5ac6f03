"""Figures, dates and spans in words, for every front end."""
