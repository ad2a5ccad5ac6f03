"""JSON Schemas of the commands' `--json` outputs."""

from typing import Any

from pydantic import TypeAdapter

from adeusage_tui.contracts.agents import Agent
from adeusage_tui.contracts.context import Context
from adeusage_tui.contracts.doctor import Doctor
from adeusage_tui.contracts.limits import Check, LimitsSnapshot
from adeusage_tui.contracts.savings import Saving
from adeusage_tui.contracts.summary import Summary
from adeusage_tui.contracts.tasks import Call, Task

OUTPUTS: dict[str, Any] = {
    "summary": Summary,
    "limits": LimitsSnapshot,
    "check": Check,
    "agents": list[Agent],
    "tasks": list[Task],
    "calls": list[Call],
    "context": Context,
    "savings": list[Saving],
    "doctor": Doctor,
}


def schema_of(command: str) -> dict[str, Any]:
    schema = TypeAdapter(OUTPUTS[command]).json_schema(mode="serialization")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
