"""Settle the pieces' depths by the contacts between their flat faces.

A piece that lies behind the face that it meets is a hole or a pocket.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from ...core.arrays import Floats
from ...core.reading import Body, Constraint, Reading
from ...core.view import View
from ...refine.adjust import Adjusted
from ...refine.limits import adjust_within_limits
from .belief import Belief, Piece
from .contacts import COINCIDENCE, LINKED, PARALLEL, TOO_DEEP, Contact, Face, contacts_of, slide

RETRIES = 3  # contacts that may be taken back
UNLIKELY = 3.5  # nats: a contact with no link is not made at this price...
UNLIKELY_SIDEWAYS = -0.5  # ...or at this, if it would hang one built-up thing on the side of another
NEAR = 4  # in slacks: a face this near to another of its own group may be constrained to it


class Assembly:
    """Bodies that are being joined into groups. A group slides along the line of sight as one."""

    def __init__(self, bodies: Sequence[Body], view: View) -> None:
        self.bodies, self.view = list(bodies), view
        self.groups = list(range(len(bodies)))
        self.constraints: list[Constraint] = []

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
        """Fit all bodies and the view, with the constraints so far."""
        adjusted = adjust_within_limits(
            Reading(self.view, tuple(self.bodies), tuple(self.constraints), see_through=True)
        )
        self.bodies, self.view, self.constraints = (
            list(adjusted.reading.bodies),
            adjusted.reading.view,
            list(adjusted.reading.constraints),
        )
        return adjusted

    def gap(self, guest: Face, host: Face) -> float:
        normal = host.plane.normal
        return slide(self.view, self._middle(guest), normal, float(normal @ self._middle(host)))

    def constrain(self, guest: Face, host: Face) -> None:
        normal, terms = host.plane.normal, []
        for face, sign in ((guest, 1), (host, -1)):
            body = self.bodies[face.plane.body]
            terms.append((face.plane.body, sign * normal @ body.linear(body.shape.basis[face.plane.corners]).mean(0)))
        self.constraints.append(tuple(terms))

    def _middle(self, face: Face) -> Floats:
        return self.bodies[face.plane.body].vertices[face.plane.corners].mean(0)


def join_at_faces(pieces: Sequence[Piece], links: Floats, touches: Sequence[Floats], belief: Belief) -> Assembly:
    """The pieces in groups that are joined by flat faces."""
    contacts = contacts_of(pieces, links, touches, belief)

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
            near = abs(gap * (contact.host.plane.normal @ assembly.view.eye)) < NEAR * contact.slack
            if not near or not (contact.links - obeyed or contact.through and not linked and guest in hosts):
                continue
        assembly.constrain(contact.guest, contact.host)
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
