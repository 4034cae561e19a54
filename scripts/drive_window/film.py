"""Record the README's animation: a house is drawn with the mouse and built. The waits are left out.

    xvfb-run -s "-screen 0 1280x800x24" blender --enable-event-simulate -p 0 0 1280 800 \
        --python scripts/drive_window/film.py -- docs/images
"""

import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np
from mathutils import Quaternion, Vector
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent))
from builds import LIVE, X, Y, Z, pulled, rectangle, settled
from hand import WOBBLE, Hand, Steps, run

WIDTH, COLOURS = 740, 64
PEN_STEP, STEPS_TO_A_FRAME = 12, 4  # pixels between the mouse's events, and how many of those
TURN_STEP = 4  # degrees to a frame. Each such frame is a whole picture, so they make most of the file.
PAPER = (0.45, 0.47, 0.5)  # the background: ink hardly shows on Blender's own
FRAME = 50  # milliseconds


class Film:
    def __init__(self, hand: Hand) -> None:
        self.hand, self.frames, self.lengths = hand, list[Image.Image](), list[int]()

    def take(self, length: int = FRAME) -> Steps:
        self.hand.area.tag_redraw()
        yield
        yield
        picture = self.hand.picture()
        self.frames.append(picture.resize((WIDTH, WIDTH * picture.height // picture.width), Image.Resampling.LANCZOS))
        self.lengths.append(length)

    def trace(self, *lines: Sequence[Sequence[float]]) -> Steps:
        """As the hand does, but slowly enough to be filmed."""
        hand = self.hand
        for line in lines:
            places = [hand.on_screen(point) + Vector([hand.random.gauss(0, WOBBLE) for _ in "xy"]) for point in line]
            yield from hand.move(places[0])
            yield from hand.event("LEFTMOUSE", "PRESS")
            for start, end in pairwise(places):
                count = 1 + int((end - start).length / PEN_STEP)
                for step in range(1, count + 1):
                    next(hand.move(start.lerp(end, step / count)))
                    if step % STEPS_TO_A_FRAME == 0 or step == count:
                        yield from self.take()
            yield from hand.event("LEFTMOUSE", "RELEASE")

    def turn(self, degrees: int) -> Steps:
        step = Quaternion(Z, np.sign(degrees) * np.radians(TURN_STEP))
        for _ in range(abs(degrees) // TURN_STEP):
            self.hand.view.view_rotation = step @ self.hand.view.view_rotation
            yield from self.take(2 * FRAME)

    def save(self, path: Path) -> None:
        """With one palette and no dithering, so that a frame holds only what has changed."""
        samples = self.frames[:: len(self.frames) // 12]
        palette = Image.fromarray(np.concatenate(samples)).quantize(COLOURS, Image.Quantize.FASTOCTREE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.lengths, loop=0, optimize=True)


def story(hand: Hand) -> Steps:
    yield from hand.start_sketch((1.15, 0, 0.55), (0.7, 0.6, 1.4), 9.8)
    film, space = Film(hand), hand.area.spaces.active
    space.overlay.show_cursor = space.overlay.show_text = space.show_region_asset_shelf = False
    bpy.context.preferences.themes[0].view_3d.space.gradients.high_gradient = PAPER
    gable = np.array([(-1.5, -2, 0), (1.5, -2, 0), (1.5, -2, 2), (0, -2, 3), (-1.5, -2, 2), (-1.5, -2, 0)])
    yield from film.trace(gable, gable[1:4] + 4 * Y, *([corner, corner + 4 * Y] for corner in gable[1:4]))
    yield from film.take(500)
    yield from hand.click("reconstruct")
    yield from settled(hand, 1, 0, "the house")
    yield from film.take(900)

    yield from hand.pie(LIVE)
    yield from film.trace(rectangle((-0.4, -2, 0), 0.8 * X, 1.4 * Z)[[1, 2, 3, 0]])
    yield from settled(hand, 1, 1, "the door")
    yield from film.take(600)
    yield from film.turn(32)
    yield from hand.rest()
    for count, y in enumerate((-1.3, 0.5), 2):
        yield from film.trace(rectangle((1.5, y, 0.8), 0.8 * Y, 0.7 * Z))
        yield from settled(hand, 1, count, "a window")
        yield from film.take(400)
    for line in pulled(rectangle((0.4, 0.5, 2.733), (0.6, 0, -0.4), 0.6 * Y), 1.2 * Z, 1):
        yield from film.trace(line)
        yield from hand.solved()
    yield from settled(hand, 2, 3, "the chimney")
    yield from film.take(800)
    yield from film.turn(-24)
    yield from film.take(2000)
    film.save(hand.folder / "drawing.gif")


if __name__ == "__main__":
    run(story, Path(sys.argv[sys.argv.index("--") + 1]))
