"""The timeline markers that cut from shot to shot, and the cameras that a storyboard is drawn through.

A marker has no custom properties, so the scene lists E3D's. One that has been moved, renamed or bound to another
camera is no longer as listed, and is the artist's from then on.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import bpy

from .tags import tag_of

MARKERS = "e3d_markers"  # a custom property of the scene: the name, frame and camera of each marker that E3D added
BOARD_CAMERA = "e3d_board_camera"  # another: the scene's camera before markers took that over
BOARD_NAME = "Board"


def board_cameras(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The artist's cameras that the current frame may have been drawn through, the likeliest first."""
    cameras = (scene.camera, _board_camera(scene, scene.frame_current), scene.get(BOARD_CAMERA))
    return [one for one in dict.fromkeys(cameras) if one and _is_artists(one) and one.users_collection]


def set_markers(scene: bpy.types.Scene, cuts: Mapping[int, bpy.types.Object | None]) -> None:
    """Cut to these cameras at these frames, and back to the board where there is none. The artist's own cuts win."""
    if _is_artists(scene.camera) and not getattr(scene.get(BOARD_CAMERA), "users_collection", None):
        scene[BOARD_CAMERA] = scene.camera
    theirs = {marker.frame: marker.camera for marker in _artists_cuts(scene)}
    moved = set(filter(tag_of, theirs.values())) - {marker.camera for marker in _own_markers(scene)}
    wanted, is_on_set = {}, False
    for frame in sorted({*cuts, *theirs}):
        camera = theirs.get(frame) or cuts[frame] or (_board_camera(scene, frame) if is_on_set else None)
        if camera and frame not in theirs and camera not in moved:
            wanted[frame] = camera
        is_on_set = bool(tag_of(camera))
    own = {}
    for marker in _own_markers(scene):
        if marker.frame in wanted and marker.frame not in own:
            own[marker.frame] = marker
        else:
            scene.timeline_markers.remove(marker)
    for frame, camera in wanted.items():
        if frame not in own:
            own[frame] = scene.timeline_markers.new("", frame=frame)
            own[frame].select = False  # or the artist's next move of their own markers would take it along
        own[frame].name, own[frame].camera = camera.name if tag_of(camera) else BOARD_NAME, camera
    scene[MARKERS] = json.dumps([[one.name, one.frame, _identity(one.camera)] for one in own.values()])


def _own_markers(scene: bpy.types.Scene) -> list[Any]:
    listed = {(name, frame): camera for name, frame, camera in json.loads(scene.get(MARKERS, "[]"))}
    named = (marker for marker in scene.timeline_markers if (marker.name, marker.frame) in listed)
    return [one for one in named if not one.camera or _identity(one.camera) == listed[one.name, one.frame]]


def _artists_cuts(scene: bpy.types.Scene) -> list[Any]:
    own = _own_markers(scene)
    return sorted((one for one in scene.timeline_markers if one.camera and one not in own), key=lambda one: one.frame)


def _board_camera(scene: bpy.types.Scene, frame: int) -> bpy.types.Object | None:
    """The camera that the artist's own markers give at a frame, or else the scene's from before."""
    earlier = [cut.camera for cut in _artists_cuts(scene) if cut.frame <= frame and _is_artists(cut.camera)]
    camera = earlier[-1] if earlier else scene.get(BOARD_CAMERA)
    return camera if camera and camera.users_collection else None


def _is_artists(camera: Any) -> bool:
    return camera is not None and not tag_of(camera)


def _identity(camera: bpy.types.Object) -> str:
    return tag["record"] if (tag := tag_of(camera)) else camera.name
