"""How the objects and collections that E3D makes are known again.

These are plain custom properties, so a file keeps them whether or not the add-on is on. Objects are tagged and not
pointed at, because Blender never quite deletes an object that something points at.

| Field | On | Holds |
|---|---|---|
| record | All | The id that a collection and its objects share |
| sources, state | The collection | The sketch's objects, and the `State` as text |
| revision, made | The collection | An id of that state, and how many objects it has had |
| frame, keyframes | The collection | Where its drawing starts, and where all of the sketch's did then |
| shot, held | The collection | It is a shot's set; and the later keyframes that show the same strokes |
| span | A shot's collection and objects | The expression of the drivers that hide it on other frames |
| marks_off | The collection | Its marks are hidden |
| key | An object | A number that no other has had, or CAMERA, or COPY and a number, or MARKS and its part's key |
| name | An object | Its name at the last run, which a duplicate does not share |
| duplicate | An object | It was found to be the artist's duplicate, and stays theirs |
| stamp | An object | Its fingerprint as E3D left it |
| locked | A part | The padlock is shut |
| joined | A part | The artist made it, and it was never drawn |
| stale | A part | It was edited and then handed back, so it has to be built again |
| retired, was_off | A part | It is hidden as its strokes are gone; and was it so before, in viewports and in renders? |
| ungrouped | A part | It is new, and has yet to get its parent |
| cutters | A part | The keys of the cutters that it was given Booleans for |
| muted | A part | Those of them whose Booleans are switched off, as the cutter was deleted and its marks hold it |
| host | A cutter | The key of the solid that E3D made its parent |
| outer | An opening or a cutter | Its parent is the artist's mesh that it was drawn on; and does it cut that? |
| stretched | An opening | Its parent inverse has a change to its host's dimensions in it |
| home | A part | The transform at which it is where E3D put it |
| drawn | Marks | A digest of what E3D drew |
| off, retired, orphaned | Marks | They are hidden: by the switch, as no longer drawn, or with a deleted part |
| pivot | An empty | Where E3D put it |
| drawing | A copy of the sketch | The name of the data that it was given |
"""

from __future__ import annotations

from typing import Any

import bpy

from ..layers import current_keyframe, keyframes
from ..library.groups import stem
from ..library.modifiers import OWN_CURVE

TAG = "e3d"
CAMERA, COPY = "camera", "copy"  # the keys of the camera and of the sketch's linked copies
GROUP_NAME, CAMERA_NAME, COPY_NAME = "Object", "Sketch Camera", " Lined Up"  # a copy's follows the sketch's
SHOT_NAME = "Shot"  # with its first frame, the name of a shot's camera
OWN_CAMERA_NAME = rf"{CAMERA_NAME}|{SHOT_NAME} -?\d+"  # a pattern
PARTS_NAME = " Parts"  # follows the sketch's name in its collection's
MARKS, MARKS_NAME = "marks", "Marks"  # how the key of a part's marks starts, and their name
STAND_IN = "mesh"  # how the key of a part that stands for a mesh of the artist's starts. No object has it.
PLAIN_MESH = "mesh"  # stands in for the template in the name of a part that has none
SKETCH_KINDS = ("GREASEPENCIL", "CURVE")


def tag_of(block: Any) -> Any:
    """What E3D wrote on an object or a collection, or None."""
    tag: Any = block.get(TAG) if block else None
    return tag if hasattr(tag, "to_dict") and "record" in tag else None


def is_marks(obj: Any) -> bool:
    """Whether it is the object that shows a part's marks."""
    return bool((tag := tag_of(obj)) and tag.get("key", "").startswith(MARKS))


def put_tag(obj: Any, record: str, key: str) -> None:
    obj[TAG] = {"record": record, "key": key, "name": obj.name}


def members(scene: Any, collection: Any) -> list[Any]:
    """The objects with a record's tag, wherever they are, but for those of a twin: a result may be appended twice."""
    record = tag_of(collection)["record"]
    twins = (other for other in recorded_collections(scene) if tag_of(other)["record"] == record)
    theirs = {obj for twin in twins if twin != collection for obj in twin.all_objects}
    theirs -= set(collection.all_objects)
    return [obj for obj in scene.objects if (tag := tag_of(obj)) and tag["record"] == record and obj not in theirs]


def tagged(scene: Any, collection: Any) -> dict[str, Any]:
    """A record's objects by key. A duplicate carries its original's tag but not its name, and is the artist's."""
    found: dict[str, Any] = {}
    objects = members(scene, collection)
    among = set(objects)
    for obj in (obj for obj in objects if not _is_duplicate(obj, among)):
        key = tag_of(obj)["key"]
        rival = found.setdefault(key, obj)
        found[key] = min(obj, rival, key=lambda o: (o.name != tag_of(o)["name"], o.session_uid))
    return found


def _is_duplicate(obj: Any, among: set[Any]) -> bool:
    """Even with its original gone, the number in its name gives it away, unless it got that by being appended."""
    tag = tag_of(obj)
    if tag.get("duplicate") or obj.name == tag["name"] or stem(obj.name) != stem(tag["name"]):
        return bool(tag.get("duplicate"))
    namesake = bpy.data.objects.get(tag["name"])
    return not (namesake and namesake.users_collection and namesake not in among)


def orphans(scene: Any) -> list[Any]:
    """The parts whose collection was deleted, and the record with it."""
    records = {tag_of(collection)["record"] for collection in recorded_collections(scene)}
    parts = (obj for obj in scene.objects if obj.type == "MESH" and tag_of(obj))
    return [obj for obj in parts if tag_of(obj)["record"] not in records]


def recorded_collections(scene: Any) -> list[Any]:
    return [collection for collection in scene.collection.children_recursive if tag_of(collection)]


def sources_of(collection: Any) -> list[Any]:
    """The objects, or the annotations, that a collection's parts were read from and that are still sketches."""
    sources = tag_of(collection)["sources"].values()
    return [
        source
        for source in filter(None, sources)
        if not isinstance(source, bpy.types.Object) or (source.type in SKETCH_KINDS and source.users_collection)
    ]


def collections_of(scene: Any, source: Any) -> list[Any]:
    """Those of all the drawings of a sketch."""
    return [one for one in recorded_collections(scene) if source and source in tag_of(one)["sources"].values()]


def has_shots(scene: Any, source: Any) -> bool:
    return any(tag_of(collection).get("shot") for collection in collections_of(scene, source))


def collection_of(scene: Any, block: Any) -> Any:
    """The collection that holds the parts of a drawing, given anything made from it, or the sketch if it shows now."""
    tag = tag_of(block.parent if block and OWN_CURVE in block else block)
    if not tag:
        return _of_current_drawing(scene, block)
    twins = [one for one in recorded_collections(scene) if tag_of(one)["record"] == tag["record"]]
    holders = [one for one in twins if len(twins) > 1 and block.name in one.all_objects]
    return next(iter(holders or twins), None)


def _of_current_drawing(scene: Any, source: Any) -> Any:
    """A sketch's only drawing has its only collection, wherever the keyframe has gone."""
    own = collections_of(scene, source)
    if not own or not (frames := keyframes(source)):
        return next(iter(own), None)
    if (now := current_keyframe(source, scene)) is None:
        return None
    starting = (one for one in own if tag_of(one).get("frame", now) == now or len(own) == len(frames) == 1)
    return next(starting, None) or next((one for one in own if now in tag_of(one).get("held", ())), None)
