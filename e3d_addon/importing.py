"""Files and image empties as Grease Pencil sketches that the artist can correct."""

from __future__ import annotations

import io
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

from ..formats import read_sketch
from ..solver.core.world import DEFAULT_DISTANCE, MODEL_SIZE
from ..solver.errors import E3DError
from ..solver.model import Camera
from ..solver.sketch import Sketch
from .document import lined_up_pencil, own_frame
from .layers import STORED_VIEW
from .reading.viewpoint import FRONT, Viewpoint, store
from .scene.pencil import draw, new_pencil

PAGE_STEP = 4.0  # files that are imported together stand this many page widths apart, which leaves room for parts


def import_sketch(path: Path, scene: bpy.types.Scene, place: int = 0) -> bpy.types.Object:
    """A page that stands at the 3D cursor and faces the front. A file that gives its camera stands in front of that."""
    sketch = read_sketch(path)
    strokes, known = sketch.as_strokes(), sketch.camera
    if known and known.view_from_world is not None:
        camera = Camera(
            known.projection, known.view_from_world, known.scale, known.centre, known.focal, frame=sketch.frame
        )
        return lined_up_pencil(path.stem, scene.collection, strokes, camera, DEFAULT_DISTANCE, known.ground)[0]
    points = np.concatenate([stroke.points for stroke in strokes])
    low, high = points.min(0), points.max(0)
    if (high == low).all():
        raise E3DError("the drawing is a single dot")
    size = MODEL_SIZE / scene.unit_settings.scale_length
    scale, middle = size / (high - low).max(), (low + high) / 2
    offset = (place * PAGE_STEP * size, 0, scale * (high - low)[1] / 2)
    page = np.array(Matrix.Translation(np.add(scene.cursor.location, offset))) @ FRONT.T
    pencil = new_pencil(path.stem, scene.collection, page)
    draw(pencil, [replace(stroke, points=(stroke.points - middle) * scale) for stroke in strokes])
    eye = np.eye(4)
    eye[2, 3] = 2 * size
    if known and known.focal:
        eye[:3, 3] = scale * np.array([*(known.centre - middle), known.focal * known.scale])
    viewpoint = Viewpoint.at(page @ eye, bool(known and known.focal), in_world=False)
    x, y = middle + eye[:2, 3] / scale
    focal = eye[2, 3] if viewpoint.perspective else None
    camera = replace(viewpoint.camera, scale=1 / scale, centre=(x, y), focal=focal, frame=sketch.frame)
    store(pencil, replace(viewpoint, frame=own_frame(camera)), distance=2 * size)
    pencil[STORED_VIEW]["from_file"] = True
    if sketch.view:
        pencil[STORED_VIEW]["flat"] = sketch.view
    return pencil


def trace_image(empty: bpy.types.Object, scene: bpy.types.Scene) -> bpy.types.Object:
    """The lines of an image empty's picture, as a sketch that lies on it."""
    image = empty.data
    strokes, pixels = _traced(image).strokes, np.array(image.size)
    if not strokes:
        raise E3DError(f'no lines were found in "{image.name}"')
    shown = pixels * image.display_aspect
    extent = empty.empty_display_size * shown / shown.max()
    pencil = new_pencil(Path(image.name).stem, scene.collection, np.array(empty.matrix_world))
    draw(pencil, [replace(s, points=(s.points / pixels + empty.empty_image_offset) * extent) for s in strokes])
    return pencil


def _traced(image: bpy.types.Image) -> Sketch:
    """From the pixels that Blender shows, so it works for any image: packed, painted on, or in any format."""
    from PIL import Image

    from ..formats import limits
    from ..formats.picture import read

    width, height = image.size
    if not width:
        raise E3DError(f'the picture "{image.name}" cannot be loaded: is its file missing?')
    limits.PIXELS.check(width * height)
    values = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(values.ravel())
    np.clip(values, 0, 1, out=values)
    if image.is_float:
        values **= 1 / 2.2
    values *= 255
    encoded = io.BytesIO()
    Image.fromarray(values[::-1].astype(np.uint8).squeeze()).save(encoded, "PNG", compress_level=0)
    return read(encoded.getvalue())
