"""Quoting for PowerShell, which also takes curly quotes for straight ones."""

import re

_QUOTES = "'‘’‚‛"
_WORD = f"'((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*)'"


def powershell_quote(text: str) -> str:
    return "'" + re.sub(f"[{_QUOTES}]", r"\g<0>\g<0>", text) + "'"


def powershell_words(text: str) -> list[str]:
    """The texts behind a row of quoted words. There are none if the row holds anything else."""
    if not re.fullmatch(f"{_WORD}(?: {_WORD})*", text):
        return []
    return [re.sub(f"[{_QUOTES}]([{_QUOTES}])", r"\1", word) for word in re.findall(_WORD, text)]
