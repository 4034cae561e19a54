"""The preview picture: the sketch, the model as it was drawn, and the model from the other side.

It needs no Blender and no graphics card. Each face is scanned into pixels, and cutters are taken away pixel by pixel.
"""

from __future__ import annotations

import colorsys
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from ..solver.core.arrays import Floats, Ints, dot, rotation_by, transformed, unit
from ..solver.core.rays import depth_of
from ..solver.detail.segments import joined
from ..solver.model import Camera, Model, Part
from ..solver.sketch import Sketch
from .raster import every_pixel, whole_numbers

PANEL = 512
OVERSAMPLING = 2
SIZE = PANEL * OVERSAMPLING
MARGIN = 0.07
OTHER_SIDE = np.radians([-62, 120])  # the second view's tilt, and its turn from the first
ABOVE = np.radians([-38, 20])  # the same for a set, whose walls would hide it from behind
NEAR = 1e-3  # of a part's depth: it is cut off this near to the eye
LIGHT = unit(np.array([-0.35, 0.65, 0.67]))
CREASE = np.cos(np.radians(25))  # the 32 sides of a round part meet at less, and show no line
DEPTH_STEP = 0.01  # as a share of the model's depth: a smaller jump between two pixels is only a steep face
MARK_REACH = 0.005  # as a share of the model's size: a mark this far behind a pixel's surface is still on it
INK, FAINT_INK, UNEXPLAINED_INK = (30, 30, 30), (160, 160, 160), (220, 40, 40)


def png(sketch: Sketch, model: Model) -> bytes:
    lines = [stroke.points for stroke in sketch.as_strokes()]
    corners = np.concatenate([part.vertices for part in model.parts if not part.cuts])
    # A set goes on past its picture, and even past the eye.
    is_set = model.has_real_size or bool(model.camera.focal and depth_of(model.camera, corners).min() <= 0)
    frame = _framing(np.concatenate([*lines, *([] if is_set else [model.camera.project(corners)])]))
    behind = _turned(model.camera, ABOVE if is_set else OTHER_SIDE)
    panels = [
        _drawn(sketch, lines, model.unexplained, frame),
        _shaded(model.parts, model.camera, frame),
        _shaded(model.parts, behind, _framing(behind.project(corners))),
    ]
    picture = Image.fromarray(np.concatenate(panels, axis=1)).reduce(OVERSAMPLING)
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", "E3D")
    content = io.BytesIO()
    picture.save(content, "png", pnginfo=notes)
    return content.getvalue()


def _framing(points: Floats) -> tuple[Floats, Floats]:
    """The scale and shift that put page points in the middle of a panel."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = SIZE * (1 - 2 * MARGIN) / (high - low).max() * np.array([1, -1])
    return scale, SIZE / 2 - scale * (low + high) / 2


def _turned(camera: Camera, angles: Floats) -> Camera:
    right = camera.view_from_world[0]
    tilt, turn = angles - (0, np.arctan2(right[1], right[0]))
    view = np.eye(4)
    view[:3, :3] = rotation_by(np.array([tilt, 0, 0])) @ rotation_by(np.array([0, 0, turn]))
    return Camera("orthographic", view)


def _drawn(sketch: Sketch, lines: Sequence[Floats], unexplained: Sequence[int], frame: tuple[Floats, Floats]) -> Ints:
    panel = Image.new("RGB", (SIZE, SIZE), "white")
    pen = ImageDraw.Draw(panel)
    left_over = set(unexplained)
    roles = [edge.role for edge in sketch.edges] or [stroke.role for stroke in sketch.strokes]
    for i, (points, role) in enumerate(zip(lines, roles, strict=True)):
        colour = UNEXPLAINED_INK if i in left_over else INK if role == "line" else FAINT_INK
        if len(points):
            pen.line((points * frame[0] + frame[1]).ravel().tolist(), fill=colour, width=3)
    return np.asarray(panel)


def _shaded(parts: Sequence[Part], camera: Camera, frame: tuple[Floats, Floats]) -> Ints:
    nearness = np.full(SIZE * SIZE, -np.inf)
    normal = np.zeros((SIZE * SIZE, 3))
    shown = np.full(SIZE * SIZE, -1)
    for i, part in enumerate(parts):
        if part.cuts:
            continue
        pixel, near, facing = _surface([part, *(cutter for cutter in parts if i in cutter.cuts)], camera, frame)
        wins = near > nearness[pixel]
        nearness[pixel[wins]], normal[pixel[wins]], shown[pixel[wins]] = near[wins], facing[wins], i
    hues = (0.58 + 0.618 * np.arange(len(parts))) % 1  # steps of the golden ratio keep neighbours apart
    palette = 255 * np.array([colorsys.hsv_to_rgb(hue, 0.3, 1) for hue in hues])
    colour = np.where(shown[:, None] < 0, 255, palette[shown] * (0.62 + 0.38 * normal @ LIGHT)[:, None])
    picture = colour.astype(np.uint8).reshape(SIZE, SIZE, 3)
    picture[_edges(shown.reshape(SIZE, SIZE), normal.reshape(SIZE, SIZE, 3), nearness.reshape(SIZE, SIZE))] = INK
    picture[_marked(parts, camera, frame, nearness.reshape(SIZE, SIZE))] = INK
    return picture


def _marked(parts: Sequence[Part], camera: Camera, frame: tuple[Floats, Floats], nearness: Floats) -> Ints:
    """The pixels at which a mark shows."""
    marked = np.zeros(nearness.shape, bool)
    if not (marks := [mark for part in parts for mark in part.marks]):
        return marked
    points, counts = joined(marks)
    seen = transformed(camera.view_from_world, points)
    seen[:, 2] += MARK_REACH * np.ptp(np.concatenate([part.vertices for part in parts]), axis=0).max()
    pixels = camera.project(points) * frame[0] + frame[1]
    places, _ = every_pixel(np.c_[pixels, _nearness(seen, camera)], counts.cumsum() - 1)
    column, row = places[:, :2].round().astype(int).clip(0, SIZE - 1).T
    shows = places[:, 2] >= nearness[row, column]
    marked[row[shows], column[shows]] = True
    return marked | np.roll(marked, 1, 0) | np.roll(marked, 1, 1)


def _nearness(seen: Floats, camera: Camera) -> Floats:
    """Of view points (n, 3). In either kind of view, it is linear across a face's pixels."""
    return -1 / seen[:, 2] if camera.focal else seen[:, 2]


def _edges(shown: Ints, normal: Floats, nearness: Floats) -> Ints:
    """The pixels on an outline, on a crease, or where a face passes in front of a parallel one."""
    nearness = np.where(shown < 0, 0, nearness)
    step = DEPTH_STEP * np.ptp(nearness[shown >= 0]) if (shown >= 0).any() else 0
    edges = np.zeros(shown.shape, bool)
    for axis in (0, 1):
        creased = dot(normal, np.roll(normal, 1, axis)) < CREASE
        stepped = np.abs(np.roll(nearness, 1, axis) + np.roll(nearness, -1, axis) - 2 * nearness) > step
        found = (shown != np.roll(shown, 1, axis)) | ((shown >= 0) & (creased | stepped))
        edges |= found | np.roll(found, -1, axis)
    return edges


def _surface(parts: Sequence[Part], camera: Camera, frame: tuple[Floats, Floats]) -> tuple[Ints, Floats, Floats]:
    """What shows of the first part with the others cut from it: pixels, their nearness and their normals."""
    scans = [_scan(_ahead(part, camera), camera, frame) for part in parts]
    pixel, near, normal, enters = (np.concatenate(column) for column in zip(*scans, strict=True))
    cutting = np.arange(len(pixel)) >= len(scans[0][0])
    order = np.lexsort((-near, pixel))
    # Each ray leaves a closed mesh as often as it enters, so these counts are back at zero for the next pixel.
    in_solid, in_cutters = (np.cumsum((enters * which)[order]) for which in (~cutting, cutting))
    material = order[(in_solid > 0) & (in_cutters <= 0)]
    first = material[np.diff(pixel[material], prepend=-1) > 0]
    return pixel[first], near[first], normal[first] * enters[first, None]


def _ahead(part: Part, camera: Camera) -> Part:
    """With its faces cut off where they pass the eye."""
    depths = depth_of(camera, part.vertices)
    depths = depths - NEAR * depths.max()
    if not camera.focal or not depths.min() < 0 < depths.max():
        return part
    vertices, faces = list(part.vertices), []
    for face in part.faces:
        kept = []
        for a, b in zip(face, (*face[1:], face[0]), strict=True):
            kept += [a] * int(depths[a] >= 0)
            if depths[a] * depths[b] < 0:
                kept.append(len(vertices))
                vertices.append((vertices[a] * depths[b] - vertices[b] * depths[a]) / (depths[b] - depths[a]))
        faces += [tuple(kept)] * bool(kept)
    return replace(part, vertices=np.array(vertices), faces=tuple(faces))


def _scan(part: Part, camera: Camera, frame: tuple[Floats, Floats]) -> tuple[Ints, Floats, Floats, Ints]:
    """Each pixel of each face: its number, nearness and normal, and 1 or -1 as the ray enters or leaves there."""
    seen = transformed(camera.view_from_world, part.vertices)
    near = _nearness(seen, camera)
    x, y = (camera.project(part.vertices) * frame[0] + frame[1]).T
    face = np.repeat(np.arange(len(part.faces)), [len(corners) for corners in part.faces])
    start, end = np.concatenate(part.faces), np.concatenate([(*corners[1:], corners[0]) for corners in part.faces])
    normals = np.zeros((len(part.faces), 3))
    np.add.at(normals, face, np.cross(seen[start], seen[end]))
    # An edge is always walked down the picture, so that its two faces meet at exactly the same pixels.
    down = y[start] < y[end]
    top, bottom = np.where(down, start, end), np.where(down, end, start)
    row, edge = whole_numbers(y[top], y[bottom], SIZE)
    top, bottom = top[edge], bottom[edge]
    along = (row - y[top]) / (y[bottom] - y[top])
    at, near_at = (values[top] + along * (values[bottom] - values[top]) for values in (x, near))
    left, right = np.lexsort((at, row, face[edge])).reshape(-1, 2).T
    column, span = whole_numbers(at[left], at[right], SIZE)
    left, right = left[span], right[span]
    nearness = near_at[left] + (column - at[left]) / (at[right] - at[left]) * (near_at[right] - near_at[left])
    return row[left] * SIZE + column, nearness, unit(normals)[face[edge[left]]], np.where(down[edge[left]], 1, -1)
