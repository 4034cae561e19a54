"""Seat a leaning or bent bar on a host, such as a spout or a handle on a pot.

Made things are symmetric, so the bar lies in a plane through a turned host's axis, or square to a flat face. That
leaves one angle to search, for the plane in which the bar's ends lie on the host and its rims look as they were drawn.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...core.arrays import Bools, Floats, dot, norm, unit
from ...core.planes import planes
from ...core.reading import Body
from .belief import Belief
from .contacts import slack_between, sticks_out
from .graph import Component, to_segments
from .stacks import Stack
from .tubes import SUNK, centre_line, circles, held_in_place, tube
from .turned import about, frame_of

ANGLES = np.radians(np.arange(0, 180, 1.0))
# The most, in nats, that a bar pays for an end that is off its host, for not being an arc, and for its rims' shape.
ADRIFT, NO_ARC, MISSHAPEN = 8.0, 3.0, 10.0
SADDLE = 0.3  # radii: how far the middle of the curve in which a bar meets a curved host may be from that host
SADDLED = 3  # a rim that is this many times further from an ellipse than the other is such a curve
ASLANT = 0.25  # how much a rim may open or close because a bent bar meets its host at a slant
ARC_STRAY, ARC_NOISE = 0.06, 0.15  # how far a bent bar strays from an arc, in radii and as a share of the noise


@dataclass(frozen=True, eq=False)
class Seat:
    """The planes through a line, and the price of the bar in each."""

    host: int
    point: Floats
    frame: Floats  # (3, 3): its Z is the line
    profile: Floats | None  # (n, 2, 2): a turned host's outline as steps in (radius, z); None on a flat face
    costs: Floats = field(default_factory=lambda: np.zeros(len(ANGLES)))

    def normals(self, angles: Floats | float) -> Floats:
        return np.stack([-np.sin(angles), np.cos(angles), np.zeros_like(angles)], axis=-1) @ self.frame.T

    def misses(self, points: Floats) -> Floats:
        """(..., 3): the way from points to the nearest place on the host."""
        local = (points - self.point) @ self.frame
        if self.profile is None:
            return -local[..., 2:] * self.frame[:, 2]
        ways = to_segments(np.stack([norm(local[..., :2]), local[..., 2]], axis=-1), self.profile)
        way = np.take_along_axis(ways, norm(ways).argmin(-1)[..., None, None], axis=-2)[..., 0, :]
        return np.concatenate([way[..., :1] * unit(local[..., :2]), way[..., 1:]], axis=-1) @ self.frame.T


class Bar:
    """A stack of rims that is yet to be posed."""

    def __init__(self, stack: Stack, belief: Belief) -> None:
        self.stack, self.belief, self.bent = stack, belief, stack.bent(belief.noise)
        if self.bent:
            self.path, self.radius = centre_line(stack)
        else:
            self.stack = stack = _squared_off(stack)
            self.path = stack.middles[[0, -1]]
            self.radius = max(float(norm(rim.ellipse(stack.way[0])[1])) for rim in stack.rims)

    def seats(self, index: int, host: Body, drawn: Component) -> Iterator[Seat]:
        """The seats on one host, which was read from `drawn`."""
        view = self.belief.view
        slack = slack_between(drawn, self.stack.part, self.belief.noise)
        if (profile := profile_of(host)) is not None:
            yield self._priced(Seat(index, host.position, host.rotation, profile), slack + SADDLE * self.radius)
        for plane in planes(index, host):
            corners = host.vertices[plane.corners]
            for end in self.path[[0, -1]]:
                if sticks_out(end[None], view.project(corners)) < slack:
                    point = view.lift(end, plane.normal, corners[0])
                    yield self._priced(Seat(index, point, frame_of(plane.normal), None), slack)

    def _priced(self, seat: Seat, slack: float) -> Seat:
        view, noise = self.belief.view, self.belief.noise
        paths = view.lift(self.path, seat.normals(ANGLES)[:, None], seat.point)
        adrift = np.minimum((norm(seat.misses(paths[:, [0, -1]])) / slack) ** 2 / 2, ADRIFT)
        openings = np.abs(unit(paths[:, [0, -1]] - paths[:, [1, -2]]) @ unit(view.rays(self.path[0])[1]))
        local = (paths - seat.point) @ seat.frame
        if self.bent:
            sizes = np.array(
                [np.linalg.svd(rim.points - rim.points.mean(0), compute_uv=False) for rim in self.stack.rims]
            )
            rims = (((openings - sizes[:, 1] / sizes[:, 0]) / (ASLANT + noise)) ** 2).sum(1)
            flat = np.stack([dot(local[..., :2], np.c_[np.cos(ANGLES), np.sin(ANGLES)][:, None]), local[..., 2]], -1)
            costs = adrift.sum(1) + np.minimum((circles(flat)[2] / self._stray) ** 2 / 2, NO_ARC)
        else:
            ratio, spread = self.stack.opening(noise)
            rims = ((openings[:, 0] - ratio) / np.hypot(spread, 0.01)) ** 2
            costs = adrift.min(1)
        middles = paths.mean(1)
        inside = local[..., 2].mean(1) < 0 if seat.profile is None else _inside(seat, middles)
        return replace(seat, costs=costs + np.minimum(rims / 2, MISSHAPEN) + ADRIFT * inside)

    @property
    def _stray(self) -> float:
        """How far the path of a bar that is meant to be an arc may be from one."""
        return ARC_STRAY * self.radius + ARC_NOISE * self.belief.noise * float(self.stack.part.spans.mean())

    def seated(self, seat: Seat, angle: float) -> tuple[Body, Floats, Floats]:
        """The bar in one of a seat's planes: its body, the plane's normal, and the ends of it that are on the host."""
        view, normal, sunk = self.belief.view, seat.normals(angle), seat.profile is not None
        path = view.lift(self.path, normal, seat.point)
        misses = seat.misses(path[[0, -1]])
        on = norm(misses) <= norm(misses).min() + self.bent * (2 * self.radius + self.belief.noise)
        # As far as the curve in which they meet dips into the host, an end is meant to be off its surface.
        misses *= 1 - sunk / (1 + (norm(misses)[:, None] / (SADDLE * self.radius)) ** 4)
        if self.bent:
            path = path + np.linspace(misses[0] * on[0], misses[1] * on[1], len(path))
            body = tube(path, normal, self.radius, 3 * self._stray, sunk)
        else:
            body = about(self.stack, unit(path[1] - path[0]), self.belief).body
            body = _rooted(body, path[on.argmax()] + misses[on.argmax()], int(on.argmax()), SUNK * self.radius * sunk)
        body = held_in_place(replace(body, edges=self.stack.part.edges), view, float(self.stack.part.spans.mean()))
        return body, normal, path[[0, -1]][on]


def _squared_off(stack: Stack) -> Stack:
    """A straight bar whose root is no ellipse, with the circle that its outlines would have met there."""
    strays = [rim.stray(stack.way[0]) for rim in stack.rims]
    sizes = [norm(rim.feet[1] - rim.feet[0]) for rim in stack.rims] + [norm(np.ptp(stack.middles, axis=0))]
    if len(stack.rims) != 2 or stack.tip is not None or max(strays) < SADDLED * min(strays) or min(sizes) < 1e-6:
        return stack
    end = int(np.argmax(strays))
    root, tip = stack.rims[end], stack.rims[1 - end]
    starts, stops = (np.array([line.points[-i] for line in stack.outlines[0]]) for i in (1 - end, end))
    ways = unit(stops - starts)
    feet = (
        starts
        + dot(root.points.mean(0) - tip.points.mean(0), unit(ways.sum(0)))
        / dot(ways, unit(ways.sum(0)))[:, None]
        * ways
    )
    scale = norm(feet[1] - feet[0]) / norm(starts[1] - starts[0])
    root = replace(root, points=feet.mean(0) + scale * (tip.points - starts.mean(0)), feet=feet)
    return replace(stack, rims=(tip, root) if end else (root, tip))


def profile_of(body: Body) -> Floats | None:
    """(n, 2, 2): the steps in (radius, z) of a solid of revolution's side. None for any other solid."""
    points = body.shape.basis @ body.parameters
    rings = np.c_[norm(points[:, :2]), points[:, 2]]
    meridian = (np.abs(points[:, 1]) < 1e-9) & (points[:, 0] > -1e-9)
    steps = rings[body.shape.edges[meridian[body.shape.edges].all(1)]]
    turned = body.shape.curved and len(steps) and norm(rings[:, None] - rings[meridian]).min(1).max() < 1e-9
    return steps if turned else None


def _inside(seat: Seat, points: Floats) -> Bools:
    """Which points are inside a turned host: a ray from them away from the axis crosses its side."""
    assert seat.profile is not None
    local = (points - seat.point) @ seat.frame
    (r0, z0), (r1, z1) = seat.profile.transpose(1, 2, 0)
    share = (local[:, 2:] - z0) / np.where(z1 == z0, 1e-12, z1 - z0)
    return ((share >= 0) & (share < 1) & (r0 + share * (r1 - r0) > norm(local[:, :2])[:, None])).any(1)


def _rooted(body: Body, root: Floats, end: int, depth: float) -> Body:
    """A straight stack moved to have its first (0) or last (1) rim at `root`, and carried on from there by `depth`."""
    profile = body.shape.curve
    assert profile is not None
    points: Floats = profile @ body.parameters
    position = root - points[-end, 1] * body.rotation[:, 2]
    step = points[-end] - points[1 - 3 * end]
    points[-end] += depth * step / max(abs(step[1]), depth, 1e-9)
    position += points[0, 1] * body.rotation[:, 2]
    points[:, 1] -= points[0, 1]
    change = np.linalg.lstsq(
        profile.reshape(-1, body.shape.size), (points - profile @ body.parameters).ravel(), rcond=None
    )[0]
    return replace(body, parameters=body.parameters + change, position=position)
