"""Draw two panels in Blender's 2D Animation set-up, press Make Shots, draw a third, and save screenshots.

    xvfb-run -s "-screen 0 1280x800x24" blender --enable-event-simulate --app-template 2D_Animation \
        -p 0 0 1280 800 --python scripts/drive_window/storyboard.py -- shots
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix

sys.path.insert(0, str(Path(__file__).parent))
from hand import Hand, Steps, parts, run
from lines import visible_lines

# Boxes, each as its low and its high corner.
YARD = [((-3.2, -1, 0), (-0.8, 1, 2.2)), ((0.6, -1.4, 0), (2, -0.2, 0.9))]
BENCH = [((-2.4, -0.6, 0), (0.6, 0.6, 0.9))]
FOCAL = 9.0  # on the board, where the scene's camera has 12


def panel(hand: Hand, frame: int, boxes: Sequence[Any], turn: Sequence[float]) -> Steps:
    """Draw on the board how boxes look from a camera that the scene does not have."""
    bpy.context.scene.frame_set(frame)
    yield from hand.rest()
    matrix = (Matrix.LocRotScale((0, 0, 0.8), Euler(turn), None) @ Matrix.Translation((0, 0, 10))).inverted()
    for line in visible_lines(boxes, SimpleNamespace(view_matrix=matrix, is_perspective=True)):
        seen = np.insert(line, 3, 1, axis=1) @ np.array(matrix).T
        yield from hand.trace(np.insert(FOCAL * seen[:, :2] / -seen[:, 2:3], 1, 0, axis=1))


def cuts() -> list[str]:
    return sorted(marker.camera.name for marker in bpy.context.scene.timeline_markers)


def story(hand: Hand) -> Steps:
    space = hand.area.spaces.active
    space.shading.type, space.overlay.use_gpencil_onion_skin = "SOLID", False
    hand.lighten()
    yield from hand.open_sidebar()
    yield from hand.take_pen()
    yield from panel(hand, 1, YARD, (1.2, 0, 0.5))
    yield from panel(hand, 40, BENCH, (1.1, 0, -0.6))
    yield from hand.shot("shots-board")
    yield from hand.click("make_shots")
    yield from hand.until(lambda: cuts() == ["Shot 1", "Shot 40"], "two shots")
    yield from hand.press("Z", ctrl=True)
    yield from hand.until(lambda: not (cuts() or parts()), "one undo takes them back")
    yield from hand.press("Z", ctrl=True, shift=True)
    yield from hand.until(cuts, "one redo")
    bpy.context.scene.frame_set(20)
    yield from hand.shot("guide-shots")
    assert bpy.context.scene.camera.name == "Shot 1" and sum(obj.visible_get() for obj in parts()) == len(YARD)

    yield from hand.click("sketch_view", 0.77)
    yield from hand.until(lambda: space.camera.name == "Camera", "back at the board")
    yield from panel(hand, 80, BENCH, (0.9, 0, 0.9))
    yield from hand.shot("shots-third")
    yield from hand.click("make_shots")
    yield from hand.until(lambda: cuts() == ["Shot 1", "Shot 40", "Shot 80"], "a third shot")
    yield from hand.until(lambda: space.camera.name == "Shot 80", "through its camera")
    yield from hand.shot("shots-updated")


if __name__ == "__main__":
    run(story, Path(sys.argv[sys.argv.index("--") + 1]))
