import random
from dataclasses import dataclass
from operator import attrgetter

import pytest

from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.row_order import RowOrder, Search
from adeusage_tui.ui.widgets.steady_order import SteadyOrder


@dataclass(eq=False)
class Node:
    name: str
    cost: int | None
    children: list


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("search", [None, Search("1", lambda node: "1" in node.name)])
def test_moving_the_new_trees_gives_the_order_of_sorting_them_all(descending, search):
    chance, trees = random.Random(3), {}
    by, key, children = Column("cost", "Cost", attrgetter("cost")), attrgetter("name"), attrgetter("children")
    steady, plain = SteadyOrder(key, children), RowOrder(key, children)
    steady.unfolded = plain.unfolded = {"t2", "t5", "t13"}
    for _ in range(150):
        name = f"t{chance.randrange(15)}"
        beneath = [Node(f"{name}.{number}", number, []) for number in range(chance.randrange(3))]
        trees[name] = Node(name, None if name == "t7" else chance.randrange(10**9), beneath)
        trees.pop(f"t{chance.randrange(40)}", None)
        for order in (steady, plain):
            order.arrange(list(trees.values()), by, descending, search)
        assert (steady.rows, steady.depths, steady.tops) == (plain.rows, plain.depths, plain.tops)
