import asyncio
import json

import pytest

from tests.support import install, write_config
from tests.systems import native
from tests.ui.driving import opened, press, screen_text, settle

NOW = 1_798_300_000_000


@pytest.fixture
def troubled(places, open_workspace):
    """A home with a damaged line, a login that is not read and a model without a price."""
    install("claude/plain", places.home)
    install("claude/plain", places.home, ".claude-work")
    (places.home / ".claude/projects/secret-project").mkdir()
    (places.home / ".claude/projects/secret-project/a.jsonl").write_text('{"type":"assistant","message":{"usage":\n')
    (places.home / "calls").mkdir()
    call = {"at": NOW - 5000, "model": "[red]模型\x1b", "session": "s", "input": 5}
    (places.home / "calls/a.jsonl").write_text(json.dumps(call) + "\n")
    write_config(places, '[[call_logs]]\nprovider = "bot"\nfolder = "~/calls"\n')
    workspace = open_workspace(clock=lambda: NOW)
    workspace.scan()
    return workspace


@pytest.mark.parametrize("size", [(200, 50), (80, 24), (40, 10)])
async def test_paging_shows_all_of_the_report_uncut_and_escape_goes_back(troubled, size):
    async with opened(troubled, size=size) as pilot:
        await press(pilot, "i")
        pages = [screen_text(pilot)]
        while "Version" not in pages[-1] and len(pages) < 12:
            await press(pilot, "pagedown")
            pages.append(screen_text(pilot))
        text = "\n".join(pages)
        wanted = (
            "1 line skipped",
            "● ok",
            "other CLIs",
            json.dumps(native("~/.claude-work")),
            "[red]模型\ufffd",
            "bundled",
            "Version",
        )
        assert [words for words in wanted if words not in text] == []
        assert "…" not in text
        await press(pilot, "g")
        assert screen_text(pilot) == pages[0]
        await press(pilot, "escape")
        assert pilot.app.screen is pilot.app.frame


async def test_masking_hides_project_names_and_the_copied_config_mends_the_open_screen(troubled, places):
    async with opened(troubled, size=(200, 50)) as pilot:
        await press(pilot, "i")
        assert native("secret-project/a.jsonl:1") in screen_text(pilot)
        await press(pilot, "x", "c")
        assert "secret-project" not in screen_text(pilot)

        write_config(places, places.config_file.read_text() + pilot.app.clipboard)
        troubled.catch_up()
        pilot.app.notice_change()
        async with asyncio.timeout(30):
            while "Accounts to name" in screen_text(pilot):
                await settle(pilot)
        assert "Models without a price" not in screen_text(pilot)
        assert "claude-work" in screen_text(pilot)


async def test_a_dismissed_warning_leaves_the_pages_for_good(troubled):
    async with opened(troubled) as pilot:
        assert "1 line skipped" in screen_text(pilot)
        await press(pilot, "i", "d")
        assert "△ 1 line skipped" in screen_text(pilot)
        await press(pilot, "escape")
        assert "skipped" not in screen_text(pilot)
    async with opened(troubled) as pilot:
        assert "skipped" not in screen_text(pilot)
