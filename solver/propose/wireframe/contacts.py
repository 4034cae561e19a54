"""Settle the pieces' depths: a face of one lies in a face of another, as links say or as is likeliest.

A piece that lies behind the face that it meets is a hole or a pocket.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ...arrays import Floats, Ints, cross2, dot, norm
from ...reading import Body, Reading, Tie
from ...refine.adjust import Adjusted
from ...refine.hunches import Plane, planes
from ...refine.limits import adjust_within_limits
from ...view import View
from .belief import Belief, Piece
from .graph import Component, groups, to_segments

PARALLEL = np.cos(np.radians(12))
ASLANT = np.cos(np.radians(50))  # linked faces meet even at this angle, since one of them may be misread
RETRIES = 3
LEAST_SLACK = 0.004  # in diagonals: how far a face may stick out of its host in a ruled drawing
# In nats.
LINKED, HALF_LINKED = -5.0, -1.5  # for each of two links with both ends on the two faces, or one
ODD_LINK = 1.5  # links come in pairs, so a third belongs to another contact
OUTSIDE = 5.0  # the most that a face pays for sticking out of the other
APART = 1.0  # for faces that share a plane without meeting and face opposite ways; gained if both are on the floor
RESTING = 0.6  # is gained if one piece carries the other
POCKET = 1.0
TOO_DEEP = 3.0  # the most that a pocket pays for coming out at the back, where another part may take it on
NOT_PARALLEL = 3.0
BY_A_SIDE = 1.0  # a prism meets its host with an end
ROUNDABOUT = 0.7  # for a link that passes a nearer corner
COINCIDENCE = 3.0  # the most that is gained by being centred, or by going just through
FLUSH = 1.0  # is gained if two sides become flush as well, and twice that if both pieces then stand on the ground
IN_COMPANY = -0.5  # for each other piece that could meet the same face, up to three
UNLIKELY = 3.5  # a contact with no link is not made at this price...
UNLIKELY_SIDEWAYS = -0.5  # ...or at this, if it would hang one built-up thing on the side of another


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


class Assembly:
    """Bodies that are being joined into groups. A group slides along the line of sight as one."""

    def __init__(self, bodies: Sequence[Body], view: View) -> None:
        self.bodies, self.view = list(bodies), view
        self.groups = list(range(len(bodies)))
        self.ties: list[Tie] = []

    def members(self, index: int) -> list[int]:
        return [i for i, group in enumerate(self.groups) if group == self.groups[index]]

    def join(self, guest: int, host: int, distance: float) -> None:
        """Slide the guest's group toward the eye, and make it part of the host's."""
        for i in self.members(guest):
            self.bodies[i], self.groups[i] = self.bodies[i].slid(self.view, distance), self.groups[host]

    def add(self, body: Body, host: int) -> int:
        """Add a body to a host's group. Returns its number."""
        self.bodies.append(body)
        self.groups.append(self.groups[host])
        return len(self.bodies) - 1

    def adjust(self) -> Adjusted:
        """Fit all bodies and the view, with the ties so far."""
        adjusted = adjust_within_limits(
            Reading(self.view, tuple(self.bodies), tuple(self.ties), see_through=True), self.view.loose
        )
        self.bodies, self.view, self.ties = (
            list(adjusted.reading.bodies),
            adjusted.reading.view,
            list(adjusted.reading.ties),
        )
        return adjusted

    def distance(self, point: Floats, normal: Floats, height: float) -> float:
        """How far a point has to slide to reach a plane."""
        slope = normal @ (self.view.eye - self.view.convergence * point)
        return float((height - normal @ point) / (slope if abs(slope) > 1e-3 else 1e-3))

    def gap(self, guest: Face, host: Face) -> float:
        normal = host.plane.normal
        return self.distance(self._middle(guest), normal, float(normal @ self._middle(host)))

    def tie(self, guest: Face, host: Face) -> None:
        normal, terms = host.plane.normal, []
        for face, sign in ((guest, 1), (host, -1)):
            body = self.bodies[face.plane.body]
            terms.append((face.plane.body, sign * normal @ body.linear(body.shape.basis[face.plane.corners]).mean(0)))
        self.ties.append(tuple(terms))

    def _middle(self, face: Face) -> Floats:
        return self.bodies[face.plane.body].vertices[face.plane.corners].mean(0)


def join_at_faces(pieces: Sequence[Piece], links: Floats, belief: Belief) -> Assembly:
    """The pieces in groups that are joined by flat faces."""
    faces = [_faces(i, piece, belief.view) for i, piece in enumerate(pieces)]
    contacts = _contacts(pieces, faces, _link_ends(pieces, links), belief)

    def attempt(options: list[Contact]) -> tuple[Assembly, list[Contact]]:
        return _greedily(Assembly([piece.body for piece in pieces], belief.view), options, bool(len(links)))

    assembly, made = attempt(contacts)
    if bores := _bores(assembly, contacts):
        contacts = [
            replace(c, cost=c.cost - TOO_DEEP - COINCIDENCE, through=True) if c in bores else c for c in contacts
        ]
        assembly, made = attempt(contacts)
    for _ in range(RETRIES):
        # A contact that looked best by itself may leave no way to obey another link.
        lost = set().union(*(c.links for c in contacts if len(c.links) > 1)).difference(*(c.links for c in made))
        blamed = {face.plane.body for c in contacts if c.links & lost for face in (c.guest, c.host)}
        tries = [[c for c in contacts if c is not suspect] for suspect in made if suspect.guest.plane.body in blamed]
        best = min(((*attempt(options), options) for options in tries), key=lambda t: _price(t[1]), default=None)
        if best is None or _price(best[1]) >= _price(made):
            break
        assembly, made, contacts = best
    return assembly


def _price(made: list[Contact]) -> float:
    """Each link counts once, however many contacts obey it."""
    obeyed = set().union(*(contact.links for contact in made))
    return sum(contact.cost - LINKED * min(len(contact.links), 2) for contact in made) + LINKED * len(obeyed)


def _bores(assembly: Assembly, contacts: list[Contact]) -> set[Contact]:
    """The contacts at the two ends of each piece that just reaches through two others, now that those are joined."""
    pockets, found = defaultdict(list), set()
    for contact in contacts:
        if contact.pocket and not contact.links:
            pockets[contact.guest.plane.body].append(contact)
    for first, second in (pair for own in pockets.values() for pair in combinations(own, 2)):
        a, b, normal = first.host.plane.body, second.host.plane.body, first.host.plane.normal
        if a != b and assembly.groups[a] == assembly.groups[b] and normal @ second.host.plane.normal < -PARALLEL:
            apart = assembly.gap(first.guest, first.host) - assembly.gap(second.guest, second.host)
            if abs(apart * (normal @ assembly.view.eye)) < first.slack:
                found |= {first, second}
    return found


def _greedily(assembly: Assembly, contacts: list[Contact], linked: bool) -> tuple[Assembly, list[Contact]]:
    """Make the likeliest contacts first, as long as each joins two groups, obeys a new link or opens a hole."""
    obeyed: set[int] = set()
    hosts: dict[int, Contact] = {}
    made = []
    for contact in sorted(contacts, key=lambda contact: (len(contact.links) < 2, contact.cost)):
        guest, host = contact.guest.plane.body, contact.host.plane.body
        gap = assembly.gap(contact.guest, contact.host)
        if assembly.groups[guest] != assembly.groups[host]:
            built = min(len(assembly.members(guest)), len(assembly.members(host))) > 1
            sideways = built and abs(contact.host.plane.normal[2]) < 0.5
            if contact.cost > (UNLIKELY_SIDEWAYS if sideways else UNLIKELY) and not contact.links:
                continue
            assembly.join(guest, host, gap)
        else:
            near = abs(gap * (contact.host.plane.normal @ assembly.view.eye)) < 4 * contact.slack
            if not near or not (contact.links - obeyed or contact.through and not linked and guest in hosts):
                continue
        assembly.tie(contact.guest, contact.host)
        obeyed |= contact.links
        made.append(contact)
        if guest != host:
            hosts.setdefault(guest, contact)
    for i, body in enumerate(assembly.bodies):
        if _is_cutter(i, hosts):
            others = tuple(replace(other, cutter=True) for other in body.alternatives)
            assembly.bodies[i] = replace(body, cutter=True, alternatives=others)
    return assembly, made


def _is_cutter(index: int, hosts: dict[int, Contact]) -> bool:
    """A pocket in a solid cuts, and so does what is built onto a cutter."""
    cutter, seen = False, set()
    while index in hosts and index not in seen:
        seen.add(index)
        cutter, index = cutter != hosts[index].pocket, hosts[index].host.plane.body
    return cutter and index not in hosts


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
        found += between if links else _with_flush(between, Assembly([piece.body for piece in pieces], belief.view))
    company = Counter(host for host, _ in {(c.host, c.guest.plane.body) for c in found if c.cost < 1})
    return [replace(c, cost=c.cost + IN_COMPANY * min(max(company[c.host] - 1, 0), 3)) for c in found]


def _with_flush(contacts: list[Contact], assembly: Assembly) -> list[Contact]:
    """The contacts of two pieces, each cheaper if it also brings two other faces into one plane."""
    if not contacts:
        return []
    first = contacts[0].guest.plane.body
    gaps = np.array([assembly.gap(c.guest, c.host) * (1 if c.guest.plane.body == first else -1) for c in contacts])
    normals = np.array([contact.host.plane.normal for contact in contacts])
    alike = np.array([contact.guest.plane.normal @ contact.host.plane.normal > 0 for contact in contacts])
    off = np.abs((gaps[:, None] - gaps) * (normals @ assembly.view.eye)) / contacts[0].slack
    flush = alike & (np.abs(normals @ normals.T) < 0.5) & (off < 1)
    gains = (flush * np.where(normals[:, 2] < -PARALLEL, 2 * FLUSH, FLUSH)).max(1)
    return [
        replace(c, cost=c.cost - gain * (not c.pocket)) for c, gain in zip(contacts, gains, strict=True) if not c.apart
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
    return bool(lengths[0] > 1.15 * lengths.min())


def _contact(guest: Face, host: Face, pieces: Sequence[Piece], belief: Belief) -> Contact:
    """The price of one face lying in another, links aside."""
    ours, theirs = pieces[guest.plane.body], pieces[host.plane.body]
    slack = slack_between(ours.part, theirs.part, belief.noise)
    outside = min((sticks_out(guest.outline, host.outline) / slack) ** 2 / 2, OUTSIDE)
    offset = float(norm(belief.view.project(guest.points.mean(0)) - belief.view.project(host.points.mean(0))))
    cost = outside + BY_A_SIDE * guest.side - _coincidence(offset, slack, np.sqrt(host.area) / 2)
    behind, through = bool(guest.plane.normal @ host.plane.normal > 0), False
    if outside == OUTSIDE:  # only links can make this contact, and they mostly say that two things share a floor
        cost += APART * (not behind) - APART * (behind and host.plane.normal[2] < -PARALLEL)
    elif not behind:
        cost -= RESTING * (abs(host.plane.normal[2]) > PARALLEL)
    else:
        depth, room = (
            f.plane.height - (p.body.vertices @ f.plane.normal).min() for f, p in ((guest, ours), (host, theirs))
        )
        cost += (
            POCKET + min((max(depth - room, 0) / slack) ** 2 / 2, TOO_DEEP) - _coincidence(depth - room, slack, room)
        )
        through = abs(depth - room) < 2 * slack
    return Contact(guest, host, cost, frozenset(), behind and outside < OUTSIDE, through, outside == OUTSIDE, slack)


def slack_between(first: Component, second: Component, noise: float) -> float:
    """How far a face of one component may be drawn from where the other has it."""
    return LEAST_SLACK + 0.7 * noise * float(np.hypot(first.spans.mean(), second.spans.mean()))


def _coincidence(off: float, slack: float, room: float) -> float:
    """In nats, how much it says that a number which might be anywhere in `room` is so near to zero."""
    return float(np.clip(np.log(max(room / slack, 1)) - (off / slack) ** 2 / 2, 0, COINCIDENCE))


def sticks_out(points: Floats, polygon: Floats) -> float:
    """How far the farthest of the points is outside the polygon."""
    starts = polygon - points[:, None]
    stops = np.roll(starts, -1, axis=1)
    outside = np.abs(np.arctan2(cross2(starts, stops), dot(starts, stops)).sum(1)) < np.pi
    sides = np.stack([polygon, np.roll(polygon, -1, axis=0)], axis=1)
    return float(norm(to_segments(points[outside], sides)).min(1).max()) if outside.any() else 0.0
