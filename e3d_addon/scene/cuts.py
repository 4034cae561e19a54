"""The Boolean modifiers by which E3D takes cutters out of a solid."""

from __future__ import annotations

import bpy

from ..library import template_modifier
from ..library.groups import stem
from .tags import tag_of

CUT = "Cut"  # the name that each starts with. The artist may change it.


def cut_modifiers(solid: bpy.types.Object) -> dict[str, bpy.types.Modifier]:
    """By the cutter's key. Each is known by its cutter, or by its name once the artist has deleted that."""
    booleans = [modifier for modifier in solid.modifiers if modifier.type == "BOOLEAN"]
    by_cutter = {_identity(modifier.object): modifier for modifier in reversed(booleans)}
    idle = (m for m in booleans if m.operand_type == "OBJECT" and not m.object and stem(m.name) == CUT)
    found = {key: by_cutter.get((tag_of(solid)["record"], key)) or next(idle, None) for key in cutters_of(solid)}
    return {key: modifier for key, modifier in found.items() if modifier}


def cutters_of(solid: bpy.types.Object) -> list[str]:
    """The keys of the cutters that it was given. A Boolean that the artist removed is still among them."""
    return (tag_of(solid) or {}).get("cutters", "").split()


def set_cutters(solid: bpy.types.Object, cutters: dict[str, bpy.types.Object]) -> None:
    """A Boolean that the artist removed is not put back."""
    remove_cuts(solid, set(cutters_of(solid)) - cutters.keys())
    for key, cutter in cutters.items():
        if key not in cutters_of(solid):
            add_cut(solid, cutter)
            tag_of(solid)["cutters"] = " ".join([*cutters_of(solid), key])


def remove_cuts(solid: bpy.types.Object, keys: set[str]) -> None:
    if keys.intersection(cutters_of(solid)):
        for key, modifier in cut_modifiers(solid).items():
            if key in keys:
                solid.modifiers.remove(modifier)
        tag_of(solid)["cutters"] = " ".join(key for key in cutters_of(solid) if key not in keys)


def drop_deleted(solid: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """Remove the Booleans whose cutters are gone. One that the artist has only emptied stays, to be filled again."""
    if idle := {key for key, modifier in cut_modifiers(solid).items() if not modifier.object}:
        present = set(map(_identity, scene.objects))
        remove_cuts(solid, {key for key in idle if (tag_of(solid)["record"], key) not in present})


def booleans_of(solid: bpy.types.Object, cutter: bpy.types.Object) -> list[bpy.types.Modifier]:
    return [modifier for modifier in solid.modifiers if modifier.type == "BOOLEAN" and modifier.object == cutter]


def add_cut(solid: bpy.types.Object, cutter: bpy.types.Object, last: bool = False) -> None:
    """The cut comes before the artist's own modifiers, so that a bevel rounds the hole's rim too, unless `last`."""
    if booleans_of(solid, cutter):
        return
    place = len(solid.modifiers) if last else bool(template_modifier(solid)) + len(cut_modifiers(solid))
    active = solid.modifiers.active
    modifier = solid.modifiers.new(CUT, "BOOLEAN")
    if modifier is None:  # the artist has made the solid another kind of object
        return
    modifier.object, modifier.solver, modifier.show_expanded = cutter, "EXACT", False
    solid.modifiers.move(len(solid.modifiers) - 1, min(place, len(solid.modifiers) - 1))
    solid.modifiers.active = active  # the template's gizmos show while its modifier is the active one


def _identity(obj: bpy.types.Object | None) -> tuple[str, str] | None:
    tag = tag_of(obj)
    return (tag["record"], tag["key"]) if tag and not tag.get("duplicate") else None
