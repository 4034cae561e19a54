"""Makes a mesh object into a part, and reads its dimensions back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import bpy

from .groups import TEMPLATE, is_edited_group, plain, template_group

if TYPE_CHECKING:
    from ...solver.core.arrays import Floats
    from ...solver.model import Part

CURVE_INPUT = "Curve"
CURVE_WORDS = ("Profile", "Path")  # end the name of a free form's curve: the second, of a sweep's
LENGTHS = ("DISTANCE", "TRANSLATION", "XYZ", "NONE")  # the subtypes of inputs that can be dimensions
OWN_CURVE = "e3d_curve"  # a custom property of the curve objects that were made here, which alone may be removed here


def apply_template(obj: Any, part: Part, keep_curve: bool = False) -> None:
    """Give a mesh object the part's shape, in the part's own frame. Its transform and other modifiers stay.

    The object's own mesh becomes the shape as it is now. A template's modifier then replaces that with a live one.
    A curve that the part has no use for is deleted, unless `keep_curve`.
    """
    modifier, curve = template_modifier(obj), own_curve(obj)
    in_use = modifier and modifier.node_group
    group = group_for(obj, part)
    if in_use and in_use != group and is_edited_group(in_use):
        in_use.use_fake_user = True  # or the artist's nodes would go at the next save
    _set_mesh(obj, part)
    if curve and part.curve is None and not keep_curve:
        bpy.data.batch_remove([curve, curve.data] if curve.data.users == 1 else [curve])
    if not group:
        if modifier:
            obj.modifiers.remove(modifier)
        return
    if not modifier:
        modifier = obj.modifiers.new("Template", "NODES")
        obj.modifiers.move(len(obj.modifiers) - 1, 0)
    if modifier.node_group != group:
        _change_group(modifier, group)
    obj.modifiers.active = modifier  # gizmos show for the active modifier
    set_dimensions(modifier, part.parameters)
    if part.curve is not None:
        set_input(modifier, inputs(group, "Object")[plain(CURVE_INPUT)], _set_curve(obj, curve, part))


def group_for(obj: Any, part: Part) -> Any:
    """The node group with which an object would show the part, or None for a plain mesh."""
    modifier = template_modifier(obj)
    return part.template and template_group(part.template, part.source, modifier and modifier.node_group)


def template_modifier(obj: Any) -> Any:
    """The modifier that builds the object from a template, or None."""
    return next((m for m in obj.modifiers if m.type == "NODES" and m.node_group and TEMPLATE in m.node_group), None)


def dimensions(obj: Any) -> dict[str, float]:
    """A part's dimensions as they are set now, by name. A plain mesh has none."""
    modifier = template_modifier(obj)
    found = {}
    for name, (socket, axis) in (dimension_inputs(modifier.node_group) if modifier else {}).items():
        value = get_input(modifier, socket)
        found[name] = value if axis is None else value[axis]
    return found


def set_dimensions(modifier: Any, values: dict[str, float]) -> None:
    for name, (socket, axis) in dimension_inputs(modifier.node_group).items():
        if name in values:
            value: Any = float(values[name])
            if axis is not None:
                value = [value if i == axis else old for i, old in enumerate(get_input(modifier, socket))]
            set_input(modifier, socket, value)


def curve_object(obj: Any) -> Any:
    """The curve object that shapes a free form, or None."""
    modifier = template_modifier(obj)
    socket = modifier and inputs(modifier.node_group, "Object").get(plain(CURVE_INPUT))
    return socket and get_input(modifier, socket)


def own_curve(obj: Any) -> Any:
    """A free form's curve, unless the artist has put one of their own in its place or made it something else."""
    curve = curve_object(obj)
    return curve if curve and OWN_CURVE in curve and curve.parent == obj and curve.type == "CURVE" else None


def has_settings(obj: Any) -> bool:
    """Whether an input that is no dimension, such as the segments, has been changed from its default."""
    if not (modifier := template_modifier(obj)):
        return False
    lengths = [socket for socket, _ in dimension_inputs(modifier.node_group).values()]
    others = inputs(modifier.node_group, "Float", "Int", "Bool", "String", "Material").values()
    return any(get_input(modifier, socket) != socket.default_value for socket in others if socket not in lengths)


def draw_dimensions(layout: Any, obj: Any) -> None:
    """Draw a field for each of a part's dimensions, and for its segments."""
    if modifier := template_modifier(obj):
        for socket in inputs(modifier.node_group, "Float", "Vector", "Int").values():
            layout.prop(*_place(modifier, socket), text=socket.name)


def inputs(group: Any, *kinds: str) -> dict[str, Any]:
    """A node group's inputs of some kinds, by their plain names."""
    sockets = (item for item in group.interface.items_tree if item.item_type == "SOCKET" and item.in_out == "INPUT")
    return {plain(socket.name): socket for socket in sockets if socket.socket_type.removeprefix("NodeSocket") in kinds}


def dimension_inputs(group: Any) -> dict[str, tuple[Any, int | None]]:
    """The input behind each dimension. A vector in a user's own group is three dimensions, each with its axis."""
    found: dict[str, tuple[Any, int | None]] = {}
    for name, socket in inputs(group, "Float", "Vector").items():
        if socket.subtype not in LENGTHS:
            continue
        if socket.socket_type == "NodeSocketFloat":
            found[name] = socket, None
        else:
            found |= {f"{name}_{letter}": (socket, axis) for axis, letter in enumerate("xyz")}
    return found


def set_input(modifier: Any, socket: Any, value: Any) -> None:
    owner, key = _place(modifier, socket)
    if owner == modifier:
        modifier[socket.identifier] = value
    else:
        setattr(owner, key, value)
    modifier.id_data.update_tag()


def get_input(modifier: Any, socket: Any) -> Any:
    owner, key = _place(modifier, socket)
    return owner.path_resolve(key)


def _place(modifier: Any, socket: Any) -> tuple[Any, str]:
    """Where an input's value is: a custom property of the modifier, or from Blender 5.2 a property of its own."""
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, socket.identifier), "value"
    return modifier, f'["{socket.identifier}"]'


def _change_group(modifier: Any, group: Any) -> None:
    """Blender would carry values over by the inputs' places. Only the number of segments should go, by its name."""
    old = modifier.node_group and inputs(modifier.node_group, "Int").get("segments")
    segments = old and get_input(modifier, old)
    modifier.node_group = group
    for name, socket in inputs(group, "Float", "Vector", "Int", "Bool").items():
        set_input(modifier, socket, segments if segments and name == "segments" else socket.default_value)


def _set_mesh(obj: Any, part: Part) -> None:
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    if obj.data.shape_keys:  # they would stay, with the old number of points
        obj.shape_key_clear()
    obj.data.clear_geometry()
    obj.data.from_pydata(own_vertices(part).tolist(), [], part.faces)


def own_vertices(part: Part) -> Floats:
    """A part's vertices in its object's frame."""
    return (part.vertices - part.matrix[:3, 3]) @ part.matrix[:3, :3]


def in_space(template: str | None, curve: Iterable[Sequence[float]]) -> list[tuple[float, ...]]:
    """A free form's curve as points in its object's frame: a revolution's in XZ, an extrusion's in XY."""
    return [(p[0], 0, p[1]) if template == "revolution" else (*p, 0)[:3] for p in curve]


def curve_points(part: Part) -> list[tuple[float, ...]]:
    """The points of a free form's curve object. A loop does not repeat its first."""
    from ...solver.catalogue.free import is_loop

    assert part.curve is not None
    return in_space(part.template, part.curve[: -1 if is_loop(part.curve) else None].tolist())


def _set_curve(obj: Any, curve: Any, part: Part) -> Any:
    """Put a free form's curve in a child object, which is made if `curve` is None."""
    from ...solver.catalogue.free import is_loop

    if curve is None:
        name = f"{obj.name} {CURVE_WORDS[part.template == 'sweep']}"
        curve = bpy.data.objects.new(name, bpy.data.curves.new(name, "CURVE"))
        curve[OWN_CURVE], curve.parent, curve.data.dimensions = True, obj, "3D"
        curve.show_in_front = curve.hide_render = True
        curve.lock_location = curve.lock_rotation = curve.lock_scale = (True,) * 3  # only its points count
        for collection in obj.users_collection:
            collection.objects.link(curve)
    assert part.curve is not None
    if curve.data.users > 1:
        curve.data = curve.data.copy()
    points = curve_points(part)
    curve.data.splines.clear()
    spline = curve.data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [number for point in points for number in (*point, 1)])
    spline.use_cyclic_u = is_loop(part.curve) or part.template == "extrusion"
    return curve
