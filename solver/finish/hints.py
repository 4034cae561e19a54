"""Keep to the hints that a reading leaves open: marks, and the templates of parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..catalogue import Template
from ..core.arrays import Floats, box_of, norm, resample_all
from ..core.rays import depth_of, lifted
from ..detail.surface import Surface
from ..edits.refit import refit
from ..model import Model
from ..sketch import Sketch

STEPS = 200  # across the marks, at each of which they are laid on what shows


def with_hints(model: Model, sketch: Sketch, templates: Sequence[Template]) -> Model:
    parts, by_id = list(model.parts), {template.id: template for template in templates}
    for hint in sketch.hints:
        able = [i for i, part in enumerate(parts) if bool(part.cuts) == (hint.meaning == "cutter")]
        if hint.template in by_id and hint.meaning in ("part", "cutter") and able:
            best = max(able, key=lambda i: hint.overlap(parts[i].strokes))
            if parts[best].template != hint.template and hint.overlap(parts[best].strokes):
                fitted = refit(parts[best], by_id[hint.template])
                parts[best] = replace(fitted, confidence=parts[best].confidence)
    marks = sorted({i for hint in sketch.hints if hint.meaning == "mark" for i in hint.strokes})
    lines = {i: sketch.strokes[i].points for i in marks if len(sketch.strokes[i].points) > 1}
    return marked(replace(model, parts=tuple(parts)), lines)


def marked(model: Model, lines: dict[int, Floats]) -> Model:
    """With strokes, by their numbers, laid on the solids that show under them."""
    if not lines:
        return model
    parts, camera = list(model.parts), model.camera
    size = max(float(norm(np.ptp(np.concatenate(list(lines.values())), axis=0))), 1e-30)
    starts, stops, strokes = resample_all(list(lines.values()), size / STEPS)
    page, strokes = np.c_[starts, stops].reshape(-1, 2), strokes.repeat(2)
    depths = np.full((len(parts), len(page)), np.inf)
    for i, part in enumerate(parts):
        low, high = box_of(camera.project(part.vertices))
        if not part.cuts and (near := ((page >= low) & (page <= high)).all(1)).any():
            # On the page, with this for a third axis, faces stay flat and all rays run one way.
            depth = depth_of(camera, part.vertices)
            flat = replace(part, vertices=np.c_[camera.project(part.vertices), -1 / depth if camera.focal else depth])
            hits = Surface.of(flat).hits(np.c_[page[near], np.zeros(near.sum())], np.array([0.0, 0, 1])).min(1)
            depths[i, near] = np.where(np.isfinite(hits), -1 / hits, np.inf) if camera.focal else hits
    hosts = np.where(np.isfinite(depths.min(0)), depths.argmin(0), -1)
    for run in np.split(np.arange(len(page)), np.flatnonzero(np.diff([strokes, hosts]).any(0)) + 1):
        if len(run) > 2 and (host := hosts[run[0]]) >= 0:
            run = run[np.r_[True, np.diff(page[run], axis=0).any(1)]]
            near, far = (lifted(camera, page[run], depth) for depth in (1, 2))
            line, part = near + (far - near) * (depths[host, run, None] - 1), parts[host]
            own = sorted({*part.strokes, list(lines)[strokes[run[0]]]})
            parts[host] = replace(part, marks=(*part.marks, line), strokes=tuple(own))
    return replace(model, parts=tuple(parts))
