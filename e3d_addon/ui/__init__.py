"""The sidebar, the operators, live mode and the overlay. Each imports the code behind it on first use."""

import bpy

from . import (
    files,
    helper,
    hints,
    live,
    model,
    overlay,
    panel,
    part,
    pick,
    pie,
    settings,
    shots,
    sketch,
    slide,
    solve,
    tidy,
    viewing,
)

MODULES = (
    helper,
    settings,
    sketch,
    solve,
    shots,
    pick,
    hints,
    part,
    slide,
    model,
    files,
    pie,
    panel,
    live,
    viewing,
    overlay,
    tidy,
)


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
