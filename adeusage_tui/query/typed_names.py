"""From the names that a user types into filters to the values that calls have, and back."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from adeusage_tui.core.errors import InputError
from adeusage_tui.ledger import in_use
from adeusage_tui.ledger.people import teammates
from adeusage_tui.query.filters import FIELDS, Filters, SampleCall, TypedName
from adeusage_tui.query.named_projects import client_spellings, expanded
from adeusage_tui.query.view import LedgerView
from adeusage_tui.sources.registry import SOURCES

_MOST_LISTED = 8


class KnownValue(NamedTuple):
    """A value that a filter can have."""

    value: str
    name: str  # as it is shown
    aliases: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset()  # of a project, with forward slashes


def known_values(view: LedgerView, field: str) -> list[KnownValue]:
    """Every value of a filter that the ledger or the config has heard of, in order of name."""
    if field == "projects":
        return sorted(_projects(view), key=lambda known: known.name)
    if field == "people":
        others = sorted({origin.person for origin in view.sample_origins()} - {""})
        own_name = view.config.person or FIELDS[field].blank
        me = KnownValue("", own_name, frozenset({"me", own_name, FIELDS[field].blank}))
        return [me, *(KnownValue(name, name, frozenset({name})) for name in others)]
    labels: dict[str, str] = {}
    if field == "models":
        values = set(in_use.models(view.db))
    elif field == "accounts":
        labels = {account.id: account.label for account in view.accounts().values()}
        values = set(labels)
    elif field == "machines":
        values = set(view.machines())
    else:
        values = {FIELDS[field].value_of(SampleCall(origin)) for origin in view.sample_origins()}
    if field == "providers":
        labels = {provider: source.label for provider, source in SOURCES.items()}
        values |= {*labels, *(log.provider for log in view.config.call_logs)}
    elif field == "clients":
        values |= set(client_spellings(view.config).values())
    blank = FIELDS[field].blank
    return [KnownValue(value, value or blank, frozenset({labels.get(value, value), value})) for value in sorted(values)]


def unused_fields(view: LedgerView) -> frozenset[str]:
    """The filters that can tell no calls apart, for lack of clients, other machines or teammates."""
    config = view.config
    is_used = {
        "clients": config.clients or any(project.client for project in config.projects),
        "machines": len(view.machines()) > 1,
        "people": teammates(view.db, config.person),
    }
    return frozenset(field for field in is_used if not is_used[field])


def resolve_typed_names(view: LedgerView, filters: Filters, *, strict: bool) -> Filters:
    """The filters with each typed name replaced by what it matches. If `strict`, it must match something."""
    for field, names in filters.in_force().items():
        if any(isinstance(name, TypedName) for name in names):
            known, values = known_values(view, field), []
            for name in names:
                found = _matching(view, name, known) if isinstance(name, TypedName) else [name]
                if strict and not found:
                    raise InputError(_unknown(field, name, known))
                values += found
            filters = filters._replace(**{field: tuple(dict.fromkeys(values))})
    return filters


def shown_names(view: LedgerView, filters: Filters) -> dict[str, list[str]]:
    """What to call the values of each filter in force. A name with `*` stands for itself."""
    shown = {}
    for field in FIELDS:
        if (names := getattr(filters, field)) is not None:
            known = known_values(view, field)
            name_of = {one.value: one.name for one in known}
            if field == "accounts":
                name_of |= {account.id: account.label for account in view.accounts().values()}
            values = []
            for name in names:
                is_exact = isinstance(name, TypedName) and "*" not in name
                values += (is_exact and _matching(view, name, known)) or [name]
            shown[field] = list(dict.fromkeys(name_of.get(value, value) for value in values))
    return shown


def filters_text(names: Mapping[str, Sequence[str]]) -> str:
    """What `shown_names` gives, in one line: `client Acme · branch main, dev`."""
    return " · ".join(f"{FIELDS[field].title} {', '.join(values)}" for field, values in names.items())


def _projects(view: LedgerView) -> list[KnownValue]:
    projects, folders = {}, dict[str, set[str]]()
    for origin in view.sample_origins():
        projects[origin.project.folder] = origin.project
        folders.setdefault(origin.project.folder, {origin.project.folder, *origin.project.clones}).add(origin.folder)
    known = [
        KnownValue(
            folder,
            project.name,
            frozenset({project.name, project.id or project.name}),
            frozenset(map(_as_folder, folders[folder])),
        )
        for folder, project in projects.items()
    ]
    in_use_ids = {project.id for project in projects.values()}
    idle = (named for named in view.config.projects if named.id not in in_use_ids)
    return known + [KnownValue(f"id:{named.id}", named.name or named.id, frozenset({named.id})) for named in idle]


def _matching(view: LedgerView, typed: str, known: list[KnownValue]) -> list[str]:
    """The values that a name stands for. The best kind of match wins, so that `api` does not also bring `API`."""
    text = typed.strip()
    pattern = _pattern(text)
    path = expanded(text, view.places)
    is_path = "/" in _as_folder(path) or path in (".", "..", "/")
    paths = {_as_folder(one) for one in (path, os.path.abspath(path), os.path.realpath(path))} if is_path else set()
    folder_patterns = [_pattern(folder) for folder in paths]

    def fits(patterns: Iterable[str], names: Iterable[str]) -> bool:
        return any(fnmatchcase(_folded(name), pattern) for name in names for pattern in patterns)

    if "*" not in text:
        checkout = _checkout_around(path) if is_path else None
        for exact in (
            [one.value for one in known if typed in (one.value, one.name)],
            [one.value for one in known if _folded(text) == _folded(one.value)],
            [one.value for one in known if paths & one.folders],
            [one.value for one in known if checkout in one.folders],
        ):
            if exact:
                return exact
    return [one.value for one in known if fits([pattern], _names(one, text)) or fits(folder_patterns, one.folders)]


def _checkout_around(path: str) -> str | None:
    """The top of the git checkout that a folder on this machine lies in."""
    above = Path(os.path.abspath(path)).parents if os.path.isdir(path) and not os.path.exists(f"{path}/.git") else ()
    return next((_as_folder(str(one)) for one in above if os.path.exists(one / ".git")), None)


def _names(known: KnownValue, typed: str) -> set[str]:
    """The names that a pattern is matched against.

    The label of the empty value is left out, or `*ran*` would find "(no branch)".
    """
    return {*known.aliases, *([known.name] if known.value or "*" not in typed else [])}


def _pattern(text: str) -> str:
    """The text as a pattern for `fnmatch` in which only `*` is special, since models and folders have brackets."""
    return _folded(text).replace("[", "[[]").replace("?", "[?]")


def _folded(text: str) -> str:
    return normalize("NFC", text).casefold()


def _as_folder(path: str) -> str:
    return path.replace("\\", "/").rstrip("/")


def _unknown(field: str, typed: str, known: list[KnownValue]) -> str:
    from difflib import get_close_matches

    what = FIELDS[field].name
    problem = f"no {what} matches {typed!r}" if "*" in typed else f"unknown {what} {typed!r}"
    names = list(dict.fromkeys(one.name for one in known if one.value))
    if not names:
        return f"{problem}; {_NONE_YET.get(field, 'no call names one yet')}"
    wanted = _folded(_as_folder(typed.strip()).replace("*", ""))
    if field == "projects":
        wanted = wanted.rpartition("/")[2]
    by_spelling = {
        _folded(spelling): one.name
        for one in known
        if one.value
        for spelling in (*one.aliases, one.name, one.name.rpartition("/")[2])
    }
    near = [name for name in names if wanted and wanted in _folded(name)]
    near += [by_spelling[close] for close in get_close_matches(wanted[:200], by_spelling, _MOST_LISTED, cutoff=0.5)]
    if near:
        return f"{problem}; did you mean {listed(list(dict.fromkeys(near)))}?"
    return f"{problem}; known: {listed(names)}"


_NONE_YET = {
    "clients": "the config names none (see [[clients]] in `adeusage config`)",
    "people": "no import names its person",
}


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more
