"""Turns TOML tables into a `Config` value by value, so that a message can name the key and what it holds."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec

from adeusage_tui.config.settings import Config, PriceOverride, Section
from adeusage_tui.core.errors import InputError

Shape = TypeVar("Shape", bound=Section)

_EXPECTED = {bool: "true or false", str: "text in quotes"}


def to_config(table: dict[str, Any]) -> Config:
    config = _section(table, Config, "")
    _refuse_repeats("accounts", "id", (account.id for account in config.accounts))
    _refuse_repeats("projects", "id", (project.id for project in config.projects))
    _refuse_repeats("clients", "name", (client.name for client in config.clients))
    _refuse_repeats("prices", "model", config.prices)
    for name, price in config.prices.items():
        _check_price(price, f"prices.{_shown(name)}")
    for scope in ("accounts", "projects", "clients"):
        _refuse_repeats(f"budgets.{scope}", "name", getattr(config.budgets, scope))
    return config


def _section(table: object, shape: type[Shape], path: str) -> Shape:
    if not isinstance(table, dict):
        raise _wrong(path, table, f"expected a table with keys such as {shape.__struct_fields__[0]}")
    prefix = f"{path}." if path else ""
    kinds = dict(zip(shape.__struct_encode_fields__, shape.__annotations__.values(), strict=True))
    fields = dict(zip(kinds, shape.__struct_fields__, strict=True))  # a key may be a word that Python reserves
    for key in table:
        if key not in kinds:
            raise InputError(f"unknown key {prefix}{key[:60]}; {_key_advice(key, shape)}")
    for key in list(kinds)[: len(kinds) - len(shape.__struct_defaults__)]:
        if key not in table:
            raise InputError(f"{prefix}{key} is missing")
    return shape(**{fields[key]: _value(value, kinds[key], prefix + key) for key, value in table.items()})


def _value(value: Any, kind: Any, path: str) -> Any:
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    plain, *notes = get_args(kind) if get_origin(kind) is Annotated else (kind,)
    if get_origin(plain) is dict:
        each = get_args(plain)[1]
        return {name: _section(table, each, f"{path}.{_shown(name)}") for name, table in _named(value, path)}
    if get_origin(plain) is tuple:
        items = enumerate(value if isinstance(value, list) else [value], 1)
        converted: Any = tuple(_value(item, get_args(plain)[0], f"{path}[{number}]") for number, item in items)
    elif issubclass(plain, Section):
        return _section(value, plain, path)
    else:
        try:
            converted = msgspec.convert(value, kind, strict=False)  # a number or "true" in quotes is plain enough
        except msgspec.ValidationError as error:
            expected = next((note.description for note in notes if note.description), None) or _EXPECTED[plain]
            raise _wrong(path, value, f"expected {expected}") from error
    tidy = next((note.extra["tidy"] for note in notes if note.extra), None)
    try:
        return tidy(converted) if tidy else converted
    except InputError as error:
        raise _wrong(path, value, str(error)) from error


def _named(tables: object, path: str) -> Iterator[tuple[str, object]]:
    """The tables beneath a key, by name.

    TOML splits the unquoted name in `[prices.gpt-5.4]` at its dot, so it is joined again.
    """
    if not isinstance(tables, dict):
        raise _wrong(path, tables, f'expected tables such as [{path}."NAME"]')
    for name, table in tables.items():
        if not name.strip():
            raise InputError(f"{path} has a table without a name")
        inner = {key: part for key, part in table.items() if isinstance(part, dict)} if isinstance(table, dict) else {}
        yield from ((f"{name}.{rest}", part) for rest, part in _named(inner, path))
        if not inner:
            yield name, table
        elif len(inner) < len(table):
            yield name, {key: part for key, part in table.items() if key not in inner}


def _key_advice(key: str, shape: type[Section]) -> str:
    from difflib import get_close_matches

    if key in Config.__struct_fields__:
        return "move it above the first [section]"
    near = get_close_matches(key[:60].lower(), shape.__struct_encode_fields__, 1)
    for section, kind in Config.__annotations__.items():
        inner = next((part for part in (kind, *get_args(kind)) if hasattr(part, "__struct_fields__")), None)
        if not near and inner and key in inner.__struct_fields__:
            return f"it belongs under {section}"
    return f"did you mean {near[0]}?" if near else f"the keys here are {', '.join(shape.__struct_encode_fields__)}"


def _check_price(price: PriceOverride, path: str) -> None:
    if price.same_as is None:
        for key in ("input", "output"):
            if getattr(price, key) is None:
                raise InputError(f"{path}.{key} is missing")
    elif price != PriceOverride(same_as=price.same_as):
        raise InputError(f"{path} has both `as` and rates of its own; keep one of them")


def _refuse_repeats(section: str, noun: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name.strip().lower() in seen:
            raise InputError(f"{section} has the {noun} {_shown(name)} twice")
        seen.add(name.strip().lower())


def _wrong(path: str, value: object, cause: str) -> InputError:
    return InputError(f"{path} = {_shown(value)}: {cause}")


def _shown(value: object) -> str:
    text = str(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else f"{text[:59]}…"
