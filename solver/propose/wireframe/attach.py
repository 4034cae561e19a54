"""Settle the depth of what meets no flat face: by a shared axis, or by curved contact."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ...arrays import Floats, dot, norm, unit
from ...reading import Body, Tie
from .assembly import Assembly
from .belief import Belief, Piece
from .contacts import slack_between
from .seats import ANGLES, Bar, Seat
from .stacks import Stack

OFF_AXIS = 4.5  # slacks: how far from another's axis a turned part may be drawn and still share it
NO_SEAT = 7.5  # nats: a straight bar whose best seat costs more is left as it stands
ONE_PLANE = 3.0  # nats: what is gained if all the bars on a turned host lie in one plane


def share_axes(assembly: Assembly, pieces: Sequence[Piece], noise: float) -> None:
    """Join each ball to the upright part on whose axis it is drawn."""
    bodies, options = assembly.bodies, []
    for i, j in permutations(range(len(pieces)), 2):
        if _is_ball(bodies[i]) and (abs(bodies[j].rotation[2, 2]) > 0.999 or not bodies[j].shape.curved):
            slack = slack_between(pieces[i].part, pieces[j].part, noise)
            _, left = _toward_axis(assembly, i, j)
            gap = abs(left[2]) - (np.ptp(bodies[i].bounds[:, 2]) + np.ptp(bodies[j].bounds[:, 2])) / 2
            if max(norm(left[:2]), gap) < OFF_AXIS * slack:
                options.append((not bodies[j].shape.curved, float(norm(left[:2])) / slack, slack, i, j))
    for *_, slack, i, j in sorted(options):
        if assembly.groups[i] != assembly.groups[j]:
            assembly.join(i, j, _toward_axis(assembly, i, j)[0])
            assembly.ties += [((i, _middle(bodies[i])[axis]), (j, -_middle(bodies[j])[axis])) for axis in range(2)]
            assembly.ties += [] if _is_ball(bodies[j]) else _cupped(assembly, i, j, slack)


def _toward_axis(assembly: Assembly, i: int, j: int) -> tuple[float, Floats]:
    """How far one body has to slide to come nearest to the other's upright axis, and the offset that is left."""
    guest, host, view = assembly.bodies[i], assembly.bodies[j], assembly.view
    ray, offset = view.eye - view.convergence * guest.position, host.bounds.mean(0) - guest.bounds.mean(0)
    distance = float(dot(offset[:2], ray[:2]) / max(dot(ray[:2], ray[:2]), 1e-9))
    return distance, offset - distance * ray


def leaning(assembly: Assembly, pieces: Sequence[Piece], stacks: Sequence[Stack], belief: Belief) -> list[Stack]:
    """The straight stacks that meet no flat face, but have a seat on a larger body."""
    numbers, found = {piece.part: i for i, piece in enumerate(pieces)}, []
    for stack in stacks:
        i = numbers[stack.part]
        if assembly.members(i) == [i] and not stack.dome and stack.plain(belief.noise):
            hosts = [j for j, body in enumerate(assembly.bodies) if bulk(body) > bulk(assembly.bodies[i])]
            best = _best_seat(Bar(stack, belief), assembly, pieces, hosts)
            found += [stack] if best and best.costs.min() < NO_SEAT else []
    return found


def _best_seat(bar: Bar, assembly: Assembly, pieces: Sequence[Piece], hosts: list[int]) -> Seat | None:
    seats = (seat for i in hosts for seat in bar.seats(i, assembly.bodies[i], pieces[i].part))
    return min(seats, key=lambda seat: seat.costs.min(), default=None)


def bulk(body: Body) -> float:
    """The volume of the box around a solid."""
    return float(np.prod(body.bounds[1] - body.bounds[0])) * (not body.cutter)


def _is_ball(body: Body) -> bool:
    return body.shape.template == "spheroid"


def _middle(body: Body) -> Floats:
    """(3, k + 3): the mean of a body's vertices, from its state."""
    return body.linear(body.shape.basis.mean(0)[None])[0]


def _cupped(assembly: Assembly, ball: int, other: int, slack: float) -> list[Tie]:
    """A tie that keeps the nearer end rim of a coaxial part on a ball, if it is drawn about there."""
    held, body = assembly.bodies[ball], assembly.bodies[other]
    (radius, height), centre = held.parameters, held.bounds.mean(0)
    side = np.sign(body.bounds[:, 2].mean() - centre[2])
    vertex = int((side * body.vertices[:, 2]).argmin())
    rim = norm(body.vertices[vertex, :2] - body.position[:2])
    # The level at which the ball is as wide as the rim, as a share of the ball's height.
    level = 0.5 + side * np.sqrt(max(1 - (rim / radius) ** 2, 0)) / 2
    if not body.shape.curved:
        level = 0.5 + side / 2
    elif rim > 0.9 * radius:
        return []
    if abs(held.position[2] + level * height - body.vertices[vertex, 2]) > OFF_AXIS * slack:
        return []
    return [((ball, np.array([0, level, 0, 0, 1])), (other, -body.linear(body.shape.basis[[vertex]])[0, 2]))]


def seat_bars(assembly: Assembly, pieces: Sequence[Piece], stacks: Sequence[Stack], belief: Belief) -> None:
    """Add each of the stacks to the assembly, on its cheapest seat."""
    on_line: dict[tuple[int, bool], list[tuple[Bar, Seat]]] = defaultdict(list)
    hosts = [i for i, body in enumerate(assembly.bodies) if not body.cutter]
    for bar in (Bar(stack, belief) for stack in stacks):
        if seat := _best_seat(bar, assembly, pieces, hosts):
            on_line[seat.host, seat.profile is not None].append((bar, seat))
    for (_, turned), seated in on_line.items():
        costs = np.array([seat.costs for _, seat in seated])
        if turned and costs.sum(0).min() < costs.min(1).sum() + ONE_PLANE:
            costs[:] = costs.sum(0)
        for (bar, seat), own in zip(seated, costs, strict=True):
            body, normal, ends = bar.seated(seat, _likeliest(own))
            i = assembly.add(body, seat.host)
            host = assembly.bodies[seat.host]
            outward = seat.frame[:, 2] if seat.profile is None else unit(np.cross(normal, seat.frame[:, 2]))
            assembly.ties += [held_apart(i, body, seat.host, host, ends, way) for way in (normal, outward)]


def _likeliest(costs: Floats) -> float:
    """The mean of the angles around the cheapest, each as likely as its cost says."""
    around = np.arange(-25, 26) + costs.argmin()
    weights = np.exp(costs.min() - costs[around % len(costs)])
    return float(weights @ around / weights.sum() * ANGLES[1])


def held_apart(i: int, guest: Body, j: int, host: Body, places: Floats, way: Floats) -> Tie:
    """A tie that keeps two bodies as far apart along `way` at some places as now, in proportion to the guest."""
    nearest = [norm(body.vertices - places[:, None]).argmin(1) for body in (guest, host)]
    ours, theirs = (way @ b.linear(b.shape.basis[v]).mean(0) for b, v in zip((guest, host), nearest, strict=True))
    apart = ours @ guest.state - theirs @ host.state
    return (i, ours - apart * np.r_[guest.parameters, 0, 0, 0] / (guest.parameters @ guest.parameters)), (j, -theirs)
