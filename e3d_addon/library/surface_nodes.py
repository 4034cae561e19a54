"""The modifier that keeps marks on their part's surface, whatever its dimensions. It needs no add-on to run."""

from __future__ import annotations

from typing import Any

import bpy

from .modifiers import get_input, inputs, set_input

NAME = "E3D On Surface"
ON_SURFACE = "e3d_on_surface"  # a custom property of the node group
INPUTS = (
    ("Geometry", "Geometry", "The marks"),
    ("Part", "Object", "What they are drawn on"),
    ("Low", "Vector", "The low corner of the part's box when they were drawn"),
    ("High", "Vector", "The high corner of that box"),
    ("Lift", "Float", "How far they stand off the surface"),
)


def surface_modifier(obj: Any) -> Any:
    """The object's modifier, or None."""
    return next((m for m in obj.modifiers if m.type == "NODES" and m.node_group and ON_SURFACE in m.node_group), None)


def put_on_surface(obj: Any, **values: Any) -> None:
    """Give the object the modifier if it has none, and set inputs of that by their plain names."""
    if not (modifier := surface_modifier(obj)):
        modifier = obj.modifiers.new("On Surface", "NODES")
        modifier.node_group = next((g for g in bpy.data.node_groups if ON_SURFACE in g), None) or _new_group()
    for name, socket in inputs(modifier.node_group, "Object", "Vector", "Float").items():
        if name in values:
            set_input(modifier, socket, values[name])


def surface_of(obj: Any) -> Any:
    """The object that the marks are kept on, or None."""
    modifier = surface_modifier(obj)
    socket = modifier and inputs(modifier.node_group, "Object").get("part")
    return socket and get_input(modifier, socket)


def _new_group() -> Any:
    """Each point is stretched with the part's box, and then goes to the nearest place on its surface."""
    group = bpy.data.node_groups.new(NAME, "GeometryNodeTree")
    group[ON_SURFACE], group.is_modifier = True, True
    group.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    for name, kind, description in INPUTS:
        group.interface.new_socket(name, description=description, socket_type=f"NodeSocket{kind}")

    def node(kind: str, place: tuple[int, int], feeds: dict[Any, Any], **options: str) -> Any:
        new = group.nodes.new(kind)
        new.location = 220 * place[0], -220 * place[1]
        for name, value in options.items():
            setattr(new, name, value)
        sockets = [socket for socket in new.inputs if socket.enabled]
        for key, source in feeds.items():
            group.links.new(source, sockets[key] if isinstance(key, int) else next(s for s in sockets if s.name == key))
        return new.outputs

    given = node("NodeGroupInput", (0, 0), {})
    mesh = node("GeometryNodeObjectInfo", (1, 1), {0: given["Part"]})["Geometry"]
    box, position = node("GeometryNodeBoundBox", (2, 1), {0: mesh}), node("GeometryNodeInputPosition", (2, 2), {})[0]
    ends = dict(enumerate([position, given["Low"], given["High"], box["Min"], box["Max"]]))
    stretched = node("ShaderNodeMapRange", (3, 1), ends, data_type="FLOAT_VECTOR")["Vector"]
    normal = node("GeometryNodeInputNormal", (2, 3), {})[0]
    feeds = {0: normal, 1: given["Lift"], 2: position}
    lifted = node("ShaderNodeVectorMath", (3, 3), feeds, operation="MULTIPLY_ADD")[0]
    sampled = {"Mesh": mesh, "Value": lifted, "Sample Position": stretched}
    place = node("GeometryNodeSampleNearestSurface", (4, 1), sampled, data_type="FLOAT_VECTOR")
    placed = {"Geometry": given["Geometry"], "Selection": place["Is Valid"], "Position": place["Value"]}
    node("NodeGroupOutput", (6, 0), {0: node("GeometryNodeSetPosition", (5, 0), placed)[0]})
    return group
