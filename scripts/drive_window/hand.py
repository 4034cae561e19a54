"""A hand on the mouse and the keyboard of a real Blender window. Each action is a generator that yields to Blender."""

from __future__ import annotations

import math
import os
import random
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector
from mathutils.geometry import convex_hull_2d
from PIL import Image, ImageGrab  # the extension brings it

Steps = Iterator[None]
PATIENCE = 90  # seconds: software rendering on a busy machine is slow
ROW = 14  # pixels between looks for a button: less than the height of one
MARGIN = 14  # pixels between a lasso and what it holds
WOBBLE = 1.5  # pixels by which the pen misses


class Hand:
    def __init__(self, folder: Path) -> None:
        self.folder, self.random = folder, random.Random(0)
        self.window = bpy.context.window_manager.windows[0]
        self.area = next(area for area in self.window.screen.areas if area.type == "VIEW_3D")
        bpy.context.preferences.use_preferences_save = False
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

    def drag(
        self, button: str, start: Sequence[float], end: Sequence[float], shares: Sequence[float] = (0.3, 0.6, 1)
    ) -> Steps:
        yield from self.move(start)
        yield from self.event(button, "PRESS")
        for share in shares:
            yield from self.move(Vector(start).lerp(Vector(end), share))
        yield from self.event(button, "RELEASE")

    def click(self, call: str, across: float = 0.3) -> Steps:
        """Press the sidebar's button whose Python call or path holds this text, found by pointing at each row.

        `across` is how far over the sidebar the button is.
        """
        bar = self.region("UI")
        heights = range(bar.y + bar.height - 2 * ROW, bar.y, -ROW)
        rows = [(bar.x + across * bar.width, y) for y in heights]
        for place in (*(place for text, place in self.seen.items() if call in text), *rows):
            yield from self.move(place)
            yield
            self.seen[text := self._under_pointer()] = self.place
            if call in text:
                yield from self.press("LEFTMOUSE")
                return
        raise LookupError(f"no button for {call}")

    def pie(self, way: Sequence[float]) -> Steps:
        """Open the pie menu, and choose what lies in a direction."""
        region = self.region()
        middle = Vector((region.x + 0.4 * region.width, region.y + region.height / 2))
        yield from self.move(middle)
        yield from self.event("E", "PRESS")
        yield from self.rest(0.3)
        for reach in (60, 110):
            yield from self.move(middle + reach * Vector(way).normalized())
        yield from self.event("E", "RELEASE")
        yield from self.move(middle)

    def lasso(self, points: Sequence[Sequence[float]]) -> Steps:
        """Draw round where points in the world show."""
        places = [self.on_screen(point) for point in points]
        middle = sum(places, Vector((0, 0))) / len(places)
        ring = [places[i] + MARGIN * (places[i] - middle).normalized() for i in convex_hull_2d(places)]
        yield from self.stroke([*ring, ring[0]])
        yield from self.rest()

    def orbit(self, round: float, up: float = 0) -> Steps:
        """Turn the view by so many degrees with the middle button: to the right round the model, and up."""
        start = Vector((450, 350))
        step = Vector((-round, -up)) / math.degrees(bpy.context.preferences.inputs.view_rotate_sensitivity_turntable)
        yield from self.drag("MIDDLEMOUSE", start - step / 2, start + step / 2)
        yield from self.rest()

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

    def solved(self) -> Steps:
        """Wait until Live has caught up."""
        for _ in range(2):
            yield from self.rest(1)
            yield from self.until(lambda: not self.window.modal_operators, "solved")

    def picture(self) -> Image.Image:
        """The 3D view as it is on the screen. Blender's own screenshot is black under Xvfb."""
        left, top = self.area.x, self.window.height - self.area.y - self.area.height
        return ImageGrab.grab((left, top, left + self.area.width, top + self.area.height)).convert("RGB")

    def shot(self, name: str) -> Steps:
        """Save the 3D view as a small PNG."""
        self.area.tag_redraw()
        yield from self.rest()
        self.picture().quantize(method=Image.Quantize.FASTOCTREE).save(self.folder / f"{name}.png", optimize=True)

    def open_sidebar(self) -> Steps:
        yield from self.move(self.place)
        yield from self.press("ESC")  # the splash screen
        self.area.spaces.active.show_region_ui = True
        yield from self.rest()
        self.region("UI").active_panel_category = "E3D"
        yield from self.rest()

    def lighten(self) -> None:
        bpy.context.preferences.system.viewport_aa = "FXAA"  # a software renderer takes long over more
        shading = self.area.spaces.active.shading
        shading.light = "STUDIO"
        shading.studio_light, shading.show_cavity = "outdoor.sl", True  # by default, sides are as dark as the ground

    def start_sketch(self, turn: Sequence[float], pivot: Sequence[float], distance: float) -> Steps:
        """Empty the scene, set the view, and take up the pen on a new sketch."""
        yield from self.open_sidebar()
        bpy.data.batch_remove(bpy.data.objects)
        self.lighten()
        self.view.view_rotation, self.view.view_location = Euler(turn).to_quaternion(), pivot
        self.view.view_distance = distance
        yield from self.click("new_sketch")
        yield from self.take_pen()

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


def parts() -> list[bpy.types.Object]:
    return [obj for obj in bpy.data.objects if obj.type == "MESH" and "e3d" in obj]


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
