import json
import os
import re
from collections import Counter
from decimal import Decimal
from importlib.resources import files

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adeusage_tui.config import settings
from adeusage_tui.config.load import MOST_BYTES, load_config, parse_config
from adeusage_tui.config.settings import AccountConfig, Config, PriceOverride
from adeusage_tui.core.errors import InputError

STARTER = files("adeusage_tui.config").joinpath("starter.toml").read_text(encoding="utf-8")
FULL = re.sub(r"(?m)^# ", "", STARTER)
ACCOUNT = '[[accounts]]\nid = "work"\nkind = "claude"\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_config(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert message.isprintable()
    return message.removeprefix(f"{path}: ")


def test_no_file_and_the_starting_file_both_give_the_defaults(path):
    assert load_config(path) == parse_config(STARTER) == Config()


def test_the_starting_file_loads_once_uncommented_and_names_every_key():
    assert parse_config(FULL).accounts[0].folder == "~/.claude-work"
    sections = set(settings.Section.__subclasses__()) - {settings.ScopedBudget}  # which repeats the keys of [budgets]
    unnamed = Counter(key for section in sections for key in section.__struct_encode_fields__)
    assert not unnamed - Counter(re.findall(r"(?m)^\[*(?:budgets\.)?(\w+)", FULL))


@pytest.mark.parametrize("saved", ["\ufeff" + FULL, FULL.replace("\n", "\r\n"), FULL.replace("\n", " \r\r").rstrip()])
def test_however_the_file_was_saved_it_reads_the_same(path, saved):
    path.write_bytes(saved.encode())
    assert load_config(path) == parse_config(FULL)


def test_values_are_brought_to_one_spelling():
    config = parse_config(
        """
        time_zone = " america/new york"
        currency = "eur"
        exchange_rate = "0.9"
        sync_folder = "$HOME/Sync/übung"
        [accounts]
        id = " work "
        kind = "Claude"
        color = "#F80"
        folder = 'C:\\Users\\tom\\.claude'
        [prices.gpt-5.4]
        input = 0.1
        output = 2
        """
    )
    assert (config.time_zone, config.currency, config.exchange_rate) == ("America/New_York", "EUR", 0.9)
    assert config.sync_folder == "~/Sync/übung"
    assert config.accounts == (AccountConfig("work", "claude", r"C:\Users\tom\.claude", color="#ff8800"),)
    assert config.prices == {"gpt-5.4": PriceOverride(Decimal("0.1"), Decimal(2))}


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        (["Friday", "MON", "tues", "Mon."], "mon tue fri"),
        ("Mon – Fri", "mon tue wed thu fri"),
        ("weekdays", "mon tue wed thu fri"),
        ("sun to thu", "mon tue wed thu sun"),
        (["mo, we", "fr-sa"], "mon wed fri sat"),
    ],
)
def test_working_days(typed, days):
    assert parse_config(f"limits.working_days = {json.dumps(typed)}").limits.working_days == tuple(days.split())


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("9-17", "09:00-17:00"),
        ("9:00 – 17:30", "09:00-17:30"),
        ("09.00-17.30", "09:00-17:30"),
        ("0900-1730", "09:00-17:30"),
        ("9am to 5:30 PM", "09:00-17:30"),
        ("9-5pm", "09:00-17:00"),
        ("12pm-12am", "12:00-24:00"),
        ("22:00-06:00", "22:00-06:00"),
    ],
)
def test_working_hours(typed, hours):
    assert parse_config(f'limits.working_hours = "{typed}"').limits.working_hours == hours


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timezone = "UTC"', "unknown key timezone; did you mean time_zone?"),
        ('Currency = "EUR"', "unknown key Currency; did you mean currency?"),
        (ACCOUNT + 'colour = "red"', "unknown key accounts[1].colour; did you mean color?"),
        ('[limits]\ncurrency = "EUR"', "unknown key limits.currency; move it above the first [section]"),
        ("daily = 5", "unknown key daily; it belongs under budgets"),
        ("[budgets]\nzzz = 5", "unknown key budgets.zzz; the keys here are daily, weekly"),
        ('time_zone = "Europe/Berln"', "time_zone = \"Europe/Berln\": unknown time zone 'Europe/Berln'; did you mean"),
        ('currency = "euro"', 'currency = "euro": unknown currency'),
        ('offline = "maybe"', 'offline = "maybe": expected true or false'),
        ("exchange_rate = inf", "exchange_rate = inf: expected a number above 0"),
        ("budgets.daily = nan", "budgets.daily = nan: expected a number above 0"),
        ("budgets.billing_day = 45", "budgets.billing_day = 45: expected a whole number from 1 to 31"),
        ("alerts.thresholds = [70, 0.9]", "alerts.thresholds[2] = 0.9: expected a whole percentage"),
        ("limits = 3", "limits = 3: expected a table"),
        ('[[accounts]]\nid = "work"', "accounts[1].kind is missing"),
        (ACCOUNT + ACCOUNT.replace("work", "Work"), 'accounts has the id "Work" twice'),
        (ACCOUNT + 'color = "[bold]"', 'accounts[1].color = "[bold]": expected a colour'),
        (ACCOUNT + 'folder = " "', 'accounts[1].folder = " ": it is empty'),
        (ACCOUNT + 'folder = "C:\\Users\\tom"', 'line 4, folder = "C:\\Users\\tom": a backslash in double quotes'),
        (ACCOUNT + 'folder = "C:\\temp\\new"', 'accounts[1].folder = "C:\\temp\\new": a backslash in double quotes'),
        ("prices.x = {input = -1, output = 1}", 'prices."x".input = -1: expected dollars from 0'),
        ("prices.x = {input = 1, output = nan}", 'prices."x".output = nan: expected dollars from 0'),
        ("prices.x = {input = 3e-6, output = 1}", 'prices."x".input = 3e-06: this looks like the price of one token'),
        ("prices.x = {input = 1}", 'prices."x".output is missing'),
        ("prices.x = {input = 1, output = 1}\nprices.X = {input = 1, output = 1}", 'prices has the model "X" twice'),
        ("[prices.acme/x]", "line 1, [prices.acme/x]: put the model's name in quotes"),
        ('limits.working_days = ["t"]', "limits.working_days = [\"t\"]: 't' is no day"),
        ('limits.working_hours = "9-5"', 'limits.working_hours = "9-5": it could mean morning or afternoon'),
        ('limits.working_hours = "1-5pm"', 'limits.working_hours = "1-5pm": it could mean morning or afternoon'),
        ('limits.working_hours = "9-25"', "limits.working_hours = \"9-25\": '25' is no time of day"),
        ("currency = EUR", "line 1, currency = EUR: put text in quotes"),
        ("currency = “EUR”", "line 1, currency = “EUR”: use straight quotes"),
        ("offline = True", "line 1, offline = True: write true and false in lower case"),
        ("offline =\u00a0true", "line 1, offline = true: replace the no-break space"),
        ("exchange_rate = 0,92", "line 1, exchange_rate = 0,92: write a number with a decimal point"),
        ("budgets.daily = $5", "line 1, budgets.daily = $5: write the number alone"),
        ("titles = true\ntitles = false\n", "line 2, titles = false: this is set twice"),
        ('"\\u001b[2J" = 1', "unknown key \ufffd[2J"),
        pytest.param("a = " + "[" * 5000, "it is nested too deeply", id="deep"),
        pytest.param("#" * (MOST_BYTES + 1), "expected a plain file of at most 1 MiB", id="large"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(path, text, message):
    path.write_text(text, encoding="utf-8")
    assert refusal(path).startswith(message)


def test_other_encodings_are_refused(path):
    path.write_text('currency = "EUR"', encoding="utf-16")
    assert "not UTF-8" in refusal(path)


def test_a_pipe_is_refused(path):
    os.mkfifo(path)
    assert "plain file" in refusal(path)


SCALARS = st.one_of(
    st.text().map(lambda text: json.dumps(text, ensure_ascii=False)),
    st.from_regex(r'"[0-9]{1,4}[:.h]?[0-9]{0,2}(am|pm)? ?- ?[0-9]{1,4}(am|pm)?"', fullmatch=True),
    st.floats().map(str),
    st.integers().map(str),
    st.sampled_from(
        ["true", "2026-01-01", "09:00:00", "{}", "{a = {}}", '"null"', '"sNaN"', '"1e999999999"', '"../x"']
    ),
    st.text(max_size=8),
)
LINES = [line for line in FULL.splitlines() if line and not line.startswith("#")]


@given(st.integers(0, len(LINES) - 1), SCALARS | st.lists(SCALARS).map(lambda items: f"[{', '.join(items)}]"))
def test_any_value_under_any_key_gives_a_sound_config_or_a_message(line, value):
    lines = [*LINES[:line], f"{LINES[line].partition(' =')[0].strip('[]')} = {value}", *LINES[line + 1 :]]
    try:
        config = parse_config("\n".join(lines))
    except InputError as error:
        assert re.match(r"line \d+|unknown key|\S+.* (=|is missing|has)", str(error))
    else:
        assert msgspec.json.decode(msgspec.json.encode(config), type=Config) == config
