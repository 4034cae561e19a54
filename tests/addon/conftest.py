"""A fresh Blender file with the add-on on, and the things that an artist would do in it."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from e3d.solver.catalogue import CATALOGUE, make_part
from e3d.solver.core.arrays import transformed
from e3d.solver.core.view import orbit
from e3d.solver.model import Camera, Model
from e3d.solver.sketch import Sketch, Stroke


@pytest.fixture(scope="module")
def addon():
    import bpy
    from e3d import e3d_addon

    e3d_addon.register()
    yield bpy
    e3d_addon.unregister()


@pytest.fixture
def artist(addon):
    from e3d.e3d_addon.export import empty_file

    empty_file()
    return Artist(addon)


@pytest.fixture
def pen(artist):
    """A new sketch in Draw mode, in a view from the front right."""
    from e3d.e3d_addon.ui.pick import picked

    yield Pen(artist)
    picked.clear()
    artist.bpy.context.window_manager.e3d.mirror_y = False


class Pen:
    """Draws as Blender does: on the page of the active layer, in a stand-in for a 3D view."""

    def __init__(self, artist):
        from e3d.e3d_addon.sketching import new_sketch

        self.artist, self.view = artist, self.view_from(35)
        self.sketch = new_sketch(artist.bpy.context, self.view)

    @staticmethod
    def view_from(azimuth, elevation=25, distance=12, perspective=True):
        from mathutils import Matrix, Vector

        turn = Matrix(orbit(*np.radians([azimuth, elevation]))).to_4x4()
        matrix, pivot = Matrix.Translation((0, 0, -distance)) @ turn, Vector()
        return SimpleNamespace(
            view_matrix=matrix, view_location=pivot, view_distance=distance, is_perspective=perspective
        )

    def orbit(self, *where, **how):
        from e3d.e3d_addon import views

        self.view = self.view_from(*where, **how)
        self.artist.bpy.context.view_layer.update()
        views.follow(self.artist.scene, self.sketch, self.view)
        views.fade(self.artist.scene, self.sketch, self.view)

    def draw(self, *lines, seen_from=None):
        """Where lines in the world show, or where they would show from another view. Returns the strokes' keys."""
        from e3d.e3d_addon.reading.strokes import stroke_keys

        self.artist.bpy.context.view_layer.update()
        layer, before = self.sketch.data.layers.active, set(stroke_keys([self.sketch]))
        to_page = np.linalg.inv(np.array(self.view.view_matrix @ self.sketch.matrix_world @ layer.matrix_local))
        drawing, depth = layer.current_frame().drawing, -np.linalg.inv(to_page)[2, 3]
        for line in lines:
            seen = transformed(np.array((seen_from or self.view).view_matrix), np.array(line, float))
            seen = seen * depth / -seen[:, 2:] if self.view.is_perspective else seen * (1, 1, 0) - (0, 0, depth)
            drawing.add_strokes([len(seen)])
            for point, place in zip(drawing.strokes[-1].points, transformed(to_page, seen), strict=True):
                point.position = place
        self.sketch.data.update_tag()
        return set(stroke_keys([self.sketch])) - before

    def erase(self, *numbers):
        self.sketch.data.layers.active.current_frame().drawing.remove_strokes(indices=list(numbers))
        self.sketch.data.update_tag()

    def reconstruct(self, **options):
        from e3d.e3d_addon.scene.record import record_of

        self.artist.select(self.sketch)
        assert self.artist.bpy.ops.e3d.reconstruct(**options) == {"FINISHED"}
        return record_of(self.artist.scene, self.sketch)

    @staticmethod
    def outline(corner, first, second):
        """The four sides of a parallelogram."""
        corners = np.array(corner) + np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) @ np.array([first, second])
        return [corners[i : i + 2] for i in range(4)]

    def block(self, corner, first, second, rise):
        return [*self.outline(corner, first, second), [corner, np.add(corner, rise)]]


@pytest.fixture
def preferences(artist):
    """The add-on's, once it is listed as Blender lists one that is turned on."""
    addons = artist.bpy.context.preferences.addons
    entry = addons.new()
    entry.module = "e3d"
    yield entry.preferences
    addons.remove(entry)


@pytest.fixture
def sketch(artist):
    camera = artist.camera()
    return artist.pencil(artist.through(camera, artist.box_edges((3, 2, 1))))


@pytest.fixture
def solve(artist, sketch):
    """Reconstruct as some of: a base, a peg on it, and a hole in it."""

    def solve(names="base peg", width=3.0, of=None, afresh=False):
        parts = {
            "base": artist.part("cuboid", (width, 2, 1), strokes=(0, 1, 2, 3)),
            "peg": artist.part("cylinder", (0.3, width / 3), (1, 0, 1), strokes=(4, 5)),
            "hole": artist.part("cube", (0.5,), (-1, 0, 0.75), strokes=(6, 7), cuts=(0,)),
        }
        chosen = (parts[name] for name in names.split())
        return artist.solved_as(of or artist.scene.objects["Drawing"], *chosen, afresh=afresh)

    return solve


class Artist:
    def __init__(self, bpy):
        self.bpy = bpy

    @property
    def scene(self):
        return self.bpy.context.scene

    def add(self, name, data):
        obj = self.bpy.data.objects.new(name, data)
        self.scene.collection.objects.link(obj)
        return self.select(obj)

    def select(self, obj):
        from e3d.e3d_addon.sketching import activate

        if obj.display_type == "WIRE":  # a cutter
            obj.hide_set(False)
        activate(self.bpy.context, obj)
        return obj

    def pencil(self, lines=(), name="Drawing"):
        """A Grease Pencil object of the artist's own."""
        from e3d.e3d_addon.versions import grease_pencils

        obj = self.add(name, grease_pencils().new(name))
        self.draw(obj, lines)
        return obj

    def curves(self, lines):
        """One curve object, with a spline for each line."""
        data = self.bpy.data.curves.new("Curve", "CURVE")
        data.dimensions = "3D"
        for line in lines:
            spline = data.splines.new("POLY")
            spline.points.add(len(line) - 1)
            spline.points.foreach_set("co", np.insert(line, 3, 1, axis=1).ravel())
        return self.add("Curve", data)

    def draw(self, obj, lines, layer="Lines", frame=1):
        """Add strokes, given in the world."""
        self.bpy.context.view_layer.update()
        layer = obj.data.layers.get(layer) or obj.data.layers.new(layer)
        drawing = (next((f for f in layer.frames if f.frame_number == frame), None) or layer.frames.new(frame)).drawing
        to_local = np.array(obj.matrix_world.inverted())
        for line in lines:
            drawing.add_strokes([len(line)])
            for point, place in zip(drawing.strokes[-1].points, line, strict=True):
                point.position = (to_local @ [*place, 1])[:3]
        obj.data.update_tag()
        return drawing

    def erase(self, obj, numbers):
        obj.data.layers["Lines"].frames[0].drawing.remove_strokes(indices=list(numbers))
        obj.data.update_tag()

    def camera(self, location=(6, -8, 5), target=(0, 0, 0.5), **settings):
        from mathutils import Vector

        obj = self.add("Camera", self.bpy.data.cameras.new("Camera"))
        obj.location, obj.rotation_euler = (
            location,
            (Vector(location) - Vector(target)).to_track_quat("Z", "Y").to_euler(),
        )
        for name, value in settings.items():
            setattr(obj.data, name, value)
        self.scene.camera = obj
        self.bpy.context.view_layer.update()
        return obj

    @staticmethod
    def box_edges(size, at=(0, 0, 0)):
        """(12, 2, 3)"""
        corners = np.array(list(product((-0.5, 0.5), (-0.5, 0.5), (0, 1))))
        return np.array([pair for pair in combinations(corners, 2) if np.abs(pair[0] - pair[1]).sum() == 1]) * size + at

    @staticmethod
    def on_front(lines):
        """Lines in space as they are seen from a corner, drawn on the XZ plane."""
        return np.insert(np.asarray(lines) @ orbit(0.6, 0.45)[:2].T, 1, 0, axis=-1)

    @staticmethod
    def through(camera, lines, depth=3.0):
        """Lines in space as they are seen through a camera, drawn on a plane that faces it."""
        matrix = np.array(camera.matrix_world)
        seen = (np.asarray(lines) - matrix[:3, 3]) @ matrix[:3, :3]
        if camera.data.type == "PERSP":
            seen = seen * depth / -seen[..., 2:]
        seen[..., 2] = -depth
        return seen @ matrix[:3, :3].T + matrix[:3, 3]

    @staticmethod
    def part(template, values, at=(0, 0, 0), **fields):
        matrix = np.eye(4)
        matrix[:3, 3] = at
        names = [dimension.name for dimension in CATALOGUE[template].dimensions]
        return make_part(template, dict(zip(names, values, strict=True)), matrix, **fields)

    def drawn_box(self, projection="orthographic"):
        """A sketch of a box, and its model."""
        view = np.eye(4)
        view[:3, :3], view[:3, 3] = orbit(0, 0) if projection == "oblique" else orbit(0.6, 0.4), (1, -0.5, -9)
        focal, shear = 4.0 if projection == "perspective" else None, (-0.4, -0.3) if projection == "oblique" else (0, 0)
        camera = Camera(projection, view, 300.0, (5000.0, -700.0), focal, shear)
        sketch = Sketch(tuple(Stroke(camera.project(edge)) for edge in self.box_edges((3, 2, 1))))
        return sketch, Model(camera, (self.part("cuboid", (3, 2, 1), strokes=tuple(range(12))),))

    def reconstruct(self, sketch, live=False):
        """Press the button. Returns the sketch's record."""
        from e3d.e3d_addon.scene.record import record_of

        self.select(sketch)
        assert self.bpy.ops.e3d.reconstruct(live=live) == {"FINISHED"}
        return record_of(self.scene, sketch)

    def solved_as(self, sketch, *parts, afresh=False, **fields):
        """Reconstruct, with the solver's answer given: these parts, in the world that the sketch's view shows."""
        from e3d.e3d_addon import rebuild

        solve = rebuild.prepare(self.scene, [sketch], afresh=afresh)
        model = Model(solve.page.viewpoint.camera, parts, in_known_world=True, **fields)
        return rebuild.apply(self.scene, [sketch], solve, model)

    @staticmethod
    def overlay(record, view=None):
        """What the overlay draws, in a 3D view."""
        from e3d.e3d_addon.overlay_lines import overlay_lines
        from e3d.e3d_addon.reading.viewpoint import of_window
        from e3d.e3d_addon.sheets import in_sight, sheets_of

        return list(overlay_lines(record, in_sight(sheets_of(record.sources, record.state), of_window(view))))

    def parts(self):
        """The mesh objects that show, by name."""
        return {obj.name: obj for obj in self.scene.objects if obj.type == "MESH" and not obj.hide_viewport}

    def points(self, obj):
        """The evaluated mesh's vertices, in the world."""
        obj = obj.evaluated_get(self.bpy.context.evaluated_depsgraph_get())
        return np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])

    def marks(self):
        """The lines that show on the parts, in the world."""
        from e3d.e3d_addon.scene.pencil import drawn_lines
        from e3d.e3d_addon.scene.tags import is_marks
        from e3d.solver.detail.marks import moved_lines

        graph = self.bpy.context.evaluated_depsgraph_get()
        shown = (obj.evaluated_get(graph) for obj in self.scene.objects if is_marks(obj) and obj.visible_get())
        return [line for obj in shown for line in moved_lines(drawn_lines(obj.data), np.array(obj.matrix_world))]

    @staticmethod
    def resize(obj, **dimensions):
        from e3d.e3d_addon.library.modifiers import set_dimensions, template_modifier

        set_dimensions(template_modifier(obj), dimensions)

    def width(self, obj):
        return np.ptp(self.points(obj)[:, 0])

    def bounds(self, *objects):
        points = np.concatenate([self.points(obj) for obj in objects])
        return np.array([points.min(0), points.max(0)])

    def volume(self, obj):
        """Of the evaluated mesh, which must be closed."""
        import bmesh

        mesh = bmesh.new()
        mesh.from_object(obj, self.bpy.context.evaluated_depsgraph_get())
        mesh.transform(obj.matrix_world)
        assert all(edge.is_manifold and edge.is_contiguous for edge in mesh.edges)
        return mesh.calc_volume(signed=True)

    def in_picture(self, camera, points):
        """Where a camera shows world points, from 0 to 1 across its picture."""
        from bpy_extras.object_utils import world_to_camera_view
        from mathutils import Vector

        self.bpy.context.view_layer.update()
        return np.array([world_to_camera_view(self.scene, camera, Vector(point))[:2] for point in points])

    def off_the_lines(self, camera, sketch, *objects):
        """How far, through a camera, the ends of a sketch's strokes are from the nearest corner of the objects."""
        from e3d.e3d_addon.reading.strokes import read_strokes

        self.bpy.context.view_layer.update()
        ends = self.in_picture(camera, np.concatenate([s.points[[0, -1]] for s in read_strokes([sketch])]))
        corners = self.in_picture(camera, np.concatenate([self.points(obj) for obj in objects]))
        return np.linalg.norm(ends[:, None] - corners, axis=2).min(1).max()
