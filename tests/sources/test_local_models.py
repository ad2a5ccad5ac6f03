"""A model on the user's own hardware never gets its maker's price, wherever its CLI notes the route."""

import sqlite3
from contextlib import closing

import pytest

from adeusage_tui.pricing.local import route_at, with_route
from tests.sources.others import scanned, totals_of
from tests.support import install

MODEL = "qwen3-max"  # it has a price


def rename(home, names):
    """In every text file, and in every text of a store."""
    for path in [path for path in home.rglob("*") if path.suffix in (".json", ".jsonl")]:
        text = path.read_text(encoding="utf-8")
        for old, new in names.items():
            text = text.replace(old, new)
        path.write_text(text, encoding="utf-8")
    for path in [path for path in home.rglob("*") if path.suffix in (".db", ".sqlite")]:
        with closing(sqlite3.connect(path, isolation_level=None)) as store:
            store.execute("pragma ignore_check_constraints = on")
            present = {name for (name,) in store.execute("select name from sqlite_master")}
            for table in present & TEXTS.keys():
                for column in TEXTS[table]:
                    for pair in names.items():
                        store.execute(f"update {table} set {column} = replace({column}, ?, ?)", pair)


TEXTS = {
    "message": ["data"],
    "session_message": ["data"],
    "transcript_events": ["event_json"],
    "session_model_usage": ["model", "billing_provider"],
    "usage_ledger": ["model"],
}
MOCK = {"gpt-5.4": MODEL, '"mock"': '"ollama"'}


@pytest.mark.parametrize(
    ("recording", "names", "route"),
    [
        ("opencode/plain", MOCK, "ollama"),
        ("opencode/v2-plain", MOCK, "ollama"),
        ("kilo/plain", MOCK, "ollama"),
        ("pi/plain", MOCK, "ollama"),
        ("omp/plain", MOCK, "ollama"),
        ("openclaw/plain", MOCK, "ollama"),
        ("kimi/plain", {"gpt-5.4": MODEL, '"mock/': '"lmstudio/'}, "lmstudio"),
        ("gptme/plain", {"gpt-5.4": MODEL}, "local"),
        ("cline/plain", {"gpt-5.4": MODEL, "openai-compatible": "lmstudio"}, "lmstudio"),
        ("hermes/plain", {"gpt-4.1": MODEL}, "local"),
        ("hermes/plain", {"gpt-4.1": MODEL, "custom": "lmstudio"}, "lmstudio"),
        ("openhands/plain", {"gpt-4.1": MODEL}, "local"),
        ("openhands/subagent", {"gpt-4.1": MODEL}, "local"),
        ("vibe/v2-plain", {"devstral-medium-latest": MODEL, '"mock"': '"llamacpp"'}, "llamacpp"),
        (
            "vibe/plain",
            {'name": "devstral-medium-latest': f'name": "{MODEL}', "devstral-medium-latest": "local"},
            "local",
        ),
    ],
)
def test_a_local_route_stays_before_the_model_and_leaves_it_unpriced(recording, names, route, home, cli):
    expected = install(recording, home)
    rename(home, names)
    (row,) = cli("summary", "--period", "all", "--json")["models"]
    assert (row["model"], row["priceBasis"]) == (f"{route}/{MODEL}", "unknown")
    assert row["totals"] == expected["totals"]


def test_clines_older_layout_names_the_route_of_each_request(home, workspace):
    install("cline/v2.18-anthropic", home)
    rename(home, {"claude-sonnet-4-6": MODEL, '"anthropic"': '"ollama"'})
    assert [call.model for call in scanned(workspace)] == ["gpt-5.4", "gpt-5.4", f"ollama/{MODEL}"]


@pytest.mark.parametrize("recording", ["codex/plain", "codex/v0.80-plain"])
@pytest.mark.parametrize(("theirs", "route"), [("oss", "ollama"), ("lmstudio", "lmstudio")])
def test_codex_names_the_route_of_a_thread(recording, theirs, route, home, workspace):
    expected = install(recording, home)
    rename(home, {'":"openai"': f'":"{theirs}"'})
    assert {call.model for call in scanned(workspace)} == {f"{route}/{call['model']}" for call in expected["calls"]}


def test_goose_names_the_route_of_each_answer_and_else_of_the_session(home, workspace):
    install("goose/plain", home)
    with closing(sqlite3.connect(home / ".local/share/goose/sessions/sessions.db", isolation_level=None)) as store:
        store.execute("update sessions set provider_name = 'ollama'")
        last = "select max(id) from messages where role = 'assistant'"
        store.execute(f"update messages set metadata_json = '{{}}' where id = ({last})")
    assert sorted(call.model for call in scanned(workspace)) == ["gpt-4.1"] * 3 + ["ollama/gpt-4.1"]


def test_the_route_is_no_part_of_a_calls_key(home, workspace):
    expected = install("opencode/plain", home)
    scanned(workspace)
    install("opencode/plain", home, "copy")
    rename(home / "copy", {'"mock"': '"ollama"'})
    (home / "copy/opencode.db").rename(home / expected["place"] / "opencode-beta.db")
    assert totals_of(scanned(workspace)) == expected["totals"]


@pytest.mark.parametrize(
    ("route", "model", "name"),
    [
        ("my-ollama", "qwen3", "my-ollama/qwen3"),
        ("vllm2", "Qwen/Qwen3", "vllm2/Qwen/Qwen3"),
        ("local", "gpt-oss-20b", "local/gpt-oss-20b"),
        ("local", "gpt-5.4", "gpt-5.4"),
        ("ollama", "ollama/qwen3", "ollama/qwen3"),
        ("ollama", "glm-4.7:cloud", "glm-4.7:cloud"),
        ("ollama-cloud", "glm-4.7", "glm-4.7"),
        ("openrouter", "qwen/qwen3", "qwen/qwen3"),
        ("ollama", "", ""),
    ],
)
def test_only_a_local_route_is_kept(route, model, name):
    assert with_route(route, model) == name


def test_an_address_is_local_by_its_host_or_a_local_servers_port():
    local = ["http://localhost:8080/v1", "http://[::1]:8000", "http://box:11434/v1", "http://box:1234"]
    hosted = ["https://ollama.com/v1", "https://localhost.example.com/v1", "http://box:12345/v1", ""]
    assert [route_at(address) for address in (*local, *hosted)] == ["local"] * 4 + [""] * 4
