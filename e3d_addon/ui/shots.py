"""Make Shots. From the button the panels are solved in the helper process, and the scene changes once all are done."""

import time
from collections.abc import Callable
from typing import Any

import bpy

from ...solver.errors import E3DError
from ..reading.sources import active_sources
from .base import leave_edit_mode, pen_is_down, redraw, redraw_sidebar, sentence, view_of
from .helper import start_helper, status, stop_helper
from .settings import own_templates

POLL = 0.1  # seconds between looks at the helper


class E3D_OT_make_shots(bpy.types.Operator):
    """Make each keyframe a set with its own camera, shown on its own frames and bound to a timeline marker"""

    bl_idname, bl_label, bl_options = "e3d.make_shots", "Make Shots", {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a Grease Pencil object")
        return [getattr(source, "type", None) for source in active_sources(context)] == ["GREASEPENCIL"]

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...solver.edits.revise import revise

        if not self._prepare(context):
            return {"CANCELLED"}
        return self._finish(context, lambda frame: revise(*self._board.solves[frame].arguments))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...solver.edits.revise import revise

        if status.started is not None or not self._prepare(context):
            return {"CANCELLED"}
        start_helper()
        self._futures = {
            frame: status.worker.submit(revise, *solve.arguments) for frame, solve in self._board.solves.items()
        }
        self._timer = context.window_manager.event_timer_add(POLL, window=context.window)
        context.window_manager.modal_handler_add(self)
        status.started = time.monotonic()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, "Make Shots cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER" or pen_is_down():
            return {"PASS_THROUGH"}
        if (done := sum(future.done() for future in self._futures.values())) < len(self._futures):
            status.panels = done, len(self._futures)
            redraw_sidebar(context)
            return {"PASS_THROUGH"}
        self.cancel(context)
        return self._finish(context, lambda frame: self._futures[frame].result())

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        status.started = status.panels = None
        if not all(future.done() for future in self._futures.values()):
            stop_helper()
        redraw()

    def _prepare(self, context: bpy.types.Context) -> bool:
        from .. import shots

        sources, (templates, refused) = active_sources(context), own_templates(context)
        for reason in refused:
            self.report({"WARNING"}, reason)
        leave_edit_mode(context)
        self._id = sources[0].session_uid
        try:
            self._board = shots.prepare(context.scene, sources, view_of(context), templates)
        except E3DError as fault:
            self.report({"ERROR"}, sentence(fault))
            return False
        return True

    def _finish(self, context: bpy.types.Context, answer_for: Callable[[int], Any]) -> set[str]:
        from ...worker import WorkerError
        from .. import advice, shots

        board, answers = self._board, {}
        for frame in board.solves:
            try:
                answers[frame] = answer_for(frame)
            except (E3DError, WorkerError) as fault:
                board.faults[frame] = str(fault)
        sources = [obj for obj in context.scene.objects if obj.session_uid == self._id]  # an undo may have replaced it
        if not sources:
            self.report({"ERROR"}, "The storyboard left the scene while it was being read")
            return {"CANCELLED"}
        leave_edit_mode(context)
        made = shots.apply(context.scene, sources, board, answers)
        if made and context.mode != "OBJECT":  # in Draw mode, a camera view shows the board and not the set
            bpy.ops.object.mode_set(mode="OBJECT")
        for frame, reason in sorted(board.faults.items()):
            self.report({"WARNING"}, f"Frame {frame}: {reason}")
        self.report({"WARNING" if board.faults else "INFO"}, advice.about_shots(made, sorted(board.faults)))
        status.failure = (0, "")
        redraw()
        return {"FINISHED"}


CLASSES = (E3D_OT_make_shots,)
