"""Node trees written as expressions: `tree.node("SetPosition", geometry=mesh, position=centre + axis * 2)`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
from e3d.e3d_addon.library.groups import title

from .layout import lay_out

DATA_TYPES = {"VALUE": "FLOAT", "INT": "INT", "BOOLEAN": "BOOLEAN", "VECTOR": "FLOAT_VECTOR"}


@dataclass(frozen=True)
class Wire:
    """A node's output. Arithmetic on it adds math nodes, and `wire["name"]` is another output of the same node."""

    tree: Tree
    socket: Any

    def __getitem__(self, name: str) -> Wire:
        return Wire(self.tree, _socket(self.socket.node.outputs, name))

    def __add__(self, other: Any) -> Wire:
        return self.math("ADD", other)

    def __sub__(self, other: Any) -> Wire:
        return self.math("SUBTRACT", other)

    def __mul__(self, other: Any) -> Wire:
        return self.math("MULTIPLY", other)

    def __truediv__(self, other: Any) -> Wire:
        return self.math("DIVIDE", other)

    def __lt__(self, other: Any) -> Wire:
        return self.math("LESS_THAN", other)

    def __gt__(self, other: Any) -> Wire:
        return self.math("GREATER_THAN", other)

    def __and__(self, other: Any) -> Wire:
        return self.tree.node("BooleanMath", self, other, operation="AND")

    def __or__(self, other: Any) -> Wire:
        return self.tree.node("BooleanMath", self, other, operation="OR")

    def __invert__(self) -> Wire:
        return self.tree.node("BooleanMath", self, operation="NOT")

    def math(self, operation: str, *others: Any) -> Wire:
        return self.tree.node("VectorMath" if self.is_vector else "Math", self, *others, operation=operation)

    @property
    def is_vector(self) -> bool:
        return self.socket.type == "VECTOR"

    @property
    def data_type(self) -> str:
        return DATA_TYPES[self.socket.type]

    @property
    def xyz(self) -> tuple[Wire, Wire, Wire]:
        parts = self.tree.node("SeparateXYZ", self)
        return parts["x"], parts["y"], parts["z"]

    def at(self, index: Wire) -> Wire:
        """This field's value on another point."""
        return self.tree.node("FieldAtIndex", index=index, value=self, data_type=self.data_type)

    def on(self, geometry: Wire, index: Wire | int) -> Wire:
        """This field's value on a point of another geometry."""
        return self.tree.node("SampleIndex", geometry, self, index, data_type=self.data_type)

    def choose(self, yes: Any, no: Any) -> Wire:
        """`yes if self else no`. One of the two must be a wire."""
        kind = (yes if isinstance(yes, Wire) else no).socket.type
        return self.tree.node("Switch", self, no, yes, input_type="FLOAT" if kind == "VALUE" else kind)

    def named(self, label: str) -> Wire:
        """Label the node, and fold it to show only that."""
        self.socket.node.label, self.socket.node.hide = label, True
        return self


class Tree:
    """A node group being written. Nodes go into the frame that `stage` last opened."""

    def __init__(self, name: str, description: str) -> None:
        self.group = bpy.data.node_groups.new(name, "GeometryNodeTree")
        self.group.description = description
        self._inputs = self.group.nodes.new("NodeGroupInput")
        self._frame: Any = None

    def input(self, name: str, kind: str, **settings: Any) -> Wire:
        socket = self.group.interface.new_socket(title(name), socket_type=f"NodeSocket{kind}")
        for key, value in settings.items():
            setattr(socket, key, value)
        return Wire(self, self._inputs.outputs[socket.name])

    def stage(self, label: str) -> None:
        self._frame = self.group.nodes.new("NodeFrame")
        self._frame.label = label

    def node(self, kind: str, *values: Any, **settings: Any) -> Wire:
        """Add a node, and give its first output. A keyword sets an input of that name, or else a property."""
        types = (f"{family}Node{kind}" for family in ("Geometry", "Function", "Shader"))
        node = self.group.nodes.new(next(name for name in types if hasattr(bpy.types, name)))
        node.parent = self._frame
        for key in [key for key in settings if key == "node_tree" or _is_option(node, key)]:
            setattr(node, key, settings.pop(key))
        for socket, value in zip([s for s in node.inputs if s.enabled], values, strict=False):
            self._feed(socket, value)
        for name, value in settings.items():
            self._feed(_socket(node.inputs, name), value)
        return Wire(self, next(socket for socket in node.outputs if socket.enabled))

    def call(self, group: Any, *values: Any, **named: Any) -> Wire:
        wire = self.node("Group", *values, node_tree=group, **named)
        wire.socket.node.show_options, wire.socket.node.width = False, 170
        return wire

    def table(self, index: Wire, kind: str, rows: Sequence[Any], label: str) -> Wire:
        """`rows[index]`."""
        wire = self.node("IndexSwitch", index, data_type=kind)
        node = wire.socket.node
        node.label = label
        for _ in rows[len(node.index_switch_items) :]:
            node.index_switch_items.new()
        for socket, row in zip(node.inputs[1:], rows, strict=False):
            self._feed(socket, row)
        return wire

    def capture(self, geometry: Wire, domain: str = "POINT", **fields: Wire) -> Wire:
        """The geometry, with each field's present values as a further output."""
        wire = self.node("CaptureAttribute", geometry, domain=domain)
        for name, field in fields.items():
            wire.socket.node.capture_items.new(field.socket.type.replace("VALUE", "FLOAT"), title(name))
            self._feed(_socket(wire.socket.node.inputs, name), field)
        return wire

    def finish(self, **outputs: Wire) -> Any:
        """Give the group its outputs, lay it out and return it."""
        node = self.group.nodes.new("NodeGroupOutput")
        for name, wire in outputs.items():
            kind = wire.socket.bl_rna.identifier.replace("Translation", "")
            self.group.interface.new_socket(title(name), in_out="OUTPUT", socket_type=kind)
            self._feed(node.inputs[title(name)], wire)
        lay_out(self.group)
        return self.group

    def _feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, Wire):
            self.group.links.new(value.socket, socket)
        elif isinstance(value, list):  # an input that takes several links puts the newest first
            for item in reversed(value):
                self._feed(socket, item)
        elif socket.type == "VECTOR" and isinstance(value, int | float):
            socket.default_value = (value,) * 3
        elif value is not None:
            socket.default_value = value


def _is_option(node: Any, key: str) -> bool:
    return key in node.bl_rna.properties and node.bl_rna.properties[key].type == "ENUM"


def _socket(sockets: Any, name: str) -> Any:
    return next(socket for socket in sockets if socket.enabled and socket.name.lower() == name.replace("_", " "))
