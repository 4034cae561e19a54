"""Keep openings on their faces when the artist changes their host's dimensions. A shallow recess would be buried.

They stretch with the host's box, as marks do. That is kept in the parent inverse, so the opening counts as unchanged.
"""

from __future__ import annotations

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.catalogue import CATALOGUE, make_part
from ...solver.core.arrays import Floats, box_of, transformed
from ...solver.detail.kinds import middle_of
from ...solver.detail.marks import stretches
from ...solver.model import Part
from ..library import dimensions, template_modifier
from ..library.groups import TEMPLATE
from .hosts import home_of, is_hosted
from .record import Record
from .state import State
from .tags import tag_of

UNCHANGED = 1e-5  # in the entries of a transform


def stretch_openings(record: Record, state: State, host: int) -> None:
    """Those of the part with the number `host`, but for any that the artist has given another parent."""
    keyed = zip(state.keys, state.model.parts, strict=True)
    shown = [(record.objects.get(key), part) for key, part in keyed if part.opening and part.opening.host == host]
    own = [(obj, part) for obj, part in shown if obj and is_hosted(obj) and tag_of(obj)["host"] == state.keys[host]]
    if not own or (solid := own[0][0].parent).type != "MESH" or not solid.data.vertices:
        return
    built, own_frame = np.array([vertex.co for vertex in solid.data.vertices]), home_of(solid).inverted_safe()
    if (now := _as_set(solid, built)) is None:
        return
    middles = transformed(np.array(own_frame), np.array([middle_of(part) for _, part in own]))
    is_resized = now.vertices.shape == built.shape and not np.allclose(now.vertices, built, atol=UNCHANGED)
    for (obj, _), stretch in zip(own, stretches(built, now, middles), strict=True):
        inverse = Matrix(stretch) @ own_frame if is_resized else own_frame
        is_off = not np.allclose(inverse, obj.matrix_parent_inverse, atol=UNCHANGED)
        if is_off and (is_resized or tag_of(obj).get("stretched")):
            obj.matrix_parent_inverse, tag_of(obj)["stretched"] = inverse, is_resized


def to_built(solid: bpy.types.Object) -> Floats:
    """(4, 4), in its own frame: the stretch that takes back what the artist has done to its dimensions."""
    built, matrix = np.reshape([vertex.co for vertex in solid.data.vertices], (-1, 3)), np.eye(4)
    if len(built) and (now := _as_set(solid, built)) is not None and now.vertices.shape == built.shape:
        (low, high), (new_low, new_high) = box_of(built), box_of(now.vertices)
        matrix[:3, :3] = np.diag((high - low) / (new_high - new_low))
        matrix[:3, 3] = low - matrix[:3, :3] @ new_low
    return matrix


def _as_set(solid: bpy.types.Object, built: Floats) -> Part | None:
    """Its template at the dimensions that it has now, in its own frame. None if they do not say what its shape is."""
    modifier = template_modifier(solid)
    template, lengths = modifier and modifier.node_group[TEMPLATE], dimensions(solid)
    if template == "extrusion" and "depth" in lengths:
        return make_part(template, lengths, np.eye(4), built[: len(built) // 2, :2])
    is_known = template in CATALOGUE and all(one.name in lengths for one in CATALOGUE[template].dimensions)
    return make_part(template, lengths, np.eye(4)) if is_known else None
