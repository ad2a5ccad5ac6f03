import json
import shutil

import pytest
from rich.cells import cell_len

from adeusage_tui.contracts.doctor import Doctor
from adeusage_tui.core.rows import Call, Root
from adeusage_tui.ledger.accounts import name_machine
from adeusage_tui.pricing.stored import attempt_file, prices_file
from adeusage_tui.reports.health.doctor import checkup
from adeusage_tui.text.doctor import config_to_paste, sections_of
from tests.lines import answer, append
from tests.support import add_calls, install, write_config
from tests.systems import native

AT = 1_790_000_000_000
CALL_LOG = '[[call_logs]]\nprovider = "bot"\nfolder = "~/calls"\n'


def log_calls(places, *models):
    (places.home / "calls").mkdir()
    lines = [{"at": AT + n, "model": model, "session": "s", "input": 10**6} for n, model in enumerate(models)]
    (places.home / "calls/a.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    write_config(places, CALL_LOG)


def roots_of(cli):
    return {root["account"]: root for root in cli("doctor", "--json")["roots"]}


def calls_in(expected):
    return sum(call["in_transcript"] for call in expected["calls"])


def test_an_empty_home_lists_where_it_looked_and_where_our_files_are(cli, places):
    report = cli("doctor", "--json")
    assert {root["status"] for root in report["roots"]} == {"missing"}
    assert report["roots"][0]["message"] == native(f"{places.home}/.claude/projects does not exist")
    assert (report["paths"]["config"], report["paths"]["ledger"]) == (str(places.config_file), str(places.ledger_file))
    assert (report["problems"], report["hasConfig"], report["pricing"]["offline"]) == ([], False, True)


def test_each_root_has_its_files_and_calls_and_the_json_meets_the_contract(cli, places):
    claude, grok = install("claude/plain", places.home), install("grok/plain", places.home)
    install("claude/plain", places.home, ".claude-work")
    log_calls(places, "acme-1", "gpt-5.3-codex-spark")
    write_config(places, f'currency = "EUR"\nexchange_rate = 0.5\nsync_folder = "~/sync"\n{CALL_LOG}')
    with (places.home / "calls/a.jsonl").open("a") as file:
        file.write("{broken\n")
    report = cli("doctor", "--json")
    assert Doctor.model_validate(report).model_dump() == report
    roots = {root["account"]: root for root in report["roots"]}
    assert [roots["claude"][key] for key in ("status", "files", "calls", "summedCalls")] == [
        "ok",
        1,
        calls_in(claude),
        0,
    ]
    assert roots["grok"]["calls"] == calls_in(grok) >= roots["grok"]["summedCalls"] > 0
    assert roots["bot"]["lastCallAt"] == AT + 1
    assert [(model["model"], model["pricedAs"]) for model in report["estimated"]] == [
        ("gpt-5.3-codex-spark", "gpt-5.3-codex")
    ]
    assert (report["rate"]["rate"], len(report["backups"])) == (0.5, 1)
    text = cli("doctor")
    assert all(native(words) in text for words in ("only as sums", "$1 = 0.5 EUR", "~/sync", "~/calls/a.jsonl:3"))
    assert "CANARY" not in text + json.dumps(report)


def test_skipped_lines_are_all_counted_and_named_by_file_and_line_but_never_quoted(cli, places):
    log_calls(places, "gpt-5.4")
    with (places.home / "calls/a.jsonl").open("a") as file:
        file.write('{"model": "CANARY\n' * 150)
    report, text = cli("doctor", "--json"), cli("doctor")
    assert report["skippedLines"] == 150
    assert [(skip["path"], skip["line"]) for skip in report["skipped"][:2]] == [
        (str(places.home / "calls/a.jsonl"), line) for line in (2, 3)
    ]
    assert "and 141 more" in text
    assert "CANARY" not in text + json.dumps(report)


def test_new_files_without_calls_are_flagged_as_a_changed_format(cli, places):
    folder = places.home / ".claude/projects/shop"
    folder.mkdir(parents=True)
    (folder / "a.jsonl").write_text('{"type": "answer-v2", "tokens": 5}\n' * 200)
    assert roots_of(cli)["claude"]["filesWithoutCalls"] == 1
    assert "the format may have changed" in cli("doctor")


def test_an_unreadable_root_fails_with_its_cause(cli, places):
    (places.home / ".claude").mkdir()
    (places.home / ".claude/projects").symlink_to("projects")
    root = roots_of(cli)["claude"]
    assert root["status"] == "failed"
    assert root["message"] in cli("doctor")


def test_a_folder_that_the_config_names_in_vain_needs_attention(cli, places):
    write_config(places, f'{CALL_LOG}[[accounts]]\nid = "job"\nkind = "claude"\nfolder = "~/jbo"\n')
    assert cli("doctor", "--json")["problems"] == [
        f"the config names {places.home / name}, which does not exist" for name in ("jbo", "calls")
    ]


def test_the_pasted_override_prices_the_model_whatever_its_name_holds(cli, places):
    names = ["Acme-1", "acme-1", 'a"\\[red]\x1b[2J\u2028模型']
    log_calls(places, *names)
    unpriced = cli("doctor", "--json")["unpriced"]
    assert [model["calls"] for model in unpriced] == [2, 1]
    assert all(line.isprintable() for line in cli("doctor").split("\n"))
    write_config(places, CALL_LOG + "".join(model["config"].replace("input = 0", "input = 2") for model in unpriced))
    assert cli("doctor", "--json")["unpriced"] == []
    assert [model["costUsd"] for model in cli("summary", "--period", "all", "--json")["models"]] == [2, 2, 2]


def test_a_second_login_is_suggested_until_it_is_named(cli, places):
    expected = install("claude/plain", places.home, ".claude-work")
    install("codex/plain", places.home, ".codex2")
    (places.home / ".claude-empty/projects").mkdir(parents=True)
    (places.home / ".claude-work-link").symlink_to(".claude-work")
    (places.home / ".claude.json").touch()
    suggestions = cli("doctor", "--json")["suggestions"]
    assert [each["path"] for each in suggestions] == [str(places.home / name) for name in (".claude-work", ".codex2")]
    write_config(places, "".join(each["config"] for each in suggestions))
    assert cli("doctor", "--json")["suggestions"] == []
    assert roots_of(cli)["claude-work"]["calls"] == calls_in(expected)


def test_a_default_folder_that_a_variable_hides_is_suggested(cli, places, monkeypatch):
    install("claude/plain", places.home)
    install("claude/subagent", places.home, "elsewhere")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(places.home / "elsewhere"))
    moved, hidden = cli("doctor", "--json")["suggestions"]
    assert "only while CLAUDE_CONFIG_DIR" in moved["reason"]
    assert "CLAUDE_CONFIG_DIR points elsewhere" in hidden["reason"]
    write_config(places, moved["config"] + hidden["config"])
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert {name for name, root in roots_of(cli).items() if root["status"] == "ok"} == {"claude", "claude-elsewhere"}


def test_history_of_a_removed_account_and_of_another_machine_is_listed(cli, places, open_workspace):
    expected = install("claude/plain", places.home, "job")
    write_config(places, '[[accounts]]\nid = "job"\nkind = "claude"\nfolder = "~/job"\n')
    cli("doctor")
    write_config(places, "")
    shutil.rmtree(places.home / "job")
    workspace = open_workspace()
    with workspace.writing() as db:
        name_machine(db, "abc", "server")
    add_calls(workspace, [Call(1, AT, "codex:s", "gpt-5.4", input=5, root=Root("abc", "codex", "/srv/.codex"))])
    kept, imported = cli("doctor", "--json")["roots"][-2:]
    assert (kept["status"], kept["account"], kept["calls"]) == ("kept", "job", calls_in(expected))
    assert (imported["status"], imported["machine"], imported["calls"]) == ("imported", "server", 1)


def test_a_failed_download_and_a_missing_rate_are_explained(cli, places):
    cli("doctor")
    attempt_file(prices_file(places)).write_text('{"at": 1, "failures": 1, "problem": "the server answered 404"}')
    text = cli("doctor", "--currency", "eur")
    assert "failed: the server answered 404" in text
    assert "no rate for EUR" in text


@pytest.mark.parametrize("width", [36, 60, 76, 200])
def test_a_narrow_layout_keeps_every_path_and_figure(places, open_workspace, width):
    log_calls(places, *["acme-1"] * 1234)
    workspace = open_workspace(clock=lambda: AT + 3_700_000)
    workspace.scan()
    report = workspace.ask(lambda view: checkup(view, [], True))
    (roots,) = (
        section for section in sections_of(report, places.home, width, all_roots=True) if section.name == "roots"
    )
    lines = ["".join(text for text, _ in line).rstrip() for line in roots.lines]
    assert all(
        native(words) in "\n".join(lines) for words in ("~/calls", "~/.local/share/opencode", "1,234", "1 h 1 min ago")
    )
    assert width < 60 or max(map(cell_len, lines)) <= width
    assert (
        config_to_paste(report)
        == '[prices."acme-1"]\ninput = 0   # dollars per million tokens; 0 means free\noutput = 0\n'
    )


def test_clis_that_the_user_lacks_take_one_line(cli, places):
    install("codex/plain", places.home)
    write_config(places, CALL_LOG)
    text = cli("doctor")
    assert all(native(words) in text for words in ("~/.codex", "~/calls", " other CLIs"))
    assert "gemini" not in text
    assert (native("~/.gemini") in text, native("~/.gemini") in cli("doctor", "--all")) == (False, True)


def test_a_dismissed_warning_stays_in_doctor_and_comes_back_only_for_a_new_line(cli, places):
    def warns():
        cli("summary")
        return "skipped" in cli.stderr

    def write(line):
        with (places.home / "calls/a.jsonl").open("a") as file:
            file.write(f"{line}\n")

    log_calls(places, "gpt-5.4")
    write("{broken")
    assert warns()
    cli("doctor", "--dismiss")
    write(json.dumps({"at": AT, "model": "gpt-5.4", "input": 1}))
    report = cli("doctor", "--json")
    assert (warns(), report["problems"], report["dismissed"]) == (False, ["1 line skipped"], ["1 line skipped"])
    assert native("calls/a.jsonl:2") in cli("doctor")
    cli("doctor", "--undismiss")
    assert warns()
    cli("doctor", "--dismiss")
    write("{broken too")
    assert warns()


def test_a_project_pattern_that_matches_nothing_is_named(cli, places):
    append(places.home, answer(1))
    write_config(places, '[[projects]]\nid = "acme"\nfolders = ["/code/sh*", "/srv/typo-*"]\n')
    assert cli("doctor", "--json")["unmatchedFolders"] == [{"project": "acme", "folder": "/srv/typo-*"}]
    assert "/srv/typo-*" in cli("doctor")


@pytest.mark.parametrize("name", ["grok", "gemini"])
def test_a_call_log_may_bear_the_name_of_a_cli(name, cli, places):
    log_calls(places, "grok-4.5")
    write_config(places, CALL_LOG.replace("bot", name))
    assert cli("summary", "--period", "all", "--json")["total"]["totals"]["calls"] == 1
    cli("limits", "--no-probe")


CUT_OUTPUT = b'{"type":"user","message":{"role":"user","content":"it said \\"usage\\":{'


@pytest.mark.parametrize(
    ("line", "warns"), [(CUT_OUTPUT + b"\n", False), (CUT_OUTPUT + answer(2), True), (answer(2)[:40] + b"\n", True)]
)
def test_a_damaged_line_is_always_counted_and_warns_only_if_it_may_have_held_a_call(line, warns, cli, home):
    append(home, answer(1), line)
    report = cli("doctor", "--json")
    assert (report["skippedLines"], bool(report["problems"])) == (1, warns)


def test_calls_whose_time_is_a_guess_are_listed(cli, workspace):
    add_calls(workspace, [Call(1, AT, "claude:s", "m", input=5)])
    assert "Approximate dates" not in cli("doctor")
    add_calls(workspace, [Call(n, AT + n, "claude:s", "m", input=5, approximate_date=True) for n in (2, 3)])
    assert [group["calls"] for group in cli("doctor", "--json")["approximateDates"]] == [2]
    assert "2 calls" in cli("doctor").partition("Approximate dates")[2]
