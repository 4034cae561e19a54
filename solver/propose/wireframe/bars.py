"""Find the bars that lean on a larger body, and add each to the assembly on its cheapest seat."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, norm, unit
from ...core.reading import Body, Constraint
from .assembly import Assembly
from .belief import Belief, Piece
from .seats import ANGLES, Bar, Seat
from .stacks import Stack

NO_SEAT = 7.5  # nats: a straight bar whose best seat costs more is left as it stands
ONE_PLANE = 3.0  # nats: what is gained if all the bars on a turned host lie in one plane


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
    return float(body.size.prod()) * (not body.cutter)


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
            assembly.constraints += [held_apart(i, body, seat.host, host, ends, way) for way in (normal, outward)]


def _likeliest(costs: Floats) -> float:
    """The mean of the angles around the cheapest, each as likely as its cost says."""
    around = np.arange(-25, 26) + costs.argmin()
    weights = np.exp(costs.min() - costs[around % len(costs)])
    return float(weights @ around / weights.sum() * ANGLES[1])


def held_apart(i: int, guest: Body, j: int, host: Body, places: Floats, way: Floats) -> Constraint:
    """A constraint that keeps two bodies as far apart along `way` at some places as now, in proportion to the guest."""
    nearest = [norm(body.vertices - places[:, None]).argmin(1) for body in (guest, host)]
    ours, theirs = (way @ b.linear(b.shape.basis[v]).mean(0) for b, v in zip((guest, host), nearest, strict=True))
    apart = ours @ guest.state - theirs @ host.state
    return (i, ours - apart * np.r_[guest.parameters, 0, 0, 0] / (guest.parameters @ guest.parameters)), (j, -theirs)
