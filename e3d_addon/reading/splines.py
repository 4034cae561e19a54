"""Points along each kind of spline, from its control points. A loop ends on its first point."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...solver.core.arrays import Floats, bezier_points

STEPS = 12  # from one control point to the next: Blender's own default


def bezier(left: Floats, knots: Floats, right: Floats, steps: int = STEPS) -> Floats:
    """For a loop, the first knot is given again at the end."""
    return bezier_points(np.stack([left, knots, right], axis=1).reshape(-1, 3)[1:-1], steps)


def catmull_rom(knots: Floats, cyclic: bool, steps: int) -> Floats:
    padded = np.concatenate([knots[-1:], knots, knots[:1], knots[1:2]] if cyclic else [knots[:1], knots, knots[-1:]])
    inner, reach = padded[1:-1], (padded[2:] - padded[:-2]) / 6
    return bezier(inner - reach, inner, inner + reach, steps)


def nurbs(controls: Floats, order: int, cyclic: bool, endpoint: bool, like_bezier: bool) -> Floats:
    """`controls` are (n, 4), with weights. Blender samples a curve that is in no file, which is safe in any redraw."""
    with bpy.data.temp_data() as scratch:
        curve = scratch.curves.new("E3D", "CURVE")
        curve.dimensions, spline = "3D", curve.splines.new("NURBS")
        spline.points.add(len(controls) - 1)
        spline.points.foreach_set("co", controls.ravel())
        spline.use_cyclic_u, spline.use_endpoint_u, spline.use_bezier_u = cyclic, endpoint, like_bezier
        spline.order_u = order
        points = vectors(scratch.objects.new("E3D", curve).to_mesh().vertices, "co")
    return closed(points) if cyclic and len(points) > 2 else points


def closed(points: Floats) -> Floats:
    return np.concatenate([points, points[:1]])


def vectors(items: Any, name: str, size: int = 3) -> Floats:
    values = np.empty((len(items), size), np.float32)
    items.foreach_get(name, values.ravel())
    return values
