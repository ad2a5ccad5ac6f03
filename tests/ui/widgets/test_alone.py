"""Each widget in an app that has nothing else: no workspace, no pages."""

from contextlib import asynccontextmanager
from operator import itemgetter
from pathlib import Path

from textual.app import App

from adeusage_tui.reports.limits.planning import limits_answer
from adeusage_tui.ui.drawing.inks import SeriesInks
from adeusage_tui.ui.messages import Copy
from adeusage_tui.ui.pages.limits.cards import Cards
from adeusage_tui.ui.state import Mask
from adeusage_tui.ui.widgets.canvas import Canvas, FunctionCanvas
from adeusage_tui.ui.widgets.chart import BarChart, Plot, Series
from adeusage_tui.ui.widgets.columns import Column
from adeusage_tui.ui.widgets.filter_bar import FilterBar
from adeusage_tui.ui.widgets.header_bar import HeaderBar
from adeusage_tui.ui.widgets.table import Table
from tests.ui.driving import in_one_read, screen_text


class Bare(App):
    CSS_PATH = Path(__file__).parents[3] / "styles/frame.tcss"


@asynccontextmanager
async def alone(widget):
    """Gives the pilot, and a function that lists the messages of one kind that reached the app."""
    app, heard = Bare(), []

    def hear(message):
        heard.append(message)

    def posted(kind):
        return list({id(message): message for message in heard if isinstance(message, kind)}.values())

    async with app.run_test(size=(60, 10), message_hook=hear) as pilot:
        widget.styles.height = 10
        await app.mount(widget)
        widget.focus()
        await pilot.pause()
        yield pilot, posted


def fruit_table():
    columns = [Column("name", "Name", itemgetter(0), kind="name"), Column("count", "Count", itemgetter(1))]
    table = Table(columns, itemgetter(0), sort="-count")
    table.show([("plum", 1), ("sloe", 3), ("pear", 2)])
    return table


async def test_a_table_says_what_was_chosen_sorted_and_copied():
    async with alone(fruit_table()) as (pilot, posted):
        await pilot.press("down", "enter", "S", "C")
        assert [message.row for message in posted(Table.Chosen)] == [("pear", 2)]
        assert [message.table.sort for message in posted(Table.Sorted)] == ["count"]
        assert [message.text for message in posted(Copy)] == ["name,count\nplum,1\npear,2\nsloe,3\n"]


async def test_a_search_can_be_edited_kept_and_cleared():
    async with alone(table := fruit_table()) as (pilot, _):
        await pilot.press("slash", "e", "a", "home", "p")
        assert screen_text(pilot).splitlines()[-1].split() == ["/pea", "1", "of", "3"]
        await pilot.press("enter")
        assert (table.has_focus, table.shown) == (True, [("pear", 2)])
        await pilot.press("slash", "r")
        assert table.search == "pear"
        await pilot.press("escape")
        assert (table.has_focus, len(table.shown)) == (True, 3)


async def test_letters_in_the_same_read_as_the_slash_are_searched_for():
    async with alone(table := fruit_table()) as (pilot, posted):
        in_one_read(pilot, "slash", *"sloe")
        await pilot.pause(0.05)
        await pilot.pause()
        assert (table.shown, posted(Table.Sorted)) == ([("sloe", 3)], [])


async def test_a_chart_says_which_bar_was_chosen():
    chart = BarChart()
    chart.show(Plot([Series("cost", "accent", [1, 4, 2])], label="abc".__getitem__, axis="{:.0f}".format))
    async with alone(chart) as (pilot, posted):
        await pilot.press("left", "enter")
        assert screen_text(pilot).splitlines()[-1].split() == ["a", "b", "c"]
        assert [message.bars for message in posted(BarChart.Chosen)] == [range(1, 2)]


async def test_a_click_on_a_tab_or_a_filter_is_passed_on():
    header, bar = HeaderBar(("one", "two"), "live"), FilterBar()
    header.show("one", None)
    bar.show({"models": ["opus"]}, Mask())
    for widget, text, action in ((header, " 1 ", "show_page('two')"), (bar, "opus", "remove_filter('models')")):
        async with alone(widget) as (pilot, posted):
            await pilot.click(offset=(screen_text(pilot).index(text), 0))
            assert [message.action for message in posted(Canvas.Clicked)] == [action]


async def test_the_cards_say_which_gauge_the_cursor_is_on(plans):
    plans.read({0: 60})
    plans.read({0: 10}, "codex")
    cards = Cards(SeriesInks())
    cards.answer = plans.workspace.ask(lambda view: limits_answer(view, None, None))
    first, second = (row.gauge.key for card in cards.answer.cards for row in card.rows)
    cards.cursor = first
    async with alone(cards) as (pilot, posted):
        await pilot.press("down")
        assert ("60%" in screen_text(pilot), [message.key for message in posted(Cards.Moved)]) == (True, [second])


async def test_a_canvas_that_cannot_draw_says_so():
    async with alone(FunctionCanvas(lambda width, height: 1 / 0, "broken")) as (pilot, posted):
        await pilot.pause()
        assert {type(message.error) for message in posted(Canvas.Failed)} == {ZeroDivisionError}
