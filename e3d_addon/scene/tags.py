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


def tagged(scene: Any, record: str) -> dict[str, Any]:
    """A record's objects by key. A duplicate carries its original's tag but not its name, and is the artist's."""
    found: dict[str, Any] = {}
    for obj in scene.objects:
        if (tag := tag_of(obj)) and tag["record"] == record:
            rival = found.setdefault(tag["key"], obj)
            found[tag["key"]] = min(obj, rival, key=lambda o: (o.name != tag_of(o)["name"], o.session_uid))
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
    for collection in recorded_collections(scene):
        own = tag_of(collection)
        if (own["record"] == tag["record"]) if tag else (block and block in own["sources"].values()):
            return collection
    return None
