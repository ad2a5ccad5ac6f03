"""Makes the pictures in screenshots/ from the demo's data. Needs the font DejaVu Sans Mono.

python -m scripts.screenshots
"""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import resvg_py
from rich.cells import cell_len
from rich.segment import Segment
from textual.app import App

from adeusage_tui.demo.workspace import demo_workspace
from adeusage_tui.workspace import Overrides
from tests.ui.driving import opened, press, screen_strips

NOW = int(datetime(2026, 12, 17, 14, 40, tzinfo=UTC).timestamp()) * 1000
SHOTS = {
    "usage": ("usage", (140, 36), ()),
    "usage-large": ("usage", (200, 50), ()),
    "limits": ("limits", (140, 40), ()),
    "tasks": ("tasks", (140, 36), ("space",)),
    "task": ("tasks", (140, 36), ("enter",)),
    "savings": ("savings", (140, 36), ()),
    "overview": ("overview", (60, 15), ()),
}
CELL_WIDTH, CELL_HEIGHT = 9, 18
# A terminal draws these to fill their cell, where a font leaves seams: left, top, right and bottom, in eighths.
_BLOCKS = {
    **{sign: (0, 7 - at, 8, 8) for at, sign in enumerate("▁▂▃▄▅▆▇█")},
    **{sign: (0, 0, 1 + at, 8) for at, sign in enumerate("▏▎▍▌▋▊▉")},
}


def svg_of(app: App[None]) -> str:
    strips = screen_strips(app)
    shapes = [shape for y, strip in enumerate(strips) for shape in _shapes(app, strip, y * CELL_HEIGHT)]
    size = f'width="{app.size.width * CELL_WIDTH}" height="{app.size.height * CELL_HEIGHT}"'
    font = 'font-family="DejaVu Sans Mono" font-size="15"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>{"".join(shapes)}</svg>'


def png_of(svg: str) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=svg))


def _shapes(app: App[None], segments: list[Segment], top: int) -> Iterator[str]:
    def rectangle(x: float, y: float, width: float, height: float, fill: str) -> str:
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}" shape-rendering="crispEdges"/>'

    left, theme, signs = 0, app.ansi_theme, []
    for text, style, _ in segments:
        ink = (style.color.get_truecolor(theme) if style.color else theme.foreground_color).hex
        ground = (style.bgcolor.get_truecolor(theme, False) if style.bgcolor else theme.background_color).hex
        ink, ground = (ground, ink) if style.reverse else (ink, ground)
        yield rectangle(left, top, cell_len(text) * CELL_WIDTH, CELL_HEIGHT, ground)
        look = ' font-weight="bold"' * bool(style.bold) + ' opacity="0.6"' * bool(style.dim)
        for sign in text:
            if sign in _BLOCKS:
                _, above, right, _ = (eighths / 8 for eighths in _BLOCKS[sign])
                yield rectangle(left, top + above * CELL_HEIGHT, right * CELL_WIDTH, (1 - above) * CELL_HEIGHT, ink)
            elif sign != " ":
                signs.append(f'<text x="{left}" y="{top + 14}" fill="{ink}"{look}>{escape(sign)}</text>')
            left += cell_len(sign) * CELL_WIDTH
    yield from signs


async def main() -> None:
    folder = Path(__file__).parent.parent / "screenshots"
    with TemporaryDirectory() as home, closing(demo_workspace(Path(home), lambda: NOW, Overrides("UTC"))) as workspace:
        for name, (page, size, keys) in SHOTS.items():
            async with opened(workspace, page, size, "30d") as pilot:
                await press(pilot, *keys)
                (folder / f"{name}.png").write_bytes(png_of(svg_of(pilot.app)))


if __name__ == "__main__":
    asyncio.run(main())
