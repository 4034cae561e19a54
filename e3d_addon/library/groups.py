"""Brings node groups into the open file, each once, as local copies that need nothing else."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

import bpy

from ...solver.errors import E3DError
from .extracts import extract_of, write_extract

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


def built_in() -> dict[str, Any]:
    """Templates and free forms by id. They bring numpy with them, so they are not imported before they are needed."""
    from ...solver.catalogue import CATALOGUE, FREE_FORMS

    return CATALOGUE | FREE_FORMS


def template_group(template: str, source: str | None = None, in_use: Any = None) -> Any:
    """The node group of a template in the library, or of a user's own in the file `source`.

    A copy that is already here is used again, unless the artist has edited it or its file has changed since. A part
    that has a copy `in_use` keeps it, edits and all. If the user's file cannot be read, or is known by its name alone,
    a copy that is here has to serve.
    """
    in_use = in_use if in_use and in_use.get(TEMPLATE) == template else None
    path, name = (Path(source), template) if source else (LIBRARY, title(template))
    try:
        origin = _origin(path, name)
        if in_use and (_came_from(in_use, origin) or is_edited_group(in_use)):
            return in_use
        group = _unedited(origin) or _adopt(append(path, name) if source else _from_library(name), path, name)
    except E3DError:
        here = (group for group in bpy.data.node_groups if group.get(TEMPLATE) == template)
        if not (group := in_use or next(here, None)):
            raise
    group[TEMPLATE] = template
    return group


def is_edited_group(group: Any) -> bool:
    """Whether the artist has changed the nodes of a copy since it came."""
    return APPENDED in group and not fingerprint(group).startswith(group[APPENDED]["fingerprint"])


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
    before = all_blocks()
    with loading(path) as (present, wanted):
        wanted.node_groups = [name] if name in present.node_groups else []
    if not wanted.node_groups:
        raise E3DError(f"{path} has no node group named {name}")
    for block in all_blocks() - before:
        # This has the whole path, which would go wherever the .blend is sent. Blender 4.3 does not let it be changed.
        if (note := block.library_weak_reference) and not note.is_property_readonly("filepath"):
            note.filepath = " " * len(note.filepath.encode())  # a shorter text would leave the end of it in the file
            note.filepath = f"//{path.name}"
    return wanted.node_groups[0]


def _from_library(name: str) -> Any:
    """From its extract, which is made if it is missing or damaged."""
    extract = extract_of(LIBRARY, name)
    if extract and os.path.isfile(extract):
        with suppress(E3DError):
            group = append(extract, name)
            for inner in nested(group):  # it has the number that it had in the file where the extract was made
                inner.name = stem(inner.name)
            return group
    group = append(LIBRARY, name)
    group.asset_clear()
    if extract and group.name == name:
        write_extract(group, extract)
    return group


def all_blocks() -> set[Any]:
    kinds = (kind.identifier for kind in bpy.data.bl_rna.properties if kind.type == "COLLECTION")
    return {block for kind in kinds for block in getattr(bpy.data, kind)}


def nested(group: Any) -> Iterator[Any]:
    """The groups that a group uses at any depth, innermost first, and then the group itself."""
    for node in group.nodes:
        if node.type == "GROUP" and node.node_tree:
            yield from nested(node.node_tree)
    yield group


def fingerprint(group: Any) -> str:
    """A digest of what a group computes: its nodes, their options, values and links, and the groups inside it.

    Files hold these, so a new fact goes in a digest added at the end. A shorter one is compared as far as it goes.
    """
    nodes = (node for inner in nested(group) for node in sorted(inner.nodes, key=lambda node: node.name))
    options = [[_plain_value(getattr(node, key)) for key in _options(node.bl_idname)] for node in nodes]
    return _wiring(group) + _digest(options)


def _wiring(group: Any) -> str:
    ends = attrgetter("from_node.name", "from_socket.identifier", "to_node.name", "to_socket.identifier", "is_muted")
    facts: list[Any] = [[item.name for item in group.interface.items_tree], sorted(map(ends, group.links))]
    for node in sorted(group.nodes, key=lambda node: node.name):
        facts += [node.name, node.mute, [getattr(node, key, None) for key in ("operation", "domain", "fill_type")]]
        facts += [_value(socket) for socket in node.inputs or node.outputs if socket.is_output or not socket.is_linked]
        if node.type == "GROUP" and node.node_tree:
            facts.append(_wiring(node.node_tree))
    return _digest(facts)


def _digest(facts: list[Any]) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@cache
def _options(kind: str) -> list[str]:
    """The settings that one kind of node has beyond those of all nodes, but for which item of a list is selected."""
    settings = getattr(bpy.types, kind, bpy.types.Node).bl_rna.properties
    own = (one for one in settings if one.identifier not in bpy.types.Node.bl_rna.properties and not one.is_readonly)
    return [one.identifier for one in own if one.type != "POINTER" and not one.identifier.startswith("active_")]


def _plain_value(value: Any) -> Any:
    if isinstance(value, set):
        return sorted(value)
    return value[:] if hasattr(value, "__len__") else value


def _value(socket: Any) -> Any:
    value: Any = getattr(socket, "default_value", None)
    return value[:] if socket.type in ("VECTOR", "ROTATION", "RGBA") else value


def _origin(path: Path, name: str) -> str:
    """Names one state of one file, without giving its place away to whoever gets the artist's .blend."""
    if not path.is_absolute():
        raise E3DError(f"{name} is not in this file: name {path} in the add-on's preferences, and choose it again")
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
        if _came_from(group, origin) and (fingerprint(group) == like if like else not is_edited_group(group)):
            return group
    return None


def _adopt(group: Any, path: Path, name: str) -> Any:
    """Note where a group that was just appended is from, and share the groups inside it with those that came before."""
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
