"""Extrusions: a chain of edges in a plane, swept along the lines that leave its corners."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, across, cross2, dot, norm, resample, rotation_by, unit
from ...catalogue import CATALOGUE, extrusion
from ...fit import Candidates
from .chains import Chain, chains
from .evidence import AXES, ONTO, SEGMENTS, Evidence, seeds

UNSEEN_DEPTHS = np.geomspace(0.06, 0.7, 16)  # tried where no line leaves a corner, as at a hole or a round side
MOST_PROFILES = 5  # for each axis
PROBES = np.array([0.15, 0.5, 0.85])[:, None, None]  # along each edge, to see if it is drawn
REGULAR = {5: "pentagonal_prism", 6: "hexagonal_prism", 8: "octagonal_prism"}
REGULAR_SLACK = np.radians(10)
IN_LINE = np.radians(9)  # two sides that turn less than this are one
SQUARE = np.radians(7)  # a side this near to an axis lies along it
MIRRORED = 0.07  # of a profile's size: if its mirror image is this near, it is symmetric
BULGE_STEP = np.radians(15)  # a curved side turns about this much at each point


@dataclass(frozen=True, eq=False)
class Side:
    """A side of a profile, from its start to the next side's. A curved one has points in between."""

    start: Floats
    between: Floats  # (n, 2)


def propose(evidence: Evidence) -> Iterator[Candidates]:
    edges = [edge for edge in evidence.drawing.edges if edge.straight]
    bends = [edge for edge in evidence.drawing.edges if not edge.straight and edge.ends[0] != edge.ends[1]]
    origin = evidence.view.rays(np.zeros(2))[0]
    for axis in range(3):
        usable = [
            edge for edge, runs in zip(edges, evidence.runs, strict=True) if not runs[axis] or runs.sum() > 1
        ] + bends
        paths = [edge.points[::way] for edge in usable for way in (1, -1)]
        chords = np.array([path[[0, -1]] for path in paths]).reshape(-1, 2, 2)
        vertices = np.array([edge.ends for edge in usable]).ravel()
        meeting = evidence.meet(chords[:, None], chords) | (vertices[:, None] == vertices)
        meeting |= _near_misses(chords[:, 0], meeting, 2.2 * evidence.reach)
        flat = [(evidence.view.lift(path, AXES[axis], origin) - origin) @ ONTO[axis][:, :2] for path in paths]
        loops, open_chains = chains(meeting)
        profiles = [_sides(flat, chain, closed=True) for chain in loops]
        open_chains += [(2 * i,) for i in range(len(usable) - len(bends), len(usable))]
        profiles += [closed for chain in open_chains for closed in _closures(_sides(flat, chain, closed=False))]
        yield from _extrusions(evidence, [p for p in map(_simplified, profiles) if _is_worth_trying(p)], axis, origin)
        straight = np.array([path for path in flat if len(path) == 2]).reshape(-1, 2, 2)
        yield from _regular(evidence, straight, meeting[: len(straight), : len(straight)], axis, origin)


def _near_misses(starts: Floats, meeting: Bools, reach: float) -> Bools:
    """Pairs of ends that meet nothing, and are near each other."""
    alone, edges = meeting.sum(1) == 1, np.arange(len(starts)) // 2
    return alone[:, None] & alone & (edges[:, None] != edges) & (norm(starts[:, None] - starts) < reach)


def _sides(paths: list[Floats], chain: Chain, closed: bool) -> list[Side]:
    """A chain's sides. If it is open, the last is the straight gap back to its start."""
    walked = [paths[step] for step in chain]
    starts = [(path[0] + before[-1]) / 2 for path, before in zip(walked, [walked[-1], *walked], strict=False)]
    sides = [Side(start, _bulge(path)) for start, path in zip(starts, walked, strict=True)]
    return sides if closed else [Side(walked[0][0], sides[0].between), *sides[1:], _corner(walked[-1][-1])]


def _corner(point: Floats) -> Side:
    return Side(point, np.zeros((0, 2)))


def _bulge(path: Floats) -> Floats:
    if len(path) == 2:
        return path[1:-1]
    steps = np.diff(resample(path, 9), axis=0)
    turn = np.abs(np.arctan2(cross2(steps[:-1], steps[1:]), dot(steps[:-1], steps[1:]))).sum()
    return resample(path, int(turn / BULGE_STEP) + 4)[1:-1]


def _closures(sides: list[Side]) -> Iterator[list[Side]]:
    """An open chain closed straight across, round either square corner, or where its two ends' lines cross."""
    first, second, before, last = (sides[i].start for i in (0, 1, -2, -1))
    yield sides
    if len(sides) == 2:
        return
    yield [*sides, _corner(np.array([first[0], last[1]]))]
    yield [*sides, _corner(np.array([last[0], first[1]]))]
    for run in (sides, sides[::-1]):  # or by its mirror image in the upright line through either end
        starts = np.array([side.start for side in run])
        if (
            not any(len(side.between) for side in run)
            and (aside := starts[:-1, 0] - starts[-1, 0]).min() * aside.max() > -1e-4
        ):
            half = starts[np.argmax(np.abs(aside) > 0.5 * np.abs(aside).max()) :]
            yield [*map(_corner, half), *map(_corner, half[-2::-1] * (-1, 1) + (2 * half[-1, 0], 0))]
    spread = cross2(unit(last - before), unit(first - second))
    if abs(spread) > 0.3 and 0 < (onward := cross2(first - last, unit(first - second)) / spread) < 1:
        yield [*sides, _corner(last + onward * unit(last - before))]


def _simplified(sides: list[Side]) -> list[Side]:
    """Without sides of no length, and without corners between straight sides that are in line."""
    starts = np.array([side.start for side in sides])
    sides = [
        side for side, length in zip(sides, norm(np.roll(starts, -1, axis=0) - starts), strict=True) if length > 0.012
    ]
    if len(sides) < 2:
        return sides
    starts, straight = np.array([side.start for side in sides]), np.array([not len(side.between) for side in sides])
    onward = unit(np.roll(starts, -1, axis=0) - starts)
    in_line = (np.abs(dot(onward, np.roll(onward, 1, axis=0))) > np.cos(IN_LINE)) & straight & np.roll(straight, 1)
    return [side for side, dropped in zip(sides, in_line, strict=True) if not dropped]


def _outline(sides: list[Side]) -> Floats:
    return np.concatenate([np.vstack([side.start, side.between]) for side in sides])


def _is_worth_trying(sides: list[Side]) -> bool:
    """It has an area, does not cross itself, is not a box's rectangle, and has a straight side."""
    if len(sides) < 2 or all(len(side.between) for side in sides):
        return False
    points = _outline(sides)
    steps = np.roll(points, -1, axis=0) - points
    if abs(cross2(points, steps).sum()) < 0.012 * norm(steps).sum() or np.ptp(points, axis=0).max() > 2:
        return False
    left = cross2(steps[:, None], points - points[:, None])
    parted = left * np.roll(left, -1, axis=1) < -1e-12
    return not (parted & parted.T).any() and not (
        len(points) == 4 and (np.abs(unit(steps)).max(1) > np.cos(SQUARE)).all()
    )


def _extrusions(evidence: Evidence, profiles: list[list[Side]], axis: int, origin: Floats) -> Iterator[Candidates]:
    """The profiles that lie on most ink when swept as far as a line that leaves them."""
    found = []
    distinct = {
        frozenset(map(tuple, np.round([s.start / evidence.reach for s in sides]).tolist())): sides
        for sides in profiles[::-1]
    }
    for sides in distinct.values():
        outline = origin + _outline(sides) @ ONTO[axis][:, :2].T
        depths = evidence.leaving(outline[None], np.array([axis]))[1]
        depths = depths[np.abs(depths) > 1.2 * evidence.reach]
        if not len(depths) or len(outline) > len(sides):
            depths = np.concatenate([depths, -np.sign(evidence.view.eye[axis]) * UNSEEN_DEPTHS])
        merits = _merits(evidence, outline, depths[:, None] * AXES[axis])
        each_way = np.unique([np.where(way * depths > 0, merits, -np.inf).argmax() for way in (1, -1)])
        found.append((merits.max(), sides, depths[each_way]))
    found = sorted((entry for entry in found if entry[0] > 0), key=lambda entry: -entry[0])
    for _, sides, depths in found[:MOST_PROFILES]:
        middle = np.mean([side.start for side in sides], axis=0)
        basis, values = _linear_profile(sides, middle)
        shape = extrusion(basis, np.eye(len(values) + 1)[-1], np.append(values, 1))
        parameters = np.c_[np.tile(values, (len(depths), 1)), np.abs(depths)]
        positions = origin + ONTO[axis][:, :2] @ middle + np.minimum(depths, 0)[:, None] * AXES[axis]
        yield Candidates(shape, parameters, positions, np.tile(ONTO[axis], (len(depths), 1, 1)))


def _merits(evidence: Evidence, outline: Floats, sweeps: Floats) -> Floats:
    """For each sweep (n, 3): the ink under the outline, its far copy and the lines between, less the outline's gaps."""
    near, far = np.broadcast_arrays(evidence.view.project(outline), evidence.view.project(outline + sweeps[:, None]))
    starts, stops = (
        np.concatenate([near, far, near], axis=1),
        np.concatenate([np.roll(near, -1, 1), np.roll(far, -1, 1), far], axis=1),
    )
    points, tangents = starts + PROBES[..., None] * (stops - starts), unit(stops - starts)[None].repeat(len(PROBES), 0)
    ink = evidence.ink
    inked = ink.agreement(ink.nearest(points, tangents), points, tangents, evidence.reach).mean(0)
    return ((inked - np.repeat([0.6, 0.25, 0.3], len(outline))) * norm(stops - starts)).sum(1)


def _linear_profile(sides: list[Side], middle: Floats) -> tuple[Floats, Floats]:
    """A profile (points, 2, k + 1) and its k numbers, with room for the depth.

    What nearly lies along an axis, or is nearly its own mirror image, stays so.
    A curved side keeps its shape between its ends.
    """
    starts = np.array([side.start for side in sides]) - middle
    steps, count = np.roll(starts, -1, axis=0) - starts, len(sides)
    coordinates, rows = np.eye(2 * count).reshape(count, 2, -1), []
    along_axis = np.abs(steps) < np.maximum(np.sin(SQUARE) * norm(steps), 0.006)[:, None]
    ties = [np.zeros((1, 2 * count)), (np.roll(coordinates, -1, axis=0) - coordinates)[along_axis]]
    apart = norm(starts[:, None] * (-1, 1) - starts)
    if (
        apart.min(1).max() < MIRRORED * np.ptp(starts, axis=0).max()
        and (apart.argmin(1)[apart.argmin(1)] == np.arange(count)).all()
    ):
        ties += [(coordinates - coordinates[apart.argmin(1)] * [[-1], [1]]).reshape(-1, 2 * count)]
    _, sizes, ways = np.linalg.svd(np.concatenate(ties))
    free = ways[(sizes > 1e-6).sum() :]
    values, corners = free @ starts.ravel(), np.c_[free.T, np.zeros(2 * count)].reshape(count, 2, -1)
    for side, start, step, here, there in zip(sides, starts, steps, corners, np.roll(corners, -1, axis=0), strict=True):
        offsets = np.vstack([np.zeros(2), side.between - middle - start]) / (dot(step, step) + 1e-12)
        along, aside = dot(offsets, step)[:, None, None], cross2(step, offsets)[:, None, None]
        rows.append(here + along * (there - here) + aside * across((there - here).T).T)
    return np.concatenate(rows), values


def _regular(evidence: Evidence, lines: Floats, meeting: Floats, axis: int, origin: Floats) -> Iterator[Candidates]:
    """Regular prisms, from two lines (n, 2, 2) in the profile's plane that meet at a regular polygon's angle."""
    steps = lines[:, 1] - lines[:, 0]
    turns = np.pi - np.arccos(np.clip(unit(steps) @ unit(steps).T, -1, 1))
    for count, template in REGULAR.items():
        fitting = meeting & (np.abs(turns - 2 * np.pi / count) < REGULAR_SLACK)
        i, j = np.nonzero(fitting & (norm(steps)[:, None] > 0.8 * norm(steps)))
        inward = across(steps[i]) * np.sign(cross2(steps[i], steps[j]))[:, None]
        centres = lines[i].mean(1) + inward / (2 * np.tan(np.pi / count))
        spokes, shape = lines[i, 0] - centres, CATALOGUE[template].shape(SEGMENTS)
        first = shape.basis[0] @ shape.nominal
        angles = np.arctan2(cross2(first[:2], spokes), dot(first[:2], spokes))
        square = np.pi / 2 / (count // np.gcd(count, 4))  # turns by this much keep some side along an axis
        angles = np.where(
            np.abs(angles - square * np.round(angles / square)) < SQUARE, square * np.round(angles / square), angles
        )
        rotations = ONTO[axis] @ rotation_by(angles[:, None] * AXES[2])
        corners = origin + np.concatenate([lines[i], lines[j, 1:]], axis=1) @ ONTO[axis][:, :2].T
        which, depths = evidence.leaving(corners, np.full(len(i), axis))
        positions = origin + centres[which] @ ONTO[axis][:, :2].T + np.minimum(depths, 0)[:, None] * AXES[axis]
        yield seeds(template, np.c_[norm(spokes[which]), np.abs(depths)], positions, rotations[which])
