import json
import re
import sys
from pathlib import Path
from types import ModuleType

from adeusage_tui.sources.registry import SOURCES
from tests.sources.others import append, scanned


def test_the_reader_in_the_docs_reads_its_sample_line(home, open_workspace, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/adding-a-cli.md").read_text(encoding="utf-8")
    declaration, reader = ModuleType("acme"), ModuleType("reader")
    for module, code in zip((declaration, reader), re.findall(r"```python\n(.*?)```", page, re.DOTALL), strict=True):
        exec(code, vars(module))
    monkeypatch.setitem(sys.modules, "adeusage_tui.sources.acme.reader", reader)
    monkeypatch.setitem(SOURCES, "acme", declaration.SOURCE)
    append(home / ".acme/sessions/s.jsonl", {"type": "question"}, json.loads(re.search("`({.*})`", page)[1]))
    (call,) = scanned(open_workspace())
    assert (call.task, call.prompt, call.input, call.cache_read, call.output) == ("acme:s", 1, 80, 20, 30)
