"""Boxes, and what is left of a box after a few cuts."""

from ..constructors import (
    at,
    frustum,
    loft,
    mirrored,
    polygon,
    polyhedron,
    prism,
    quartered,
    rectangle,
    section,
    square,
)
from ..forms import Form
from ..length import Length
from ..template import family


def _cut_corner(width: Length, depth: Length, height: Length, cut: Length) -> Form:
    x, y, plan = width / 2, -depth / 2, rectangle(width, depth)
    top = at(height, [plan[0], (x - cut, y), (x, y + cut), *plan[2:]])
    return polyhedron([*at(0, plan), *top, (x, y, height - cut)], "dcba efghi abjfe bchgj cdih daei fjg")


def _bevelled(width: Length, depth: Length, height: Length, bevel: Length) -> Form:
    x, y = width / 2, depth / 2
    end = quartered((x - bevel, y - bevel), (x - bevel, y - bevel))
    side = quartered((x, y - bevel), (x - bevel, y))
    return loft(at(0, end), at(bevel, side), at(height - bevel, side), at(height, end))


def _notched(width: Length, depth: Length, height: Length, across: Length, back: Length, down: Length) -> Form:
    """A box less a smaller one at its top front right corner."""
    plan = rectangle(width, depth)
    notch = rectangle(across, back, (width - across) / 2, (back - depth) / 2)
    top = at(height, [plan[0], notch[0], notch[3], notch[2], *plan[2:]])
    faces = "dcba efghij klmn ablkfe bcihml cdji daej fkng gnmh"
    return polyhedron([*at(0, plan), *top, *at(height - down, notch)], faces)


def _slotted(width: Length, depth: Length, height: Length, across: Length, back: Length, down: Length) -> Form:
    """A box less a smaller one in the middle of its top front edge."""
    plan = rectangle(width, depth)
    slot = rectangle(across, back, y=(back - depth) / 2)
    top = at(height, [plan[0], slot[0], *slot[:0:-1], *plan[1:]])
    faces = "dcba efghijkl mnop abjinmfe bckj cdlk dael fmpg gpoh honi"
    return polyhedron([*at(0, plan), *top, *at(height - down, slot)], faces)


BOXES = family(
    "Boxes",
    cube=("A box with all its edges equal", lambda size=1: prism(square(size), size)),
    post=("A box on a square base", lambda width=0.5, height=1.4: prism(square(width), height)),
    cuboid=("A box", lambda width=1.4, depth=0.9, height=0.6: prism(rectangle(width, depth), height)),
    square_frustum=(
        "A square base under a square top of another size",
        lambda width=1.2, height=0.8, top_width=0.6: frustum(square(width), square(top_width), height),
    ),
    frustum=(
        "A rectangular base under a centred top of another size",
        lambda width=1.5, depth=1, height=0.7, top_width=0.8, top_depth=0.45: frustum(
            rectangle(width, depth), rectangle(top_width, top_depth), height
        ),
    ),
    offset_frustum=(
        "A frustum whose top is off centre",
        lambda width=1.5, depth=1.1, height=0.8, top_width=0.6, top_depth=0.45, offset_x=0.25, offset_y=0.15: frustum(
            rectangle(width, depth), rectangle(top_width, top_depth, offset_x, offset_y), height
        ),
    ),
    tapered_leg=(
        "A square leg with two upright faces and two that taper",
        lambda width=0.25, height=1.4, top_width=0.55: frustum(
            square(width), rectangle(top_width, top_width, (top_width - width) / 2, (top_width - width) / 2), height
        ),
    ),
    trapezoid_prism=(
        "A block with two sides that slope equally",
        lambda width=1.4, depth=1, height=0.7, top_width=0.6: section(
            mirrored((width / 2, 0), (top_width / 2, height)), depth
        ),
    ),
    shed=(
        "A box with a sloping top",
        lambda width=1, depth=1.3, height=1.1, low_height=0.5: section(
            [(-width / 2, 0), (width / 2, 0), (width / 2, low_height), (-width / 2, height)], depth
        ).where(low_height < height),
    ),
    parallelogram_prism=(
        "A box that leans to one side",
        lambda width=1.1, depth=0.7, height=0.8, offset=0.45: section(
            [(-width / 2, 0), (width / 2, 0), (offset + width / 2, height), (offset - width / 2, height)], depth
        ),
    ),
    rhombus_prism=(
        "A block on a diamond-shaped base",
        lambda width=1.7, depth=0.9, height=0.7: prism(quartered((width / 2, 0), (0, depth / 2)), height),
    ),
    skew_box=(
        "A box that leans both ways",
        lambda width=1.1, depth=0.8, height=0.9, offset_x=0.4, offset_y=0.3: frustum(
            rectangle(width, depth), rectangle(width, depth, offset_x, offset_y), height
        ),
    ),
)

WEDGES = family(
    "Wedges",
    ramp=(
        "A right-angled wedge",
        lambda width=1.4, depth=0.9, height=0.7: section(
            [(-width / 2, 0), (width / 2, 0), (-width / 2, height)], depth
        ),
    ),
    tent=(
        "Two equal slopes that meet at a ridge",
        lambda width=1.1, depth=1.4, height=0.75: section(mirrored((width / 2, 0), (0, height)), depth),
    ),
    triangular_prism=(
        "An upright prism on an equilateral triangle",
        lambda radius=0.6, height=1.2: prism(polygon(3, radius), height),
    ),
    scalene_prism=(
        "An upright prism on any triangle",
        lambda width=1.4, depth=0.9, height=0.8, offset=0.3: prism(
            [(-width / 2, -depth / 2), (width / 2, -depth / 2), (offset, depth / 2)], height
        ),
    ),
    triangular_frustum=(
        "An equilateral base under a top of another size",
        lambda radius=0.8, height=0.8, top_radius=0.35: frustum(polygon(3, radius), polygon(3, top_radius), height),
    ),
    hip_roof=(
        "Four slopes that meet at a ridge",
        lambda width=1.7, depth=1, height=0.6, ridge=0.75: frustum(
            rectangle(width, depth), rectangle(ridge, 0 * ridge), height
        ),
    ),
)

CHAMFERED = family(
    "Chamfered",
    chamfer_one=(
        "A box with one top edge cut off",
        lambda width=1.3, depth=1, height=0.8, chamfer=0.35: section(
            [
                (-width / 2, 0),
                (width / 2, 0),
                (width / 2, height - chamfer),
                (width / 2 - chamfer, height),
                (-width / 2, height),
            ],
            depth,
        ).where(chamfer < width, chamfer < height),
    ),
    chamfer_two=(
        "A box with two top edges cut off",
        lambda width=1.3, depth=1, height=0.8, chamfer=0.3: section(
            mirrored((width / 2, 0), (width / 2, height - chamfer), (width / 2 - chamfer, height)), depth
        ).where(chamfer < width / 2, chamfer < height),
    ),
    chamfer_four=(
        "A box with its four upright edges cut off",
        lambda width=1.5, depth=1.1, height=0.6, chamfer=0.25: prism(
            quartered((width / 2, depth / 2 - chamfer), (width / 2 - chamfer, depth / 2)), height
        ).where(chamfer < width / 2, chamfer < depth / 2),
    ),
    cut_corner_box=(
        "A box with one top corner cut off",
        lambda width=1.3, depth=1, height=0.9, cut=0.45: _cut_corner(width, depth, height, cut).where(
            cut < width, cut < depth, cut < height
        ),
    ),
    bevelled_box=(
        "A box with all twelve edges bevelled",
        lambda width=1.4, depth=1.1, height=0.9, bevel=0.18: _bevelled(width, depth, height, bevel).where(
            bevel < width / 2, bevel < depth / 2, bevel < height / 2
        ),
    ),
)

HOLLOW = family(
    "Hollow",
    frame=(
        "Four walls, open above and below",
        lambda width=1.5, depth=1.1, height=0.45, wall=0.2: loft(
            at(0, outside := rectangle(width, depth)),
            at(height, outside),
            at(height, inside := rectangle(width - 2 * wall, depth - 2 * wall)),
            at(0, inside),
            closed=True,
        ).where(wall < width / 2, wall < depth / 2),
    ),
    hexagonal_tube=(
        "A hexagonal prism with a hexagonal hole",
        lambda radius=0.7, height=0.7, inner_radius=0.42: loft(
            at(0, polygon(6, radius)),
            at(height, polygon(6, radius)),
            at(height, polygon(6, inner_radius)),
            at(0, polygon(6, inner_radius)),
            closed=True,
        ).where(inner_radius < radius),
    ),
    tray=(
        "A box, open at the top",
        lambda width=1.5, depth=1.1, height=0.55, wall=0.14, floor=0.16: loft(
            at(0, outside := rectangle(width, depth)),
            at(height, outside),
            at(height, inside := rectangle(width - 2 * wall, depth - 2 * wall)),
            at(floor, inside),
        ).where(wall < width / 2, wall < depth / 2, floor < height),
    ),
    hopper=(
        "A square funnel, open above and below",
        lambda width=0.7, height=0.9, top_width=1.4, wall=0.14: loft(
            at(0, square(width)),
            at(height, square(top_width)),
            at(height, square(top_width - 2 * wall)),
            at(0, square(width - 2 * wall)),
            closed=True,
        ).where(wall < width / 2, wall < top_width / 2),
    ),
    notched_box=(
        "A box with a block taken out of one top corner",
        lambda width=1.4, depth=1.1, height=0.9, notch_width=0.6, notch_depth=0.5, notch_height=0.4: _notched(
            width, depth, height, notch_width, notch_depth, notch_height
        ).where(notch_width < width, notch_depth < depth, notch_height < height),
    ),
    slotted_box=(
        "A box with a slot that opens to the top and the front",
        lambda width=1.4, depth=1.1, height=0.8, slot_width=0.5, slot_depth=0.6, slot_height=0.4: _slotted(
            width, depth, height, slot_width, slot_depth, slot_height
        ).where(slot_width < width, slot_depth < depth, slot_height < height),
    ),
    room_corner=(
        "A floor and two walls, all equally thick",
        lambda width=1.4, depth=1.2, height=1, wall=0.16: _notched(
            width, depth, height, width - wall, depth - wall, height - wall
        ).where(wall < width, wall < depth, wall < height),
    ),
)
