"""The sidebar, the operators, live mode and the overlay. Each imports the code behind it on first use."""

import bpy

from . import files, helper, live, model, overlay, panel, part, settings, sketch, solve, tidy

MODULES = (helper, settings, sketch, solve, part, model, files, panel, live, overlay, tidy)


def register() -> None:
    for module in MODULES:
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "register"):
            module.register()


def unregister() -> None:
    for module in reversed(MODULES):
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
