from adeusage_tui.ui.state import Mask


def test_the_mask_hides_a_machines_name_which_can_hold_its_persons():
    mask = Mask()
    mask.is_on = True
    assert [mask.of_filter("machines", "laptop (Ada)"), mask.of_filter("models", "opus")] == ["machine 1", "opus"]
