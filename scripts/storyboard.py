"""Storyboard panels that were composed on the page by eye, with no camera, and drawn by a simulated loose hand.

uv run scripts/storyboard.py FOLDER

The page is 800 by 450 with y up. A path is its corners as "x,y x,y", and "o x,y rx,ry" is an ellipse. A path that
starts with "~" is drawn as one curve, and any other with a stroke for each side.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from draw_scenes import by_hand
from e3d.solver.core.arrays import Floats
from e3d.solver.sketch import Sketch, Stroke

FRAME = "0,0 800,0 800,450 0,450 0,0"
WOBBLE = 0.002


def stick(x: int, y: int, height: int, stride: float = 0.12) -> str:
    """A stick figure that stands at a place."""
    joints = [[(0, 0.8), (0, 0.42)], [(-stride, 0), (0, 0.42), (stride, 0.02)], [(-0.17, 0.48), (0, 0.72), (0.2, 0.55)]]
    limbs = (" ".join(f"{x + a * height},{y + b * height}" for a, b in limb) for limb in joints)
    return "; ".join([f"o {x},{y + 0.9 * height} {0.08 * height},{0.1 * height}", *limbs])


def cloud_tree(x: int, y: int, height: int) -> str:
    turn = np.linspace(0, 2 * np.pi, 41)
    crown = np.c_[np.sin(turn), -np.cos(turn)] * (0.27 + 0.06 * np.abs(np.sin(4 * turn)))[:, None] + (0, 0.68)
    sides = (f"{x + way * 0.05 * height},{y} {x + way * 0.035 * height},{y + 0.39 * height}" for way in (-1, 1))
    return "; ".join(["~ " + " ".join(f"{x + a * height},{y + b * height}" for a, b in crown), *sides])


PANELS = {
    "office": f"""{FRAME}; 210,150 210,380 600,385 598,152 520,151; 210,150 305,150; 210,150 0,25; 598,152 800,40
        210,380 100,450; 600,385 705,450; 70,68 68,345 150,318 152,115; o 135,205 4,5
        330,260 330,345 480,347 482,262 330,260; 405,261 405,346
        270,150 545,150 510,192 305,192 270,150; 270,150 270,138 545,138 545,150
        276,138 277,50 289,50 289,138; 526,138 527,50 539,50 539,138; 312,138 312,112 321,112 321,138
        494,138 494,112 503,112 503,138; {stick(660, 50, 250)}; 740,330 690,330; 702,340 690,330 703,320""",
    "corridor": f"""{FRAME}; 340,180 340,300 450,300 450,180 340,180; 340,180 110,0; 450,180 690,0; 340,300 170,450
        450,300 620,450; 375,180 375,270 415,270 415,180; 200,70 198,350 260,318 262,120
        520,128 522,310 580,345 580,82; {stick(440, 70, 200, 0.07)}""",
    "bedroom": """420,170 422,440; 420,170 335,150; 130,100 10,70; 420,170 560,132; 690,96 790,70
        130,75 130,128 290,170 440,128 440,80 290,25 130,75; 130,128 290,78 440,128; 290,78 290,25
        560,110 560,345 620,355 690,345 690,85 620,72 560,110; 620,72 620,355; 655,78 655,350
        150,250 150,370 290,355 290,255 150,250; 220,252 220,362""",
    "kitchen": f"""{FRAME}; 180,140 180,400 640,400 640,140 560,140; 180,140 330,140; 180,400 120,450; 640,400 700,450
        640,140 800,55; 180,140 165,132; 40,60 0,40
        40,40 40,300 110,300 110,40 40,40; 110,40 185,105 185,305 110,300; 40,300 130,308 185,305; 40,210 110,210
        330,100 330,205 560,205 560,100 330,100; 330,205 345,225 540,225 560,205; 445,100 445,205
        o 500,262 16,4; 484,262 485,214; 516,262 515,214; ~ 485,214 492,211 508,211 515,214
        690,230 690,340 760,365 760,215 690,230""",
    "avenue": f"""{FRAME}; 380,200 120,0; 415,200 640,0; 330,202 470,202
        0,70 130,120 130,450; 130,120 230,160 230,370 130,425; 230,160 330,192 330,290 230,335
        40,87 40,215 85,213 85,104; 160,250 160,320 200,305 200,245 160,250
        800,60 640,125 640,400 740,450; 640,125 470,190 470,270 640,345; 520,215 520,260 580,278 580,218 520,215
        {stick(400, 55, 150)}""",
    "corner": f"""{FRAME}; 0,190 150,190; 660,190 800,190; 150,160 150,330 380,420 660,320 660,165 380,115 150,160
        380,115 380,420; 100,150 385,75 740,158; 470,131 470,225 520,222 520,140
        200,250 200,310 250,325 250,258 200,250; 290,262 290,335 340,350 340,268 290,262
        560,255 560,320 615,303 615,248 560,255; {stick(250, 60, 130)}
        215,150 170,150; 215,130 160,130; 215,110 175,110""",
    "park": f"""{FRAME}; 0,260 95,260; 235,260 575,262; 680,260 800,260; 250,0 400,258; 560,0 420,258
        {cloud_tree(165, 120, 300)}; {cloud_tree(628, 200, 170)}; {stick(400, 70, 185)}; o 480,395 28,28
        600,50 600,100 700,100 700,50 600,50; 600,100 570,135 650,135 700,100; 600,50 570,92 570,135""",
    "warehouse": f"""300,200 300,440; 300,200 20,130; 300,200 395,185; 640,148 790,125
        395,130 395,240 470,262 640,240 640,125 560,85 395,130; 395,240 560,215 640,240; 560,215 560,85
        470,238 470,290 505,297 560,290 560,240 525,232 470,238; 470,290 525,283 560,290; 525,283 525,232
        o 200,165 45,12; 155,165 157,65; 245,165 243,65; ~ 157,65 175,54 200,51 225,54 243,65
        70,142 70,330 150,332 150,163; {stick(700, 40, 230)}""",
    "village": f"""0,215 90,215; 390,215 480,215; 720,215 800,215
        90,160 90,260 160,335 230,262 230,130 90,160; 230,130 390,170 390,258 230,262; 160,335 335,312 390,258
        140,149 140,222 180,222 180,141; 280,195 280,235 340,235 340,203 280,195
        480,185 480,270 590,285 720,268 720,187 590,168 480,185; 590,168 590,285
        60,120 330,20; {stick(470, 50, 170)}; {stick(560, 70, 145, 0.08)}""",
    "cell": """400,250 400,430; 400,250 130,130 400,15 670,130 400,250; 130,130 130,310 400,430 670,310 670,130
        500,205 500,335 570,304 570,174; 220,255 220,320 300,355 300,290 220,255
        230,130 230,165 340,215 410,185 410,150 300,100 230,130; 230,165 300,135 410,185; 300,135 300,100
        470,90 470,135 505,150 540,135 540,90 505,75 470,90; 470,135 505,120 540,135; 505,120 505,75""",
}


def sketch_of(name: str, seed: int = 0) -> Sketch:
    rng = np.random.default_rng(seed)
    paths = (path.strip() for row in PANELS[name].splitlines() for path in row.split(";"))
    return Sketch(tuple(Stroke(by_hand(line, 900, WOBBLE, rng)) for path in paths for line in _lines(path)))


def _lines(path: str) -> Iterator[Floats]:
    points = np.array([pair.split(",") for pair in path.lstrip("o~").split()], float)
    if path[0] == "o":
        turn = np.linspace(1, 7.5, 25)
        yield points[0] + points[1] * np.c_[np.cos(turn), np.sin(turn)]
    else:
        yield from [points] if path[0] == "~" else map(np.array, pairwise(points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="for a sketch file of each panel")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name in PANELS:
        strokes = [{"points": stroke.points.round(1).tolist()} for stroke in sketch_of(name).strokes]
        (folder / f"{name}.json").write_text(json.dumps({"e3d_sketch": 1, "strokes": strokes}) + "\n")


if __name__ == "__main__":
    main()
