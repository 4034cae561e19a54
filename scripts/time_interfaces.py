"""Time small and large drawings through the solver call, the operator, the command and an export, and live strokes.

uv run scripts/time_interfaces.py [--cpu]
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import bpy
import e3d
from draw_scenes import Scene, box, chair, eye_at, room, sketch_of
from e3d.e3d_addon import export
from e3d.e3d_addon.importing import import_sketch
from e3d.e3d_addon.scene.record import record_of
from e3d.e3d_addon.sketching import activate
from e3d.solver import pipeline
from e3d.solver.core.arrays import resample
from e3d.solver.edits.revise import warm_up
from e3d.solver.sketch import Sketch
from time_live import live_times

SEED = 100
MOST_RUNS, PATIENCE = 3, 1.0  # a run is repeated until that has taken so many seconds, and the quickest counts
COMMAND = "import sys, e3d.cli; sys.exit(e3d.cli.main())"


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


def processor_time() -> float:
    """With that of the processes that have ended."""
    return time.process_time() + os.times().children_user + os.times().children_system


@dataclass(frozen=True)
class Stopwatch:
    clock: Callable[[], float]

    def seconds(self, action: Callable[[], object]) -> float:
        began = self.clock()
        action()
        return self.clock() - began

    def in_blender(self, path: Path) -> tuple[float, ...]:
        """Reconstruct in a new file, the solver call within that very run, and a glb of its model."""
        solve, calls = pipeline.reconstruct, list[float]()

        def timed_solve(*arguments: Any) -> Any:
            began, model = self.clock(), solve(*arguments)
            calls.append(self.clock() - began)
            return model

        export.empty_file()
        activate(bpy.context, pencil := import_sketch(path, bpy.context.scene))
        with patch.object(pipeline, "reconstruct", timed_solve):
            whole = self.seconds(lambda: (bpy.ops.e3d.reconstruct(), bpy.context.view_layer.update()))
        model = record_of(bpy.context.scene, pencil).state.model
        return sum(calls), whole, self.seconds(lambda: export.save(Sketch(), model, path.with_suffix(".glb"), "glb"))

    def command(self, *arguments: object) -> tuple[float]:
        """From a cold start."""
        line = [sys.executable, "-c", COMMAND, *map(str, arguments)]
        return (self.seconds(lambda: subprocess.run(line, capture_output=True, check=True)),)

    def row(self, sketch: Sketch, path: Path) -> list[float]:
        """Each reads the same file, and so knows nothing of its camera."""
        path.write_text(json.dumps({"strokes": [{"points": stroke.points.tolist()} for stroke in sketch.strokes]}))
        solve, whole, glb = quickest(lambda: self.in_blender(path))
        (command,) = quickest(lambda: self.command("reconstruct", path, "-o", path.with_suffix(".blend"), "--force"))
        return [solve, whole, command, glb]


def quickest(run: Callable[[], tuple[float, ...]]) -> tuple[float, ...]:
    runs = [run()]
    while len(runs) < MOST_RUNS and sum(map(max, runs)) < PATIENCE:
        runs.append(run())
    return min(runs, key=sum)


def print_table(heads: list[str], rows: dict[str, list[float]]) -> None:
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name, times in rows.items():
        print("|", " | ".join([name, *(f"{one:.2f}" for one in times)]), "|")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cpu", action="store_true", help="count the processor's time, on a machine that is busy")
    watch = Stopwatch(processor_time if parser.parse_args().cpu else time.perf_counter)
    e3d.register()
    warm_up()
    with tempfile.TemporaryDirectory() as scratch:
        rows = {name: watch.row(sketch, Path(scratch, "sketch.json")) for name, sketch in sketches().items()}
    print_table(["Seconds", "Solver call", "Reconstruct", "Command, to .blend", "Export, to glb"], rows)
    strokes = {name: [statistics.median(each), max(each), each[-1]] for name, each in live_times(watch.seconds).items()}
    print_table(["Seconds, on a model of 20 parts", "Median stroke", "Slowest", "Last"], strokes)
    print(f"e3d --help: {quickest(lambda: watch.command('--help'))[0]:.2f}")


if __name__ == "__main__":
    main()
