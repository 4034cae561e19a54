"""Reconstruct. From a button the solver runs in a helper process, so that Blender stays free and Esc can stop it."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, cast

import bpy
from bpy.props import BoolProperty

from ...solver.errors import E3DError
from ..reading.sources import active_sources, why_no_sketch
from ..scene.tags import collection_of, orphans
from .base import Action, leave_edit_mode, pen_is_down, redraw, redraw_sidebar, sentence, view_area, view_of
from .helper import start_helper, status, stop_helper
from .live import watch
from .settings import own_templates
from .viewing import easing

POLL = 0.005  # seconds between looks at the helper
PROGRESS = 0.1  # and between redraws of the progress bar
AFRESH = "Solve the sketch again though its strokes have not changed. Deleted parts come back, and all may differ"


class Solving(Action):
    """An operator that brings the parts in line with the sketch, after it has noted what it has to say."""

    _placed = cast(Any, None)  # the first drawing's model, once the helper has given it
    is_said = False  # it has changed the sketch's hints, which is a step to undo whatever comes of the solve

    def say(self, context: bpy.types.Context) -> None:
        """Note any hints, and set `is_said`."""

    def execute(self, context: bpy.types.Context) -> set[str]:
        from ...solver.edits.revise import revise
        from .. import rebuild

        try:
            self.say(context)
            leave_edit_mode(context)
            if self._prepare(context):
                solved = revise(*self._solve.arguments)
                self._show(context, lambda scene, sources: rebuild.apply(scene, sources, self._solve, *solved))
        except E3DError as fault:
            self.report({"WARNING" if self.is_said else "ERROR"}, sentence(fault))
            return self._given_up(context)
        redraw()
        return {"FINISHED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...solver.edits.revise import revise

        if status.started is not None:
            return {"CANCELLED"}
        try:
            self.say(context)
            if not self._prepare(context):
                redraw()
                return {"CANCELLED" if self._is("live") else "FINISHED"}
        except E3DError as fault:
            return self._fail(context, fault)
        start_helper()
        if self._solve.is_all_added:  # a trip to the helper would take longer
            self._future: Future[Any] = Future()
            self._future.set_result(revise(*self._solve.arguments))
        else:
            self._future = status.worker.submit(revise, *self._solve.arguments)
        self._timer = context.window_manager.event_timer_add(POLL, window=context.window)
        context.window_manager.modal_handler_add(self)
        status.started = self._redrawn = time.monotonic()
        if not self._is("live"):
            context.workspace.status_text_set("Reconstructing. Esc cancels")
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        from ...worker import WorkerError

        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, "Reconstruct cancelled")
            return self._given_up(context)
        if event.type != "TIMER" or pen_is_down():
            return {"PASS_THROUGH"}
        if not self._future.done():
            if time.monotonic() > self._redrawn + PROGRESS:
                self._redrawn = time.monotonic()
                redraw_sidebar(context)
            return {"PASS_THROUGH"}
        try:
            if not self._is_current(context):
                watch.tried = None
                raise E3DError("" if self._is("live") else "the sketch changed while it was being read: try again")
            is_done = self._go_on(context)
        except (E3DError, WorkerError) as fault:
            self.cancel(context)
            return self._fail(context, fault)
        except BaseException:
            self.cancel(context)
            raise
        if not is_done:
            return {"PASS_THROUGH"}
        self.cancel(context)
        return {"FINISHED", "PASS_THROUGH"}

    def _is(self, option: str) -> bool:
        """Only Reconstruct itself has these."""
        return getattr(self, option, False)

    def _go_on(self, context: bpy.types.Context) -> bool:
        """Take the helper's answer: for the first drawing, and then for the added strokes. Says if that was all."""
        from ...solver.onto import draw_on
        from .. import rebuild

        answer = self._future.result()
        leave_edit_mode(context)
        if self._placed is None:
            self._placed, answer = rebuild.place(context.scene, self._sources(context), self._solve, *answer), None
            if self._placed.arguments:
                self._future = status.worker.submit(draw_on, *self._placed.arguments)
                return False
        self._show(context, lambda scene, sources: rebuild.finish(scene, sources, self._solve, self._placed, answer))
        return True

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        status.started = None
        if not self._is("live") and context.workspace:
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
        if not self._is("afresh") and rebuild.keep_if_unchanged(context.scene, sources):
            status.failure = (0, "")
            if not (self._is("live") or self.is_said):
                self.report({"INFO"}, "The strokes have not changed, so the parts stay. Read Afresh solves them again")
            return False
        how = self._is("live") or self.is_said, templates, self._is("afresh"), context.window_manager.e3d.mirror
        self._ids = [source.session_uid for source in sources]
        self._solve = rebuild.prepare(context.scene, sources, view_of(context), *how)
        for reason in () if self._is("live") else refused:
            self.report({"WARNING"}, reason)
        return True

    def _sources(self, context: bpy.types.Context) -> list[Any]:
        """Found anew, since an undo may have replaced them."""
        from ..versions import annotation_of

        blocks = {block.session_uid: block for block in (*context.scene.objects, annotation_of(context.scene)) if block}
        return [blocks[number] for number in self._ids if number in blocks]

    def _is_current(self, context: bpy.types.Context) -> bool:
        from ..rebuild import is_current

        if self._is("live") and context.mode.startswith("EDIT"):
            return False
        return is_current(self._solve, context.scene, self._sources(context))

    def _show(self, context: bpy.types.Context, build: Callable[..., Any]) -> None:
        """`build` is given the scene and the sources, puts the model in the scene, and returns its record."""
        from .. import advice, timeline
        from ..reading.strokes import stroke_keys

        sources = self._sources(context)
        is_first = collection_of(context.scene, sources[0]) is None
        active = context.view_layer.objects.active
        record = build(context.scene, sources)
        if record.is_shot:
            timeline.arrange(context.scene, always=False)
        status.failure = (0, "")
        if active and not context.view_layer.objects.active and isinstance(sources[0], bpy.types.Object):
            with suppress(RuntimeError):  # the active part is gone, so the panel goes on with its sketch
                context.view_layer.objects.active = sources[0]
        if is_first and (left := orphans(context.scene)):
            self.report({"WARNING"}, advice.about_orphans(len(left)))
        if self._is("live"):
            watch.updates.add(hash(stroke_keys(sources)))
        else:
            self.report({"INFO"}, advice.summary(record))
            _look_at(view_area(context), record, is_first)

    def _fail(self, context: bpy.types.Context, fault: Exception) -> set[str]:
        sources = active_sources(context)
        status.failure = (sources[0].session_uid if sources else 0, sentence(fault))
        if not self._is("live"):
            self.report({"WARNING" if self.is_said else "ERROR"}, sentence(fault))
        return self._given_up(context)

    def _given_up(self, context: bpy.types.Context) -> set[str]:
        redraw()
        return {"FINISHED" if self.is_said else "CANCELLED"}


class E3D_OT_reconstruct(Solving):
    """Turn the sketch into editable parts. Parts that you moved, resized, locked or deleted stay as they are"""

    bl_idname, bl_label = "e3d.reconstruct", "Reconstruct"

    live: BoolProperty(description="Solve only what has changed, and quietly", options={"HIDDEN", "SKIP_SAVE"})
    afresh: BoolProperty(name="Read Afresh", description=AFRESH, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties) -> str:
        return AFRESH if properties.afresh else ""


def _look_at(area: bpy.types.Area | None, record: Any, is_first: bool) -> None:
    """Show parts that the view does not line up with their strokes: from the drawing's own camera, or beside it."""
    from .. import navigation
    from ..reading.viewpoint import of_window

    state = record.state
    if area is None or state.behind_strokes or not state.drawn_count:
        return
    space = area.spaces.active
    now = of_window(space.region_3d)
    if state.under and now and space.region_3d.view_perspective != "CAMERA" and now.is_toward(state.viewpoint):
        with easing(area):
            navigation.turn_to_model(space, state.in_sketch)
    elif is_first and not (state.under or record.is_shot):
        drawn = [source for source in record.sources if isinstance(source, bpy.types.Object)]
        navigation.bring_into_view(area, [*drawn, *record.collection.objects])


CLASSES = (E3D_OT_reconstruct,)
