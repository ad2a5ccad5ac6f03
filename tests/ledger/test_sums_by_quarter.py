from adeusage_tui.core.money import UNITS_PER_USD
from adeusage_tui.core.rows import Call
from adeusage_tui.query.tally import total_of
from tests.lines import NOON
from tests.support import add_calls, write_config


def cost_usd(workspace):
    calls = [Call(key, NOON + key, "claude:s", "claude-sonnet-4-5", output=100_000) for key in (1, 2)]
    calls[0].charge = 7 * UNITS_PER_USD
    add_calls(workspace, calls)
    return workspace.ask(lambda view: total_of(view.all_cells()).cost) / UNITS_PER_USD


def test_a_charge_does_not_stand_in_for_the_price_of_an_uncharged_call_beside_it(workspace):
    assert cost_usd(workspace) == 7 + 1.5  # output is listed at $15 a million


def test_the_users_own_price_outranks_the_vendors_charge(places, open_workspace):
    write_config(places, '[prices."claude-sonnet-4-5"]\ninput = 1\noutput = 10\n')
    assert cost_usd(open_workspace(places)) == 1 + 1
