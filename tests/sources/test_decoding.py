import pytest
from msgspec import DecodeError
from msgspec.json import Decoder

from adeusage_tui.sources.kit.records import decode_line

TEXTS = Decoder(list[str])


def test_only_broken_characters_are_replaced():
    line = rb'["a\ud83d", "\uDE00b", "\ud83d\ude00", "C:\\ud83d", "caf' + b'\xe9"]'
    assert decode_line(TEXTS, line) == ["a\ufffd", "\ufffdb", "😀", "C:\\ud83d", "caf\ufffd"]


def test_broken_json_stays_an_error():
    with pytest.raises(DecodeError):
        decode_line(TEXTS, b'["a')
