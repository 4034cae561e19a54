"""Write the gallery in docs/templates.md from the library's previews: `python scripts/build_gallery.py`."""

from __future__ import annotations

from itertools import groupby
from math import ceil
from typing import Any

import bpy
import numpy as np
from e3d.e3d_addon.library.groups import LIBRARY, title
from e3d.solver.catalogue import CATALOGUE, FREE_FORMS
from PIL import Image, ImageDraw

PAGE = LIBRARY.parent / "docs" / "templates.md"
MARK = "<!-- scripts/build_gallery.py writes the rest of this page. -->"
COLUMNS, CELL_WIDTH, CELL_HEIGHT = 5, 176, 192


def main() -> None:
    with bpy.data.libraries.load(str(LIBRARY), assets_only=True) as (present, wanted):
        wanted.node_groups = present.node_groups
    lines = [PAGE.read_text().partition(MARK)[0] + MARK]
    for family, group in groupby((CATALOGUE | FREE_FORMS).values(), key=lambda entry: entry.family):
        entries = list(group)
        picture = f"gallery/{family.lower().replace(' ', '-')}.png"
        (PAGE.parent / picture).parent.mkdir(exist_ok=True)
        sheet([entry.id for entry in entries]).quantize(dither=Image.Dither.NONE).save(PAGE.parent / picture)
        lines += ["", f"### {family}", "", f"![{family}]({picture})", ""]
        lines += ["| Template | Shape | Dimensions |", "|---|---|---|", *map(row, entries)]
    PAGE.write_text("\n".join(lines) + "\n")


def row(entry: Any) -> str:
    return f"| `{entry.id}` | {entry.description} | {', '.join(d.name for d in entry.dimensions) or 'none'} |"


def sheet(ids: list[str]) -> Image.Image:
    """The previews of these templates in rows, each over its id."""
    page = Image.new("RGB", (COLUMNS * CELL_WIDTH, ceil(len(ids) / COLUMNS) * CELL_HEIGHT), "white")
    for i, id in enumerate(ids):
        preview = bpy.data.node_groups[title(id)].preview
        picture = Image.frombytes("RGBA", preview.image_size[:], np.array(preview.image_pixels, np.int32).tobytes())
        picture = picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        middle, top = i % COLUMNS * CELL_WIDTH + CELL_WIDTH // 2, i // COLUMNS * CELL_HEIGHT
        page.paste(picture, (middle - picture.width // 2, top), picture)
        ImageDraw.Draw(page).text((middle, top + picture.height), id, fill="#333", anchor="ma", font_size=14)
    return page


if __name__ == "__main__":
    main()
