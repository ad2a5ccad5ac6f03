"""Makes the pictures in screenshots/ from the demo's data."""

import resvg_py


def png_of(app) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg_string=app.export_screenshot().replace("Fira Code", "DejaVu Sans Mono")))
