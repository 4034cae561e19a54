"""The Grease Pencil sketches that E3D makes: a blank one to draw on, or one with a file's strokes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.core.arrays import Floats
from ...solver.detail.segments import joined
from ...solver.sketch import Role, Stroke
from ..reading.viewpoint import FRONT
from ..versions import grease_pencils

# Each role's layer, and the colour of its lines.
LAYERS: dict[Role, tuple[str, tuple[float, float, float] | None]] = {
    "guide": ("Guides", (0.25, 0.55, 0.9)),
    "link": ("Links", (0.9, 0.45, 0.05)),
    "hidden": ("Hidden", (0.45, 0.45, 0.45)),
    "line": ("Lines", None),
}
INK = "E3D Ink"
LINE_RADIUS = 0.002  # as a share of the drawing's size


def new_pencil(name: str, collection: bpy.types.Collection, world_from_page: Floats) -> bpy.types.Object:
    """A sketch with a layer for each role. Its page is its own XZ plane, as in Blender's 2D Animation template."""
    data = grease_pencils().new(name)
    data.materials.append(ink())
    scene = bpy.context.scene
    for role, (layer_name, _) in LAYERS.items():
        new_layer(data, role, layer_name, [min(scene.frame_start, scene.frame_current)])
    obj = bpy.data.objects.new(name, data)
    obj.matrix_basis, obj.show_in_front = Matrix(world_from_page @ FRONT), True
    collection.objects.link(obj)
    return obj


def new_layer(data: Any, role: Role, name: str, frames: Sequence[int]) -> Any:
    """The new active layer, with a blank drawing at each of the frames."""
    layer = data.layers.new(name, set_active=True)
    layer.use_lights = False
    for frame in frames:
        layer.frames.new(frame)
    if colour := LAYERS[role][1]:
        layer.tint_color, layer.tint_factor = colour, 1.0
    return layer


def draw(obj: bpy.types.Object, strokes: Sequence[Stroke]) -> list[int]:
    """Fill a new sketch with strokes, in its own units. Returns their numbers in the order that they are read back."""
    size = np.ptp(np.concatenate([stroke.points for stroke in strokes]), axis=0).max()
    order: list[int] = []
    for role, (name, _) in LAYERS.items():
        numbers = [i for i, stroke in enumerate(strokes) if stroke.role == role and len(stroke.points)]
        if numbers:
            lines = [np.insert(strokes[i].points, 1, 0, axis=1) for i in numbers]
            strengths = np.array([strokes[i].strength for i in numbers])
            fill(obj.data.layers[name].frames[0].drawing, lines, LINE_RADIUS * size, strengths)
        order += [i for i in numbers if role != "guide" and strokes[i].strength > 0]
    return order


def drawn_lines(data: Any) -> tuple[Floats, ...]:
    """The points (n, 3) of each stroke of Grease Pencil data, on all its layers and keyframes."""
    lines: list[Floats] = []
    for drawing in (frame.drawing for layer in data.layers for frame in layer.frames):
        if len(drawing.strokes):
            offsets = np.empty(len(drawing.curve_offsets), np.int32)
            drawing.curve_offsets.foreach_get("value", offsets)
            points = np.empty((offsets[-1], 3), np.float32)
            drawing.attributes["position"].data.foreach_get("vector", points.ravel())
            lines += np.split(points.astype(float), offsets[1:-1])
    return tuple(lines)


def fill(drawing: bpy.types.GreasePencilDrawing, lines: Sequence[Floats], radius: float, strengths: Floats) -> None:
    """Put lines (n, 3) in an empty drawing."""
    points, counts = joined(lines)
    drawing.add_strokes(counts.tolist())
    drawing.attributes["position"].data.foreach_set("vector", points.astype(np.float32).ravel())
    for name, kind, domain, values in (
        ("radius", "FLOAT", "POINT", np.full(len(points), radius, np.float32)),
        ("opacity", "FLOAT", "POINT", np.repeat(strengths, counts).astype(np.float32)),
    ):
        attribute = drawing.attributes.get(name) or drawing.attributes.new(name, kind, domain)
        attribute.data.foreach_set("value", values)
    drawing.tag_positions_changed()


def ink() -> bpy.types.Material:
    material = bpy.data.materials.get(INK)
    if material is None or not material.is_grease_pencil:
        material = bpy.data.materials.new(INK)
        bpy.data.materials.create_gpencil_data(material)
    return material
