"""Errors whose message is one line meant for the user."""


class AdeusageError(Exception):
    """Something could not be done. Commands exit with status 1."""


class InputError(AdeusageError, ValueError):
    """A wrong argument or config value. Commands exit with status 2."""
