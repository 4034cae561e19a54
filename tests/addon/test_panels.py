"""What the sidebar shows, drawn into a stand-in for Blender's layout."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from e3d.solver.catalogue import default_part
from e3d.solver.finish.openings import with_openings
from e3d.solver.model import Model


class Layout:
    """Notes each control by its text, and checks that what it names is there."""

    def __init__(self, bpy):
        self.bpy, self.shown, self.pressed = bpy, [], []

    def row(self, align=False):
        return self

    column = row

    def label(self, text, translate=True, icon="NONE"):
        self.shown.append(text)

    def progress(self, text, factor):
        assert 0 <= factor <= 1
        self.label(text)

    def menu(self, name):
        self.label(getattr(self.bpy.types, name).bl_label)

    def prop(self, owner, name, text=None, **_):
        owner.path_resolve(name)
        self.label(text or name)

    def operator(self, name, text="", depress=False, icon="NONE"):
        assert icon in self.bpy.types.UILayout.bl_rna.functions["operator"].parameters["icon"].enum_items
        kind = getattr(self.bpy.ops.e3d, name.removeprefix("e3d.")).get_rna_type()
        self.label(text or kind.name)
        self.pressed += self.shown[-1:] * depress
        return type("Settings", (), {"__slots__": kind.properties.keys()})()


@pytest.fixture
def draw(artist):
    """A panel's layout, or None if the panel does not show."""
    from e3d.e3d_addon.ui import panel

    class Context:
        region = SimpleNamespace(width=10_000)

        def __getattr__(self, name):
            return getattr(artist.bpy.context, name)

    def draw(name):
        kind, layout = getattr(panel, f"E3D_PT_{name}"), Layout(artist.bpy)
        if hasattr(kind, "poll") and not kind.poll(Context()):
            return None
        kind.draw(SimpleNamespace(layout=layout), Context())
        return layout

    return draw


def test_with_no_sketch_the_panel_says_how_to_get_one(draw):
    assert "press New Sketch" in draw("sketch").shown[-1]
    assert draw("part") is None and draw("model") is None


def test_a_new_sketch_offers_its_layers(artist, draw):
    artist.bpy.ops.e3d.new_sketch()
    layout = draw("sketch")
    assert {"Hidden", "Links", "Guides", "Reconstruct"} < set(layout.shown) and layout.pressed == ["Lines"]
    assert layout.shown[-1].startswith("Draw a solid")


def test_a_result_is_summed_up_and_a_part_has_its_controls(artist, solve, draw):
    solve("base peg hole")
    assert draw("sketch").shown[-1] == "3 parts, 100% sure" and draw("part") is None
    assert draw("model").shown == ["Show Cutters", "Read Afresh", "Flip Depth", "Set Real Size", "Make Mesh"]
    peg = artist.select(artist.parts()["Cylinder"])
    assert draw("part").shown == [
        "Cylinder",
        "Lock",
        "Radius",
        "Height",
        "Segments",
        "Solid",
        "Cutter",
        "Strokes",
        "Slide",
    ]
    assert draw("part").pressed == ["Solid"]
    peg.location.x += 1
    assert draw("part").pressed == ["Lock", "Solid"]
    artist.bpy.ops.e3d.use_template(template="cone")
    assert draw("part").shown[-2:] == ["Could also be", "Cylinder"]


def test_the_next_action_leads_to_red_strokes_and_then_to_doubtful_parts(artist, sketch, draw):
    from e3d.e3d_addon.overlay_lines import AMBER
    from e3d.e3d_addon.scene import record

    parts = artist.part("cuboid", (3, 2, 1), confidence=0.9), artist.part("cone", (1, 1), (0, 0, 1), confidence=0.3)
    artist.solved_as(sketch, *parts, unexplained=(2, 3))
    assert draw("sketch").shown[-1] == "Select 2 red strokes"
    solved = artist.solved_as(sketch, *parts)
    record._parsed.clear()
    assert draw("sketch").shown[-2:] == ["2 parts, 30% sure", "Check 1 doubtful part"]
    (box,) = [lines for lines, colour, _ in artist.overlay(solved) if colour == AMBER]
    artist.bpy.ops.e3d.check_part()
    assert artist.bpy.context.object.name == "Cone" and "Doubtful: 30% sure" in draw("part").shown
    assert np.allclose([box.min((0, 1)), box.max((0, 1))], [[-1, -1, 1], [1, 1, 2]], atol=1e-5)
    artist.bpy.ops.e3d.lock()
    assert draw("sketch").shown[-1] == "2 parts, 90% sure"


def test_openings_and_marks_have_their_switches(artist, sketch, draw):
    window = np.array([[0, -1, 0.3], [0.5, -1, 0.3], [0.5, -1, 0.7], [0, -1, 0.7], [0, -1, 0.3]])
    wall = artist.part("cuboid", (3, 2, 1), marks=(window, window - (1, 0, 0), window[:2] - (0, 0, 0.2)))
    artist.solved_as(sketch, *with_openings(Model(None, (wall,))).parts)
    assert draw("openings") is None and draw("model").pressed == ["Show Marks"]
    for name in ("Cuboid", "Cuboid.002"):
        artist.select(artist.parts()[name])
        assert draw("openings").shown == ["2 × Rectangle, 0.5 × 0.4", "Mark", "Recess", "Through", "Raised"]
        assert draw("openings").pressed == ["Recess"]


def test_the_readings_of_a_flat_outline_are_named_by_their_form(artist, sketch, draw):
    others = tuple(map(default_part, ("extrusion", "cuboid", "rounded_box")))
    artist.solved_as(sketch, replace(default_part("vase"), alternatives=others))
    artist.select(artist.parts()["Vase"])
    assert draw("part").shown[-5:] == ["Turned", "Extruded", "Rounded", "Could also be", "Cuboid"]
    artist.bpy.ops.e3d.use_form(form="Rounded")
    assert draw("part").pressed == ["Lock", "Solid", "Rounded"]


def test_a_long_solve_shows_a_bar_and_a_failed_one_its_cause(sketch, draw, monkeypatch):
    from e3d.e3d_addon.ui import panel

    monkeypatch.setattr(panel, "time", SimpleNamespace(monotonic=lambda: 12.0))
    monkeypatch.setattr(panel.status, "started", 10.0)
    monkeypatch.setattr(panel.status, "failure", (sketch.session_uid, "No solid"))
    shown = draw("sketch").shown
    assert "Solving, 2 s (Esc cancels)" in shown and "Reconstruct" not in shown and shown[-1] == "No solid"
