"""Outlines with depth: beams, stairs, signs and arches."""

from collections.abc import Callable

from ..constructors import mirrored, polygon, prism, quartered, rounded, section
from ..forms import Form
from ..length import Length, Point
from ..template import family


def _stairs(steps: int) -> Callable[..., Form]:
    def front(width: Length, height: Length) -> list[Point]:
        treads = [(width * (0.5 - i / steps), height * ((i + j) / steps)) for i in range(steps) for j in (0, 1)]
        return [(-width / 2, 0), *treads, (-width / 2, height)]

    return lambda width=1.4, depth=0.9, height=1: section(front(width, height), depth)


def _e_front(width: Length, height: Length, spine: Length, arm: Length) -> list[Point]:
    back, tip, root = -width / 2, width / 2, spine - width / 2
    gaps = ((arm, (height - arm) / 2), ((height + arm) / 2, height - arm))
    notches = [point for low, high in gaps for point in ((tip, low), (root, low), (root, high), (tip, high))]
    return [(back, 0), (tip, 0), *notches, (tip, height), (back, height)]


def _arch(radius: Length, spring: Length) -> list[Point]:
    """The right half of a round arch, from where it springs to its crown."""
    return [(radius, spring), rounded(radius, spring + radius), (0, spring + radius)]


def _through(outside: list[Point], opening: list[Point]) -> list[Point]:
    """An outline with an opening in its base, from the right half of each."""
    return mirrored(*outside) + mirrored(*opening)[::-1]


PROFILES = family(
    "Profiles",
    l_profile=(
        "An angle: a base with an upright along one side",
        lambda width=1.2, depth=0.9, height=1.1, upright=0.35, base=0.3: section(
            [
                (-width / 2, 0),
                (width / 2, 0),
                (width / 2, base),
                (upright - width / 2, base),
                (upright - width / 2, height),
                (-width / 2, height),
            ],
            depth,
        ).where(upright < width, base < height),
    ),
    t_profile=(
        "A flange on top of a stem",
        lambda width=1.3, depth=0.8, height=1.1, stem=0.35, flange=0.3: section(
            mirrored((stem / 2, 0), (stem / 2, height - flange), (width / 2, height - flange), (width / 2, height)),
            depth,
        ).where(stem < width, flange < height),
    ),
    u_profile=(
        "A channel: a base between two walls",
        lambda width=1.3, depth=0.9, height=0.9, wall=0.28, base=0.3: section(
            mirrored((width / 2, 0), (width / 2, height), (width / 2 - wall, height), (width / 2 - wall, base)), depth
        ).where(wall < width / 2, base < height),
    ),
    i_profile=(
        "A beam: a web between two flanges",
        lambda width=1.1, depth=0.9, height=1.2, web=0.3, flange=0.25: section(
            mirrored(
                (width / 2, 0),
                (width / 2, flange),
                (web / 2, flange),
                (web / 2, height - flange),
                (width / 2, height - flange),
                (width / 2, height),
            ),
            depth,
        ).where(web < width, flange < height / 2),
    ),
    z_profile=(
        "A web with a flange to one side below and to the other above",
        lambda width=1.4, depth=0.9, height=1, web=0.3, flange=0.26: section(
            [
                (-web / 2, 0),
                (width / 2, 0),
                (width / 2, flange),
                (web / 2, flange),
                (web / 2, height),
                (-width / 2, height),
                (-width / 2, height - flange),
                (-web / 2, height - flange),
            ],
            depth,
        ).where(web < width, flange < height),
    ),
    cross_profile=(
        "An upright and a bar that cross at their middles",
        lambda width=1.3, depth=0.55, height=1.3, upright=0.42, bar=0.4: section(
            mirrored(
                (upright / 2, 0),
                (upright / 2, (height - bar) / 2),
                (width / 2, (height - bar) / 2),
                (width / 2, (height + bar) / 2),
                (upright / 2, (height + bar) / 2),
                (upright / 2, height),
            ),
            depth,
        ).where(upright < width, bar < height),
    ),
    e_profile=(
        "A spine with three equal arms",
        lambda width=1, depth=0.6, height=1.4, spine=0.3, arm=0.26: section(
            _e_front(width, height, spine, arm), depth
        ).where(spine < width, arm < height / 3),
    ),
    stairs_3=("Three equal steps", _stairs(3)),
    stairs_4=("Four equal steps", _stairs(4)),
    stairs_5=("Five equal steps", _stairs(5)),
    v_block=(
        "A block with a V-shaped groove",
        lambda width=1.4, depth=0.9, height=0.85, groove_width=0.75, groove_depth=0.4: section(
            mirrored((width / 2, 0), (width / 2, height), (groove_width / 2, height), (0, height - groove_depth)),
            depth,
        ).where(groove_width < width, groove_depth < height),
    ),
    dovetail=(
        "A base with a rail that widens upward",
        lambda width=1.4, depth=0.9, height=0.8, base=0.38, tail=0.85, neck=0.45: section(
            mirrored((width / 2, 0), (width / 2, base), (neck / 2, base), (tail / 2, height)), depth
        ).where(base < height, neck < tail, neck < width),
    ),
    arrow=(
        "An arrow that points up",
        lambda width=1.1, depth=0.4, height=1.5, shaft=0.45, head_height=0.7: section(
            mirrored((shaft / 2, 0), (shaft / 2, height - head_height), (width / 2, height - head_height), (0, height)),
            depth,
        ).where(shaft < width, head_height < height),
    ),
    star=(
        "A five-pointed star, lying flat",
        lambda radius=0.9, height=0.35, inner_radius=0.4: prism(
            [p for pair in zip(polygon(5, radius), polygon(5, inner_radius, turn=0.5), strict=True) for p in pair],
            height,
        ).where(inner_radius < 0.8 * radius),
    ),
)

ROUNDED = family(
    "Rounded",
    half_cylinder=(
        "Half a cylinder, lying on its flat side",
        lambda radius=0.6, depth=1.3: section(mirrored(*_arch(radius, 0 * radius)), depth),
    ),
    quarter_cylinder=(
        "A quarter of a cylinder, lying on a flat side",
        lambda radius=0.9, depth=1.2: section(
            [(-radius / 2, 0), (radius / 2, 0), rounded(radius / 2, radius), (-radius / 2, radius)], depth
        ),
    ),
    stadium=(
        "A slab with two round ends",
        lambda width=1.7, depth=0.8, height=0.45: prism(
            quartered((width / 2, 0), rounded(width / 2, depth / 2), ((width - depth) / 2, depth / 2)), height
        ).where(depth < width),
    ),
    rounded_box=(
        "A box with its four upright edges rounded",
        lambda width=1.5, depth=1.1, height=0.55, radius=0.27: prism(
            quartered((width / 2, depth / 2 - radius), rounded(width / 2, depth / 2), (width / 2 - radius, depth / 2)),
            height,
        ).where(radius < width / 2, radius < depth / 2),
    ),
    filleted_box=(
        "A box with one top edge rounded",
        lambda width=1.3, depth=1, height=0.85, radius=0.45: section(
            [
                (-width / 2, 0),
                (width / 2, 0),
                (width / 2, height - radius),
                rounded(width / 2, height),
                (width / 2 - radius, height),
                (-width / 2, height),
            ],
            depth,
        ).where(radius < width, radius < height),
    ),
    round_top_block=(
        "A block with a half-round top",
        lambda width=1, depth=0.55, height=1.3: section(
            mirrored((width / 2, 0), *_arch(width / 2, height - width / 2)), depth
        ).where(width / 2 < height),
    ),
    archway=(
        "A wall with a round-headed opening",
        lambda width=1.4, depth=0.5, height=1.3, opening_height=0.95, opening_width=0.75: section(
            _through(
                [(width / 2, 0), (width / 2, height)],
                [(opening_width / 2, 0), *_arch(opening_width / 2, opening_height - opening_width / 2)],
            ),
            depth,
        ).where(opening_height < height, opening_width < width, opening_width / 2 < opening_height),
    ),
    vault=(
        "Half a tube, standing on its edges",
        lambda radius=0.75, depth=1.1, wall=0.22: section(
            _through(_arch(radius, 0 * radius), _arch(radius - wall, 0 * radius)), depth
        ).where(wall < radius),
    ),
)
