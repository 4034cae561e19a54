"""Pyramids, regular prisms and gems. A polygon's radius reaches its corners."""

from collections.abc import Callable

from ..constructors import at, frustum, loft, polygon, polyhedron, prism, pyramid, rectangle, square
from ..forms import Form
from ..template import family


def _pyramid(sides: int) -> Callable[..., Form]:
    return lambda radius=0.7, height=1.2: pyramid(polygon(sides, radius), height)


def _prism(sides: int) -> Callable[..., Form]:
    return lambda radius=0.6, height=1: prism(polygon(sides, radius), height)


def _frustum(sides: int) -> Callable[..., Form]:
    return lambda radius=0.75, height=0.9, top_radius=0.4: frustum(
        polygon(sides, radius), polygon(sides, top_radius), height
    )


PYRAMIDS = family(
    "Pyramids",
    tetrahedron=("Four equilateral triangles", lambda edge=1.3: pyramid(polygon(3, edge / 3**0.5), edge * 6**0.5 / 3)),
    triangular_pyramid=("A pyramid on an equilateral triangle", _pyramid(3)),
    corner_tetrahedron=(
        "The corner cut from a box",
        lambda width=1.3, depth=1, height=1.1: pyramid(
            [(-width / 2, -depth / 2), (width / 2, -depth / 2), (width / 2, depth / 2)], height, width / 2, -depth / 2
        ),
    ),
    square_pyramid=("A pyramid on a square", lambda width=1.2, height=1: pyramid(square(width), height)),
    pyramid=(
        "A pyramid on a rectangle",
        lambda width=1.5, depth=0.9, height=1: pyramid(rectangle(width, depth), height),
    ),
    corner_pyramid=(
        "A pyramid whose apex is over one corner",
        lambda width=1.3, depth=1, height=1: pyramid(rectangle(width, depth), height, -width / 2, depth / 2),
    ),
    offset_pyramid=(
        "A pyramid whose apex is off centre",
        lambda width=1.4, depth=1, height=1, offset_x=0.35, offset_y=0.2: pyramid(
            rectangle(width, depth), height, offset_x, offset_y
        ),
    ),
    pentagonal_pyramid=("A pyramid with five sides", _pyramid(5)),
    hexagonal_pyramid=("A pyramid with six sides", _pyramid(6)),
    octagonal_pyramid=("A pyramid with eight sides", _pyramid(8)),
)

PRISMS = family(
    "Prisms",
    pentagonal_prism=("A column with five sides", _prism(5)),
    hexagonal_prism=("A column with six sides", _prism(6)),
    octagonal_prism=("A column with eight sides", _prism(8)),
    dodecagonal_prism=("A column with twelve sides", _prism(12)),
    pentagonal_frustum=("A tapered column with five sides", _frustum(5)),
    hexagonal_frustum=("A tapered column with six sides", _frustum(6)),
    octagonal_frustum=("A tapered column with eight sides", _frustum(8)),
)

GEMS = family(
    "Gems",
    octahedron=(
        "Two square pyramids, base to base",
        lambda width=1, height=1.4: loft([(0, 0, 0)], at(height / 2, square(width)), [(0, 0, height)]),
    ),
    hexagonal_bipyramid=(
        "Two hexagonal pyramids, base to base",
        lambda radius=0.6, height=1.5: loft([(0, 0, 0)], at(height / 2, polygon(6, radius)), [(0, 0, height)]),
    ),
    square_antiprism=(
        "Two squares, an eighth of a turn apart, joined by triangles",
        lambda width=1, height=0.85: polyhedron(
            at(0, square(width)) + at(height, polygon(4, width / 2**0.5, turn=0.5)),
            "dcba efgh abe bcf cdg dah bfe cgf dhg aeh",
        ),
    ),
    crystal=(
        "A hexagonal column with a pointed top",
        lambda radius=0.45, height=1.5, tip_height=0.5: loft(
            at(0, polygon(6, radius)), at(height - tip_height, polygon(6, radius)), [(0, 0, height)]
        ).where(tip_height < height),
    ),
)
