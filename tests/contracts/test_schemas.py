"""Holds the Structs that commands print to the public models."""

import msgspec
import pytest
from pydantic import BaseModel

import adeusage_tui
from adeusage_tui.contracts.schemas import OUTPUTS, schema_of
from adeusage_tui.documents import context, doctor, limits, summary, tasks
from adeusage_tui.documents.agents import Agent
from adeusage_tui.documents.savings import Saving

DOCUMENTS = {
    "agents": list[Agent],
    "context": context.Context,
    "savings": list[Saving],
    "summary": summary.Summary,
    "limits": limits.LimitsSnapshot,
    "check": limits.Check,
    "tasks": list[tasks.Task],
    "calls": list[tasks.Call],
    "doctor": doctor.Checkup,
}


def choices(schema, definitions):
    """What a value may be: each of its JSON types, or each of its literal values."""
    if "$ref" in schema:
        return choices(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return {name: one for option in schema["anyOf"] for name, one in choices(option, definitions).items()}
    return dict.fromkeys(map(repr, schema["enum"]), schema) if "enum" in schema else {schema["type"]: schema}


def differences(printed, public):
    """The places where a document of one schema could break the other, or where their fields differ."""
    pending = [("", printed, public)]
    for path, one, other in pending:
        allowed = choices(other, public["$defs"])
        for name, ours in choices(one, printed["$defs"]).items():
            if (theirs := allowed.get(name)) is None:
                yield f"{path} may be {name}"
                continue
            fields, promised = ours.get("properties", {}), theirs.get("properties", {})
            yield from (f"{path}.{field} is in only one" for field in fields.keys() ^ promised.keys())
            yield from (
                f"{path}.{field} may be left out"
                for field in set(theirs.get("required", ())) - set(ours.get("required", ()))
            )
            pending += [
                (f"{path}.{field}", fields[field], promised[field]) for field in fields.keys() & promised.keys()
            ]
            pending += [
                (f"{path}[]", ours[key], theirs[key]) for key in ("items", "additionalProperties") if key in ours
            ]


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_document_has_the_fields_and_types_of_its_public_model(command):
    assert list(differences(msgspec.json.schema(DOCUMENTS[command]), schema_of(command))) == []


def test_a_document_that_strays_is_noticed():
    class Account(msgspec.Struct):
        id: int
        label: str = ""

    public = {"$defs": {}, **adeusage_tui.LimitsAccount.model_json_schema()}
    found = set(differences(msgspec.json.schema(Account), public))
    assert found == {".id may be integer", ".label may be left out", ".color is in only one"}


def test_every_field_has_a_description():
    models = [BaseModel]
    for model in models:
        models += model.__subclasses__()
    ours = [model for model in models if model.__module__.startswith("adeusage_tui.")]
    assert adeusage_tui.SummaryRequest in ours
    assert [
        f"{m.__name__}.{name}" for m in ours for name, field in m.model_fields.items() if not field.description
    ] == []
