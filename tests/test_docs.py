"""Runs the examples of the manual."""

import re
import shlex
from pathlib import Path

import pytest

from adeusage_tui.cli.main import main
from adeusage_tui.config.load import load_config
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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
