"""Places a tree's nodes: frames side by side in the order of their making, and in each, columns that flow rightward."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

ASIDE = "Gizmos"  # the frame that is no part of the flow, and goes below it
GAP = 50  # between columns, in node editor units; frames are three times as far apart
ROW = 23  # the height of one socket or option
LETTER = 7  # the width of one letter of a label
SOURCES = ("GROUP_INPUT", "INDEX", "POSITION")  # nodes of which a copy is as good as a link


def lay_out(group: Any) -> None:
    for node in [node for node in group.nodes if node.type in SOURCES]:
        _localise(group, node)
    users = defaultdict(list)
    for link in group.links:
        users[link.from_node.name].append((link.to_node, list(link.to_node.inputs).index(link.to_socket)))
    left = bottom = 0.0
    frames = [*(node for node in group.nodes if node.type == "FRAME"), None]
    for frame in sorted(frames, key=_is_aside):
        members = [node for node in group.nodes if node.parent == frame and node.type != "FRAME"]
        corner = (0, bottom - 2 * GAP) if _is_aside(frame) else (left, 0)
        left = _place(_columns(members, users), *corner) + 2 * GAP
        bottom = min(bottom, *(node.location.y - height(node) for node in members))
    for node in group.nodes:
        node.select = False


def _is_aside(frame: Any) -> bool:
    return frame is not None and frame.label == ASIDE


def _localise(group: Any, shared: Any) -> None:
    """Replace a node by a copy in each frame that uses it, showing only what that frame uses."""
    local: dict[Any, Any] = {}
    for number, output in enumerate(shared.outputs):
        for target in [link.to_socket for link in output.links]:
            frame = target.node.parent
            if frame not in local:
                local[frame] = group.nodes.new(shared.bl_idname)
                local[frame].parent = frame
            group.links.new(local[frame].outputs[number], target)
    group.nodes.remove(shared)
    for node in local.values():
        for output in node.outputs:
            output.hide = not output.is_linked


def _columns(members: list[Any], users: dict[str, list[tuple[Any, int]]]) -> list[list[Any]]:
    """Each node stands just left of its leftmost user, and in the order of the inputs that it feeds."""
    ranks: dict[str, tuple[int, tuple[int, ...]]] = {}

    def rank(node: Any) -> tuple[int, tuple[int, ...]]:
        if node.name not in ranks:
            later = [(rank(user), socket) for user, socket in users[node.name] if user.parent == node.parent]
            depth = max((depth + 1 for (depth, _), _ in later), default=0)
            ranks[node.name] = depth, min(((*path, s) for (_, path), s in later), default=(members.index(node),))
        return ranks[node.name]

    columns = defaultdict(list)
    for node in sorted(members, key=rank):
        columns[rank(node)[0]].append(node)
    return list(columns.values())[::-1]


def _place(columns: list[list[Any]], left: float, ceiling: float) -> float:
    """Stack each column downward from `ceiling`, and give the x at which the next may start."""
    for column in columns:
        top = ceiling
        for node in column:
            node.width = max(node.width, LETTER * len(node.label) + 70)
            node.location = left, top
            top -= height(node) + ROW
        left += max(node.width for node in column) + GAP
    return left


def height(node: Any) -> int:
    """An estimate, since Blender measures a node only when it draws it."""
    if node.hide:
        return ROW + 10
    shown = [socket for socket in (*node.inputs, *node.outputs) if socket.enabled and not socket.hide]
    spread = [s for s in node.inputs if s in shown and s.type == "VECTOR" and not (s.is_linked or s.hide_value)]
    own = set(node.bl_rna.properties.keys()) - set(node.bl_rna.base.properties.keys())
    options = [key for key in own if node.bl_rna.properties[key].type == "ENUM"]
    return ROW * (1 + len(shown) + 3 * len(spread) + len(options)) + 15
