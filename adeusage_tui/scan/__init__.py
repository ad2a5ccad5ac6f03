"""Finds changed files, reads them from their offsets and commits what they hold."""
