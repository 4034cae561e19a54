"""The ways in which a flat face of one piece may lie in a face of another, each with its price."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ...core.arrays import Floats, Ints, cross2, dot, norm
from ...core.planes import Plane, planes
from ...core.view import View
from .belief import Belief, Piece
from .graph import Component, groups, to_segments

PARALLEL = np.cos(np.radians(12))
ASLANT = np.cos(np.radians(50))  # linked faces meet even at this angle, since one of them may be misread
DETOUR = 1.15  # a link that is this many times longer than it need be is roundabout
LEAST_SLACK = 0.004  # in diagonals: how far a face may stick out of its host in a ruled drawing
# In nats.
LINKED, HALF_LINKED = -5.0, -1.5  # for each of two links with both ends on the two faces, or one
ODD_LINK = 1.5  # links come in pairs, so a third belongs to another contact
OUTSIDE = 5.0  # the most that a face pays for sticking out of the other...
OVERHANG = 3.0  # ...or this, if its middle is on it
APART = 1.0  # for faces that share a plane without meeting and face opposite ways; gained if both are on the floor
RESTING = 0.6  # is gained if one piece carries the other
POCKET = 1.0  # with no other reason, a piece is built onto a face rather than sunk into it
TOO_DEEP = 3.0  # the most that a pocket pays for coming out at the back, where another part may take it on
NOT_PARALLEL = 3.0  # for linked faces that meet at an angle
BY_A_SIDE = 1.0  # a prism meets its host with an end
ROUNDABOUT = 0.7  # for a link that passes a nearer corner
COINCIDENCE = 3.0  # the most that is gained by being centred, or by going just through
FLUSH = 1.0  # is gained if two sides become flush as well, and twice that if both pieces then stand on the ground
IN_COMPANY = -0.5  # for each other piece that could meet the same face, up to three
SLACK_IN_NOISES = 0.7  # a whole face is surer than any of its corners
SURELY_OFF = 2  # in slacks


@dataclass(frozen=True, eq=False)
class Face:
    plane: Plane
    points: Floats  # (n, 3)
    outline: Floats  # (n, 2), on the page
    area: float
    vertices: frozenset[int]  # the component's
    side: bool  # its body has faces with another number of corners, and this has four


@dataclass(frozen=True, eq=False)
class Contact:
    guest: Face  # the smaller
    host: Face
    cost: float
    links: frozenset[int]
    pocket: bool
    through: bool  # it seems to come out just at the back of its host
    apart: bool  # the faces only share a plane
    slack: float


def contacts_of(pieces: Sequence[Piece], links: Floats, touches: Sequence[Floats], belief: Belief) -> list[Contact]:
    """All that are worth trying. At `touches`, the rims of two faces are known to meet."""
    faces = [_faces(i, piece, belief.view) for i, piece in enumerate(pieces)]
    found = (_overhanging(contact, touches) for contact in _contacts(pieces, faces, _link_ends(pieces, links), belief))
    return [contact for contact in found if contact.links or not contact.apart]


def slide(view: View, point: Floats, normal: Floats, height: float) -> float:
    """How far a point has to slide toward the eye to reach a plane."""
    slope = normal @ (view.eye - view.convergence * point)
    return float((height - normal @ point) / (slope if abs(slope) > 1e-3 else 1e-3))


def _overhanging(contact: Contact, touches: Sequence[Floats]) -> Contact:
    """A face that sticks out over the other's edge is as good as linked if their outlines meet at two touches."""
    if not len(touches) or contact.guest.plane.normal @ contact.host.plane.normal > 0:
        return contact
    off = [
        norm(to_segments(np.array(touches), sides_of(face.outline))).min(1) for face in (contact.guest, contact.host)
    ]
    worst = np.sort(np.maximum(*off))[:2].max() / contact.slack
    return replace(contact, cost=2 * LINKED + worst**2, apart=False) if worst < SURELY_OFF else contact


def _faces(index: int, piece: Piece, view: View) -> list[Face]:
    found, mixed = [], any(len(face) != 4 for face in piece.body.shape.faces)
    for plane in planes(index, piece.body):
        points, corners = piece.body.vertices[plane.corners], set(plane.corners)
        outline = view.project(points) if piece.body.shape.template else _drawn_outline(piece, plane.corners)
        area = abs(cross2(outline, np.roll(outline, -1, axis=0)).sum())
        drawn = frozenset(v for v, standing in enumerate(piece.corners) if not corners.isdisjoint(standing))
        found.append(Face(plane, points, outline, area, drawn, mixed and len(corners) == 4))
    return found


def _drawn_outline(piece: Piece, corners: list[int]) -> Floats:
    """A face of a plain polyhedron, which has the component's own vertices, with its curved edges curved."""
    lines = {frozenset(line.ends): line for line in piece.part.lines}
    return np.concatenate(
        [lines[frozenset((corners[i - 1], b))].leaving(corners[i - 1]).points[:-1] for i, b in enumerate(corners)]
    )


def _link_ends(pieces: Sequence[Piece], links: Floats) -> Ints:
    """(links, 2, 2): the piece and the vertex of it that each end of each link is nearest to."""
    points = np.concatenate([piece.part.points for piece in pieces])
    names = np.array([(i, v) for i, piece in enumerate(pieces) for v in range(len(piece.part.points))])
    return names[norm(links[:, :, None] - points).argmin(2)]


def _contacts(pieces: Sequence[Piece], faces: list[list[Face]], ends: Ints, belief: Belief) -> list[Contact]:
    """The contacts of linked pieces, and of pieces that overlap on the page but that no chain of links joins."""
    linked = {tuple(sorted(pair)) for pair in ends[..., 0].tolist()}
    chained = groups(len(pieces), linked)
    boxes = [(piece.part.ink.min(0), piece.part.ink.max(0)) for piece in pieces]
    pairs = sorted(linked) + [
        (i, j)
        for i, j in combinations(range(len(pieces)), 2)
        if chained[i] != chained[j] and (boxes[i][0] < boxes[j][1]).all() and (boxes[j][0] < boxes[i][1]).all()
    ]
    found: list[Contact] = []
    for i, j in pairs:
        links = {n: pair for n, pair in enumerate(ends.tolist()) if {pair[0][0], pair[1][0]} == {i, j}}
        between = list(_between(faces[i], faces[j], pieces, links, belief))
        found += between if links else _with_flush(between, belief.view)
    company = Counter(host for host, _ in {(c.host, c.guest.plane.body) for c in found if c.cost < 1 and not c.apart})
    return [replace(c, cost=c.cost + IN_COMPANY * min(max(company[c.host] - 1, 0), 3)) for c in found]


def _with_flush(contacts: list[Contact], view: View) -> list[Contact]:
    """The contacts of two pieces, each cheaper if it also brings two other faces into one plane."""
    if not contacts:
        return []
    first = contacts[0].guest.plane.body
    gaps = np.array([slide(view, c.guest.points.mean(0), c.host.plane.normal, c.host.plane.height) for c in contacts])
    gaps *= [1 if contact.guest.plane.body == first else -1 for contact in contacts]
    normals = np.array([contact.host.plane.normal for contact in contacts])
    alike = np.array([contact.guest.plane.normal @ contact.host.plane.normal > 0 for contact in contacts])
    off = np.abs((gaps[:, None] - gaps) * (normals @ view.eye)) / contacts[0].slack
    flush = alike & (np.abs(normals @ normals.T) < 0.5) & (off < 1)
    gains = (flush * np.where(normals[:, 2] < -PARALLEL, 2 * FLUSH, FLUSH)).max(1)
    return [
        replace(c, cost=c.cost - gain * (not c.pocket and not c.apart)) for c, gain in zip(contacts, gains, strict=True)
    ]


def _between(
    ours: list[Face], theirs: list[Face], pieces: Sequence[Piece], links: dict[int, list[list[int]]], belief: Belief
) -> Iterator[Contact]:
    for first in ours:
        for second in theirs:
            guest, host = sorted((first, second), key=lambda face: face.area)
            cosine = abs(first.plane.normal @ second.plane.normal)
            if first is second or cosine < (ASLANT if links and ours is not theirs else PARALLEL):
                continue
            held = {n: _holds(guest, host, ends) for n, ends in links.items()}
            if links and not any(count == 2 or ours is not theirs and count for count, _ in held.values()):
                continue
            contact = _contact(guest, host, pieces, belief)
            cost = contact.cost + sum(sorted((0, HALF_LINKED, LINKED)[count] for count, _ in held.values())[:2])
            obeyed = frozenset(n for n, (count, _) in held.items() if count == 2)
            if cosine < PARALLEL and (len(obeyed) < 2 or contact.apart):
                continue
            cost += NOT_PARALLEL * (cosine < PARALLEL) + ODD_LINK * (len(obeyed) > 2)
            cost += ROUNDABOUT * sum(_roundabout(guest, host, held[n][1], pieces, belief.view) for n in obeyed)
            yield replace(contact, cost=cost, links=obeyed)


def _holds(guest: Face, host: Face, ends: list[list[int]]) -> tuple[int, list[list[int]]]:
    """How many of a link's ends are on two faces, one on each, and the ends with the guest's first."""

    def count(way: list[list[int]]) -> int:
        return sum(f.plane.body == i and v in f.vertices for f, (i, v) in zip((guest, host), way, strict=True))

    way = max(ends, ends[::-1], key=count)
    return count(way), way


def _roundabout(guest: Face, host: Face, ends: list[list[int]], pieces: Sequence[Piece], view: View) -> bool:
    """Whether a link from the guest passes a nearer corner of the host."""
    (i, start), (j, stop) = ends
    page = np.array([pieces[i].part.points[start], *pieces[j].part.points[[stop, *host.vertices]]])
    points = view.lift(page, host.plane.normal, host.points[0])
    lengths = norm(points[1:] - points[0])
    return bool(lengths[0] > DETOUR * lengths.min())


def _contact(guest: Face, host: Face, pieces: Sequence[Piece], belief: Belief) -> Contact:
    """The price of one face lying in another, links aside."""
    ours, theirs = pieces[guest.plane.body], pieces[host.plane.body]
    slack = slack_between(ours.part, theirs.part, belief.noise)
    outside = min((sticks_out(guest.outline, host.outline) / slack) ** 2 / 2, OUTSIDE)
    if outside > OVERHANG and guest.plane.normal @ host.plane.normal < 0:
        outside = outside if sticks_out(guest.outline.mean(0)[None], host.outline) > slack else OVERHANG
    offset = float(norm(belief.view.project(guest.points.mean(0)) - belief.view.project(host.points.mean(0))))
    cost = outside + BY_A_SIDE * guest.side - _coincidence(offset, slack, np.sqrt(host.area) / 2)
    behind, through = bool(guest.plane.normal @ host.plane.normal > 0), False
    if outside == OUTSIDE:  # only links can make this contact, and they mostly say that two things share a floor
        cost += APART * (not behind) - APART * (behind and host.plane.normal[2] < -PARALLEL)
    elif not behind:
        cost -= RESTING * (abs(host.plane.normal[2]) > PARALLEL)
    else:
        depth, room = _depth(guest, ours), _depth(host, theirs)
        too_deep = min((max(depth - room, 0) / slack) ** 2 / 2, TOO_DEEP)
        cost += POCKET + too_deep - _coincidence(depth - room, slack, room)
        through = abs(depth - room) < SURELY_OFF * slack
    return Contact(guest, host, cost, frozenset(), behind and outside < OUTSIDE, through, outside == OUTSIDE, slack)


def _depth(face: Face, piece: Piece) -> float:
    """How far a piece reaches behind one of its faces."""
    return float(face.plane.height - (piece.body.vertices @ face.plane.normal).min())


def slack_between(first: Component, second: Component, noise: float) -> float:
    """How far a face of one component may be drawn from where the other has it."""
    return LEAST_SLACK + SLACK_IN_NOISES * noise * float(np.hypot(first.spans.mean(), second.spans.mean()))


def _coincidence(off: float, slack: float, room: float) -> float:
    """In nats, how much it says that a number which might be anywhere in `room` is so near to zero."""
    return float(np.clip(np.log(max(room / slack, 1)) - (off / slack) ** 2 / 2, 0, COINCIDENCE))


def sticks_out(points: Floats, polygon: Floats) -> float:
    """How far the farthest of the points is outside the polygon."""
    starts = polygon - points[:, None]
    stops = np.roll(starts, -1, axis=1)
    outside = np.abs(np.arctan2(cross2(starts, stops), dot(starts, stops)).sum(1)) < np.pi
    return float(norm(to_segments(points[outside], sides_of(polygon))).min(1).max()) if outside.any() else 0.0


def sides_of(polygon: Floats) -> Floats:
    return np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1)
