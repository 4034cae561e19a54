"""The committed library: up to date, complete as assets, and readable."""

from itertools import combinations
from operator import attrgetter

import bpy
import numpy as np
import pytest
from e3d.e3d_addon.library.groups import CATALOGS, LIBRARY, TEMPLATE, built_in, fingerprint, nested
from e3d.e3d_addon.library.modifiers import inputs
from template_nodes import build_groups
from template_nodes.layout import height

ENTRIES = built_in()
ON_THE_BUILDER = pytest.mark.skipif(bpy.app.version[:2] != (4, 5), reason="the library is built with Blender 4.5")


@pytest.fixture(scope="module")
def assets():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    with bpy.data.libraries.load(str(LIBRARY), link=True, assets_only=True) as (present, wanted):
        wanted.node_groups = present.node_groups
    return {group[TEMPLATE]: group for group in wanted.node_groups}


@ON_THE_BUILDER
def test_the_library_is_what_the_catalogue_builds(assets):
    def content(group):
        settings = attrgetter("name", "description", "default_value", "min_value", "max_value")
        return fingerprint(group), group.description, list(map(settings, inputs(group, "Float", "Int").values()))

    fresh = build_groups()
    assert fresh.keys() == assets.keys()
    assert [id for id in fresh if content(fresh[id]) != content(assets[id])] == [], "run scripts/build_library.py"


def test_the_library_is_small():
    assert LIBRARY.stat().st_size < 5e6


def test_each_asset_has_a_catalog_a_description_and_a_picture_of_its_own(assets):
    catalogs = dict(line.split(":")[:2] for line in CATALOGS.read_text().splitlines()[1:])
    assert assets.keys() == ENTRIES.keys()
    for id, group in assets.items():
        assert catalogs[group.asset_data.catalog_id] == f"E3D/{ENTRIES[id].family}"
        assert group.asset_data.description == ENTRIES[id].description
        assert group.is_modifier
    pictures = np.array([group.preview.image_pixels[:] for group in assets.values()])
    assert len({picture.tobytes() for picture in pictures}) == len(ENTRIES)
    assert (pictures != 0).mean(axis=1).min() > 0.1


def test_each_dimension_is_a_distance_with_a_gizmo(assets):
    for id, group in assets.items():
        lengths = inputs(group, "Float")
        assert list(lengths) == [dimension.name for dimension in ENTRIES[id].dimensions]
        assert all(socket.subtype == "DISTANCE" for socket in lengths.values())
        assert sum(node.bl_idname == "GeometryNodeGizmoLinear" for node in group.nodes) == len(lengths)
        assert ("segments" in inputs(group, "Int")) == getattr(ENTRIES[id], "curved", id != "extrusion")


@ON_THE_BUILDER
def test_links_flow_rightward_and_no_nodes_overlap(assets):
    for group in {inner for asset in assets.values() for inner in nested(asset)}:
        forward = [link for link in group.links if link.to_node.parent == link.from_node.parent]
        assert all(link.from_node.location.x < link.to_node.location.x for link in forward), group.name
        boxes = [(*node.location, node.width, height(node)) for node in group.nodes if node.type != "FRAME"]
        for (x, y, w, h), (u, v, p, q) in combinations(boxes, 2):
            assert x + w < u or u + p < x or y - h > v or v - q > y, group.name


def test_the_gallery_lists_every_template(root):
    page = (root / "docs" / "templates.md").read_text()
    assert [id for id, entry in ENTRIES.items() if f"| `{id}` | {entry.description} |" not in page] == []
