"""The helper process in which the solver runs, so that Blender stays free and Esc can stop it."""

from dataclasses import dataclass
from typing import Any

import bpy


@dataclass
class Status:
    worker: Any = None
    started: float | None = None  # when the solve that is under way began
    panels: tuple[int, int] | None = None  # while shots are made: how many are solved, and of how many
    failure: tuple[int, str] = (0, "")  # a sketch's session id, and why its last solve gave nothing


status = Status()


def start_helper() -> None:
    """Have it load the solver while the artist is still drawing."""
    if not bpy.app.background and not (status.worker and status.worker.alive):
        from ...solver.edits.revise import warm_up
        from ...worker import Worker

        status.worker = Worker()
        status.worker.submit(warm_up)


def stop_helper() -> None:
    if status.worker:
        status.worker.stop()
    status.worker = status.started = None


unregister = stop_helper
