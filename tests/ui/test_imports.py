import tomllib
from pathlib import Path

import grimp


def test_the_dashboards_layers_also_hold_for_imports_of_types():
    """The import linter leaves those out, and a circle once hid among them."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    contracts = project["tool"]["importlinter"]["contracts"]
    (layers,) = (one["layers"] for one in contracts if one.get("containers") == ["adeusage_tui.ui"])
    graph = grimp.build_graph("adeusage_tui", cache_dir=None)
    siblings = [set(layer.split(" | ")) for layer in layers]
    assert graph.find_illegal_dependencies_for_layers(siblings, {"adeusage_tui.ui"}) == set()
