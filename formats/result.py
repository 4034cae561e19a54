"""The result file: a model as JSON. The same model always gives the same bytes."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..solver.model import Camera, Model, Opening, Part

VERSION = 1
PLACES = 9  # a nanometre: faces stay flat, and the noise in the last digits stays out of the file


def dumps(model: Model) -> str:
    body = {
        "e3d_result": VERSION,
        "camera": _camera(model.camera),
        "confidence": round(model.confidence, 3),
        "parts": [_part(part) for part in model.parts],
        "unexplained": _indices(model.unexplained),
    }
    return json.dumps(body, separators=(",", ":"), allow_nan=False) + "\n"


def loads(text: str) -> Model:
    """The model that `dumps` wrote. An alternative from a user's own template has no mesh there, and is left out."""
    body = json.loads(text)
    camera: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in body["camera"].items()
    }
    projection, view = camera.pop("type"), np.array(camera.pop("view_from_world"))
    return Model(Camera(projection, view, **camera), tuple(map(_read_part, body["parts"])), tuple(body["unexplained"]))


def _read_part(entry: dict[str, Any]) -> Part:
    from ..solver.catalogue import CATALOGUE, FREE_FORMS, make_part

    template, parameters, matrix = entry["template"], entry["parameters"], np.array(entry["matrix"])
    curve = parameters.pop("path", None) or parameters.pop("profile", None)
    curve = None if curve is None else np.array(curve)
    if "vertices" in entry:
        mesh = np.array(entry["vertices"]), tuple(map(tuple, entry["faces"]))
        part = Part(template, parameters, matrix, *mesh, curve, source=entry.get("source"))
    else:
        part = make_part(template, parameters, matrix, curve)
    buildable = (None, *CATALOGUE, *FREE_FORMS)
    others = tuple(_read_part(other) for other in entry.get("alternatives", ()) if other["template"] in buildable)
    links = {"cuts": tuple(entry["cuts"]), "strokes": tuple(entry.get("strokes", ())), "group": entry.get("group", 0)}
    if opening := entry.get("opening"):
        opening["inside"] = tuple(map(np.array, opening["inside"]))
        part = replace(part, opening=Opening(**opening))
    marks = tuple(map(np.array, entry.get("marks", ())))
    return replace(part, alternatives=others, marks=marks, confidence=entry.get("confidence", 1.0), **links)


def _camera(camera: Camera) -> dict[str, Any]:
    # The page may be in any unit, so what is measured on it is not rounded.
    entry: dict[str, Any] = {
        "type": camera.projection,
        "view_from_world": _rounded(camera.view_from_world),
        "scale": float(camera.scale),
        "centre": [float(value) for value in camera.centre],
    }
    if camera.projection == "oblique":
        entry["shear"] = _rounded(camera.shear)
    if camera.focal:
        entry["focal"] = float(camera.focal)
    if camera.frame:
        entry["frame"] = [float(value) for value in camera.frame]
    return entry


def _part(part: Part) -> dict[str, Any]:
    # An alternative's mesh follows from its template, so it is written only where there is none.
    alternatives = [_reading(other) | ({} if other.template else _mesh(other)) for other in part.alternatives]
    extras = {"group": int(part.group), "strokes": _indices(part.strokes), "alternatives": alternatives}
    return _reading(part) | _mesh(part) | extras | {"confidence": round(part.confidence, 3)}


def _mesh(part: Part) -> dict[str, Any]:
    return {"vertices": _rounded(part.vertices), "faces": [_indices(face) for face in part.faces]}


def _reading(part: Part) -> dict[str, Any]:
    """What a part is and where, without its mesh."""
    parameters = {name: _rounded(value) for name, value in part.parameters.items()}
    if part.curve is not None:
        parameters["path" if part.curve.shape[1] == 3 else "profile"] = _rounded(part.curve)
    entry = {"template": part.template, "parameters": parameters, "matrix": _rounded(part.matrix)}
    # Whoever gets the file is not told where its maker keeps their templates. This splits at either kind of slash.
    source = {"source": PureWindowsPath(part.source).name} if part.source else {}
    return entry | {"cuts": _indices(part.cuts)} | source | _detail(part)


def _detail(part: Part) -> dict[str, Any]:
    entry: dict[str, Any] = {"marks": list(map(_rounded, part.marks))} if part.marks else {}
    if opening := part.opening:
        entry["opening"] = {
            "kind": opening.kind,
            "host": int(opening.host),
            "series": int(opening.series),
            "depth": _rounded(opening.depth),
            "wall": _rounded(opening.wall),
            "inside": list(map(_rounded, opening.inside)),
        }
    return entry


def _rounded(values: ArrayLike) -> Any:
    return (np.asarray(values, dtype=float).round(PLACES) + 0.0).tolist()  # adding zero turns -0.0 into 0.0


def _indices(values: tuple[int, ...]) -> list[int]:
    return [int(value) for value in values]
