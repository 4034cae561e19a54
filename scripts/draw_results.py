"""Make the README's pictures of results: drawings of kinds that are held out of training, and a storyboard panel.

uv run --group train scripts/draw_results.py
"""

from __future__ import annotations

import io
from pathlib import Path

import draw_panels
import numpy as np
from e3d import E3DError, reconstruct
from e3d.formats import preview
from PIL import Image, ImageDraw
from training.kinds import HELD_OUT
from training.trials import Trial

SEED = 2027  # used for nothing else. Every drawing is shown, whatever comes of it.
WIDTH, HEIGHT, CAPTION = 570, 190, 24  # of a result, in pixels
IMAGES = Path(__file__).parents[1] / "docs" / "images"


def result_of(kind: str, rng: np.random.Generator) -> Image.Image:
    sketch, tile = Trial.of(kind, rng).sketch, Image.new("RGB", (WIDTH, HEIGHT + CAPTION), "white")
    try:
        model = reconstruct(sketch)
    except E3DError:
        verdict = "refused"
    else:
        verdict = f"confidence {model.confidence:.2f}"
        tile.paste(Image.open(io.BytesIO(preview.png(sketch, model))).resize((WIDTH, HEIGHT)), (0, CAPTION))
    ImageDraw.Draw(tile).text((12, 6), f"{kind.capitalize()}: {verdict}", "black", font_size=15)
    return tile


def main() -> None:
    rng, sheet = np.random.default_rng(SEED), Image.new("RGB", (2 * WIDTH, len(HELD_OUT) // 2 * (HEIGHT + CAPTION)))
    for i, kind in enumerate(HELD_OUT):
        sheet.paste(result_of(kind, rng), (i % 2 * WIDTH, i // 2 * (HEIGHT + CAPTION)))
    sheet.quantize(128).save(IMAGES / "results.png", optimize=True)
    panel = draw_panels.sketch_of("warehouse")
    Image.open(io.BytesIO(preview.png(panel, reconstruct(panel)))).quantize(128).save(
        IMAGES / "shot.png", optimize=True
    )


if __name__ == "__main__":
    main()
