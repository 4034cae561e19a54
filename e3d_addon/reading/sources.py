"""Which objects the artist means by "the sketch"."""

from __future__ import annotations

from typing import Any

import bpy

from ..scene.tags import collection_of, recorded_collections, sources_of, tag_of
from ..versions import annotation_of

KINDS = ("GREASEPENCIL", "CURVE")


def active_sources(context: bpy.types.Context) -> list[Any]:
    """A Grease Pencil object, some curves, or the annotations. A part stands for the sketch that it came from."""
    scene, layer = context.scene, context.view_layer
    chosen = [obj for obj in (layer.objects.active, *layer.objects.selected) if obj]
    for obj in chosen:
        collection = collection_of(scene, obj)
        sources = sources_of(collection) if collection else [obj] if _is_drawing(obj) else []
        if sources and getattr(sources[0], "type", None) == "CURVE":
            curves = [other for other in chosen if other.type == "CURVE" and not collection_of(scene, other)]
            joined = (collection_of(scene, other) for other in chosen if other.type == "CURVE")
            known = sources_of(found) if (found := collection or next(filter(None, joined), None)) else []
            return list(dict.fromkeys([*known, *sorted(curves, key=lambda curve: curve.name)]))
        if sources:
            return sources
    if _has_annotations(scene):
        return [annotation_of(scene)]
    pencils = [obj for obj in scene.objects if obj.type == "GREASEPENCIL" and not tag_of(obj)]
    return pencils if len(pencils) == 1 else []


def all_sources(scene: bpy.types.Scene) -> list[list[Any]]:
    """Each sketch in a scene. Curves that are not part of one yet make one for each collection."""
    sketches = [sources for sources in map(sources_of, recorded_collections(scene)) if sources]
    curves: dict[str, list[Any]] = {}
    for obj in sorted(scene.objects, key=lambda obj: obj.name):
        if _is_drawing(obj) and not collection_of(scene, obj):
            if obj.type == "CURVE":
                curves.setdefault(obj.users_collection[0].name, []).append(obj)
            else:
                sketches.append([obj])
    sketches += curves.values()
    return sketches or [[annotation_of(scene)]] * _has_annotations(scene)


def name_of(sources: list[Any]) -> str:
    return sources[0].name if len(sources) == 1 else sources[0].users_collection[0].name


def _is_drawing(obj: bpy.types.Object) -> bool:
    return obj.type in KINDS and not tag_of(obj)


def _has_annotations(scene: bpy.types.Scene) -> bool:
    layers = getattr(annotation_of(scene), "layers", ())
    shown = (layer.active_frame for layer in layers if not layer.annotation_hide and not layer.is_ruler)
    return any(frame and len(frame.strokes) for frame in shown)
