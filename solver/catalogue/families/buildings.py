"""Walls with a roof on them."""

from ..constructors import at, loft, mirrored, rectangle, section, square
from ..template import family

BUILDINGS = family(
    "Buildings",
    gable_house=(
        "A house with a ridge along its middle",
        lambda width=1.1, depth=1.4, wall_height=0.7, roof_height=0.45: section(
            mirrored((width / 2, 0), (width / 2, wall_height), (0, wall_height + roof_height)), depth
        ),
    ),
    saltbox_house=(
        "A house with one long slope and one short",
        lambda width=1.3, depth=1.2, height=1.25, left_wall=0.8, right_wall=0.45, left_span=0.45: section(
            [
                (-width / 2, 0),
                (width / 2, 0),
                (width / 2, right_wall),
                (left_span - width / 2, height),
                (-width / 2, left_wall),
            ],
            depth,
        ).where(left_wall < height, right_wall < height, left_span < width),
    ),
    hip_house=(
        "A house whose roof slopes on all four sides",
        lambda width=1.6, depth=1, wall_height=0.65, roof_height=0.45, ridge=0.7: loft(
            at(0, rectangle(width, depth)),
            at(wall_height, rectangle(width, depth)),
            at(wall_height + roof_height, rectangle(ridge, 0 * ridge)),
        ),
    ),
    gambrel_barn=(
        "A barn whose roof has a steep slope below a shallow one",
        lambda width=1.3, depth=1.4, wall_height=0.55, lower_roof=0.45, upper_roof=0.2, upper_width=0.85: section(
            mirrored(
                (width / 2, 0),
                (width / 2, wall_height),
                (upper_width / 2, wall_height + lower_roof),
                (0, wall_height + lower_roof + upper_roof),
            ),
            depth,
        ).where(upper_width < width),
    ),
    mansard_house=(
        "A house with four steep slopes and a flat top",
        lambda width=1.5, depth=1.1, wall_height=0.7, roof_height=0.4, inset=0.22: loft(
            at(0, rectangle(width, depth)),
            at(wall_height, rectangle(width, depth)),
            at(wall_height + roof_height, rectangle(width - 2 * inset, depth - 2 * inset)),
        ).where(inset < width / 2, inset < depth / 2),
    ),
    spire_tower=(
        "A square tower with a pointed roof",
        lambda width=0.65, wall_height=1, roof_height=0.7: loft(
            at(0, square(width)), at(wall_height, square(width)), [(0, 0, wall_height + roof_height)]
        ),
    ),
    obelisk=(
        "A tapered square shaft with a pointed tip",
        lambda width=0.7, height=1.8, top_width=0.4, tip_height=0.3: loft(
            at(0, square(width)), at(height - tip_height, square(top_width)), [(0, 0, height)]
        ).where(tip_height < height),
    ),
)
