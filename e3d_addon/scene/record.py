"""The collection that holds a sketch's parts: its objects, and the state that is kept on it."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import bpy

from ..library.modifiers import own_curve
from .cuts import remove_cuts
from .hosts import hosted_by, release
from .spans import keep_to_span
from .state import State, dumps, loads
from .tags import COPY, MARKS, PARTS_NAME, TAG, collection_of, members, put_tag, sources_of, tag_of, tagged
from .work import disposable

REMEMBERED = 8  # states that are kept parsed, for the panel and the overlay
_parsed: dict[str, State] = {}


@dataclass(eq=False)
class Record:
    scene: bpy.types.Scene
    collection: bpy.types.Collection
    id: str = field(init=False)

    def __post_init__(self) -> None:
        self.id = tag_of(self.collection)["record"]

    @classmethod
    def new(cls, scene: bpy.types.Scene, name: str) -> Record:
        collection = bpy.data.collections.new(name + PARTS_NAME)
        collection[TAG] = {"record": uuid.uuid4().hex, "sources": {}, "made": 0, "state": "", "revision": ""}
        scene.collection.children.link(collection)
        return cls(scene, collection)

    @property
    def sources(self) -> list[Any]:
        return sources_of(self.collection)

    @sources.setter
    def sources(self, sources: list[Any]) -> None:
        tag_of(self.collection)["sources"] = {str(i): source for i, source in enumerate(sources)}

    @property
    def frame(self) -> int | None:
        """The keyframe of its drawing, if that has one."""
        frame = tag_of(self.collection).get("frame")
        return frame if isinstance(frame, int) else None

    @property
    def is_shot(self) -> bool:
        return bool(tag_of(self.collection).get("shot"))

    @property
    def revision(self) -> str:
        """Differs after every change to the state, and is the same again after an undo."""
        return tag_of(self.collection)["revision"]

    @property
    def state(self) -> State:
        tag = tag_of(self.collection)
        return _parsed.get(tag["revision"]) or _remember(tag["revision"], loads(tag["state"]))

    @state.setter
    def state(self, state: State) -> None:
        tag = tag_of(self.collection)
        tag["state"], tag["revision"] = dumps(state), uuid.uuid4().hex
        _remember(tag["revision"], state)
        for obj in members(self.scene, self.collection):
            if self.objects.get(tag_of(obj)["key"]) == obj:
                tag_of(obj)["name"] = obj.name
            else:
                tag_of(obj)["duplicate"] = True
        self.keep_to_span()

    def keep_to_span(self) -> None:
        """Have all of a shot's objects show on its frames only."""
        if span := tag_of(self.collection).get("span"):
            for obj in members(self.scene, self.collection):
                keep_to_span(obj, span)

    @cached_property
    def objects(self) -> dict[str, bpy.types.Object]:
        return tagged(self.scene, self.collection)

    @property
    def cutters(self) -> list[bpy.types.Object]:
        """Those of the sketch as it is now."""
        state = self.state
        keys = (key for key, part in zip(state.keys, state.model.parts, strict=True) if part.cuts)
        return [obj for key in keys if (obj := self.objects.get(key)) and not tag_of(obj).get("retired")]

    def add(self, name: str, data: Any, key: str = "") -> bpy.types.Object:
        """A new object in the collection. Without a key, it gets a number that no other has had."""
        obj = bpy.data.objects.new(name, data)
        self.enrol(obj, key)
        self.collection.objects.link(obj)
        return obj

    def enrol(self, obj: bpy.types.Object, key: str = "") -> None:
        """Make an object one of the record's."""
        objects, tag = self.objects, tag_of(self.collection)
        tag["made"] += 1
        span = (tag_of(obj) or {}).get("span")  # a duplicate has its original's drivers
        put_tag(obj, self.id, key := key or str(tag["made"]))
        if span:
            tag_of(obj)["span"] = span
        objects[key] = obj

    def remove(self, objects: list[bpy.types.Object]) -> None:
        """Delete those of the record's objects that are `disposable`, with their curves, marks, Booleans and data."""
        leaving = {tag_of(obj)["key"]: obj for obj in disposable(objects, self.objects.values())}
        if not leaving:
            return
        leaving |= {MARKS + key: self.objects[MARKS + key] for key in leaving if MARKS + key in self.objects}
        for key, obj in leaving.items():
            del self.objects[key]
            for cutter in hosted_by(obj):
                release(cutter)
        for solid in self.objects.values():
            remove_cuts(solid, set(leaving))
        curves = list(filter(None, map(own_curve, leaving.values())))
        owners = [*curves, *(obj for key, obj in leaving.items() if not key.startswith(COPY))]
        data = [obj.data for obj in owners if obj.data and obj.data.users == 1]
        bpy.data.batch_remove([*leaving.values(), *curves, *data])

    def index_of(self, obj: bpy.types.Object) -> int | None:
        """The number in the model of the part that an object is."""
        tag = tag_of(obj) or {}
        if tag.get("duplicate") or tag.get("key") not in self.state.keys:
            return None
        is_duplicate = obj.name != tag["name"] and self.objects.get(tag["key"]) != obj
        return None if is_duplicate else self.state.keys.index(tag["key"])


def record_of(scene: bpy.types.Scene, block: Any) -> Record | None:
    """The record of a sketch, given the sketch or anything that was made from it."""
    collection = collection_of(scene, block)
    return Record(scene, collection) if collection else None


def _remember(revision: str, state: State) -> State:
    _parsed[revision] = state
    if len(_parsed) > REMEMBERED:
        del _parsed[next(iter(_parsed))]
    return state
