"""Brings node groups into the open file, each once, as local copies that need nothing else."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

from ...solver.errors import E3DError

LIBRARY = Path(__file__).resolve().parents[2] / "template_library.blend"
TEMPLATE = "e3d_template"  # a custom property: the id of the template that a node group builds
APPENDED = "e3d_appended"  # a custom property: where a node group came from, and its fingerprint when it came


def title(name: str) -> str:
    """What Blender shows for an id or a dimension: "top_width" is "Top Width"."""
    return name.replace("_", " ").title()


def plain(name: str) -> str:
    """The reverse of `title`."""
    return "_".join(name.lower().split())


def template_group(template: str, source: str | None = None) -> Any:
    """The node group of a template in the library, or of a user's own in the file `source`.

    A copy that is already here is used again, unless the artist has edited it or its file has changed since.
    """
    path, name = (Path(source), template) if source else (LIBRARY, title(template))
    if is_open(path) and name in bpy.data.node_groups:
        group = bpy.data.node_groups[name]
    elif (group := _unedited(_origin(path, name))) is None:
        group = _append(path, name)
    group[TEMPLATE] = template
    return group


def is_open(path: Path) -> bool:
    """Blender cannot append from the file that it has open."""
    return bool(bpy.data.filepath) and Path(bpy.data.filepath).resolve() == path.resolve()


def nested(group: Any) -> Iterator[Any]:
    """The groups that a group uses at any depth, innermost first, and then the group itself."""
    for node in group.nodes:
        if node.type == "GROUP" and node.node_tree:
            yield from nested(node.node_tree)
    yield group


def fingerprint(group: Any) -> str:
    """A digest of what a group computes: its nodes, their options, values and links, and the groups inside it."""
    facts: list[Any] = [
        sorted(
            (
                link.from_node.name,
                link.from_socket.identifier,
                link.to_node.name,
                link.to_socket.identifier,
                link.is_muted,
            )
            for link in group.links
        )
    ]
    for node in sorted(group.nodes, key=lambda node: node.name):
        facts += [node.name, node.mute, [getattr(node, key, None) for key in ("operation", "domain", "fill_type")]]
        facts += [_value(socket) for socket in node.inputs if not socket.is_linked]
        if node.type == "GROUP" and node.node_tree:
            facts.append(fingerprint(node.node_tree))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _value(socket: Any) -> Any:
    value: Any = getattr(socket, "default_value", None)
    return value[:] if socket.type in ("VECTOR", "ROTATION", "RGBA") else value


def _origin(path: Path, name: str) -> str:
    """Names one state of one file, without giving its place away to whoever gets the artist's .blend."""
    try:
        status = path.stat()
    except OSError as fault:
        raise E3DError(f"cannot read the templates in {path}: {fault.strerror}") from fault
    return f"{path.name}, {status.st_size} bytes{'' if path == LIBRARY else f' at {status.st_mtime_ns}'}: {name}"


def _unedited(origin: str) -> Any:
    for group in bpy.data.node_groups:
        stamp = group.get(APPENDED)
        if stamp and stamp["origin"] == origin and not group.library and stamp["fingerprint"] == fingerprint(group):
            return group
    return None


def _append(path: Path, name: str) -> Any:
    libraries = set(bpy.data.libraries)
    with bpy.data.libraries.load(str(path)) as (present, wanted):
        wanted.node_groups = [name] if name in present.node_groups else []
    if not wanted.node_groups:
        raise E3DError(f"{path} has no node group named {name}")
    bpy.data.batch_remove([new for new in set(bpy.data.libraries) - libraries if not new.users_id])
    group = wanted.node_groups[0]
    for copy in dict.fromkeys(nested(group)):
        origin = _origin(path, copy.library_weak_reference.id_name[2:] if copy.library_weak_reference else copy.name)
        if earlier := _unedited(origin):
            copy.user_remap(earlier)
            bpy.data.node_groups.remove(copy)
        else:
            copy.asset_clear()
            copy.use_fake_user = False
            copy[APPENDED] = {"origin": origin, "fingerprint": fingerprint(copy)}
    return group
