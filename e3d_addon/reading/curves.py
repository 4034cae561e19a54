"""The lines of a curve object, in its own frame: its splines, whatever their thickness or fill, after its modifiers."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats
from .splines import bezier, closed, nurbs, vectors

_thinned: dict[int, tuple[int | None, list[Floats]]] = {}  # by object: a digest of what it showed, and its lines then


def lines_of(obj: bpy.types.Object, in_redraw: bool) -> list[Floats]:
    """If its modifiers leave only surfaces, as Screw does, the splines are read as they were drawn."""
    is_changed = obj.data.shape_keys or any(modifier.show_viewport for modifier in obj.modifiers)
    return (is_changed and _modified(obj, in_redraw)) or list(map(_sampled, obj.data.splines))


def _sampled(spline: bpy.types.Spline) -> Floats:
    cyclic = spline.use_cyclic_u
    if spline.type == "BEZIER":
        columns = [vectors(spline.bezier_points, name) for name in ("handle_left", "co", "handle_right")]
        left, knots, right = (closed(column) if cyclic and len(column) > 1 else column for column in columns)
        return bezier(left, knots, right)
    controls = vectors(spline.points, "co", 4)
    if spline.type == "NURBS":
        return nurbs(controls, spline.order_u, cyclic, spline.use_endpoint_u, spline.use_bezier_u)
    return closed(controls[:, :3]) if cyclic and len(controls) > 2 else controls[:, :3]


def _modified(obj: bpy.types.Object, in_redraw: bool) -> list[Floats]:
    """Blender thickens a curve before it modifies it, so a thick one needs a thin copy, which no redraw may make."""
    shown, digest = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()), None
    if shown.is_evaluated and not obj.hide_viewport:
        mesh = shown.to_mesh()
        lines = None if mesh and len(mesh.polygons) else _chains(mesh)
        digest = mesh and zlib.crc32(vectors(mesh.vertices, "co").tobytes())
        shown.to_mesh_clear()
        if lines is not None:
            return lines
    was, lines = _thinned.get(obj.session_uid, (None, []))
    if not in_redraw and (digest is None or digest != was):
        _thinned[obj.session_uid] = digest, (lines := _of_thin_copy(obj))
    return lines


def _of_thin_copy(obj: bpy.types.Object) -> list[Floats]:
    """A scene of its own keeps the copy out of the artist's."""
    obj.update_from_editmode()
    scene, copy, curve = bpy.data.scenes.new("E3D"), obj.copy(), obj.data.copy()
    try:
        curve.dimensions, curve.bevel_mode = "3D", "ROUND"
        curve.bevel_depth = curve.extrude = curve.offset = 0
        copy.data, copy.hide_viewport, scene.frame_current = curve, False, bpy.context.scene.frame_current
        scene.collection.objects.link(copy)
        scene.view_layers[0].update()
        return _chains(copy.evaluated_get(scene.view_layers[0].depsgraph).to_mesh())
    finally:
        bpy.data.batch_remove([scene, copy, curve])


def _chains(mesh: Any) -> list[Floats]:
    """The edges that belong to no face, joined into lines."""
    if mesh is None:
        return []
    around: dict[int, list[int]] = {}
    for first, second in (edge.vertices for edge in mesh.edges if edge.is_loose):
        around.setdefault(first, []).append(second)
        around.setdefault(second, []).append(first)
    points = vectors(mesh.vertices, "co")
    return [points[np.array(chain)] for chain in _walks(around)]


def _walks(around: dict[int, list[int]]) -> Iterator[list[int]]:
    """From end to end or to a fork, and then round each loop that is left. It uses the edges up."""
    stops = {vertex for vertex, others in around.items() if len(others) != 2}
    for start in (*sorted(stops), *sorted(around)):
        while around[start]:
            chain = [start]
            while around[chain[-1]] and (len(chain) == 1 or chain[-1] not in stops):
                chain.append(around[chain[-1]].pop(0))
                around[chain[-1]].remove(chain[-2])
            yield chain
