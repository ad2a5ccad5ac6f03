"""Pieces of `config.toml` for the user to paste."""


def account_snippet(id: str, kind: str, folder: str) -> str:
    return f"[[accounts]]\nid = {_quoted(id)}\nkind = {_quoted(kind)}\nfolder = {_quoted(folder)}\n"


def price_snippet(model: str) -> str:
    return f"[prices.{_quoted(model)}]\ninput = 0   # dollars per million tokens; 0 means free\noutput = 0\n"


def _quoted(text: str) -> str:
    """A TOML string that is also safe to print."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in escaped) + '"'
