"""Solids whose cross-sections are circles or ellipses."""

from ..constructors import disc, ellipse, revolve, rounded, sweep
from ..length import Length, Point
from ..template import family


def _foot(radius: Length, top: Length) -> list[Point]:
    """A quarter ellipse from the origin, out and up to (radius, top)."""
    return [(0, 0), rounded(radius, 0), (radius, top)]


def _crown(radius: Length, bottom: Length, top: Length) -> list[Point]:
    """A quarter ellipse from (radius, bottom), up and in to the axis."""
    return [(radius, bottom), rounded(radius, top), (0, top)]


def _ogee(start: Length, bottom: Length, end: Length, top: Length) -> list[Point]:
    """An S-curve from one radius to another, upright at both ends, which are left out."""
    ease = (top - bottom) * 0.3
    return [rounded(start, bottom + ease), ((start + end) / 2, (bottom + top) / 2), rounded(end, top - ease)]


def _bend(centre: Length, bend_radius: Length, radius: Length, quarters: int) -> list[Point]:
    """A bar that rises from the ground and curves towards +X, about a line along Y at x = `centre`."""
    spokes = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0)][: 2 * quarters + 1]
    rings = [
        ellipse((centre + x * bend_radius, 0, z * bend_radius), (-x * radius, 0, -z * radius), (0, radius, 0))
        for x, z in spokes
    ]
    return [rounded(*ring) if i % 2 else ring for i, ring in enumerate(rings)]


ROUND = family(
    "Round",
    cylinder=("A round column", lambda radius=0.5, height=1.2: revolve((radius, 0), (radius, height))),
    elliptic_cylinder=(
        "An oval column",
        lambda width=1.5, depth=0.8, height=0.9: sweep(
            ellipse((0, 0, 0), (width / 2, 0, 0), (0, depth / 2, 0)),
            ellipse((0, 0, height), (width / 2, 0, 0), (0, depth / 2, 0)),
        ),
    ),
    oblique_cylinder=(
        "A cylinder that leans, with level ends",
        lambda radius=0.45, height=1.1, offset=0.5: sweep(disc(radius), disc(radius, offset, height)),
    ),
    slant_cylinder=(
        "A cylinder with its top cut at a slope",
        lambda radius=0.5, height=1.4, low_height=0.7: sweep(
            disc(radius),
            ellipse((0, 0, (height + low_height) / 2), (radius, 0, (low_height - height) / 2), (0, radius, 0)),
        ).where(low_height < height),
    ),
    cone=("A round base that narrows to a point", lambda radius=0.6, height=1.3: revolve((radius, 0), (0, height))),
    cone_frustum=(
        "A round base under a top of another size",
        lambda radius=0.7, height=1, top_radius=0.35: revolve((radius, 0), (top_radius, height)),
    ),
    elliptic_frustum=(
        "An oval base under a top of half its size",
        lambda width=1.7, depth=1, height=0.9: sweep(
            ellipse((0, 0, 0), (width / 2, 0, 0), (0, depth / 2, 0)),
            ellipse((0, 0, height), (width / 4, 0, 0), (0, depth / 4, 0)),
        ),
    ),
    bicone=(
        "Two cones, base to base",
        lambda radius=0.55, height=1.6: revolve((0, 0), (radius, height / 2), (0, height)),
    ),
    sphere=("A ball", lambda radius=0.6: revolve(*_foot(radius, radius), *_crown(radius, radius, 2 * radius)[1:])),
    spheroid=(
        "A ball, stretched or squashed",
        lambda radius=0.45, height=1.5: revolve(*_foot(radius, height / 2), *_crown(radius, height / 2, height)[1:]),
    ),
    hemisphere=("Half a ball", lambda radius=0.7: revolve(*_crown(radius, 0 * radius, radius))),
    dome=(
        "Half a ball, stretched or squashed",
        lambda radius=0.6, height=1.05: revolve(*_crown(radius, 0 * height, height)),
    ),
    torus=(
        "A ring, lying flat",
        lambda radius=0.65, tube_radius=0.22: revolve(
            (radius, 0),
            rounded(radius + tube_radius, 0),
            (radius + tube_radius, tube_radius),
            rounded(radius + tube_radius, 2 * tube_radius),
            (radius, 2 * tube_radius),
            rounded(radius - tube_radius, 2 * tube_radius),
            (radius - tube_radius, tube_radius),
            rounded(radius - tube_radius, 0),
            closed=True,
        ).where(tube_radius < radius),
    ),
)

TURNED = family(
    "Turned",
    capsule=(
        "A cylinder with two half-round ends",
        lambda radius=0.38, height=1.6: revolve(*_foot(radius, radius), *_crown(radius, height - radius, height)).where(
            2 * radius < height
        ),
    ),
    silo=(
        "A cylinder with a half-round top",
        lambda radius=0.48, height=1.5: revolve((radius, 0), *_crown(radius, height - radius, height)).where(
            radius < height
        ),
    ),
    pencil=(
        "A cylinder with a pointed top",
        lambda radius=0.36, height=1.6, tip_height=0.6: revolve(
            (radius, 0), (radius, height - tip_height), (0, height)
        ).where(tip_height < height),
    ),
    chamfered_cylinder=(
        "A cylinder with its top rim cut off",
        lambda radius=0.6, height=1, chamfer=0.2: revolve(
            (radius, 0), (radius, height - chamfer), (radius - chamfer, height)
        ).where(chamfer < radius, chamfer < height),
    ),
    stepped_shaft=(
        "A narrow cylinder on a wide one",
        lambda radius=0.6, height=1.3, top_radius=0.3, step_height=0.55: revolve(
            (radius, 0), (radius, step_height), (top_radius, step_height), (top_radius, height)
        ).where(top_radius < radius, step_height < height),
    ),
    spool=(
        "A core between two equal flanges",
        lambda radius=0.6, height=1.3, core_radius=0.3, flange=0.2: revolve(
            (radius, 0),
            (radius, flange),
            (core_radius, flange),
            (core_radius, height - flange),
            (radius, height - flange),
            (radius, height),
        ).where(core_radius < radius, flange < height / 2),
    ),
    barrel=(
        "A cylinder that bulges in the middle",
        lambda radius=0.6, height=1.3, end_radius=0.42: revolve(
            (end_radius, 0),
            rounded(radius, height / 4),
            (radius, height / 2),
            rounded(radius, height * 0.75),
            (end_radius, height),
        ).where(end_radius < radius),
    ),
    hourglass=(
        "Two cones that meet at a waist",
        lambda radius=0.55, height=1.4, waist_radius=0.2: revolve(
            (radius, 0), (waist_radius, height / 2), (radius, height)
        ).where(waist_radius < radius),
    ),
    bottle=(
        "A round body, a curved shoulder and a neck",
        lambda radius=0.4, body_height=0.85, shoulder_height=0.42, neck_height=0.35, neck_radius=0.15: revolve(
            (radius, 0),
            (radius, body_height),
            *_ogee(radius, body_height, neck_radius, shoulder := body_height + shoulder_height),
            (neck_radius, shoulder),
            (neck_radius, shoulder + neck_height),
        ).where(neck_radius < radius),
    ),
    vase=(
        "A foot, a belly, a neck and a flared lip",
        lambda radius=0.52, height=1.5, foot_radius=0.28, neck_radius=0.2, lip_radius=0.34: revolve(
            (foot_radius, 0),
            rounded(radius, height * 0.18),
            (radius, height * 0.35),
            *_ogee(radius, height * 0.35, neck_radius, height * 0.82),
            (neck_radius, height * 0.82),
            rounded(neck_radius, height * 0.92),
            (lip_radius, height),
        ).where(foot_radius < radius, neck_radius < radius, neck_radius < lip_radius),
    ),
    bell=(
        "A round crown over a flared skirt",
        lambda radius=0.7, height=1.2, crown_radius=0.38: revolve(
            (radius, 0), rounded(crown_radius, height * 0.25), *_crown(crown_radius, height * 0.65, height)
        ).where(crown_radius < radius),
    ),
    funnel=(
        "A cone that widens upward from a stem",
        lambda radius=0.65, height=1.3, stem_radius=0.16, stem_height=0.55: revolve(
            (stem_radius, 0), (stem_radius, stem_height), (radius, height)
        ).where(stem_radius < radius, stem_height < height),
    ),
)

VESSELS = family(
    "Vessels",
    tube=(
        "A cylinder with a hole through it",
        lambda radius=0.6, height=1, inner_radius=0.38: revolve(
            (radius, 0), (radius, height), (inner_radius, height), (inner_radius, 0), closed=True
        ).where(inner_radius < radius),
    ),
    cup=(
        "A cylinder, open at the top",
        lambda radius=0.55, height=1.1, wall=0.11, floor=0.15: revolve(
            (radius, 0), (radius, height), (radius - wall, height), (radius - wall, floor)
        ).where(wall < radius, floor < height),
    ),
    pot=(
        "A tapered cup, with its floor as thick as its wall",
        lambda radius=0.42, height=1, top_radius=0.68, wall=0.1: revolve(
            (radius, 0), (top_radius, height), (top_radius - wall, height), (radius - wall, wall)
        ).where(radius < top_radius, wall < radius, wall < height),
    ),
    bowl=(
        "A round-bottomed dish",
        lambda radius=0.8, height=0.6, wall=0.11: revolve(
            *_foot(radius, height), (radius - wall, height), rounded(radius - wall, wall), (0, wall)
        ).where(wall < radius, wall < height),
    ),
)

BENT = family(
    "Bent",
    elbow=(
        "A round bar bent through a right angle",
        lambda bend_radius=0.85, radius=0.3: sweep(*_bend(bend_radius, bend_radius, radius, 1)).where(
            radius < bend_radius
        ),
    ),
    handle=(
        "Half a ring, standing on its ends",
        lambda bend_radius=0.7, radius=0.17: sweep(*_bend(0 * radius, bend_radius, radius, 2)).where(
            radius < bend_radius
        ),
    ),
    spout=(
        "A tapered bar that curves to one side, with level ends",
        lambda radius=0.36, height=1.3, tip_radius=0.16, offset=0.6: sweep(
            disc(radius), rounded(*disc((radius + tip_radius) / 2, 0, height * 0.55)), disc(tip_radius, offset, height)
        ),
    ),
)
