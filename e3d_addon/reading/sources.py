"""Which objects the artist means by "the sketch"."""

from __future__ import annotations

from typing import Any

import bpy

from ..library.modifiers import OWN_CURVE
from ..scene.tags import SKETCH_KINDS, collection_of, recorded_collections, sources_of, tag_of
from ..versions import annotation_of


def active_sources(context: bpy.types.Context) -> list[Any]:
    """A Grease Pencil object, some curves, or the annotations. A part stands for the sketch that it came from."""
    scene, layer = context.scene, context.view_layer
    chosen = [obj for obj in (layer.objects.active, *layer.objects.selected) if obj]
    sketches = {source: sources for sources in _recorded(scene) for source in sources}
    for obj in (obj for obj in chosen if obj.type in SKETCH_KINDS or tag_of(obj)):
        collection = collection_of(scene, obj)
        sources = sources_of(collection) if collection else list(filter(_is_drawing, [obj]))
        if sources and getattr(sources[0], "type", None) == "CURVE":
            curves = [other for other in chosen if other.type == "CURVE" and _is_drawing(other)]
            known = sources if collection else next((sketches[curve] for curve in curves if curve in sketches), [])
            return [*known, *sorted({curve for curve in curves if curve not in sketches}, key=lambda c: c.name)]
        if sources:
            return sources
    if _stands_for_a_sketch(context):
        return []
    if _has_annotations(scene):
        return [annotation_of(scene)]
    pencils = [obj for obj in scene.objects if obj.type == "GREASEPENCIL" and not tag_of(obj)]
    return pencils if len(pencils) == 1 else []


def why_no_sketch(context: bpy.types.Context) -> str:
    """For when there are no `active_sources`."""
    if not _stands_for_a_sketch(context):
        return "there is no sketch: press New Sketch, or select a Grease Pencil object, curves or an image empty"
    if collection_of(context.scene, context.view_layer.objects.active):
        return "the sketch of these parts was deleted, or made into another kind of object"
    return "the collection of these parts was deleted, and what E3D knew of them with it: select a sketch"


def all_sources(scene: bpy.types.Scene) -> list[list[Any]]:
    """Each sketch in a scene. Curves that are not part of one yet make one for each collection."""
    sketches = _recorded(scene)
    taken = {source for sources in sketches for source in sources}
    curves: dict[str, list[Any]] = {}
    for obj in sorted(scene.objects, key=lambda obj: obj.name):
        if _is_drawing(obj) and obj not in taken:
            if obj.type == "CURVE":
                curves.setdefault(obj.users_collection[0].name, []).append(obj)
            else:
                sketches.append([obj])
    sketches += curves.values()
    return [[annotation_of(scene)]] if not sketches and _has_annotations(scene) else sketches


def name_of(sources: list[Any]) -> str:
    return sources[0].name if len(sources) == 1 else sources[0].users_collection[0].name


def _stands_for_a_sketch(context: bpy.types.Context) -> bool:
    active = context.view_layer.objects.active
    return bool(tag_of(active) or collection_of(context.scene, active))


def _recorded(scene: bpy.types.Scene) -> list[list[Any]]:
    """Each once, though each of its drawings has a collection."""
    sketches = (tuple(sources_of(collection)) for collection in recorded_collections(scene))
    return [list(sources) for sources in dict.fromkeys(sketches) if sources]


def _is_drawing(obj: bpy.types.Object) -> bool:
    return obj.type in SKETCH_KINDS and not tag_of(obj) and OWN_CURVE not in obj


def _has_annotations(scene: bpy.types.Scene) -> bool:
    layers = getattr(annotation_of(scene), "layers", ())
    shown = (layer.active_frame for layer in layers if not layer.annotation_hide and not layer.is_ruler)
    return any(frame and len(frame.strokes) for frame in shown)
