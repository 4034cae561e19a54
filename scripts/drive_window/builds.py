"""Build a house, a truck, a well, a crate or an asset with the mouse, from several views, and save screenshots.

    xvfb-run -s "-screen 0 1280x800x24" blender --enable-event-simulate -p 0 0 1280 800 \
        --python scripts/drive_window/builds.py -- shots house

Those whose names start with "guide" are the ones in docs/images.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from hand import Hand, Steps, parts, run
from lines import visible_lines

LASSO, RECONSTRUCT, LIVE, MIRROR_X, MIRROR_Y = (-1, 0), (1, 0), (0, 1), (-1, 1), (1, 1)  # on the pie
SELECT, STROKES, SLIDE = (0, -1), (1, 1), (-1, -1)  # the last two in Object mode
X, Y, Z = np.eye(3)


def rectangle(corner: Sequence[float], first: Any, second: Any) -> Any:
    return np.array(corner) + np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) @ np.array([first, second])


def circle(middle: Sequence[float], first: Any, second: Any) -> Any:
    turn = np.linspace(0, 2 * np.pi, 25)
    return np.array(middle) + np.c_[np.cos(turn), np.sin(turn)] @ np.array([first, second])


def pulled(outline: Any, step: Any, at: int = 0) -> list[Any]:
    return [outline, np.array([outline[at], outline[at] + step])]


def solids() -> list[bpy.types.Object]:
    return [obj for obj in parts() if not obj.hide_render]


def cutters() -> list[bpy.types.Object]:
    return [obj for obj in parts() if obj.hide_render]


def box_of(obj: bpy.types.Object) -> Any:
    corners = np.array([obj.matrix_world @ Vector(corner) for corner in obj.bound_box])
    return np.array([corners.min(0), corners.max(0)])


def is_there(low: Sequence[float], high: Sequence[float], slack: float = 0.2) -> bool:
    return any(np.allclose(box_of(obj), [low, high], atol=slack) for obj in parts())


def settled(hand: Hand, solid_count: int, cutter_count: int, what: str) -> Steps:
    yield from hand.until(lambda: (len(solids()), len(cutters())) == (solid_count, cutter_count), what)
    yield from hand.rest(1)


def say(hand: Hand, points: Any, key: str, template: str = "", shot: str = "") -> Steps:
    """Lasso strokes, and press the key of an entry in the menu that follows."""
    yield from hand.pie(LASSO)
    yield from hand.lasso(points)
    if shot:
        yield from hand.shot(shot)
    yield from hand.press(key)
    if template:
        yield from hand.rest()
        yield from hand.write(template)
        yield from hand.press("RET")


def house(hand: Hand) -> Steps:
    yield from hand.start_sketch((1.15, 0, 0.6), (0.9, 0.6, 1.4), 12)
    gable = np.array([(-1.5, -2, 0), (1.5, -2, 0), (1.5, -2, 2), (0, -2, 3), (-1.5, -2, 2), (-1.5, -2, 0)])
    yield from hand.trace(gable, gable[1:4] + 4 * Y, *([corner, corner + 4 * Y] for corner in gable[1:4]))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 1, 0, "the house")
    yield from hand.pie(LIVE)
    yield from hand.trace(rectangle((-0.4, -2, 0), 0.8 * X, 1.4 * Z)[[1, 2, 3, 0]])
    yield from settled(hand, 1, 1, "the door")

    yield from hand.orbit(30)
    yield from hand.trace(*(rectangle((1.5, y, 0.8), 0.8 * Y, 0.7 * Z) for y in (-1.3, 0.5)))
    yield from settled(hand, 1, 3, "two windows")
    chimney = pulled(rectangle((0.4, 0.5, 2.733), (0.6, 0, -0.4), 0.6 * Y), 1.2 * Z, 1)
    yield from hand.trace(*chimney)
    yield from settled(hand, 2, 3, "the chimney")
    assert is_there((0.4, 0.5, 2.33), (1, 1.1, 3.53))
    yield from hand.shot("guide-house")

    yield from hand.orbit(170)
    yield from hand.trace(rectangle((-1.5, -0.4, 0.8), 0.8 * Y, 0.7 * Z))
    yield from settled(hand, 2, 4, "a window on the far side")
    yield from hand.trace(step := rectangle((-0.5, 2, 0.9), X, 0.7 * Z))
    yield from settled(hand, 2, 5, "an outline")
    yield from say(hand, step, "M", shot="guide-lasso")
    yield from settled(hand, 2, 4, "which is only a mark")
    yield from hand.shot("house-behind")
    yield from hand.press("Z", ctrl=True)
    yield from settled(hand, 2, 5, "one undo takes the hint back")


def truck(hand: Hand) -> Steps:
    yield from hand.start_sketch((1.15, 0, 0.6), (0.9, 0.6, 0.8), 11)
    yield from hand.trace(*visible_lines([((-2.4, -1, 0), (2.4, 1, 0.7))], hand.view))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 1, 0, "the chassis")
    yield from hand.orbit(25, 10)
    yield from hand.trace(*pulled(rectangle((1, -1, 0.7), 1.4 * X, 2 * Y), 1.2 * Z, 1))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 2, 0, "the cab")
    assert is_there((1, -1, 0.7), (2.4, 1, 1.9))

    yield from hand.orbit(-100)
    yield from hand.trace(load := circle((-0.8, 0, 0.7), 0.7 * X, 0.7 * Y))
    yield from say(hand, load, "T", "Dome")
    yield from settled(hand, 3, 0, "the load")
    assert "Dome" in bpy.data.objects
    yield from hand.orbit(0, -12)
    for mirror in (MIRROR_X, MIRROR_Y):
        yield from hand.pie(mirror)
    yield from hand.trace(*pulled(circle((-1.5, -1, 0.05), 0.5 * X, 0.5 * Z), -0.4 * Y, 21))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 7, 0, "four wheels")
    assert is_there((1, 1, -0.45), (2, 1.4, 0.55))
    yield from hand.shot("guide-truck")


def well(hand: Hand) -> Steps:
    yield from hand.start_sketch((1.0, 0, 0.5), (0.7, 0.4, 1.2), 10)
    yield from hand.pie(LIVE)
    yield from hand.trace(*pulled(circle((0, 0, 0), 1.3 * X, 1.3 * Y), Z, 2))
    yield from hand.until(lambda: is_there((-1.3, -1.3, 0), (1.3, 1.3, 1)), "the wall")
    yield from hand.orbit(15, 10)
    yield from hand.trace(shaft := circle((0, 0, 1), 0.8 * X, 0.8 * Y))
    yield from settled(hand, 1, 1, "a recess")
    shallow = box_of(cutters()[0])[0, 2]
    yield from say(hand, shaft, "C")
    yield from hand.until(lambda: cutters() and box_of(cutters()[0])[0, 2] < shallow - 0.5, "the shaft")

    yield from hand.orbit(-20)
    yield from hand.pie(MIRROR_X)
    yield from hand.trace(*pulled(rectangle((0.9, -0.15, 1), 0.3 * X, 0.3 * Y), 1.5 * Z, 1))
    yield from settled(hand, 3, 1, "two posts")
    yield from hand.orbit(-75, -15)
    yield from hand.trace(*pulled(rectangle((0.9, -0.13, 2.15), 0.26 * Y, 0.26 * Z), -1.8 * X))
    yield from settled(hand, 4, 1, "the beam")
    yield from hand.orbit(25)
    yield from hand.shot("guide-well")


def crate(hand: Hand) -> Steps:
    """Drawn from another viewpoint than the view's, as freehand drawings are."""
    yield from hand.start_sketch((0.55, 0, 0.1), (0.9, 0.3, 0), 10)
    top, drop = rectangle((400, 400), (170, 45), (-110, 70)), (0, -150)
    for line in (top, top[[3, 0, 1]] + drop, *([corner, corner + drop] for corner in top[[3, 0, 1]])):
        yield from hand.stroke(line)
    start = hand.view.view_rotation.copy()
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 1, 0, "the crate")
    low, high = box_of(solids()[0])
    assert abs(low[2]) < 1e-4 and abs(start.rotation_difference(hand.view.view_rotation).angle) > 0.2
    yield from hand.shot("crate-eased")
    size = high - low
    yield from hand.trace(*pulled(rectangle(low + size * (0.3, 0.3, 1), 0.4 * size * X, 0.4 * size * Y), 0.6 * Z))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 2, 0, "a block on it")
    block = max(solids(), key=lambda obj: box_of(obj)[0, 2])
    assert abs(box_of(block)[0, 2] - high[2]) < 1e-4

    yield from hand.orbit(70)
    yield from hand.pie(SELECT)
    yield from hand.move(hand.on_screen(box_of(block).mean(0)))
    yield from hand.press("LEFTMOUSE")
    yield from hand.rest()
    yield from hand.pie(SLIDE)
    yield from hand.move(hand.place + Vector((-150, 60)))
    yield from hand.press("LEFTMOUSE")
    yield from hand.until(lambda: box_of(block)[0, 2] > high[2] + 0.2, "it has slid toward the eye")
    yield from hand.pie(STROKES)
    yield from hand.rest(1)
    yield from hand.shot("crate-slid")


def asset(hand: Hand) -> Steps:
    """A template from the Asset Browser, dropped on a new cube, joins a model."""
    yield from hand.start_sketch((1.15, 0, 0.6), (0.9, 0.6, 0.8), 11)
    browser = next(area for area in hand.window.screen.areas if area.type == "PROPERTIES")
    browser.ui_type = "ASSETS"
    yield from hand.trace(*pulled(rectangle((-2, -1, 0), 4 * X, 2 * Y), 0.7 * Z))
    yield from hand.pie(RECONSTRUCT)
    yield from settled(hand, 1, 0, "a slab")
    space = browser.spaces.active
    space.show_region_toolbar = False
    space.params.asset_library_reference, space.params.filter_search = "E3D Templates", "Gable House"
    with hand.inside():
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.7))
    yield from hand.rest(8)  # Blender reads the library, and does not say when it is done
    house, tiles = bpy.context.object, next(region for region in browser.regions if region.type == "WINDOW")
    tile = Vector((tiles.x + 60, tiles.y + tiles.height - 60))
    yield from hand.move(tile - Vector((2, 2)))
    yield from hand.drag("LEFTMOUSE", tile, hand.on_screen((0, 0, 1.2)), (0.01, 0.03, 0.5, 0.99, 1))
    yield from hand.until(lambda: house.modifiers, "the template")
    yield from hand.click("e3d.join")
    yield from settled(hand, 2, 0, "it has joined")
    yield from hand.shot("asset-joined")
    yield from hand.click("make_mesh")
    yield from hand.until(lambda: "Sketch Mesh" in bpy.data.objects, "one mesh of both")
    assert np.isclose(box_of(bpy.data.objects["Sketch Mesh"])[1, 2], box_of(house)[1, 2], atol=1e-3)


if __name__ == "__main__":
    folder, name = sys.argv[sys.argv.index("--") + 1 :]
    run({"house": house, "truck": truck, "well": well, "crate": crate, "asset": asset}[name], Path(folder))
