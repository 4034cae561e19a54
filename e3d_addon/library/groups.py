"""Brings node groups into the open file, each once, as local copies that need nothing else."""

from __future__ import annotations

import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any

import bpy

from ...solver.errors import E3DError

LIBRARY = Path(__file__).resolve().parents[2] / "template_library.blend"
CATALOGS = LIBRARY.with_name("blender_assets.cats.txt")
TEMPLATE = "e3d_template"  # a custom property: the id of the template that a node group builds
APPENDED = "e3d_appended"  # a custom property: where a node group came from, and its fingerprint when it came


def title(name: str) -> str:
    """What Blender shows for an id or a dimension: "top_width" is "Top Width"."""
    return name.replace("_", " ").title()


def plain(name: str) -> str:
    """The reverse of `title`."""
    return "_".join(name.lower().split())


def stem(name: str) -> str:
    """A name without the number that Blender adds to a second copy."""
    return re.sub(r"\.\d{3,}$", "", name)


def template_group(template: str, source: str | None = None, in_use: Any = None) -> Any:
    """The node group of a template in the library, or of a user's own in the file `source`.

    A copy that is already here is used again, unless the artist has edited it or its file has changed since. A part
    that has a copy `in_use` keeps it, edits and all.
    """
    path, name = (Path(source), template) if source else (LIBRARY, title(template))
    origin = _origin(path, name)
    if in_use and in_use.get(TEMPLATE) == template and (_came_from(in_use, origin) or is_edited_group(in_use)):
        return in_use
    group = _unedited(origin) or _append_once(path, name)
    group[TEMPLATE] = template
    return group


def is_edited_group(group: Any) -> bool:
    """Whether the artist has changed the nodes of a copy since it came."""
    return APPENDED in group and fingerprint(group) != group[APPENDED]["fingerprint"]


@contextmanager
def loading(path: Path) -> Iterator[Any]:
    """`bpy.data.libraries.load` for appending, which also takes the open file and leaves no library behind."""
    libraries = set(bpy.data.libraries)
    try:
        with tempfile.TemporaryDirectory() as folder:
            is_open = bpy.data.filepath and Path(bpy.data.filepath).resolve() == path.resolve()
            with bpy.data.libraries.load(str(shutil.copy(path, folder) if is_open else path)) as lists:
                yield lists
    except OSError as fault:
        raise E3DError(f"{path} is not a .blend file that this version of Blender can read") from fault
    finally:
        bpy.data.batch_remove([new for new in set(bpy.data.libraries) - libraries if not new.users_id])


def append(path: Path, name: str) -> Any:
    with loading(path) as (present, wanted):
        wanted.node_groups = [name] if name in present.node_groups else []
    if not wanted.node_groups:
        raise E3DError(f"{path} has no node group named {name}")
    return wanted.node_groups[0]


def nested(group: Any) -> Iterator[Any]:
    """The groups that a group uses at any depth, innermost first, and then the group itself."""
    for node in group.nodes:
        if node.type == "GROUP" and node.node_tree:
            yield from nested(node.node_tree)
    yield group


def fingerprint(group: Any) -> str:
    """A digest of what a group computes: its nodes, their options, values and links, and the groups inside it."""
    ends = attrgetter("from_node.name", "from_socket.identifier", "to_node.name", "to_socket.identifier", "is_muted")
    facts: list[Any] = [[item.name for item in group.interface.items_tree], sorted(map(ends, group.links))]
    for node in sorted(group.nodes, key=lambda node: node.name):
        facts += [node.name, node.mute, [getattr(node, key, None) for key in ("operation", "domain", "fill_type")]]
        facts += [_value(socket) for socket in node.inputs or node.outputs if socket.is_output or not socket.is_linked]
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


def _came_from(group: Any, origin: str) -> bool:
    return APPENDED in group and group[APPENDED]["origin"] == origin and not group.library


def _unedited(origin: str, like: str | None = None) -> Any:
    """An earlier copy from `origin` whose fingerprint is `like`, or by default what it was when it came."""
    for group in bpy.data.node_groups:
        if _came_from(group, origin) and fingerprint(group) == (like or group[APPENDED]["fingerprint"]):
            return group
    return None


def _append_once(path: Path, name: str) -> Any:
    """Append a group, sharing the groups inside it with those that came before."""
    group = append(path, name)
    for copy in dict.fromkeys(nested(group)):
        origin = _origin(path, name if copy == group else stem(copy.name))
        if copy != group and (earlier := _unedited(origin, fingerprint(copy))):
            copy.user_remap(earlier)
            bpy.data.node_groups.remove(copy)
        else:
            copy.asset_clear()
            copy.use_fake_user = False
            copy[APPENDED] = {"origin": origin, "fingerprint": fingerprint(copy)}
    return group
