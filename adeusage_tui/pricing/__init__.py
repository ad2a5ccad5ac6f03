"""Dated rates, model matching and exchange rates."""
