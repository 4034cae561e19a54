"""Tables, seats, beds and storage."""

from __future__ import annotations

import numpy as np

from ..kit import Kit, arc, between, smoothed

OFTEN = {
    "table": 7,
    "chair": 8,
    "rack": 5,
    "desk": 3,
    "stool": 3,
    "bench": 3,
    "sofa": 2,
    "armchair": 2,
    "cabinet": 2,
    "bookcase": 2,
    "shell_chair": 2,
    "bed": 2,
}


class _Legs:
    """Four legs round a rectangle, which may splay, and what can be hung between them."""

    def __init__(self, k: Kit, w: float, d: float, h: float, splay: float = 0.25, thickest: float = 0.11) -> None:
        self.k, self.t, self.h, self.round = k, k.thin(0.022, thickest), h, k.chance(0.25)
        self.top = np.array([w - self.t, d - self.t]) / 2
        self.splay = np.array(k.pick((1, 1), (1, 1), (1, 0), (0, 1))) * k.u(0.05, 0.22) * k.chance(splay)
        self.taper = k.u(0.55, 0.8) if k.chance(0.2) and not k.shorthand else 1.0
        self.deep = self.t * (k.u(0.6, 1.5) if k.chance(0.25) else 1)

    def at(self, z: float, x: float = 1, y: float = 1) -> tuple[float, float, float]:
        """The middle of a leg at a height, or a place between the legs."""
        across, back = (self.top + self.splay * (self.h - z)) * (x, y)
        return across, back, z

    def stand(self, rear: float = 0, front: float = 0) -> None:
        """The legs may go on above the top."""
        for y, more in ((1, rear), (-1, front)):
            with self.k.mirrored("x"):
                self.k.bar(self.at(self.h + more, 1, y), self.at(0, 1, y), self.t, self.deep, self.round, self.taper)

    def rails(self, z: float, high: float, sides: str = "flbr") -> None:
        """At the front, the left and right, the back, or across the middle."""
        thick = min(self.t * self.k.u(0.5, 1), high) if not self.k.shorthand else self.t
        ends = {"f": (-1, -1, 1, -1), "b": (-1, 1, 1, 1), "l": (-1, -1, -1, 1), "r": (1, -1, 1, 1), "m": (-1, 0, 1, 0)}
        for x0, y0, x1, y1 in (ends[side] for side in sides):
            self.k.bar(self.at(z, x0, y0), self.at(z, x1, y1), thick, high, self.round and high < self.t * 1.1)

    def apron(self) -> None:
        if self.k.chance(0.15 if self.k.shorthand else 0.7):
            high = self.k.pick(self.t, self.k.u(0.04, 0.13))
            self.rails(self.h - high / 2, high, self.k.pick("flbr", "flbr", "flbr", "lbr", "lr"))

    def stretchers(self, share: float = 0.5) -> None:
        if self.k.chance(share * (0.2 if self.k.shorthand else 1)):
            z, high = self.h * self.k.u(0.08, 0.6), self.t * self.k.u(0.5, 1.3)
            sides = self.k.pick("flbr", "lr", "lrm", "lrm", "lrb", "lrf", "lr")
            self.rails(z, high, sides)
            if sides == "lr" and self.k.chance():
                self.rails(z * self.k.u(0.6, 1.5), high, self.k.pick("fb", "f", "b"))

    def shelves(self, heights: list[float]) -> None:
        k, thick, framed, slats = (
            self.k,
            self.k.thin(0.015, 0.05),
            self.k.chance(),
            self.k.chance(0.35) * self.k.count(3, 9),
        )
        crosswise, reach, high = k.chance(0.4), k.pick(0, self.t * 0.9), k.u(1, 2.2)
        for z in heights:
            x, y, _ = self.at(z)
            if framed or slats:
                self.rails(z, thick * high, "flbr" if framed else "fb" if crosswise else "lr")
            _board(k, 2 * x + reach, 2 * y + reach, thick, z, slats, crosswise)


def _board(k: Kit, w: float, d: float, t: float, z: float, slats: int = 0, crosswise: bool = False) -> None:
    """A level board, or slats in its place."""
    if not slats or k.shorthand:
        k.box(w, d, t, (0, 0, z))
        return
    count, filled = round(slats * (1.5 if crosswise else 0.8)), k.u(0.4, 0.8)
    for share in (np.arange(count) + 0.5) / count - 0.5:
        if crosswise:
            k.box(w / count * filled, d, t, (share * w, 0, z))
        else:
            k.box(w, d / count * filled, t, (0, share * d, z))


def _top(k: Kit, w: float, d: float, z: float, t: float) -> None:
    style = k.rng.random()
    if style < 0.14:
        r = min(w, d) * k.pick(k.u(0.08, 0.3), 0.499)
        corners = ((1, 1, 0), (-1, 1, 90), (-1, -1, 180), (1, -1, 270))
        k.extrusion(
            np.concatenate([arc(x * (w / 2 - r), y * (d / 2 - r), r, a, a + 90, 6) for x, y, a in corners]),
            t,
            (0, 0, z),
            "z",
        )
    else:
        _board(k, w, d, t, z, k.count(4, 8) * (style > 0.92), k.chance())


def _table(k: Kit, w: float, d: float, h: float) -> _Legs:
    legs, over = _Legs(k, w, d, h), k.pick(0, k.u(0.01, 0.08), k.u(0.02, 0.2))
    legs.stand()
    legs.apron()
    _top(k, w + over * k.pick(1, 1, 2), d + over, h, k.thin(0.018, 0.09))
    return legs


def table(k: Kit) -> None:
    w = k.u(0.5, 1.6)
    legs = _table(k, w, k.u(0.35, min(w, 0.95)), k.u(0.35, 1.05))
    if k.chance(0.3) and not k.shorthand:
        legs.shelves([legs.h * k.u(0.15, 0.65)])
    else:
        legs.stretchers(0.45)


def desk(k: Kit) -> None:
    w, d, h, style = k.u(1, 1.6), k.u(0.4, 0.8), k.u(0.65, 0.85), k.count(0, 3)
    if style < 2:
        legs, high, share = _table(k, w, d, h), k.u(0.08, 0.2), k.pick(1, 1, k.u(0.25, 0.5))
        k.box(w * share - 0.01, d - 0.01, high, (w * (1 - share) / 2 * k.pick(1, -1), 0, h - high))
        legs.stretchers()
    else:
        t, block, way = k.thin(0.03, 0.08), k.u(0.3, 0.5), k.pick(1, -1)
        k.box(w, d, t, (0, 0, h))
        k.box(block, d * 0.96, h, (way * (w - block) / 2, 0, 0))
        if style == 2:
            k.box(k.pick(t, block), d * 0.96, h, (-way * (w - block) / 2, 0, 0))
        else:
            with k.mirrored("y"):
                k.box(t, t, h, (-way * (w / 2 - t), d / 2 - t, 0))
        h += t
    if k.chance(0.3):
        x = k.u(-0.3, 0.3)
        k.drum(0.1, 0.03, (x, 0.1, h))
        k.box(0.04, 0.04, 0.2, (x, 0.1, h))
        k.box(k.u(0.35, 0.6), 0.04, k.u(0.25, 0.35), (x, 0.07, h + 0.14))


def bench(k: Kit) -> None:
    w, d, h = k.u(1, 1.7), k.u(0.28, 0.55), k.u(0.35, 0.5)
    if k.chance(0.25):
        t = k.thin(0.04, 0.14)
        k.box(w, d, t, (0, 0, h))
        with k.mirrored("x"):
            k.box(t * k.u(1, 2), d * k.u(0.7, 1), h, (w / 2 - t - k.u(0, 0.2), 0, 0))
    elif k.chance(0.45):
        _table(k, w, d, h).stretchers()
    else:
        _seat(k, w, d, h, k.u(0.3, 0.5))


def _seat(k: Kit, w: float, d: float, h: float, back: float) -> None:
    legs, t = _Legs(k, w, d, h, 0.25, 0.09), k.thin(0.018, 0.08)
    lean = k.pick(0, k.u(0.03, 0.25))
    through = lean == 0 and not legs.splay.any()
    legs.stand(back * through)
    legs.apron()
    legs.stretchers(0.8 if h > 0.55 else 0.5)
    over = k.pick(0, k.u(0, 0.05))
    _top(k, w + over, d + over, h, t)
    x, y, _ = legs.at(h)
    with k.placed((0, y, h), (-lean, 0, 0)):
        style, thick = k.pick("panel", "rails", "rails", "splats", "top"), min(legs.t, k.thin(0.018, 0.04))
        if k.shorthand and k.chance(0.6):
            style = "panel"
        if not through and (style != "panel" or k.chance(0.4)):
            with k.mirrored("x"):
                k.bar((x, 0, -0.02), (x, 0, back), legs.t, legs.deep, legs.round)
        elif style == "panel" and not through:
            k.box(w, k.thin(0.02, 0.08), back)
            return
        high = back * (k.u(0.4, 0.95) if style == "panel" else k.u(0.2, 0.45) if style == "top" else k.u(0.07, 0.2))
        k.box(2 * x + k.pick(0, 0, legs.t * k.u(1, 3)), thick, high, (0, 0, back - high - k.pick(0, 0.02)))
        if style == "rails":
            for z in between(0.02, back - high, k.count(1, 5 if high < back * 0.12 else 2)):
                k.box(2 * x, thick, high * 0.8, (0, 0, z - high * 0.4))
        if style == "splats":
            low, count = k.pick(0, back * k.u(0.15, 0.4)), k.count(1, 5) * (2 if w > 0.9 else 1)
            if low:
                k.box(2 * x, thick, high * 0.7, (0, 0, low))
            wide = 2 * x / count * k.u(0.15, 0.45)
            for place in between(-x, x, count):
                k.box(wide, thick * 0.8, back - low - high / 2, (place, 0, low))
    if k.chance(0.15):
        arm = h + min(k.u(0.18, 0.26), back * 0.8)
        with k.mirrored("x"):
            k.bar((x, -y, h), (x, -y, arm), legs.t, round=legs.round)
            k.bar((x, -y - legs.t, arm), (x, y + lean * (arm - h), arm), legs.t * 1.2, legs.t * 0.7)


def chair(k: Kit) -> None:
    w = k.u(0.38, 0.55)
    _seat(
        k,
        w,
        w * k.u(0.85, 1.15),
        *k.pick((k.u(0.35, 0.5), k.u(0.3, 0.65)), (k.u(0.4, 0.48), k.u(0.4, 0.55)), (k.u(0.45, 0.78), k.u(0.22, 0.45))),
    )


def shell_chair(k: Kit) -> None:
    """A seat and a back in one piece, on thin legs or on runners."""
    w, d, h, t = k.u(0.38, 0.5), k.u(0.38, 0.48), k.u(0.4, 0.78), k.thin(0.015, 0.06)
    with k.placed((0, d / 2 - t / 2, h), (-k.u(0.05, 0.3), 0, 0)):
        k.box(w * k.u(0.85, 1), t, k.u(0.25, 0.55), soft=0.45)
    k.box(w, d, t, (0, 0, h), soft=0.45)
    legs = _Legs(k, w * 0.85, d * 0.85, h, 0.9, 0.035)
    legs.round, legs.t, style = True, k.thin(0.014, 0.032), k.count(0, 3)
    if style == 0:
        with k.mirrored("x"):
            k.bars([(w / 2, d / 2, h), (w / 2, -d / 2, h), (w / 2, -d / 2, 0), (w / 2, d / 2, 0)], legs.t)
        k.bar((-w / 2, d / 2, 0), (w / 2, d / 2, 0), legs.t, round=True)
        return
    legs.stand()
    if style == 1:
        legs.rails(legs.t / 2, legs.t, "lr")
    if k.chance(0.6):
        legs.rails(h * k.u(0.3, 0.85), legs.t, k.pick("f", "flbr", "fb"))


def _radial_legs(k: Kit, r: float, h: float) -> None:
    t, splay, count = k.thin(0.025, 0.07), k.pick(0, k.u(0.03, 0.25)) * h, k.pick(3, 3, 4, 4, 4)
    with k.placed(turn=(0, 0, np.pi / 4 if count == 4 else k.u(0, 2))), k.around(count):
        k.bar((r, 0, h), (r + splay, 0, 0), t, round=k.chance())
        if k.chance(0.4):
            z, angle = k.u(0.2, 0.6), 2 * np.pi / count
            out, inward = r + splay * (1 - z), k.chance(0.4)
            k.bar(
                (out, 0, z * h),
                (0, 0, z * h) if inward else (out * np.cos(angle), out * np.sin(angle), z * h),
                t * 0.7,
            )


def stool(k: Kit) -> None:
    w, h = k.u(0.3, 0.45), k.u(0.3, 0.8)
    if k.chance():
        _table(k, w * k.u(1, 1.3), w, h).stretchers(0.7)
    else:
        k.drum(w * 0.55, k.thin(0.02, 0.09), (0, 0, h))
        _radial_legs(k, w * k.u(0.33, 0.52), h)


def round_table(k: Kit) -> None:
    r, h = k.u(0.3, 0.7), k.u(0.4, 0.8)
    k.drum(r, k.thin(0.025, 0.1), (0, 0, h))
    _radial_legs(k, r * k.u(0.5, 0.9), h)


def _pedestal(k: Kit, r: float, h: float) -> None:
    k.drum(k.thin(0.04, 0.2) / 2, h)
    if k.chance():
        k.drum(r, k.thin(0.03, 0.12), top=k.pick(1, k.u(0.2, 0.9)))
    else:
        with k.around(k.count(3, 5)):
            k.bar((0, 0, k.u(0.03, 0.2)), (r, 0, 0.02), k.thin(0.03, 0.06))


def pedestal_table(k: Kit) -> None:
    r, h, t = k.u(0.2, 0.6), k.u(0.5, 0.9), k.thin(0.03, 0.1)
    _pedestal(k, r * k.u(0.5, 0.9), h)
    k.drum(r, t, (0, 0, h)) if k.chance(0.65) else k.box(2 * r, 2 * r, t, (0, 0, h))


def office_chair(k: Kit) -> None:
    h, t, gap = k.u(0.35, 0.5), k.u(0.05, 0.1), k.u(0, 0.12)
    _pedestal(k, 0.3, h)
    k.box(0.48, 0.48, t, (0, 0, h), soft=0.3)
    with k.placed((0, 0.24, h), (-k.u(0, 0.2), 0, 0)):
        k.box(0.07, 0.04, 0.3)
        k.box(k.u(0.35, 0.48), t * 0.8, k.u(0.3, 0.6), (0, -0.02, t + gap), soft=0.3)


def trestle_table(k: Kit) -> None:
    w, d, h, t, crossed = k.u(1.1, 1.7), k.u(0.5, 0.9), k.u(0.6, 0.8), k.thin(0.035, 0.08), k.chance(0.4)
    x = w / 2 - k.u(0.05, 0.25)
    _top(k, w, d, h, k.thin(0.03, 0.07))
    with k.mirrored("xy"):
        k.bar((x, d * (-0.4 if crossed else k.u(0.1, 0.35)), h), (x, d * 0.48, 0), t)
    with k.mirrored("x"):
        k.box(t, d * 0.9, t, (x, 0, h - t))
    if k.chance():
        k.bar((-x, 0, h / 2), (x, 0, h / 2), t)
    if not crossed and k.chance(0.7):
        seats = k.chance()
        with k.mirrored("x"):
            k.box(t, d * (1.9 if seats else 0.8), t, (x, 0, h * 0.45))
        if seats:
            with k.mirrored("y"):
                k.box(w, d * 0.3, 0.04, (0, d * 0.82, h * 0.45 + t))


def sled_table(k: Kit) -> None:
    """On two closed or open frames."""
    w, d, h, t = k.u(0.35, 1.4), k.u(0.35, 0.7), k.u(0.45, 0.8), k.thin(0.018, 0.06)
    x, y, open = (w - t) / 2, (d - t) / 2, k.chance()
    k.box(w, d, k.thin(0.02, 0.05), (0, 0, h))
    with k.mirrored("x"):
        k.box(t, d, t, (x, 0, 0))
        for place in (y, y * k.u(0.3, 0.7))[: k.count(1, 2)] if open else (y, -y):
            k.box(t, t, h, (x, place, 0))
    if open or k.chance(0.3):
        k.box(w, t, t, (0, y, 0))


def rack(k: Kit) -> None:
    w, d, h = k.u(0.5, 1.4), k.u(0.28, 0.75), k.u(0.45, 1.4)
    legs, above = _Legs(k, w, d, h, 0.05, 0.08), k.pick(0, 0, k.u(0.02, 0.25))
    legs.stand(above, above)
    legs.apron()
    _top(k, w + k.pick(0, 0.06), d + k.pick(0, 0.03), h, k.thin(0.018, 0.05))
    legs.shelves(list(np.linspace(k.u(0.06, 0.25), h, k.count(2, 3 + int(h * 1.6)))[:-1]))
    if above > 0.1:
        legs.rails(h + above, legs.t, k.pick("lr", "lbr"))
    if k.chance(0.2):
        with k.mirrored("y"):
            k.bar(legs.at(k.pick(0, 0.15), 0, 1), legs.at(h, 0, 1), legs.t)
    if k.chance(0.25):
        y = k.pick(d / 2 - 0.02, d / 2 - 0.02, k.u(0, d / 3))
        k.box(w - legs.t, 0.02, h * 0.85, (0, y, h * 0.15))
        if k.chance():
            with k.mirrored("x"):
                k.box(0.02, y + d / 2, h * 0.85, (w / 2 - 0.02, (y - d / 2) / 2, h * 0.15))


def trolley(k: Kit) -> None:
    legs = _Legs(k, k.u(0.6, 0.9), k.u(0.35, 0.5), k.u(0.7, 0.9), 0, 0.05)
    legs.stand(0.08, 0.08)
    legs.shelves(list(np.linspace(0.12, legs.h, k.count(2, 3))))
    with k.mirrored("xy"):
        k.drum(0.05, 0.04, np.add(legs.at(-0.03), (0, 0.02, 0)), "y")


def step_stool(k: Kit) -> None:
    w, d, h, t = k.u(0.35, 0.5), k.u(0.2, 0.3), k.u(0.45, 0.9), k.thin(0.03, 0.055)
    x, out = (w - t) / 2, k.u(0.25, 0.5) * h
    with k.mirrored("x"):
        k.bar((x, -d / 3, h), (x, -d / 3 - out, 0), t)
        k.bar((x, d / 3, h), (x, d / 3 + k.pick(0, out / 3, out), 0), t)
        k.bar((x, -d / 3 - out * 0.6, h * 0.4), (x, d / 3, h * 0.4), t * 0.7, t)
    k.box(w + 0.03, d, t * 0.7, (0, 0, h))
    deep = k.u(0.08, 0.2)
    for z in between(0, h, k.count(1, 2)):
        k.box(w + 0.03, deep, t * 0.6, (0, -d / 3 - out * (1 - z / h), z))


def ladder(k: Kit) -> None:
    w, h, t = k.u(0.3, 0.5), k.u(0.9, 1.6), k.thin(0.035, 0.07)
    with k.placed(turn=(-k.pick(0, k.u(0.1, 0.35)), 0, 0)):
        with k.mirrored("x"):
            k.box(t, t, h, (w / 2, 0, 0))
        for z in between(0, h, k.count(3, 7)):
            k.box(w, t * 0.7, t * 0.7, (0, 0, z))


def plant_stand(k: Kit) -> None:
    if k.chance():
        w, d, h, deep = k.u(0.6, 0.9), k.u(0.25, 0.4), k.u(0.5, 0.8), k.u(0.06, 0.18)
        legs = _Legs(k, w * 0.9, d * 0.9, h, 0.5, 0.05)
        legs.stand()
        legs.shelves([h * k.u(0.25, 0.7)])
        k.box(w, d, deep, (0, 0, h))
        with k.cutting():
            k.box(w - 0.04, d - 0.04, deep, (0, 0, h + 0.02))
        return
    r, t, heights = k.u(0.1, 0.2), k.thin(0.02, 0.04), [k.u(0.5, 1) for _ in range(k.count(2, 3))]
    for i, h in enumerate(heights):
        with k.placed(turn=(0, 0, 2 * np.pi * i / len(heights))):
            k.drum(t / 2, h, (2.2 * r, 0, 0))
            k.drum(r, 0.04, (1.2 * r, 0, h - 0.05))
            k.bar((0, 0, 0.2), (2.2 * r, 0, 0.2), t * 0.8, t)
    k.drum(t / 2, max(heights))


def coat_stand(k: Kit) -> None:
    _pedestal(k, 0.25, 1.5)
    with k.around(k.count(3, 6)):
        k.bar((0, 0, 1.25), (0.2, 0, 1.45), 0.03, round=True)


def easel(k: Kit) -> None:
    t = k.thin(0.035, 0.06)
    with k.mirrored("x"):
        k.bar((0.35, -0.25, 0), (0.08, 0, 1.4), t)
    k.bar((0, 0.45, 0), (0, 0, 1.35), t)
    with k.placed((0, -0.19, 0.55), (-0.18, 0, 0)):
        k.box(k.u(0.6, 0.9), 0.03, k.u(0.5, 0.7))


def _feet(k: Kit, w: float, d: float) -> float:
    """Nothing, a plinth or four short legs: their height."""
    h, style = k.u(0.04, 0.22), k.count(0, 2)
    if style == 1:
        k.box(w * 0.94, d * 0.88, h / 2)
    if style == 2:
        _Legs(k, w * k.u(0.85, 1), d * k.u(0.8, 1), h).stand()
    return h * style / 2


def _upholstered(k: Kit, w: float) -> None:
    d, seat, arm, back, soft = (
        k.u(0.6, 0.9),
        k.u(0.12, 0.35),
        k.u(0.07, 0.22),
        k.u(0.25, 0.6),
        k.pick(0, 0, k.u(0.1, 0.4)),
    )
    z, cushion, arms = _feet(k, w, d), k.pick(0, k.u(0.07, 0.15)), k.chance(0.85)
    inner, rise = w - 2 * arm * arms, k.pick(k.u(0.12, 0.3), k.u(0.12, 0.3), back)
    k.box(inner, d, seat, (0, 0, z), soft=soft)
    if k.chance(0.15):
        k.extrusion(
            [(-inner / 2, 0), (inner / 2, 0), *arc(0, seat + back * 0.7, (inner / 2, back * 0.6), 0, 180)],
            arm,
            (0, (d - arm) / 2, z),
        )
    else:
        with k.placed((0, (d - arm) / 2, z), (-k.pick(0, 0, k.u(0, 0.25)), 0, 0)):
            k.box(k.pick(inner, w), arm, seat + back, soft=soft)
    if arms:
        with k.mirrored("x"):
            k.box(arm, d, seat + rise, ((w - arm) / 2, 0, z), soft=soft)
            if k.chance(0.15):
                k.drum(arm * 0.7, d, ((w - arm) / 2, d / 2, z + seat + rise), "y")
    count, pillows = max(round(inner / k.u(0.55, 0.9)), 1), k.chance(0.4)
    for x in ((np.arange(count) + 0.5) / count - 0.5) * inner if cushion else ():
        k.box(inner / count, d - arm, cushion, (x, -arm / 2 - 0.01, z + seat), soft=soft)
        if pillows:
            k.box(inner / count, cushion, back * 0.9, (x, d / 2 - arm - cushion / 2, z + seat + cushion), soft=soft)
    if w > 1.5 and k.chance(0.2):
        k.box(0.6, 0.6, seat + cushion, (inner / 2 - 0.3, -d / 2 - 0.3, z), soft=soft)


def sofa(k: Kit) -> None:
    _upholstered(k, k.u(1.2, 2.2))


def armchair(k: Kit) -> None:
    _upholstered(k, k.u(0.65, 1))


def bed(k: Kit) -> None:
    w, d, t, thick = k.u(0.6, 1.2), k.u(1.2, 1.45), k.thin(0.04, 0.09), k.u(0.06, 0.2)
    z = _feet(k, w, d)
    k.box(w, d, thick, (0, 0, z))
    if k.chance(0.7):
        k.box(w * 0.95, d * 0.97, 0.1, (0, 0, z + thick), soft=k.pick(0, 0.3))
        thick += 0.1
    for y, high in ((1, k.u(0.15, 0.45)), (-1, k.u(-0.03, 0.2)))[: k.pick(0, 1, 1, 2, 2)]:
        k.box(w, t, z + thick + high, (0, y * d / 2, 0))
    count = 1 + (w > 0.85)
    for x in ((np.arange(count) + 0.5) / count - 0.5) * w:
        k.box(w / count * 0.75, 0.24, 0.07, (x, d / 2 - 0.2, z + thick - 0.01), soft=0.45)


def bunk_bed(k: Kit) -> None:
    legs = _Legs(k, 1.4, k.u(0.6, 0.8), k.u(1, 1.3), 0)
    legs.stand()
    for z in (0.18, legs.h - 0.3):
        k.box(1.4, 2 * legs.top[1], 0.13, (0, 0, z))
    legs.rails(legs.h - 0.04, 0.05, k.pick("lr", "flbr"))


def crib(k: Kit) -> None:
    legs = _Legs(k, 1.2, 0.65, k.u(0.7, 0.9), 0, 0.06)
    legs.stand()
    legs.rails(legs.h - 0.03, 0.05)
    k.box(1.16, 0.61, 0.08, (0, 0, 0.2))
    with k.mirrored("y"):
        for x in between(-0.6, 0.6, k.count(4, 7)):
            k.bar((x, legs.top[1], 0.25), (x, legs.top[1], legs.h - 0.03), 0.025)


def bookcase(k: Kit) -> None:
    w, d, h, t = k.u(0.5, 1.5), k.u(0.25, 0.5), k.u(0.35, 1.5), k.thin(0.025, 0.08)
    z, foot = _feet(k, w, d), k.pick(0, 0, k.u(0.04, 0.15))
    with k.mirrored("x"):
        k.box(t, d, h, ((w - t) / 2, 0, z))
    for level in np.linspace(foot, h - t - k.pick(0, 0, 0.06), k.count(2, 3 + int(2.5 * h))):
        k.box(w - 2 * t, d, t, (0, 0, z + level))
    for x in between(-w / 2, w / 2, k.count(0, int(w * 2))):
        k.box(t, d * 0.99, h - t - foot, (x, 0, z + foot))
    if k.chance(0.6):
        k.box(w - t, t / 2, h - t - foot, (0, d / 2 - t / 4, z + foot))


def _cupboard(k: Kit, w: float, d: float, h: float) -> float:
    z, t = _feet(k, w, d), k.u(0.015, 0.04)
    k.box(w, d, h, (0, 0, z))
    columns, rows, raised, knob = k.count(1, 1 + int(w * 1.8)), k.count(1, 4), k.chance(0.6), k.pick(0, 0.04, 0.15)
    for x in ((np.arange(columns) + 0.5) / columns - 0.5) * w:
        for low in z + np.arange(rows) * h / rows:
            if raised:
                k.box(w / columns - 0.05, t, h / rows - 0.05, (x, -d / 2, low + 0.025))
            if knob:
                k.box(knob, 0.08, 0.03, (x, -d / 2, low + h / rows * 0.6))
    if k.chance():
        k.box(w + 0.05, d + 0.05, 2 * t, (0, 0, z + h))
    return z + h


def cabinet(k: Kit) -> None:
    _cupboard(k, k.u(0.4, 1.4), k.u(0.35, 0.7), k.u(0.35, 1.5))


def washstand(k: Kit) -> None:
    w, d = k.u(0.5, 1), k.u(0.45, 0.65)
    if k.chance():
        h = _cupboard(k, w, d, k.u(0.5, 0.8))
    else:
        h = k.u(0.7, 0.9)
        k.frustum(0.25, 0.22, h - 0.2, (k.u(0.6, 1.2),) * 2, (0, 0.08, 0))
        k.frustum(w * 0.7, d * 0.7, 0.2, (1.4, 1.4), (0, 0, h - 0.2))
    with k.cutting():
        k.frustum(w * 0.5, d * 0.45, 0.24, (1.4, 1.4), (0, -0.03, h - 0.13))
    k.tube(smoothed([(0, d * 0.4, h), (0, d * 0.4, h + 0.22), (0, d * 0.1, h + 0.22), (0, d * 0.1, h + 0.14)], 1), 0.02)


def pallet(k: Kit) -> None:
    w, d, t, h = k.u(1, 1.3), k.u(0.7, 1.1), k.u(0.02, 0.04), k.u(0.06, 0.12)
    blocks = k.chance()
    for x in (-1, 0, 1):
        k.box(0.1, d, t if blocks else h + t, (x * (w / 2 - 0.05), 0, h + t if blocks else t))
        k.box(w, 0.11, t, (0, x * (d / 2 - 0.055), 0))
        for y in (-1, 0, 1) * blocks:
            k.box(0.1, 0.11, h, (x * (w / 2 - 0.05), y * (d / 2 - 0.055), t))
    for y in np.linspace(-1, 1, k.count(4, 6)):
        k.box(w, 0.11, t, (0, y * (d / 2 - 0.055), h + 2 * t))
