"""File > Import, drag and drop, and tracing an image empty."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ...formats import READERS
from ...solver.errors import E3DError
from .base import Action, view_of
from .helper import start_helper

UNSAVED = {"HIDDEN", "SKIP_SAVE"}


class E3D_OT_import_sketch(Action):
    """Bring in a line drawing (SVG, a picture or sketch JSON) as a Grease Pencil sketch, ready to reconstruct"""

    bl_idname, bl_label = "e3d.import_sketch", "Import as E3D Sketch"

    filepath: StringProperty(description="The file to import", subtype="FILE_PATH", options=UNSAVED)
    directory: StringProperty(description="The folder of the files", subtype="DIR_PATH", options=UNSAVED)
    files: CollectionProperty(
        description="The files to import", type=bpy.types.OperatorFileListElement, options=UNSAVED
    )
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in READERS), options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.filepath or self.directory:  # dropped
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: bpy.types.Context) -> None:
        from ..importing import import_sketch
        from ..navigation import turn_to_sketch
        from ..sketching import activate

        names = [str(Path(self.directory, file.name)) for file in self.files if file.name] or [self.filepath]
        made: list[bpy.types.Object] = []
        faults = []
        for path in map(Path, map(bpy.path.abspath, names)):
            try:
                made.append(import_sketch(path, context.scene, len(made)))
            except E3DError as fault:
                faults.append(f'"{path.name}": {fault}')
        if not made:
            raise E3DError("; ".join(faults))
        for message in faults:
            self.report({"WARNING"}, message)
        activate(context, *made)
        if view := view_of(context):
            turn_to_sketch(context.scene, made[0], view)
        start_helper()


class E3D_FH_sketch(bpy.types.FileHandler):
    bl_label, bl_import_operator = "E3D Sketch", E3D_OT_import_sketch.bl_idname
    bl_file_extensions = ";".join(READERS)

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


class E3D_OT_trace_image(Action):
    """Trace the lines of the picture into a Grease Pencil sketch that you can correct and reconstruct"""

    bl_idname, bl_label = "e3d.trace_image", "Trace Image"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an image empty")
        obj = context.view_layer.objects.active
        return bool(obj and obj.type == "EMPTY" and obj.empty_display_type == "IMAGE" and obj.data)

    def act(self, context: bpy.types.Context) -> None:
        from ..importing import trace_image
        from ..sketching import activate

        context.view_layer.update()
        activate(context, trace_image(context.view_layer.objects.active, context.scene))
        start_helper()


def _import_menu(self: Any, context: bpy.types.Context) -> None:
    self.layout.operator(E3D_OT_import_sketch.bl_idname, text="E3D Sketch (.svg, .png, .jpg, .json)")


CLASSES = (E3D_OT_import_sketch, E3D_FH_sketch, E3D_OT_trace_image)


def register() -> None:
    bpy.types.TOPBAR_MT_file_import.append(_import_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_import.remove(_import_menu)
