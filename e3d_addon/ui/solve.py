"""Reconstruct. From a button the solver runs in a helper process, so that Blender stays free and Esc can stop it."""

import time
from typing import Any

import bpy
from bpy.props import BoolProperty

from ...solver.errors import E3DError
from ..reading.sources import active_sources, why_no_sketch
from ..scene.tags import collection_of, orphans
from .base import Action, leave_edit_mode, pen_is_down, redraw, sentence, view_area, view_of
from .helper import start_helper, status, stop_helper
from .live import watch
from .settings import own_templates

POLL = 0.02  # seconds between looks at the helper
AFRESH = "Solve the sketch again though its strokes have not changed. The parts may come out otherwise"


class E3D_OT_reconstruct(Action):
    """Turn the sketch into editable parts. Parts that you moved, resized or locked stay as they are"""

    bl_idname, bl_label = "e3d.reconstruct", "Reconstruct"

    live: BoolProperty(description="Solve only what has changed, and quietly", options={"HIDDEN", "SKIP_SAVE"})
    afresh: BoolProperty(name="Read Afresh", description=AFRESH, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return AFRESH if properties.afresh else ""

    def act(self, context: bpy.types.Context) -> None:
        from ...solver.edits.revise import revise

        leave_edit_mode(context)
        if self._prepare(context):
            self._apply(context, revise(*self._solve.arguments))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...solver.edits.revise import revise

        if status.started is not None:
            return {"CANCELLED"}
        try:
            if not self._prepare(context):
                redraw()
                return {"CANCELLED" if self.live else "FINISHED"}
        except E3DError as fault:
            return self._fail(context, fault)
        start_helper()
        self._future = status.worker.submit(revise, *self._solve.arguments)
        self._timer = context.window_manager.event_timer_add(POLL, window=context.window)
        context.window_manager.modal_handler_add(self)
        status.started = time.monotonic()
        if not self.live:
            context.workspace.status_text_set("Reconstructing. Esc cancels")
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...worker import WorkerError

        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, "Reconstruct cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER" or pen_is_down():
            return {"PASS_THROUGH"}
        if not self._future.done():
            _redraw_sidebar(context)
            return {"PASS_THROUGH"}
        self.cancel(context)
        try:
            if not self._is_current(context):
                watch.tried = None
                raise E3DError("" if self.live else "the sketch changed while it was being read: try again")
            solved = self._future.result()
            leave_edit_mode(context)
            self._apply(context, solved)
        except (E3DError, WorkerError) as fault:
            return self._fail(context, fault)
        return {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        status.started = None
        if not self.live and context.workspace:
            context.workspace.status_text_set(None)
        if not self._future.done():
            stop_helper()
        redraw()

    def _prepare(self, context: bpy.types.Context) -> bool:
        """Whether there is anything to solve."""
        from .. import rebuild

        sources, (templates, refused) = active_sources(context), own_templates(context)
        if not sources:
            raise E3DError(why_no_sketch(context))
        if not self.afresh and rebuild.keep_if_unchanged(context.scene, sources):
            status.failure = (0, "")
            if not self.live:
                self.report({"INFO"}, "The strokes have not changed, so the parts stay. Read Afresh solves them again")
            return False
        self._ids = [source.session_uid for source in sources]
        self._solve = rebuild.prepare(context.scene, sources, view_of(context), self.live, templates)
        for reason in () if self.live else refused:
            self.report({"WARNING"}, reason)
        return True

    def _sources(self, context: bpy.types.Context) -> list[Any]:
        """Found anew, since an undo may have replaced them."""
        from ..versions import annotation_of

        blocks = {block.session_uid: block for block in (*context.scene.objects, annotation_of(context.scene)) if block}
        return [blocks[number] for number in self._ids if number in blocks]

    def _is_current(self, context: bpy.types.Context) -> bool:
        from ..rebuild import is_current

        if self.live and context.mode.startswith("EDIT"):
            return False
        return is_current(self._solve, context.scene, self._sources(context))

    def _apply(self, context: bpy.types.Context, solved: Any) -> None:
        from .. import advice, navigation, rebuild
        from ..reading.strokes import stroke_keys

        sources = self._sources(context)
        is_first = collection_of(context.scene, sources[0]) is None
        record = rebuild.apply(context.scene, sources, self._solve, *solved)
        status.failure = (0, "")
        if is_first and (left := orphans(context.scene)):
            self.report({"WARNING"}, advice.about_orphans(len(left)))
        if self.live:
            watch.updates.add(hash(stroke_keys(sources)))
        else:
            self.report({"INFO"}, advice.summary(record.state))
            if is_first and not record.state.behind_strokes:
                drawn = [source for source in sources if isinstance(source, bpy.types.Object)]
                navigation.bring_into_view(view_area(context), [*drawn, *record.collection.objects])

    def _fail(self, context: bpy.types.Context, fault: Exception) -> set[str]:
        sources = active_sources(context)
        status.failure = (sources[0].session_uid if sources else 0, sentence(fault))
        if not self.live:
            self.report({"ERROR"}, sentence(fault))
        redraw()
        return {"CANCELLED"}


def _redraw_sidebar(context: bpy.types.Context) -> None:
    for region in context.area.regions if context.area else ():
        if region.type == "UI":
            region.tag_redraw()


CLASSES = (E3D_OT_reconstruct,)
