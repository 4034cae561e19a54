import gzip

import numpy as np
import pytest
from e3d import E3DError, read_sketch
from e3d.formats import limits, svg
from e3d.solver.core.arrays import arc_length, norm

NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    ' xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)
LINE = '<path d="M10 20L30 60" stroke="black"/>'
LINE_POINTS = [[10, -20], [30, -60]]


def document(body, page='viewBox="0 0 100 100"'):
    return f"<svg {NAMESPACES} {page}>{body}</svg>"


def read(body, **options):
    return svg.read(document(body, **options).encode()).strokes


def drawn(body):
    return read(f'<g stroke="black" fill="none">{body}</g>')


def points(strokes):
    return [stroke.points.round(6).tolist() for stroke in strokes]


def test_subpaths_in_order_with_exact_corners():
    assert points(drawn('<path d="m1 1h4v2zl0 7M20,20 30,20"/><polyline points="1,2 3,4"/>')) == [
        [[1, -1], [5, -1], [5, -3], [1, -1]],
        [[1, -1], [1, -8]],
        [[20, -20], [30, -20]],
        [[1, -2], [3, -4]],
    ]


@pytest.mark.parametrize(
    "shape",
    [
        '<circle cx="50" cy="50" r="20"/>',
        '<ellipse cx="25" cy="50" rx="10" ry="20" transform="scale(2 1)"/>',
        '<rect x="30%" y="30" width="40" height="40" rx="99"/>',
        '<path d="M30 50a20 20 0 1040 0 1 1 0 10-40 0"/>',
    ],
)
def test_arcs_lie_on_their_circle(shape):
    (stroke,) = drawn(shape)
    assert norm(stroke.points - (50, -50)) == pytest.approx(20, abs=1e-3)
    assert arc_length(stroke.points)[-1] == pytest.approx(40 * np.pi, rel=1e-3)


def test_smooth_curves_mirror_their_last_control():
    short, spelt_out = drawn(
        '<path d="M0 0C0 9 9 9 9 0s9-9 9 0q5 5 9 0t9 0 M0 0C0 9 9 9 9 0 9-9 18-9 18 0Q23 5 27 0 31-5 36 0"/>'
    )
    assert short.points == pytest.approx(spelt_out.points)


@pytest.mark.parametrize(
    "body",
    [
        '<g transform="translate(10 20)"><g transform="rotate(90)scale(2)"><path d="M0 0 20-10" stroke="red"/></g></g>',
        '<defs><path id="a" d="M0 0 20 40"/></defs><use xlink:href="#a" x="10" y="20" stroke="black"/>',
        '<use href="#s" x="10" y="20" width="20" height="40" stroke="black"/>'
        '<symbol id="s" viewBox="0 0 1 2"><path d="M0 0 1 2"/></symbol>',
        '<svg x="10" y="20" width="20" height="40" viewBox="0 0 2 4"><line x2="2" y2="4" stroke="black"/></svg>',
        '<g class="art"><path class="a b" d="M10 20 30 60" stroke="none"/></g><path class="b" d="M0 0 5 5"/>'
        "<style><![CDATA[ /* note */ .art > .b, #other { stroke: #000 } .b { fill: none } ]]></style>",
        f'{LINE}<g style="display:none"><path d="M0 0 5 5" stroke="black" display="inline"/></g>',
        f'<style>.off {{ display: none !important }}</style>{LINE}<g class="off" style="display:inline">{LINE}</g>',
        f'{LINE}<g display="none" transform="matrix(1 2)">{LINE}</g>',
        f'<g visibility="hidden">{LINE}<g visibility="visible">{LINE}</g></g><g opacity="0">{LINE}</g>',
        f'<rect width="100%" height="100%" fill="#fdf6e3"/>{LINE}',
        '<path d="M0 0h100v100H0z" fill="#123"/><path d="M10 20 30 60" stroke="white"/>',
        '<path d="M10 20 30 60" stroke="white"/>',
        f'{LINE}<path d="M0 0 50 5" stroke="white"/>',
        f'<rect x="1" y="1" width="98" height="98" fill="none" stroke="black"/>{LINE}',
        f'<rect x="5" y="5" width="9" height="9" fill="none"/><rect width="9" height="9" fill-opacity="0.01"/>{LINE}',
        f'<text x="1" y="9" stroke="black">Box</text><g id="text12"><path d="M1 1h9v1H1z"/></g>{LINE}',
        f'<clipPath id="c">{LINE}</clipPath><mask>{LINE}</mask><marker>{LINE}</marker>{LINE}',
        f'<switch><foreignObject requiredExtensions="x"/><g>{LINE}</g><g>{LINE}</g></switch>',
        f'<ellipse cx="60" cy="60" rx="9" ry="3" fill="#ccc"/>{LINE}',
        '<path d="M10 20L30 60L" stroke="black"/><path d="L5 5" stroke="black"/>',
        '<path d="M10 20L30 60L5 NaN L9 9" stroke="black"/>',
        '<polyline points="10 20 30 60 5" stroke="black"/>',
        f'<g transform="matrix(1 2)">{LINE}</g><circle r="wide" stroke="black"/>',
        "<style>@media print { path { display: none } } @media screen { path { stroke: red } }</style>"
        '<path d="M10 20 30 60"/>',
        f'<g display="none"><g id="blender_frame.1">{LINE}</g><g id="blender_frame.2">{LINE}</g></g>'
        '<use href="#blender_frame.1"/>',
        f'<path d="M5 5 9 40" stroke="black"/><rect width="100" height="100" fill="white"/>{LINE}',
        f'{LINE}<circle cx="20" cy="40" r="9" fill="yellow" style="mix-blend-mode: multiply"/>',
        f'<path d="M60 10 70 20H90" stroke="black"/><path d="M50 15H99" stroke="white" stroke-width="20"/>{LINE}',
        f'<path d="M60 10 90 80" stroke="black" stroke-width=".1"/><g stroke-width=".1">{LINE}</g>'
        '<path d="M60 10 90 80" stroke="white" stroke-width=".1"/>',
        f'{LINE}<path d="M10 20 30 60" stroke="white" stroke-width=".5"/>',
    ],
)
def test_ways_of_saving_one_line(body):
    assert points(read(body)) == [LINE_POINTS]


def test_the_page_is_in_css_pixels():
    (stroke,) = read(LINE, page='width="2in" height="2in" viewBox="10 20 96 96"')
    assert stroke.points == pytest.approx(np.array([[0, 0], [40, -80]]))


@pytest.mark.parametrize(
    ("attributes", "role"),
    [
        ('stroke-dasharray="2 1"', "hidden"),
        ('style="stroke-dasharray:none"', "line"),
        ('stroke-dasharray="4 0"', "line"),
        ('stroke-dasharray="1000"', "line"),
        ('stroke-dasharray="8 2 1 2"', "guide"),
        ('id="Hidden"', "hidden"),
        ('id="layer2" inkscape:label="hidden lines"', "hidden"),
        ('id="Hidden_x5F_edges_1_"', "hidden"),
        ('id="layer.Hidden.uuid_0x2a"', "hidden"),
        ('id="Hidden door"', "line"),
        ('id="Links"', "link"),
        ('id="Guides"', "guide"),
    ],
)
def test_roles(attributes, role):
    assert [stroke.role for stroke in read(f"<g {attributes}><g>{LINE}</g></g>")] == [role]


def test_opacity_and_paleness_give_strength():
    faint = '<g opacity=".5"><path d="M0 0 5 5" stroke="rgba(0,0,0,.8)" stroke-opacity="50%"/></g>'
    strokes = read(f'{LINE}{faint}<path d="M0 0 5 9" stroke="#ccc"/>')
    assert [stroke.strength for stroke in strokes] == pytest.approx([1, 0.2, 0.2], abs=0.01)


@pytest.mark.needs("skimage")
def test_a_thin_outline_gives_its_centre_line():
    (stroke,) = read('<path d="M10 9.5H90.5V60H89.5V10.5H10z" opacity=".5"/>')
    x, y = stroke.points.T
    assert np.minimum(np.abs(y + 10), np.abs(x - 90)).max() < 0.3
    assert arc_length(stroke.points)[-1] == pytest.approx(130, abs=1.5)
    assert stroke.strength == 0.5


@pytest.mark.needs("skimage")
def test_an_outlined_ring_gives_one_closed_stroke():
    (stroke,) = read('<path fill-rule="evenodd" d="M9 9H91V61H9zM11 11H89V59H11z"/>')
    assert (stroke.points[0] == stroke.points[-1]).all()
    assert arc_length(stroke.points)[-1] == pytest.approx(260, abs=3)


@pytest.mark.needs("skimage")
def test_broad_brush_strokes_in_two_colours_give_centre_lines():
    dab = '<rect x="10" y="{}" width="80" height="2" rx="1" fill="{}"/>'
    strokes = read(dab.format(9, "black") + dab.format(69, "blue"))
    assert [stroke.points[:, 1].mean() for stroke in strokes] == pytest.approx([-10, -70], abs=0.3)


def test_a_drawing_in_flat_colours_gives_its_borders():
    faces = '<path d="M10 10 40 20V50L10 40" fill="red"/><path d="M40 20 70 10V40L40 50" fill="blue"/>'
    assert points(read(faces))[0] == [[10, -10], [40, -20], [40, -50], [10, -40], [10, -10]]


def test_an_opaque_shape_hides_the_lines_under_it():
    *line, square = drawn('<path d="M0 50H100"/><rect x="40" y="40" width="20" height="20" fill="white"/>')
    assert np.array(points(line))[..., 0] == pytest.approx(np.array([[0, 40], [60, 100]]), abs=0.3)
    assert len(square.points) == 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_as_editors_save_it(encoding):
    text = f'<?xml version="1.0" encoding="utf-8"?>\r\n<!-- é -->\r\n{document(LINE)}'
    assert points(svg.read(text.encode(encoding)).strokes) == [LINE_POINTS]


def test_entities_as_illustrator_writes_them():
    text = '<!DOCTYPE svg [<!ENTITY ink "stroke:black">]>' + document('<path d="M10 20 30 60" style="&ink;"/>')
    assert points(svg.read(text.encode()).strokes) == [LINE_POINTS]


def test_no_other_file_is_read(tmp_path):
    other, rules = tmp_path / "other.svg", tmp_path / "rules.css"
    other.write_text(document('<path id="a" d="M0 0 9 9" stroke="black"/>'))
    rules.write_text("path { display: none }")
    links = f'<style>@import url({rules.as_uri()});</style><use href="{other}#a"/><image href="{other.as_uri()}"/>'
    assert points(read(links + LINE)) == [LINE_POINTS]
    with pytest.raises(E3DError, match="undefined entity"):
        svg.read(f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other.as_uri()}">]>{document("&other;")}'.encode())


DOUBLING = "".join(f'<g id="g{i}"><use href="#g{i + 1}"/><use href="#g{i + 1}"/></g>' for i in range(30))
ENTITIES = "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(10))
FRAMES = f'<g id="frame_0001">{LINE}</g><g id="frame_0002">{LINE}</g>'
BAD = {
    "cut off": document(LINE)[:-9],
    "not an SVG": "<html/>",
    "no visible lines": document("<text>Box</text>"),
    "2 frames of an animation show at once, frame_0001 to frame_0002": document(FRAMES),
    "past the limit of 1e": document('<path d="M0 0 1e999 1" stroke="black"/>'),
    "limit of 100 levels": document("<g>" * 5000 + "</g>" * 5000),
    "levels of SVG nesting": document('<g id="a"><use href="#a"/></g>'),
    "limit of 100,000 SVG elements": document(DOUBLING),
    "limit of 50,000 strokes": document(f'<path d="{"M0 0 1 1" * 50_001}" stroke="black"/>'),
    "limit of 2,000 clip paths": document(
        '<clipPath id="c"><circle r="30"/></clipPath>' + f'<g clip-path="url(#c)">{LINE}</g>{LINE}' * 2001
    ),
    "amplification": f'<!DOCTYPE svg [{ENTITIES}<!ENTITY e10 "ha">]>{document("&e0;")}',
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_files_name_their_fault(cause):
    with pytest.raises(E3DError, match=cause):
        svg.read(BAD[cause].encode())


ACROSS = '<path d="M0 50H100"/>'
WINDOW = '<clipPath id="c"><rect x="20" y="20" width="40" height="60"/></clipPath>'
CLIPPED = 'clip-path="url(#c)"'
CLEAR = '<rect width="100" height="100" fill="white"/>'


def masked(contents, attributes=""):
    return f'<mask id="m" {attributes}>{contents}</mask><g mask="url(#m)">{ACROSS}</g>'


@pytest.mark.parametrize(
    ("body", "spans"),
    [
        (f'{WINDOW}<g clip-path="url(#c)">{ACROSS}<path d="M0 5H100"/></g>', [(20, 60)]),
        (f'{WINDOW}<g transform="translate(7)" style="clip-path:url(\'#c\')">{ACROSS}</g>', [(27, 67)]),
        (f'{WINDOW}<defs><g id="a">{ACROSS}</g></defs><use href="#a" x="7" clip-path="url(#c)"/>', [(27, 67)]),
        (
            f'{WINDOW}<g clip-path="url(#c)"><g transform="scale(2 1)" clip-path="url(#c)">{ACROSS}</g></g>',
            [(40, 60)],
        ),
        (f'{WINDOW}<path clip-path="url(#c)" d="M10 20H60"/>', [(20, 60)]),  # along its edge
        (f'<g clip-path="url(#missing)">{ACROSS}</g>', [(0, 100)]),
        (
            '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width=".5" height="1"/></clipPath>'
            '<path d="M20 20 100 50" clip-path="url(#c)"/>',
            [(20, 60)],
        ),
        (f'<svg width="30" height="99">{ACROSS}</svg>', [(0, 30)]),
        (f'<svg width="30" height="99" overflow="visible">{ACROSS}</svg>', [(0, 100)]),
        (masked('<rect width="60" height="99" fill="white"/>'), [(0, 60)]),
        (masked('<rect width="60" height="99" fill="black"/>', 'style="mask-type: alpha"'), [(0, 60)]),
        (masked(f'{CLEAR}<path d="M50 0V99" stroke="black" stroke-width="20"/>'), [(0, 40), (60, 100)]),
        ('<image id="i" href="data:,"/>' + masked('<use href="#i"/>'), [(0, 100)]),
        (masked('<g filter="url(#to-white)"><rect width="100" height="99"/></g>'), [(0, 100)]),
        (f'{ACROSS}<path d="M50 0V48" stroke="white" stroke-width="20"/>', [(0, 100)]),
        (
            f'{ACROSS}<path d="M50 0V48" stroke="white" stroke-width="20" stroke-linecap="square"/>',
            [(0, 40), (60, 100)],
        ),
        (f'{ACROSS}<path d="M5 0V9" transform="scale(10)" stroke="#fff" stroke-width="2"/>', [(0, 40), (60, 100)]),
        (f'{WINDOW}{ACROSS}<circle cx="70" cy="50" r="20" fill="#fff" stroke="none" {CLIPPED}/>', [(0, 50), (60, 100)]),
        (
            '<clipPath id="c"><path clip-rule="evenodd" clip-path="url(#c)" d="M10 0H90V99H10zM40 9H60V90H40z"/>'
            f'</clipPath><g clip-path="url(#c)">{ACROSS}</g>',
            [(10, 40), (60, 90)],
        ),
    ],
)
def test_clip_paths_masks_and_erasers_cut_lines(body, spans):
    np.testing.assert_allclose([stroke.points[[0, -1], 0] for stroke in drawn(body)], spans, atol=0.5)


def test_a_clip_path_round_the_page_changes_nothing():
    page = '<clipPath id="c"><rect width="100" height="100"/></clipPath>'
    body = f'{ACROSS}<rect x="40" y="40" width="20" height="20" fill="white"/>'
    assert points(drawn(f'{page}<g clip-path="url(#c)">{body}</g>')) == points(drawn(body))


def test_a_fill_hides_nothing_outside_its_clip_path():
    spot = '<clipPath id="c"><circle cx="50" cy="10" r="5"/></clipPath>'
    shading = '<path d="M5 0L95 5L50 90z" stroke="none" fill="grey" clip-path="url(#c)"/>'
    assert points(drawn(f'{spot}{ACROSS}<path d="M0 0V99"/>{shading}'))[0] == [[0, -50], [100, -50]]


@pytest.mark.parametrize(
    "white",
    [
        "light-dark(#fff, #121212)",
        "light-dark(var(--paper, rgb(255, 255, 255)), #121212)",
        "color(display-p3 1 1 1)",
        "rgb(255 255 255)",
        "rgb(254.5, 254.5, 254.5)",
        "hsl(0 0% 100%)",
        "hwb(0 100% 0%)",
        "oklch(1 0 0)",
        "lab(100 0 0)",
        "#FFF icc-color(press, 0, 0, 0, 0)",
        "rgb(0 0 0 / 0)",
        "var(--undefined, none)",
        "var(--Paper, black)",
        "white; stroke: device-cmyk(0 0 0 0)",
        "white; stroke: color()",
        "initial",
    ],
)
def test_ways_of_writing_a_colour_that_does_not_show(white):
    variables = "<style>:root { --Paper: var(--white); --white: #fff }</style>"
    assert points(read(f'{variables}{LINE}<path d="M0 0 50 5" style="stroke: {white}"/>')) == [LINE_POINTS]


@pytest.mark.parametrize("ink", ["CanvasText", "var(--undefined)", "var(--loop)", "url(#gradient) white"])
def test_a_colour_that_cannot_be_told_shows(ink):
    assert points(read(f'<path d="M10 20 30 60" style="--loop: var(--loop); stroke: {ink}"/>')) == [LINE_POINTS]


def test_a_colour_that_cannot_be_read_gives_way_to_the_attribute():
    assert len(read(f'{LINE}<path d="M0 0 50 5" stroke="white" style="stroke: newer(1)"/>')) == 1


@pytest.mark.parametrize("style", ["", "background-color: #111", "background: #111 no-repeat", "background: none"])
def test_white_lines_stay_beside_a_coloured_mark(style):
    body = '<path d="M10 10 90 20 80 90" stroke="white"/><path d="M5 5 9 9" stroke="red"/>'
    assert len(read(body, page=f'viewBox="0 0 100 100" style="{style}"')) == 2


def test_the_background_of_the_root_is_the_paper():
    body = '<path d="M10 20 30 60" stroke="white"/><path d="M0 0 99 9 0 99" stroke="#111"/>'
    assert points(read(body, page='viewBox="0 0 100 100" style="background: #111"')) == [LINE_POINTS]


@pytest.mark.parametrize(
    "body",
    [
        f'{LINE}<path d="M0 0 99 9 0 99 99 99" stroke="white"/>',  # an eraser
        '<path d="M10 20 30 60" stroke="white" stroke-width="9"/><path d="M10 20 30 60" stroke="blue"/>',  # a halo
    ],
)
def test_white_lines_that_serve_the_others_are_no_drawing(body):
    assert points(read(body)) == [LINE_POINTS]


BORDER = '<rect x="1" y="1" width="98" height="98"/>'


@pytest.mark.parametrize(
    ("body", "starts"),
    [
        ('<path d="M10 20 30 60M2000 20 2050 60"/><path d="M20-90 30-50"/>', [10]),
        (f'{BORDER}<path d="M10 20 30 60"/><rect x="2000" width="900" height="900"/>', [10]),
        (f'{BORDER}<path d="M10 20 30 60"/><path d="M50 50 120 60"/>', [10, 50]),
        ('<path d="M90 20 130 60M125 60 160 20M160 20 190 30M900 0 990 9"/>', [90, 125, 160]),
        ('<rect width="100" height="100" fill="white" stroke="none"/><path d="M200 0 230 9M900 0 990 9"/>', [200, 900]),
        ('<rect y="10" width="90" height="90"/><path d="M0 10 10 0H100V90L90 100"/><path d="M9 50H20"/>', [0, 0, 9]),
    ],
)
def test_only_what_lies_off_the_page_and_apart_from_the_drawing_is_dropped(body, starts):
    assert [stroke.points[0, 0] for stroke in drawn(body)] == starts


@pytest.mark.parametrize(
    ("style", "start"),
    [
        ("transform-origin: 50px 50px", [90, -80]),
        ("transform-origin: center", [90, -80]),
        ("transform-origin: bottom left", [-10, -180]),
        ("transform-origin: top", [90, 20]),
        ("transform-origin: 50% 50%; transform-box: fill-box", [30, -60]),
        ("transform-box: fill-box", [10, -20]),
    ],
)
def test_a_transform_turns_about_its_origin(style, start):
    (stroke,) = read(f'<g style="transform: rotate(180deg); {style}">{LINE}</g>')
    assert stroke.points[0] == pytest.approx(start)


def test_a_path_of_none_is_empty():
    assert points(read(f'<path d="none" stroke="black"/>{LINE}')) == [LINE_POINTS]


@pytest.mark.parametrize(("dashes", "role"), [("1 1", "line"), (".05 .05", "hidden")])
def test_dashes_are_measured_in_the_length_that_a_path_claims(dashes, role):
    assert [one.role for one in drawn(f'<path d="M0 0 70 90" pathLength="1" stroke-dasharray="{dashes}"/>')] == [role]


def test_the_illegal_instructions_of_blender_4_2_are_passed_over():
    text = f"<?:anonymous?>\n<!-- Generator: Blender -->\n<?xml?>\n{document(LINE)}"
    assert points(svg.read(text.encode()).strokes) == [LINE_POINTS]


def test_a_mask_reads_no_other_file(tmp_path):
    (black := tmp_path / "black.svg").write_text(document('<rect width="100" height="100"/>'))
    body = masked(f'{CLEAR}<image href="{black}" width="100" height="100"/><use href="{black}"/>')
    assert points(drawn(f'{WINDOW}{body}<path d="M0 5H9" {CLIPPED}/>')) == [[[0, -50], [100, -50]]]


def test_compressed_svg(tmp_path, monkeypatch):
    path, packed = tmp_path / "line.SVGZ", gzip.compress(document(LINE + " " * 9000).encode())
    path.write_bytes(packed)
    assert points(read_sketch(path).strokes) == [LINE_POINTS]
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(5000, "bytes"))
    with pytest.raises(E3DError, match="limit of 5,000 bytes"):
        read_sketch(path)
    path.write_bytes(packed[:50])
    with pytest.raises(E3DError, match="cut off"):
        read_sketch(path)


def test_a_covered_line_does_not_show_where_others_cross_it():
    face = '<rect y="30" width="100" height="40" fill="white" stroke="none"/>'
    assert points(drawn(f'{ACROSS}<path d="M0 0V9"/>{face}<path d="M0 45 100 55"/>')) == [
        [[0, 0], [0, -9]],
        [[0, -45], [100, -55]],
    ]
