"""What is remembered of a sketch between one Reconstruct and the next. It is kept on the parts' collection."""

from __future__ import annotations

import json
import uuid
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...formats import result
from ...solver.catalogue import CATALOGUE, FREE_FORMS, make_part
from ...solver.edits.revise import only
from ...solver.errors import E3DError
from ...solver.model import Camera, Model, Part
from ..reading.viewpoint import Viewpoint
from .tags import TAG, put_tag, sources_of, tag_of, tagged

VERSION = 1
REMEMBERED = 8  # states that are kept parsed, for the panel and the overlay
_parsed: dict[str, State] = {}


@dataclass(frozen=True, eq=False)
class State:
    """The model's first `drawn` parts are in the sketch. The rest are not any more, but hold the artist's work."""

    viewpoint: Viewpoint
    model: Model
    strokes: tuple[int, ...] = ()  # the key of each stroke that the model's numbers refer to
    keys: tuple[str, ...] = ()  # the tag of each part's object
    drawn: int = 0
    flipped: bool = False
    resized: bool = False

    @cached_property
    def in_sketch(self) -> Model:
        return only(self.model, range(self.drawn))

    @property
    def behind_strokes(self) -> bool:
        """The parts line up with the sketch itself, so they need no camera of their own."""
        return self.model.in_known_world and not (self.flipped or self.resized)


@dataclass(eq=False)
class Record:
    scene: bpy.types.Scene
    collection: bpy.types.Collection
    id: str = field(init=False)

    def __post_init__(self) -> None:
        self.id = tag_of(self.collection)["record"]

    @classmethod
    def new(cls, scene: bpy.types.Scene, name: str) -> Record:
        collection = bpy.data.collections.new(f"{name} Parts")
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
    def revision(self) -> str:
        """Differs after every change to the state, and is the same again after an undo."""
        return tag_of(self.collection)["revision"]

    @property
    def state(self) -> State:
        tag = tag_of(self.collection)
        return _parsed.get(tag["revision"]) or _remember(tag["revision"], _loads(tag["state"]))

    @state.setter
    def state(self, state: State) -> None:
        tag = tag_of(self.collection)
        tag["state"], tag["revision"] = _dumps(state), uuid.uuid4().hex
        _remember(tag["revision"], state)
        for obj in self.objects.values():
            tag_of(obj)["name"] = obj.name

    @cached_property
    def objects(self) -> dict[str, bpy.types.Object]:
        return tagged(self.scene, self.collection)

    def add(self, name: str, data: Any, key: str = "") -> bpy.types.Object:
        """A new object in the collection. Without a key, it gets a number that no other has had."""
        tag = tag_of(self.collection)
        tag["made"] += 1
        obj, key = bpy.data.objects.new(name, data), key or str(tag["made"])
        put_tag(obj, self.id, key)
        self.collection.objects.link(obj)
        self.objects[key] = obj
        return obj

    def remove(self, objects: list[bpy.types.Object]) -> None:
        """Delete objects that E3D made, with the data that they alone use."""
        for obj in filter(tag_of, objects):
            self.objects.pop(tag_of(obj)["key"], None)
        if objects:
            bpy.data.batch_remove([*objects, *(obj.data for obj in objects if obj.data and obj.data.users == 1)])

    def index_of(self, obj: bpy.types.Object) -> int | None:
        """The number in the model of the part that an object is."""
        tag = tag_of(obj) or {}
        if tag.get("key") not in self.state.keys:
            return None
        is_duplicate = obj.name != tag["name"] and self.objects.get(tag["key"]) != obj
        return None if is_duplicate else self.state.keys.index(tag["key"])


def _remember(revision: str, state: State) -> State:
    _parsed[revision] = state
    if len(_parsed) > REMEMBERED:
        del _parsed[next(iter(_parsed))]
    return state


def _dumps(state: State) -> str:
    """A line of settings, then the model as a result file."""
    model = state.model
    settings = {name: getattr(state, name) for name in ("strokes", "keys", "drawn", "flipped", "resized")}
    settings |= {"viewpoint": asdict(state.viewpoint), "open_ends": model.open_ends, "known": model.in_known_world}
    settings["files"] = {part.template: part.source for part in model.parts if part.source}
    line = json.dumps({"version": VERSION, **settings}, default=lambda array: array.tolist())
    return f"{line}\n{result.dumps(model)}"


def _loads(text: str) -> State:
    settings, body = map(json.loads, text.splitlines())
    if settings["version"] > VERSION:
        raise E3DError("these parts were made by a later version of E3D: update the add-on")
    camera, seen = body["camera"], settings["viewpoint"]
    model = Model(
        Camera(camera.pop("type"), np.array(camera.pop("view_from_world")), **camera),
        tuple(_part(entry, settings["files"]) for entry in body["parts"]),
        tuple(body["unexplained"]),
        tuple(map(tuple, settings["open_ends"])),
        settings["known"],
    )
    viewpoint = Viewpoint(np.array(seen.pop("view_from_world")), **seen)
    strokes, keys = tuple(settings["strokes"]), tuple(settings["keys"])
    return State(viewpoint, model, strokes, keys, settings["drawn"], settings["flipped"], settings["resized"])


def _part(entry: dict[str, Any], files: dict[str, str]) -> Part:
    template, parameters, matrix = entry["template"], entry["parameters"], np.array(entry["matrix"])
    curve = parameters.pop("path", None) or parameters.pop("profile", None)
    curve = None if curve is None else np.array(curve)
    if "vertices" in entry:
        mesh = np.array(entry["vertices"]), tuple(map(tuple, entry["faces"]))
        part = Part(template, parameters, matrix, *mesh, curve, source=files.get(template, Part.source))
    else:
        part = make_part(template, parameters, matrix, curve)
    buildable = (None, *CATALOGUE, *FREE_FORMS)
    others = tuple(_part(other, files) for other in entry.get("alternatives", ()) if other["template"] in buildable)
    links = {"cuts": tuple(entry["cuts"]), "strokes": tuple(entry.get("strokes", ())), "group": entry.get("group", 0)}
    return replace(part, alternatives=others, **links)
