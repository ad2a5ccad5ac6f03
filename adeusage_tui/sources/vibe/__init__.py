"""Mistral Vibe: a folder for each session, laid out differently by versions 2 and 3."""

from contextlib import suppress
from pathlib import Path

from adeusage_tui.core.places import Places
from adeusage_tui.sources.kit.formats import Ignored, WholeFormat
from adeusage_tui.sources.kit.source import Folder, Manual, Source


def _watched(folder: Path, places: Places) -> list[Path]:
    usual = folder / "logs/session"
    with suppress(OSError, ValueError, KeyError, TypeError):
        settings = (folder / "config.toml").read_text(encoding="utf-8-sig")
        import tomllib

        if moved := tomllib.loads(settings)["session_logging"]["save_dir"]:
            return [places.expand(str(moved)), usual]
    return [usual]


def _journals(current: Path) -> list[Path]:
    return sorted(current.with_name("journal").glob("*.jsonl"))[-1:]


SOURCE = Source(
    provider="vibe",
    label="Mistral Vibe",
    version=1,
    color=7,
    folder=Folder(".vibe", moved_by=("$VIBE_HOME",)),
    watched=_watched,
    formats=(
        WholeFormat(("unified/*/CURRENT",), "vibe.reader:read_session", _journals),
        Ignored(("unified/*/meta.json", "plugins/meta.json", "plugins/*/meta.json", "plugins/*/*/meta.json")),
        WholeFormat(("meta.json",), "vibe.version_2:read_session", lambda meta: [meta.with_name("messages.jsonl")]),
    ),
    max_depth=3,
    passed_over=("chunks", "generations", "journal"),
    resume_command=("vibe", "--resume"),
    folder_variable="VIBE_HOME",
    manual=Manual(
        row="a part of a sum",
        sub_agents="any depth",
        forks="yes",
        failures="final ones, from 3.0",
        title="sub-agents'",
        also_moved_by="`session_logging.save_dir` in `config.toml`",
        also_read="the generation that `CURRENT` names, its chunks and its journal; `messages.jsonl`",
        unchecked="nested sub-agents, Anthropic's API, rewinds and forks in version 2",
        notes="""
            - Each session has one sum and one model. Version 3's growth is spread evenly over its new answers, also
              while a turn runs. Version 2 keeps no times of calls, so its growth is dated by the session's last
              update, and its dates are approximate.
            - After a change of model, all that was not yet read counts under the new one.
            - Cache writes pass for input, so the cost of a Claude model is an estimate, and too low.
            - The calls that title a session are billed but not in its sum.
        """,
    ),
)
