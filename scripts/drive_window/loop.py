"""Take the installed add-on through the artist's whole loop with the mouse, and save the guide's screenshots.

    xvfb-run -s "-screen 0 1280x800x24" blender --enable-event-simulate -p 0 0 1280 800 \
        --python scripts/drive_window/loop.py -- docs/images
"""

import sys
from pathlib import Path

import bmesh
import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hand import Hand, Steps, parts, run
from lines import visible_lines

# Boxes, each as its low and its high corner.
TOP = ((-1.6, -1.0, 1.4), (1.6, 1.0, 1.6))
LEGS = [((x, y, 0), (x + 0.24, y + 0.24, 1.4)) for x in (-1.5, 1.26) for y in (-0.9, 0.66)]
BOOK = ((-0.3, -0.8, 1.6), (0.7, -0.2, 1.85))


def stroke_count() -> int:
    return len(bpy.data.objects["Sketch"].data.layers["Lines"].current_frame().drawing.strokes)


def story(hand: Hand) -> Steps:
    yield from hand.start_sketch((1.15, 0, 0.5), (0.6, 0.3, 0.8), 8)
    yield from hand.trace(*visible_lines([TOP, *LEGS], hand.view))
    yield from hand.shot("guide-draw")

    yield from hand.click("reconstruct")
    yield from hand.until(lambda: len(parts()) == 5, "the table")
    yield from hand.shot("guide-reconstruct")

    yield from hand.drag("MIDDLEMOUSE", (500, 300), (560, 280))
    with hand.inside():
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.context.object.hide_viewport = True
    yield from hand.rest()
    yield from hand.move(hand.on_screen((1.38, -0.78, 0.5)))
    yield from hand.press("LEFTMOUSE")
    yield from hand.click("use_template")
    yield from hand.write("Cylinder")
    yield from hand.press("RET")
    yield from hand.until(lambda: "Cylinder" in bpy.data.objects, "a round leg")
    yield from hand.shot("guide-part")

    yield from hand.click("sketch_view", 0.76)
    yield from hand.click("'live'")
    yield from hand.trace(*visible_lines([BOOK], hand.view))
    yield from hand.solved()
    assert len(parts()) == 6
    yield from hand.stroke([(130, 520), (170, 590), (230, 570)])
    yield from hand.solved()
    yield from hand.shot("guide-live")

    drawn = stroke_count()
    yield from hand.press("Z", ctrl=True)
    yield from hand.until(lambda: stroke_count() == drawn - 1, "one undo takes back the stray stroke")
    yield from hand.press("Z", ctrl=True, shift=True)
    yield from hand.until(lambda: stroke_count() == drawn, "one redo brings it back")
    yield from hand.rest()
    yield from hand.press("Z", ctrl=True)
    yield from hand.rest()
    assert stroke_count() == drawn - 1 and len(parts()) == 6 and "Cylinder" in bpy.data.objects

    yield from hand.click("make_mesh")
    yield from hand.until(lambda: "Sketch Mesh" in bpy.data.objects, "the mesh")
    mesh = bmesh.new()
    mesh.from_mesh(bpy.data.objects["Sketch Mesh"].data)
    assert all(edge.is_manifold for edge in mesh.edges)
    yield from hand.shot("guide-mesh")


if __name__ == "__main__":
    run(story, Path(sys.argv[sys.argv.index("--") + 1]))
