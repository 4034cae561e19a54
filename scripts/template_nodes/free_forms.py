"""The node groups of the three free forms. Each reads a curve object, and mirrors `solver.catalogue.free`."""

from __future__ import annotations

from math import cos
from typing import Any

from e3d.e3d_addon.library.groups import title
from e3d.e3d_addon.library.modifiers import CURVE_INPUT, in_space
from e3d.solver.catalogue import FREE_FORMS
from e3d.solver.catalogue.free import NEGLIGIBLE, SMOOTH_TURN

from .blocks import Blocks, neighbours, point_count
from .lengths import length_input, segments_input
from .tree import Tree, Wire


def free_form_groups(blocks: Blocks) -> dict[str, Any]:
    polyline, groups = _polyline(), {}
    for name, build in (("extrusion", _extrusion), ("revolution", _revolution), ("sweep", _sweep)):
        tree = Tree(title(name), FREE_FORMS[name].description)
        own = tree.input("geometry", "Geometry")
        lengths = [length_input(tree, dimension) for dimension in FREE_FORMS[name].dimensions]
        mesh = build(tree, _curve(tree, name, own), polyline, blocks, *lengths)
        groups[name] = tree.finish(geometry=tree.call(blocks.material, own, mesh))
    return groups


def _curve(tree: Tree, name: str, own: Wire) -> Wire:
    source = tree.input(CURVE_INPUT, "Object", description="The curve object whose first spline gives the shape")
    tree.stage("The curve object, or else this object's own curve, or else an example")
    example = in_space(name, FREE_FORMS[name].example)
    points = tree.node("Points", len(example), tree.table(tree.node("InputIndex"), "VECTOR", example, "Example"))
    curve = tree.node("PointsToCurves", points)
    for better in (own, tree.node("ObjectInfo", source)["geometry"]):
        curve = (point_count(tree, better, "CURVE") > 1).choose(better, curve)
    first = tree.node("DeleteGeometry", curve, tree.node("InputIndex") > 0, domain="CURVE")
    return tree.node("ResampleCurve", tree.node("SeparateComponents", first)["curve"], mode="EVALUATED")


def _polyline() -> Any:
    tree = Tree(".E3D Polyline", "A curve's points, and where it turns sharply")
    curve = tree.input("curve", "Geometry")
    tree.stage("Compare the directions before and after each point")
    position = tree.node("InputPosition")
    before, after = neighbours(position, point_count(tree, curve, "CURVE"))
    straightness = (position - before).math("NORMALIZE").math("DOT_PRODUCT", (after - position).math("NORMALIZE"))
    marked = tree.capture(curve, sharp=straightness < cos(SMOOTH_TURN))
    points = tree.node("CurveToPoints", marked, mode="EVALUATED")
    return tree.finish(points=points, sharp=marked["sharp"])


def _is_loop(tree: Tree, curve: Wire) -> Wire:
    return tree.node("InputSplineCyclic").on(curve, 0)


def _anticlockwise(tree: Tree, curve: Wire, up: int, closed: Wire | None = None) -> Wire:
    """The curve, run so that its area in the plane of X and axis `up` is positive. An open one closes by that axis."""
    tree.stage("Run it anticlockwise")
    position, count = tree.node("InputPosition"), point_count(tree, curve, "CURVE")
    after = neighbours(position, count)[1]
    strip = (after + position).xyz[0] * (after - position).xyz[up]
    counted = closed and closed | (tree.node("InputIndex") < count - 1)
    return tree.node("ReverseCurve", curve, tree.node("AttributeStatistic", curve, counted, strip)["sum"] < 0)


def _extrusion(tree: Tree, curve: Wire, polyline: Any, blocks: Blocks, depth: Wire) -> Wire:
    position = tree.node("InputPosition")
    curve = _anticlockwise(tree, tree.node("SetPosition", curve, position=position * (1, 1, 0)), up=1)
    tree.stage("Mesh")
    outline, along = tree.call(polyline, curve), tree.node("CombineXYZ", z=depth)
    middle = tree.node("AttributeStatistic", curve, attribute=position, data_type="FLOAT_VECTOR")["mean"]
    tree.node("GizmoLinear", depth, middle + along, (0, 0, 1), color_id="Z")
    return tree.call(blocks.prism, outline, outline["sharp"], along)


def _revolution(tree: Tree, curve: Wire, polyline: Any, blocks: Blocks) -> Wire:
    segments = segments_input(tree)
    tree.stage("Stop at the axis")
    closed, position = _is_loop(tree, curve), tree.node("InputPosition")
    extent = tree.node("AttributeStatistic", curve, attribute=position, data_type="FLOAT_VECTOR")["range"]
    tolerance = extent.xyz[0].math("MAXIMUM", extent.xyz[2]) * NEGLIGIBLE
    radius, _, z = position.xyz
    off_axis = radius > tolerance
    curve = tree.node("SetPosition", curve, position=tree.node("CombineXYZ", radius * off_axis, 0, z))

    tree.stage("Leave out an end that a flat cap replaces")
    first, last = (tree.node("CurveEndpointSelection", *sizes) for sizes in ((1, 0), (0, 1)))
    before, after = neighbours(z, point_count(tree, curve, "CURVE"))
    flat = (first & z.math("COMPARE", after, tolerance)) | (last & z.math("COMPARE", before, tolerance))
    curve = _anticlockwise(tree, tree.node("DeleteGeometry", curve, flat & ~(off_axis | closed)), 2, closed)
    tree.stage("Mesh")
    profile = tree.call(polyline, curve)
    return tree.call(blocks.turn, profile, profile["sharp"], segments, closed)


def _sweep(tree: Tree, curve: Wire, polyline: Any, blocks: Blocks, radius: Wire) -> Wire:
    segments = segments_input(tree)
    tree.stage("Directions before and after each point")
    path, closed = tree.call(polyline, curve), _is_loop(tree, curve)
    position, index, count = tree.node("InputPosition"), tree.node("InputIndex"), point_count(tree, path)
    previous, following = neighbours(position, count)
    arriving, leaving = (position - previous).math("NORMALIZE"), (following - position).math("NORMALIZE")
    onward = (closed | (index < count - 1)).choose(leaving, arriving)
    before = (closed | (index > 0)).choose(arriving, leaving)

    tree.stage("Carry a frame along, without twist")
    start = (index > 0).choose(arriving, (0, 0, 1))
    axis = start.math("CROSS_PRODUCT", onward)
    sine = axis.math("LENGTH")
    angle = sine.math("ARCTAN2", start.math("DOT_PRODUCT", onward))
    undo = tree.node("AxisAngleToRotation", (sine < NEGLIGIBLE).choose((0, 1, 0), axis), angle * -1)
    undone = tree.node("AccumulateField", tree.node("CombineTransform", rotation=undo), data_type="TRANSFORM")
    frame = tree.node("TransposeMatrix", undone["leading"])

    tree.stage("Mitre the bends")
    opening = (before.math("DOT_PRODUCT", onward) + 1).math("MAXIMUM", NEGLIGIBLE)
    axes = [tree.node("TransformDirection", side, frame) for side in ((1, 0, 0), (0, 1, 0))]
    first, second = (side - onward * (side.math("DOT_PRODUCT", before) / opening) for side in axes)
    tree.stage("Mesh")
    outward = first.on(path, 0)
    tree.node("GizmoLinear", radius, position.on(path, 0) + outward * radius, outward)
    return tree.call(blocks.tube, path, path["sharp"], first * radius, second * radius, segments, closed)
