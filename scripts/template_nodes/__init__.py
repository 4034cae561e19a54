"""Writes the catalogue as geometry nodes. build_library.py and the tests run this, on Blender 4.5.

The trees use nothing that Blender 4.3 lacks, and later versions convert them as they load the library.
"""

from __future__ import annotations

import bpy
from e3d.solver.catalogue import CATALOGUE

from .blocks import Blocks
from .free_forms import free_form_groups
from .templates import build_template


def build_groups() -> dict[str, bpy.types.GeometryNodeTree]:
    """A new node group for each template and free form, by id."""
    blocks = Blocks.build()
    return {id: build_template(template, blocks) for id, template in CATALOGUE.items()} | free_form_groups(blocks)
