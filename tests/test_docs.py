"""Runs the examples of the manual, and holds its links and lists to the product."""

import json
import re
import shlex
from pathlib import Path

import msgspec
import pytest

from adeusage_tui.cli.main import main
from adeusage_tui.cli.parser import COMMANDS
from adeusage_tui.config.load import load_config
from adeusage_tui.config.settings import Config
from adeusage_tui.contracts.schemas import OUTPUTS
from tests.support import install, write_config

TOP = Path(__file__).parent.parent
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    pages = {page.name: pattern.findall(page.read_text(encoding="utf-8")) for page in PAGES}
    return [pytest.param(found, id=name) for name, found in pages.items() if found]


@pytest.fixture
def history(home, places, monkeypatch):
    for recording in ("claude/subagent", "codex/plain"):
        install(recording, home)
    install("claude/plain", home, ".claude-work")
    write_config(places, '[[accounts]]\nid = "work"\nkind = "claude"\nfolder = "~/.claude-work"')
    monkeypatch.chdir(home)


@pytest.mark.parametrize(
    "page", [page for page in blocks("sh") if re.search("(?m)^adeusage ", "".join(page.values[0]))]
)
def test_commands_succeed(page, history, capsys):
    for line in re.findall(r"(?m)^adeusage (.*)", "".join(page)):
        words = shlex.split(re.split(r" [|>] ", line)[0], comments=True)
        assert main(words) == 0, f"{line}: {capsys.readouterr().err}"


@pytest.mark.parametrize("page", blocks("python"))
def test_python_examples_run(page, history):
    names = {}
    for example in page:
        exec(example, names)


@pytest.mark.parametrize("page", blocks("toml"))
def test_config_examples_load(page, places):
    for example in page:
        write_config(places, example)
        assert load_config(places.config_file) != load_config(places.config_dir / "none")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_there(file, anchor):
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not is_there(*link)] == []


def unnamed(page, names):
    """The names that start no code span of the page."""
    text = (TOP / "docs" / page).read_text(encoding="utf-8")
    assert names
    return [name for name in names if not re.search(rf"`\[*{re.escape(name)}\b", text)]


def test_the_readme_lists_every_page():
    contents = PAGES[0].read_text(encoding="utf-8").partition("## Manual")[2]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in contents] == []


def test_every_command_and_config_key_is_in_the_manual():
    keys = [key for section in msgspec.json.schema(Config)["$defs"].values() for key in section["properties"]]
    assert unnamed("commands.md", COMMANDS) + unnamed("config.md", keys) == []


def test_the_architecture_names_every_package_and_table(workspace):
    packages = [path.parent.name for path in TOP.glob("adeusage_tui/*/__init__.py")]
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    tables = workspace.ask(lambda view: [name for (name,) in view.db.execute(query)])
    assert unnamed("architecture.md", packages) + unnamed("architecture.md", tables) == []


@pytest.mark.parametrize("command", OUTPUTS)
def test_schema_describes_every_field(command, cli):
    schema = json.loads(cli("schema", command))
    shapes = {command: schema, **schema["$defs"]}
    fields = {
        f"{name}.{key}": one for name, shape in shapes.items() for key, one in shape.get("properties", {}).items()
    }
    assert fields
    assert [name for name, field in fields.items() if not field.get("description")] == []
