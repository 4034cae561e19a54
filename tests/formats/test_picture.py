import io
import zlib

import numpy as np
import pytest
from e3d import E3DError, read_sketch
from e3d.formats import picture
from e3d.solver.core.arrays import arc_length, resample
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage
from scipy.spatial import KDTree

WIDTH, HEIGHT = 600, 450
# A corner, a line that crosses one of its arms, and a ring. From the bottom left.
TURN = np.linspace(0, 2 * np.pi, 100)
LINES = [
    np.array([[120, 110], [330, 130], [310, 350]]),
    np.array([[190, 260], [420, 210]]),
    np.c_[440 + 50 * np.cos(TURN), 320 + 30 * np.sin(TURN)],
]


def coverage(lines=LINES, pen=3):
    canvas = Image.new("L", (4 * WIDTH, 4 * HEIGHT))
    for line in lines:
        ImageDraw.Draw(canvas).line((4 * (line * (1, -1) + (0, HEIGHT))).ravel().tolist(), 255, 4 * pen, "curve")
    return np.asarray(canvas.reduce(4)) / 255


def saved(shades, format="png", **options):
    content = io.BytesIO()
    image = shades if isinstance(shades, Image.Image) else Image.fromarray((shades.clip(0, 1) * 255).astype(np.uint8))
    image.save(content, format, **options)
    return content.getvalue()


def photo(ink, rng):
    """On a grained table, with a hard shadow across the sheet."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    on_sheet = (np.abs(x - 300 + 0.05 * y) < 250) & (np.abs(y - 215 - 0.04 * x) < 195)
    light = (0.9 - x / 3000) * (1 - 0.2 * (1 + np.tanh((x + y / 2 - 400) / 4)))
    return np.where(on_sheet, 1 - 0.6 * ink, 0.22 + 0.07 * np.sin(y / 2)) * light + rng.normal(0, 0.015, ink.shape)


def rotation_tag(value=6):
    tags = Image.Exif()
    tags[picture.decoding.ORIENTATION_TAG] = value
    return tags


def squared(ink):
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return (1 - 0.8 * ink) * np.where((x % 25 < 2) | (y % 25 < 2), 0.8, 1)


def sheet(shades):
    """In the middle of a transparent canvas."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    opaque = (np.abs(x - 300) < 260) & (np.abs(y - 225) < 190)
    return np.dstack([shades * opaque, opaque])


def with_chunk(png, kind, content, checksum):
    return png[:33] + len(content).to_bytes(4) + kind + content + checksum.to_bytes(4) + png[33:]


def with_huge_note(png):
    note = b"note\0\0" + zlib.compress(bytes(9_000_000))
    return with_chunk(png, b"zTXt", note, zlib.crc32(b"zTXt" + note))


def with_thumbnail(ink):
    thumbnail = Image.new("L", (60, 45))
    thumbnail.encoderinfo = {"tiffinfo": {picture.decoding.SUBFILE_TAG: 1}}
    return saved(1 - ink, "tiff", save_all=True, append_images=[thumbnail])


WAYS = {
    "clean": lambda ink, rng: saved(1 - ink),
    "photo": lambda ink, rng: saved(photo(ink, rng), "jpeg"),
    "faint": lambda ink, rng: saved(0.5 - 0.12 * ink + rng.normal(0, 0.01, ink.shape), "jpeg"),
    "chalk": lambda ink, rng: saved(0.2 + 0.7 * ink * rng.uniform(0.4, 1, ink.shape), "jpeg"),
    "black on nothing": lambda ink, rng: saved(np.dstack([0 * ink, ink])),
    "white on nothing": lambda ink, rng: saved(np.dstack([1 + 0 * ink, ink])),
    "white and red on nothing": lambda ink, rng: saved(np.dstack([1 + 0 * ink, *[coverage(LINES[1:2]) == 0] * 2, ink])),
    "black with a halo on nothing": lambda ink, rng: saved(np.dstack([1 - ink, coverage(pen=15)])),
    "white sheet on nothing": lambda ink, rng: saved(sheet(1 - coverage(pen=1))),
    "pale lines on a sheet on nothing": lambda ink, rng: saved(sheet(1 - 0.2 * ink)),
    "dark sheet on nothing": lambda ink, rng: saved(sheet(0.1 + 0.9 * ink)),
    "16 bits": lambda ink, rng: saved(Image.fromarray((60000 - 40000 * ink).astype(np.uint16))),
    "palette": lambda ink, rng: saved(Image.fromarray(ink < 0.5).convert("P")),
    "rotation tag": lambda ink, rng: saved(np.rot90(1 - ink), "jpeg", exif=rotation_tag()),
    "WebP": lambda ink, rng: saved(1 - ink, "webp"),
    "WebP on nothing": lambda ink, rng: saved(np.dstack([0 * ink, ink]), "webp", lossless=True),
    "TIFF from a fax": lambda ink, rng: saved(Image.fromarray(ink < 0.5), "tiff", compression="group4"),
    "TIFF of floats": lambda ink, rng: saved(Image.fromarray((1 - ink).astype(np.float32)), "tiff"),
    "TIFF for print": lambda ink, rng: saved(
        Image.fromarray(ink < 0.5).convert("CMYK"), "tiff", compression="tiff_lzw"
    ),
    "TIFF with a rotation tag": lambda ink, rng: saved(np.rot90(1 - ink), "tiff", exif=rotation_tag()),
    "TIFF with a thumbnail": lambda ink, rng: with_thumbnail(ink),
    "PNG with a damaged note": lambda ink, rng: with_chunk(saved(1 - ink), b"tEXt", b"note\0text", 0),
    "PNG with a huge note": lambda ink, rng: with_huge_note(saved(1 - ink)),
    "PNG with no end": lambda ink, rng: saved(1 - ink)[:-12],
    "WebP with damaged tags": lambda ink, rng: saved(1 - ink, "webp", exif=b"Exif\0\0nonsense"),
    "JPEG with no end": lambda ink, rng: saved(1 - ink, "jpeg")[:-2],
    "progressive JPEG with no end": lambda ink, rng: saved(1 - ink, "jpeg", progressive=True)[:-2],
    "squared paper": lambda ink, rng: saved(squared(ink)),
}


def assert_traced(strokes, within):
    assert len(strokes) == len(LINES)
    found = [resample(stroke.points, 1000) for stroke in strokes]
    for line in (resample(line, 1000) for line in LINES):
        strays = [max(KDTree(line).query(one)[0].max(), KDTree(one).query(line)[0].max()) for one in found]
        assert min(strays) < within


@pytest.mark.parametrize("way", WAYS)
def test_each_line_becomes_one_stroke(way, rng):
    assert_traced(picture.read(WAYS[way](coverage(), rng)).strokes, within=3)


@pytest.mark.parametrize("pen", [1, 12])
def test_fine_and_broad_pens(pen):
    assert_traced(picture.read(saved(1 - coverage(pen=pen))).strokes, within=max(pen / 2, 2))


def test_the_page_is_the_full_picture_whatever_its_size():
    large = Image.open(io.BytesIO(saved(1 - coverage(pen=1)))).resize((4200, 3150), Image.Resampling.BICUBIC)
    strokes = picture.read(saved(large, "jpeg")).strokes
    assert_traced([type(stroke)(stroke.points / 7) for stroke in strokes], within=2)


def test_dashes_become_one_hidden_line_and_a_pale_line_is_weak():
    dashes = [np.array([[x, 200], [x + 12, 200]]) for x in range(150, 450, 20)]
    ink = coverage([*dashes, LINES[2], LINES[2] - (300, 0)], pen=2) + 0.5 * coverage([LINES[2] - (0, 200)], pen=2)
    strokes = sorted(picture.read(saved(1 - ink)).strokes, key=lambda stroke: stroke.points[:, 1].mean())
    assert [stroke.role for stroke in strokes] == ["line", "hidden", "line", "line"]
    assert strokes[0].strength == pytest.approx(0.5 / 0.75, abs=0.1)
    assert arc_length(strokes[1].points)[-1] == pytest.approx(292, abs=4)


def test_bad_files_name_their_fault(rng):
    cases = {
        "not a PNG, JPEG, WebP or TIFF": b"GIF89a" + bytes(99),
        "damaged": saved(1 - coverage())[:2000],
        "the file is cut off": saved(1 - coverage(), "jpeg")[:5000],
        "picture is damaged": saved(1 - coverage(), "tiff")[:9000],
        "is damaged": saved(1 - coverage(), "webp")[:900],
        "several pages": saved(1 - coverage(), "tiff", save_all=True, append_images=[Image.new("L", (9, 9))]),
        "no lines": saved(0.8 + rng.normal(0, 0.02, (HEIGHT, WIDTH))),
        "no lines were found": saved(np.zeros((HEIGHT, WIDTH, 2))),
        "limit of 150,000,000 pixels": saved(Image.new("1", (13000, 12000)), compress_level=1),
    }
    for cause, data in cases.items():
        with pytest.raises(E3DError, match=cause):
            picture.read(data)


@pytest.mark.parametrize(
    ("name", "format"), [("a.webp", "webp"), ("a.TIF", "tiff"), ("a.tiff", "tiff"), ("a.jpg", "webp")]
)
def test_names_of_pictures(tmp_path, name, format):
    (tmp_path / name).write_bytes(saved(1 - coverage(), format))
    assert_traced(read_sketch(tmp_path / name).strokes, within=3)


@pytest.mark.parametrize("tag", range(1, 9))
def test_each_rotation_tag_turns_the_picture_as_viewers_do(tag, rng):
    data = saved(rng.random((4, 6)), exif=rotation_tag(tag))
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    grey, size = picture.decoding.decode(data)
    assert (grey.tobytes(), size) == (shown.tobytes(), shown.size)


def test_a_fine_line_close_beside_a_bold_one_survives():
    bold, fine = np.array([[50, 100], [550, 300]]), np.array([[50, 104.3], [550, 304.3]])
    ink = coverage([bold, *(LINES[2] - (shift, 0) for shift in (250, 350))], pen=3) + coverage([fine], pen=2)
    straight = [stroke for stroke in picture.read(saved(1 - ink)).strokes if np.ptp(stroke.points[:, 0]) > 450]
    heights = sorted(np.median(resample(stroke.points, 99) @ (-0.4, 1)) for stroke in straight)
    assert heights == pytest.approx([80, 84.3], abs=0.7)


def test_pencil_that_skips_and_fades_gives_whole_lines(rng):
    tooth = ndimage.gaussian_filter(rng.normal(size=(HEIGHT, WIDTH)), 1) > -0.03
    strokes = picture.read(saved(1 - coverage() * tooth * np.linspace(1.1, 0.1, WIDTH))).strokes
    drawn = np.concatenate([resample(line, 1000) for line in LINES])
    found = np.concatenate([resample(stroke.points, 1000) for stroke in strokes])
    assert {stroke.role for stroke in strokes} == {"line"} and len(strokes) <= 6
    assert KDTree(drawn).query(found)[0].max() < 4 and (KDTree(found).query(drawn)[0] < 4).mean() > 0.95
