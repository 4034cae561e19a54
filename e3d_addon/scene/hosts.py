"""A cutter is a child of the solid that it cuts, its host, so that a hole goes wherever the artist takes the solid.
So is a raised opening.

A cutter's own transform is still its place in the model. Its parent inverse undoes the place that E3D gave the host.
"""

from __future__ import annotations

import bpy
from mathutils import Matrix

from .tags import tag_of


def home_of(solid: bpy.types.Object) -> Matrix:
    """The transform at which the solid's cutters are at their own places."""
    numbers = tag_of(solid).get("home")
    return Matrix([numbers[i : i + 4] for i in range(0, 16, 4)]) if numbers else solid.matrix_basis.copy()


def set_home(solid: bpy.types.Object, home: Matrix) -> None:
    """Call it before the solid is put there."""
    change = home.inverted_safe() @ home_of(solid)
    for cutter in hosted_by(solid):
        cutter.matrix_parent_inverse = change @ cutter.matrix_parent_inverse
    tag_of(solid)["home"] = [number for row in home for number in row]


def hosted_by(solid: bpy.types.Object) -> list[bpy.types.Object]:
    """Blender goes through all objects to list children, so a part that never had a cutter is not asked."""
    return [child for child in solid.children if is_hosted(child)] if "cutters" in tag_of(solid) else []


def is_hosted(obj: bpy.types.Object) -> bool:
    """Its parent is the solid that E3D gave it."""
    own, parents = tag_of(obj), tag_of(obj.parent)
    return bool(own and parents and own.get("host") == parents["key"])


def adopt(solid: bpy.types.Object, cutter: bpy.types.Object, in_place: bool) -> None:
    """With `in_place` the cutter stays where it is. Otherwise it goes along with what the artist did to the solid."""
    set_home(solid, home := home_of(solid))
    inverse = (
        (_frame(solid) @ solid.matrix_basis).inverted_safe() @ _frame(cutter) if in_place else home.inverted_safe()
    )
    cutter.parent, cutter.matrix_parent_inverse = solid, inverse
    tag_of(cutter)["host"] = tag_of(solid)["key"]
    tag_of(solid)["cutters"] = tag_of(solid).get("cutters", "")  # for `hosted_by`, if this is only a raised opening


def release(cutter: bpy.types.Object) -> None:
    """Hand it to its host's parent, where it is."""
    solid = cutter.parent
    inverse = solid.matrix_basis @ cutter.matrix_parent_inverse
    cutter.parent, cutter.parent_type, cutter.parent_bone = solid.parent, solid.parent_type, solid.parent_bone
    cutter.matrix_parent_inverse = solid.matrix_parent_inverse @ inverse
    if not cutter.parent and any(abs(n) > 1e-5 for row in inverse - Matrix() for n in row):
        cutter.matrix_basis = inverse @ cutter.matrix_basis  # Blender heeds a parent inverse only with a parent
    del tag_of(cutter)["host"]


def _frame(obj: bpy.types.Object) -> Matrix:
    """What its own transform is measured in. Blender's `matrix_world` would lag behind the changes just made."""
    return _frame(obj.parent) @ obj.parent.matrix_basis @ obj.matrix_parent_inverse if obj.parent else Matrix()
