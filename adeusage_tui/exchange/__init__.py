"""Carries the ledger between machines."""
