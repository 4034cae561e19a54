"""How the objects and collections that E3D makes are known again.

These are plain custom properties, so a file keeps them whether or not the add-on is on. Objects are tagged and not
pointed at, because Blender never quite deletes an object that something points at.
"""

from __future__ import annotations

from typing import Any

from ..library.modifiers import OWN_CURVE

TAG = "e3d"


def tag_of(block: Any) -> Any:
    """What E3D wrote on an object or a collection, or None."""
    tag: Any = block.get(TAG) if block else None
    return tag if hasattr(tag, "to_dict") and "record" in tag else None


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
    for obj in members(scene, collection):
        key = tag_of(obj)["key"]
        rival = found.setdefault(key, obj)
        found[key] = min(obj, rival, key=lambda o: (o.name != tag_of(o)["name"], o.session_uid))
    return found


def recorded_collections(scene: Any) -> list[Any]:
    return [collection for collection in scene.collection.children_recursive if tag_of(collection)]


def sources_of(collection: Any) -> list[Any]:
    """The objects, or the annotations, that a collection's parts were read from and that are still there."""
    sources = tag_of(collection)["sources"].values()
    return [source for source in sources if source and getattr(source, "users_collection", True)]


def collection_of(scene: Any, block: Any) -> Any:
    """The collection that holds the parts of a sketch, given the sketch or anything that was made from it."""
    tag = tag_of(block.parent if block and OWN_CURVE in block else block)
    collections = recorded_collections(scene)
    if not tag:
        return next((one for one in collections if block and block in tag_of(one)["sources"].values()), None)
    twins = [one for one in collections if tag_of(one)["record"] == tag["record"]]
    holders = [one for one in twins if len(twins) > 1 and block.name in one.all_objects]
    return next(iter(holders or twins), None)
