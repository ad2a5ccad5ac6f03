"""Deprecated."""

from adeusage_tui.text.doctor import Emphasis
from adeusage_tui.text.doctor import Section as Section
from adeusage_tui.text.doctor import config_to_paste as config_to_paste
from adeusage_tui.text.doctor import sections_of as sections_of

Tone = Emphasis
