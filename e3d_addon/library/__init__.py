"""The templates as Blender knows them: the asset library, parts built from it, and users' own node groups."""

from .menu import register, unregister
from .modifiers import apply_template, curve_object, dimensions, draw_dimensions, template_modifier

__all__ = [
    "apply_template",
    "curve_object",
    "dimensions",
    "draw_dimensions",
    "register",
    "template_modifier",
    "unregister",
]
