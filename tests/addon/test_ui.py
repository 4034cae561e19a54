"""Turning the add-on on and off, its tooltips, and what the overlay shows."""

import subprocess
import sys

import numpy as np

ON_AND_OFF = """
import sys, bpy, e3d

def traces():
    handlers = [list(h) for h in bpy.app.handlers if isinstance(h, list)]
    menus = [len(menu._dyn_ui_initialize()) for menu in (bpy.types.TOPBAR_MT_file_import, bpy.types.VIEW3D_MT_mesh_add)]
    names = [name for name in dir(bpy.types) if "E3D_" in name]
    return handlers, menus, names, hasattr(bpy.types.WindowManager, "e3d"), list(bpy.context.window_manager.keys())

before, had_numpy = repr(traces()), "numpy" in sys.modules
e3d.register()
heavy = {"numpy", "scipy", "networkx"} & sys.modules.keys() - {"numpy" * had_numpy}
bpy.context.window_manager.e3d.live = True
changed = repr(traces()) != before
e3d.unregister()
print("RESULT", changed, repr(traces()) == before, heavy, flush=True)
e3d.register()  # a script may end with it on
"""


def test_turning_on_loads_no_libraries_and_turning_off_leaves_nothing():
    run = subprocess.run([sys.executable, "-c", ON_AND_OFF], capture_output=True, text=True, timeout=120)
    assert "RESULT True True set()" in run.stdout, run.stdout + run.stderr
    assert run.returncode == 0


def test_every_control_has_a_tooltip(artist):
    kinds = [getattr(artist.bpy.ops.e3d, name).get_rna_type() for name in dir(artist.bpy.ops.e3d)]
    placing = ("align", "location", "rotation")  # these come from Blender
    settings = [p for kind in (*kinds, artist.bpy.context.window_manager.e3d.bl_rna) for p in kind.properties]
    settings = [p for p in settings if p.identifier not in placing]
    assert len(kinds) > 10 and all(kind.description for kind in kinds)
    assert not [p.identifier for p in settings if p.is_runtime and not p.is_hidden and not p.description]


def test_strokes_take_the_colour_of_their_part_and_the_rest_are_red(artist):
    from e3d.e3d_addon.overlay_lines import RED

    lines = artist.through(artist.camera(), artist.box_edges((3, 2, 1)))[:4]
    parts = artist.part("cube", (1,), strokes=(0, 1)), artist.part("cube", (1,), (0, 0, 1), strokes=(2,))
    record = artist.solved_as(artist.pencil(lines), *parts, unexplained=(3,), open_ends=((0.0, 0.0),))
    segments, colours, _ = zip(*artist.overlay(record), strict=True)
    assert np.allclose(np.concatenate(segments[1:]), lines, atol=1e-5)
    assert colours[1] == colours[2] != colours[3] and colours[0] == colours[4] == RED and RED not in colours[1:4]


def test_the_parts_edges_are_drawn_on_a_page(artist):
    lines = artist.on_front(artist.box_edges((3, 2, 1)))
    (edges,) = [points for points, _, bold in artist.overlay(artist.reconstruct(artist.pencil(lines))) if not bold]
    assert np.linalg.norm(edges.reshape(-1, 1, 3) - lines.reshape(-1, 3), axis=2).min(1).max() < 0.01
