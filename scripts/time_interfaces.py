"""Time small and large drawings through the solver call, the operator, live mode, the command and the exports.

uv run scripts/time_interfaces.py
"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path

import bpy
import e3d
from draw_scenes import Scene, box, chair, eye_at, room, sketch_of
from e3d.e3d_addon import export, rebuild
from e3d.e3d_addon.document import lined_up_pencil
from e3d.solver.core.arrays import resample
from e3d.solver.edits.revise import revise
from e3d.solver.model import Model
from e3d.solver.sketch import Sketch

RUNS, SEED = 3, 100
COMMAND = "import sys, e3d.cli; sys.exit(e3d.cli.main())"
LIBRARIES = "import numpy, scipy.ndimage, scipy.spatial"


def sketches() -> dict[str, Sketch]:
    seat, camera = sketch_of(chair(), SEED), eye_at((50, -70, 50), 35, 30, None)
    crates = [box((3 * x, 3 * x + 1.2), (3 * y, 3 * y + 0.8), (0, 0.6)) for x, y in product(range(10), repeat=2)]
    return {
        "One box": sketch_of(Scene(camera, crates[:1], wobble=0.003), SEED),
        "A chair": seat,
        "The chair, with 1,000 points to a stroke": Sketch(
            tuple(replace(stroke, points=resample(stroke.points, 1000)) for stroke in seat.strokes)
        ),
        "A room": sketch_of(room(), SEED),
        "100 boxes": sketch_of(Scene(camera, crates, wobble=0), SEED),
    }


def seconds(action: Callable[[], object], before: Callable[[], object] = lambda: None) -> float:
    """The median of a few runs."""
    times = []
    for _ in range(RUNS):
        before()
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def in_blender(sketch: Sketch, model: Model) -> list[float]:
    """Reconstruct in a new file, the solve that is a part of that, and a live update once a stroke is erased."""

    def draw() -> None:
        export.empty_file()
        pencil, _ = lined_up_pencil("Sketch", bpy.context.scene.collection, list(sketch.strokes), model.camera, 1)
        bpy.context.view_layer.objects.active = pencil
        pencil.select_set(True)

    def erase() -> None:
        draw()
        bpy.ops.e3d.reconstruct()
        bpy.data.objects["Sketch"].data.layers["Lines"].frames[0].drawing.remove_strokes(indices=[1])

    draw()
    job = rebuild.prepare(bpy.context.scene, [bpy.data.objects["Sketch"]])
    solve = seconds(lambda: revise(*job.arguments))
    return [seconds(bpy.ops.e3d.reconstruct, draw), solve, seconds(lambda: bpy.ops.e3d.reconstruct(live=True), erase)]


def python(code: str, *arguments: object) -> float:
    """From a cold start."""
    line = [sys.executable, "-c", code, *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, capture_output=True, check=True))


def row(sketch: Sketch, folder: Path) -> list[float]:
    model, path = e3d.reconstruct(sketch), folder / "sketch.json"
    path.write_text(json.dumps({"strokes": [{"points": stroke.points.tolist()} for stroke in sketch.strokes]}))
    return [
        seconds(lambda: e3d.reconstruct(sketch)),
        *in_blender(sketch, model),
        *(python(COMMAND, "reconstruct", path, "-o", folder / name, "--force") for name in ("out.json", "out.blend")),
        seconds(lambda: export.save(sketch, model, folder / "out.glb", "glb")),
    ]


def main() -> None:
    e3d.register()
    with tempfile.TemporaryDirectory() as scratch:
        rows = {name: row(sketch, Path(scratch)) for name, sketch in sketches().items()}
    print("| Seconds | Solver call | Reconstruct | Its solve | Live | Command: json | Command: blend | Export: glb |")
    print("|---" * 8 + "|")
    for name, times in rows.items():
        print("|", " | ".join([name, *(f"{one:.2f}" for one in times)]), "|")
    print(f"e3d --help: {python(COMMAND, '--help'):.2f}")
    print(f"{LIBRARIES}: {python(LIBRARIES):.2f}")


if __name__ == "__main__":
    main()
