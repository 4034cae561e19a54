"""The node groups that the templates share. Each mirrors a piece of `solver.catalogue`.

Blender leaves a group whose name starts with a dot out of its lists.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import pi
from typing import Any

from .tree import Tree, Wire


@dataclass(frozen=True)
class Blocks:
    round_corners: Any
    faces: Any
    polyhedron: Any
    prism: Any
    tube: Any
    turn: Any
    material: Any

    @staticmethod
    def build() -> Blocks:
        unwrap, tube = _unwrap(), _tube()
        return Blocks(_round_corners(), _faces(), _polyhedron(unwrap), _prism(unwrap), tube, _turn(tube), _material())


def point_count(tree: Tree, points: Wire, component: str = "POINTCLOUD") -> Wire:
    return tree.node("AttributeDomainSize", points, component=component)


def neighbours(field: Wire, count: Wire) -> tuple[Wire, Wire]:
    """A field's values on the points before and after, round a loop of `count`."""
    index = field.tree.node("InputIndex")
    before, after = (field.at((index + step).math("FLOORED_MODULO", count)) for step in (-1, 1))
    return before, after


def _shade(tree: Tree, mesh: Wire, sharp_edges: Wire) -> Wire:
    """A face whose edges are all sharp is shaded flat, so that the rim of a hole that is cut in it is sharp too."""
    all_sharp = tree.node("FieldOnDomain", sharp_edges, domain="EDGE", data_type="BOOLEAN")
    smooth = tree.node("SetShadeSmooth", mesh, shade_smooth=~all_sharp, domain="FACE")
    return tree.node("SetShadeSmooth", smooth, shade_smooth=~sharp_edges, domain="EDGE")


def _store_uv(tree: Tree, mesh: Wire, uv: Wire) -> Wire:
    return tree.node("StoreNamedAttribute", mesh, name="UVMap", value=uv, data_type="FLOAT2", domain="CORNER")


def _round_corners() -> Any:
    tree = Tree(".E3D Round Corners", "Replace each rounded point by a quarter ellipse between its neighbours")
    points, segments = tree.input("points", "Geometry"), tree.input("segments", "Int")
    rounded, sharp = tree.input("rounded", "Bool"), tree.input("sharp", "Bool")

    tree.stage("The sides of each corner")
    position = tree.node("InputPosition")
    before, after = neighbours(position, point_count(tree, points))
    corners = tree.capture(points, before=before - position, after=after - position, rounded=rounded, sharp=sharp)

    tree.stage("A point for each step round it")
    steps = (segments / 4).math("FLOOR").math("MAXIMUM", 1)
    copies = tree.node("DuplicateElements", corners, amount=corners["rounded"].choose(steps - 1, 1))

    tree.stage("Move them onto the ellipse")
    angle = (copies["duplicate_index"] + 1) / steps * (pi / 2)
    back, on = (angle.math(name).math("MULTIPLY_ADD", -1, 1) for name in ("SINE", "COSINE"))
    moved = tree.node(
        "SetPosition", copies, corners["rounded"], offset=corners["before"] * back + corners["after"] * on
    )
    return tree.finish(points=moved, sharp=corners["sharp"])


def _unwrap() -> Any:
    tree = Tree(".E3D Unwrap", "Cut along the seams and lay the pieces out as a UV map")
    mesh, seam = tree.input("mesh", "Geometry"), tree.input("seam", "Bool", default_value=True)
    tree.stage("UV map")
    uv = tree.node("UVUnwrap", seam=seam, margin=0.02, fill_holes=False, method="CONFORMAL")
    return tree.finish(mesh=_store_uv(tree, mesh, uv))


def _faces() -> Any:
    tree = Tree(".E3D Faces", "Loose faces, in which each vertex has the number of its corner as its X")
    sides, count, corner = (tree.input(name, "Int") for name in ("sides", "count", "corner"))
    tree.stage("Copies of one polygon")
    polygon = tree.node("MeshCircle", sides, fill_type="NGON")
    copies = tree.node("DuplicateElements", polygon, amount=count, domain="FACE")
    return tree.finish(faces=tree.node("SetPosition", copies, position=tree.node("CombineXYZ", corner)))


def _polyhedron(unwrap: Any) -> Any:
    tree = Tree(".E3D Polyhedron", "Join loose faces at their corners")
    corners, faces = tree.input("corners", "Geometry"), tree.input("faces", "Geometry")
    tree.stage("Weld by number, so that size does not matter, then move")
    position = tree.node("InputPosition")
    place = position.on(corners, position.xyz[0].math("ROUND"))
    mesh = tree.node("SetPosition", tree.node("MergeByDistance", faces), position=place)
    return tree.finish(mesh=tree.call(unwrap, mesh))


def _prism(unwrap: Any) -> Any:
    tree = Tree(".E3D Prism", "Push an outline along a vector")
    outline, sharp, along = (
        tree.input("outline", "Geometry"),
        tree.input("sharp", "Bool"),
        tree.input("along", "Vector"),
    )

    tree.stage("A cylinder with a side for each point")
    count = point_count(tree, outline)
    cylinder = tree.node("MeshCylinder", count)
    corner = tree.node("InputIndex").math("MODULO", count)

    tree.stage("Sharp rims and corners")
    edge = tree.node("InputMeshEdgeVertices")
    rim = (edge["position_1"] - edge["position_2"]).xyz[2].math("ABSOLUTE") < 1
    edge_corner = edge["vertex_index_1"].math("MODULO", count)
    creases = tree.capture(cylinder, "EDGE", sharp=rim | sharp.on(outline, edge_corner), first=edge_corner < 0.5)
    shaded = _shade(tree, creases, creases["sharp"])

    tree.stage("Move it onto the outline")
    position = tree.node("InputPosition")
    mesh = tree.node("SetPosition", shaded, position=position.on(outline, corner), offset=along * (position.xyz[2] > 0))
    return tree.finish(mesh=tree.call(unwrap, mesh, creases["sharp"] | creases["first"]))


def _tube() -> Any:
    tree = Tree(".E3D Tube", "Join ellipses, one round each point. An end is capped, or is an apex if it has no size")
    centres, sharp = tree.input("centres", "Geometry"), tree.input("sharp", "Bool")
    first_axis, second_axis = tree.input("first_axis", "Vector"), tree.input("second_axis", "Vector")
    segments, closed = tree.input("segments", "Int"), tree.input("closed", "Bool")

    tree.stage("A cylinder with ring n at height n")
    count = point_count(tree, centres)
    bands = count - ~closed
    cylinder = tree.node("MeshCylinder", segments, side_segments=bands, depth=bands)
    position = tree.node("InputPosition")
    x, y, z = position.xyz
    level = (z + bands / 2).math("ROUND")
    ring = level.math("MODULO", count)

    tree.stage("UV map, spaced by distance along the side")
    rim = position + first_axis
    step = rim.math("DISTANCE", neighbours(rim, count)[1]) * (tree.node("InputIndex") < bands)
    travelled = tree.node("AccumulateField", step)
    share = (level < count).choose((travelled["trailing"] / travelled["total"]).on(centres, ring), 1)
    side_uv = tree.node("CombineXYZ", cylinder["uv_map"].xyz[0], share.math("MULTIPLY_ADD", 0.5, 0.5))
    unmirrored = cylinder["uv_map"].math("MULTIPLY_ADD", (-1, 1, 1), (1.5, 0, 0))  # Blender maps the base from above
    cap_uv = cylinder["bottom"].choose(unmirrored, cylinder["uv_map"])
    mapped = _store_uv(tree, cylinder, cylinder["side"].choose(side_uv, cap_uv))

    tree.stage("Close the loop, or pinch ends that have no size")
    sides = tree.node("DeleteGeometry", mapped, closed & ~cylinder["side"], domain="FACE")
    end = ~closed & ((ring < 0.5) | (ring > count - 1.5))
    has_size = ~end | (first_axis.math("LENGTH") > 0).on(centres, ring)
    pinched = tree.node("SetPosition", sides, position=tree.node("CombineXYZ", x * has_size, y * has_size, ring))
    welded = tree.node("MergeByDistance", pinched)

    tree.stage("Sharp rims")
    edge = tree.node("InputMeshEdgeVertices")
    start, stop = edge["position_1"].xyz[2], edge["position_2"].xyz[2]
    number = start.math("ROUND")
    is_rim = sharp.on(centres, number) | (~closed & ((number < 0.5) | (number > count - 1.5)))
    shaded = _shade(tree, welded, start.math("COMPARE", stop, 0.5) & is_rim)

    tree.stage("Move each ring onto its ellipse")
    centre, first, second = (field.on(centres, z.math("ROUND")) for field in (position, first_axis, second_axis))
    return tree.finish(mesh=tree.node("SetPosition", shaded, position=centre, offset=first * x + second * y))


def _turn(tube: Any) -> Any:
    tree = Tree(".E3D Turn", "Turn a profile in the XZ plane about Z")
    profile, sharp = tree.input("profile", "Geometry"), tree.input("sharp", "Bool")
    segments, closed = tree.input("segments", "Int"), tree.input("closed", "Bool")

    tree.stage("A level circle through each point")
    radius, _, z = tree.node("InputPosition").xyz
    kept = tree.capture(profile, radius=radius, sharp=sharp)
    centres = tree.node("SetPosition", kept, position=tree.node("CombineXYZ", z=z))
    axes = tree.node("CombineXYZ", x=kept["radius"]), tree.node("CombineXYZ", y=kept["radius"])
    return tree.finish(mesh=tree.call(tube, centres, kept["sharp"], *axes, segments, closed))


def _material() -> Any:
    tree = Tree(".E3D Object's Material", "Give a new mesh the material slots of the object's own, and use the first")
    own, mesh = tree.input("own_mesh", "Geometry"), tree.input("new_mesh", "Geometry")

    tree.stage("Join them for the slots, then keep only the new one")
    marked = tree.capture(mesh, new=~tree.node("InputBool"))
    joined = tree.node("JoinGeometry", [tree.node("SeparateComponents", own)["mesh"], marked])
    return tree.finish(mesh=tree.node("SetMaterialIndex", tree.node("DeleteGeometry", joined, ~marked["new"])))
