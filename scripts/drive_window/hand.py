"""A hand on the mouse and the keyboard of a real Blender window. Each action is a generator that yields to Blender."""

from __future__ import annotations

import io
import os
import random
import subprocess
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector
from PIL import Image  # the extension brings it

Steps = Iterator[None]
PATIENCE = 90  # seconds: software rendering on a busy machine is slow
ROW = 14  # pixels between looks for a button: less than the height of one
WOBBLE = 1.5  # pixels by which the pen misses


class Hand:
    def __init__(self, folder: Path) -> None:
        self.folder, self.random = folder, random.Random(0)
        self.window = bpy.context.window_manager.windows[0]
        self.area = next(area for area in self.window.screen.areas if area.type == "VIEW_3D")
        self.place = Vector((400, 400))
        self.seen: dict[str, Vector] = {}  # where each button last was

    @property
    def view(self) -> Any:
        return self.area.spaces.active.region_3d

    def region(self, kind: str = "WINDOW") -> Any:
        return next(region for region in self.area.regions if region.type == kind)

    def inside(self, kind: str = "WINDOW") -> Any:
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region(kind))

    def event(self, kind: str, value: str, **more: Any) -> Steps:
        self.window.event_simulate(kind, value, x=round(self.place.x), y=round(self.place.y), **more)
        yield

    def move(self, place: Sequence[float]) -> Steps:
        self.place = Vector(place)
        yield from self.event("MOUSEMOVE", "NOTHING")

    def press(self, key: str, **more: Any) -> Steps:
        yield from self.event(key, "PRESS", **more)
        yield from self.event(key, "RELEASE")

    def write(self, text: str) -> Steps:
        for letter in text:
            yield from self.press("A", unicode=letter)

    def on_screen(self, point: Sequence[float]) -> Vector:
        region = self.region()
        return location_3d_to_region_2d(region, self.view, point) + Vector((region.x, region.y))

    def stroke(self, points: Sequence[Sequence[float]]) -> Steps:
        """Draw through pixels, a little loosely."""
        places = [Vector(point) + Vector([self.random.gauss(0, WOBBLE) for _ in "xy"]) for point in points]
        yield from self.move(places[0])
        yield from self.event("LEFTMOUSE", "PRESS")
        for start, end in pairwise(places):
            count = 1 + int((end - start).length / 12)
            for step in range(1, count + 1):
                next(self.move(start.lerp(end, step / count)))
            yield
        yield from self.event("LEFTMOUSE", "RELEASE")

    def trace(self, *lines: Sequence[Sequence[float]]) -> Steps:
        """Draw where lines in the world show."""
        for line in lines:
            yield from self.stroke([self.on_screen(point) for point in line])

    def drag(self, button: str, start: Sequence[float], end: Sequence[float]) -> Steps:
        yield from self.move(start)
        yield from self.event(button, "PRESS")
        for share in (0.3, 0.6, 1):
            yield from self.move(Vector(start).lerp(Vector(end), share))
        yield from self.event(button, "RELEASE")

    def click(self, call: str) -> Steps:
        """Press the sidebar's button whose Python call or path holds this text, found by pointing at each row."""
        bar = self.region("UI")
        rows = [(bar.x + 0.3 * bar.width, y) for y in range(bar.y + bar.height - 2 * ROW, bar.y, -ROW)]
        for place in (*(place for text, place in self.seen.items() if call in text), *rows):
            yield from self.move(place)
            yield
            self.seen[text := self._under_pointer()] = self.place
            if call in text:
                yield from self.press("LEFTMOUSE")
                return
        raise LookupError(f"no button for {call}")

    def _under_pointer(self) -> str:
        with self.inside("UI"):
            if bpy.ops.ui.copy_python_command_button.poll():
                bpy.ops.ui.copy_python_command_button()
                return bpy.context.window_manager.clipboard
            return str(bpy.context.property)

    def until(self, condition: Callable[[], Any], what: str) -> Steps:
        start = time.monotonic()
        while not condition():
            if time.monotonic() > start + PATIENCE:
                raise TimeoutError(what)
            yield
        print(f"{what}: after {time.monotonic() - start:.1f} s", flush=True)

    def rest(self, seconds: float = 0.5) -> Steps:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            yield

    def shot(self, name: str) -> Steps:
        """The 3D view, as a small PNG. Blender's own screenshot is black under Xvfb."""
        self.area.tag_redraw()
        yield from self.rest()
        grabbed = subprocess.run("xwd -root -silent | xwdtopnm -quiet | pnmtopng", shell=True, capture_output=True)
        left, top = self.area.x, self.window.height - self.area.y - self.area.height
        picture = Image.open(io.BytesIO(grabbed.stdout)).convert("RGB")
        picture = picture.crop((left, top, left + self.area.width, top + self.area.height))
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(self.folder / f"{name}.png", optimize=True)

    def open_sidebar(self) -> Steps:
        yield from self.move(self.place)
        yield from self.press("ESC")  # the splash screen
        self.area.spaces.active.show_region_ui = True
        yield from self.rest()
        self.region("UI").active_panel_category = "E3D"
        yield from self.rest()

    def take_pen(self) -> Steps:
        """Debian's Blender comes with no brushes."""
        if bpy.context.scene.tool_settings.gpencil_paint.brush is None:
            brush = bpy.data.brushes.new("Pen", mode="PAINT_GREASE_PENCIL")
            bpy.data.brushes.create_gpencil_data(brush)
            brush.size, brush.gpencil_settings.hardness = 2, 1
            brush.asset_mark()
            yield from self.rest()
            with self.inside():
                bpy.ops.brush.asset_activate(asset_library_type="LOCAL", relative_asset_identifier="Brush/Pen")
                bpy.ops.ed.undo_push(message="Brush")


def run(story: Callable[[Hand], Steps], folder: Path) -> None:
    """Play a story to its end and quit. A failure leaves a screenshot, and an exit status of 1."""
    folder.mkdir(parents=True, exist_ok=True)

    def play() -> Steps:
        hand = Hand(folder)
        try:
            yield from story(hand)
        except Exception:
            traceback.print_exc()
            try:
                yield from hand.shot("failure")
            finally:
                os._exit(1)
        bpy.ops.wm.quit_blender()

    steps = play()
    bpy.app.timers.register(lambda: None if next(steps, "end") else 0.02, first_interval=1, persistent=True)
