"""Bring a collection's objects in line with a new model, and lose none of the artist's work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import bpy
from mathutils import Matrix

from ...solver.core.arrays import overlap
from ...solver.detail.kinds import as_chosen
from ...solver.detail.marks import laid_on
from ...solver.edits.moves import bounds, foot, groups
from ...solver.edits.numbering import counterparts, hosts_of, recut, renumbered, stood_for
from ...solver.model import Part
from ..library.modifiers import own_curve
from . import hosts, outer, parts, work
from .cuts import set_cutters
from .leftovers import release_deleted
from .marks import sync_marks
from .record import Record
from .spans import SWITCHES, VIEWPORT, hide, is_hidden
from .state import State
from .stretch import stretch_openings
from .tags import GROUP_NAME, STAND_IN, tag_of

EMPTY_SIZE = 0.2  # of a parent empty's axes: Blender's own would be as large as most models


def sync(record: Record, state: State, before: State | None, revived: Collection[int] | None = ()) -> State:
    """Show a state whose parts have no objects yet. Returns it with them, and with the parts that had to stay.

    A part that the artist deleted stays in the state with no object. See `paired` for `revived`.
    """
    release_deleted(record.scene)
    before = before or State(state.viewpoint, replace(state.model, parts=()))
    pairs = paired(record, state, before, revived)
    before = replace(before, model=renumbered(before.model, stroke_numbers(before.strokes, state.strokes)))
    old = {j: record.objects[key] for j, key in enumerate(before.keys) if key in record.objects}
    unsaid = (i for i in pairs if set(state.model.parts[i].strokes).isdisjoint(revived or ()))  # a new hint overrules
    chosen = as_chosen(state.model.parts, {i: before.model.parts[pairs[i]] for i in unsaid})
    state = replace(state, model=replace(state.model, parts=chosen))
    gone = [j for j in old if j not in pairs.values()]
    kept = {j for j in old if work.is_kept(old[j])} if gone else set()
    cutting = (j for j in gone if not tag_of(old[j]).get("retired"))
    holes = {j for j in cutting if kept.intersection(hosts_of(before.model.parts[j]))}  # a kept solid keeps these too
    for j in set(gone) - kept:
        outer.set_cut(old[j], False)
    record.remove([old[j] for j in gone if j not in holes])
    staying = [j for j in gone if before.keys[j] in record.objects]
    numbers = {j: i for i, j in pairs.items()} | {j: len(state.model.parts) + n for n, j in enumerate(staying)}

    keyed: list[tuple[str, Part]] = []
    for i, part in enumerate(state.model.parts):
        if i not in pairs:
            keyed.append((f"{STAND_IN} {part.source}" if stood_for(part) else _create(record, part), part))
            continue
        obj, was = old.get(pairs[i]), before.model.parts[pairs[i]]
        keyed.append((before.keys[pairs[i]], _update(obj, part, was, recut(was, numbers)) if obj else part))
    for j in staying:
        _retire(old[j], j not in kept | holes)
        cuts = numbers if j in kept or j not in holes else {solid: numbers[solid] for solid in kept}
        keyed.append((before.keys[j], recut(before.model.parts[j], cuts)))

    model = replace(state.model, parts=tuple(part for _, part in keyed))
    state = replace(state, model=model, keys=tuple(key for key, _ in keyed), drawn_count=len(state.model.parts))
    shown = [(record.objects[key], part) for key, part in keyed if key in record.objects]
    sync_eyes(record, shown, {obj: before.model.parts[j] for j, obj in old.items() if j not in gone or j in staying})
    sync_cuts(record, state)
    sync_groups(record, state)
    sync_marks(record, state)
    return state


def paired(record: Record, state: State, before: State, revived: Collection[int] | None = ()) -> dict[int, int]:
    """For each part of a new state that was there before, its number then, even if the artist has deleted it.

    A deleted part is new again if it is now drawn with other strokes, or with any of those numbered `revived`.
    Without `revived`, every deleted part is.
    """
    earlier = renumbered(before.model, stroke_numbers(before.strokes, state.strokes))
    joined = [j for j, key in enumerate(before.keys) if (tag_of(record.objects.get(key)) or {}).get("joined")]

    def is_same(i: int, j: int) -> bool:
        if before.keys[j] in record.objects or stood_for(earlier.parts[j]):
            return True
        own = set(state.model.parts[i].strokes)
        is_alike = 2 * len(own.intersection(earlier.parts[j].strokes)) >= len(own)
        return revived is not None and is_alike and own.isdisjoint(revived) and j < before.drawn_count

    return {i: j for i, j in counterparts(state.model, earlier, joined).items() if is_same(i, j)}


def sync_cuts(record: Record, state: State) -> None:
    cutters: dict[str, dict[str, bpy.types.Object]] = {key: {} for key in state.keys}
    for key, part in zip(state.keys, state.model.parts, strict=True):
        if key in record.objects and not tag_of(record.objects[key]).get("retired"):
            for index in part.cuts:
                cutters[state.keys[index]][key] = record.objects[key]
    for key in cutters.keys() & record.objects.keys():
        set_cutters(record.objects[key], cutters[key])
    for key, part in zip(state.keys, state.model.parts, strict=True):
        if key in record.objects:
            names = [stood_for(state.model.parts[host]) for host in hosts_of(part)]
            outer.follow(record, record.objects[key], part, next(filter(None, names), ""))
            _sync_host(record, record.objects[key], part, state)
    for host in {part.opening.host for part in state.model.parts if part.opening}:
        stretch_openings(record, state, host)


def sync_groups(record: Record, state: State) -> None:
    """One parent empty for each object. A part's own transform is its place in the model, whatever its parent."""
    spare = [obj for obj in record.objects.values() if obj.type == "EMPTY"]
    children: dict[bpy.types.Object, list[bpy.types.Object]] = {empty: [] for empty in spare}
    for obj in record.scene.objects:
        children.get(obj.parent, []).append(obj)
    objects = dict(zip(map(id, state.model.parts), map(record.objects.get, state.keys), strict=True))
    for members in sorted(groups(state.model.parts[: state.drawn_count]).values(), key=len, reverse=True):
        built = list(filter(None, (objects[id(part)] for part in members)))
        if not any(obj.parent in children or "ungrouped" in tag_of(obj) for obj in built):
            continue  # the artist has given them all another parent, or none
        usual = Counter(obj.parent for obj in built if obj.parent in spare).most_common(1)
        empty = usual[0][0] if usual else _new_group(record)
        spare = [other for other in spare if other != empty]
        if (pivot := Matrix.Translation(foot(members))) != empty.matrix_basis and _is_plain(empty):
            _move_pivot(empty, pivot, children.get(empty, []))
        for obj in built:
            is_new = tag_of(obj).pop("ungrouped", False)
            has_strayed = obj.parent != empty and obj.parent in children
            if is_new or (has_strayed and _is_plain(obj.parent) and _is_plain(empty)):
                obj.parent, obj.matrix_parent_inverse = empty, Matrix.Translation(tag_of(empty)["pivot"]).inverted()
    record.remove([empty for empty in spare if not any(child.parent == empty for child in children[empty])])


def stroke_numbers(before: tuple[int, ...], now: tuple[int, ...]) -> dict[int, int]:
    """From the keys of a sketch's strokes at two times: the number now of each stroke that is still there."""
    places: dict[int, list[int]] = {}
    for i, key in enumerate(now):
        places.setdefault(key, []).append(i)
    return {i: places[key].pop(0) for i, key in enumerate(before) if places.get(key)}


def is_untouched(record: Record) -> bool:
    return not any(work.is_kept(obj) or work.has_additions(obj) for obj in record.objects.values())


def _sync_host(record: Record, obj: bpy.types.Object, part: Part, state: State) -> None:
    """A cutter of several solids goes with the one that holds most of it. A parent that the artist gave stays."""
    tag = tag_of(obj)
    solids = {record.objects.get(state.keys[i]): state.model.parts[i] for i in hosts_of(part)}
    solids = {solid: cut for solid, cut in solids.items() if solid and not cut.cuts and solid not in obj.children}
    if hosts.is_hosted(obj):
        if obj.parent in solids:
            return
        hosts.release(obj)
    elif "host" in tag and tag["host"] not in record.objects and not obj.parent:  # the artist has deleted the solid
        del tag["host"]
        tag["ungrouped"] = True
    is_grouped = "host" not in tag and tag_of(obj.parent) and obj.parent.type == "EMPTY"
    if solids and (tag.pop("ungrouped", False) or is_grouped):
        host = max(solids, key=lambda solid: overlap(bounds([solids[solid]]), bounds([part])).clip(0).prod())
        hosts.adopt(host, obj, in_place=bool(is_grouped) and work.is_kept(obj) and "ungrouped" not in tag_of(host))


def sync_eyes(record: Record, shown: list[tuple[bpy.types.Object, Part]], was: dict[bpy.types.Object, Part]) -> None:
    """A new cutter is hidden, unless the artist has the others on show. One that has become a solid shows."""
    old = {obj for obj, part in was.items() if part.cuts}
    cutters = {obj for obj, part in shown if part.cuts}
    if not any(obj.visible_get() for obj in old & cutters):
        parts.show_cutters(record.scene, cutters - old, False)
    parts.show_cutters(record.scene, old - cutters, True)


def _create(record: Record, part: Part) -> str:
    """Returns the key of its object."""
    obj = record.add(parts.label(part), bpy.data.meshes.new(parts.label(part)))
    tag_of(obj)["ungrouped"] = True
    parts.build(obj, part)
    return tag_of(obj)["key"]


def _update(obj: bpy.types.Object, part: Part, was: Part, was_now: Part) -> Part:
    """What the object shows from now on. `was_now` is what it showed, with its cuts numbered as they are now."""
    _retire(obj, False)
    if work.is_kept(obj):
        cuts = tuple(sorted({*was_now.cuts, *part.cuts})) if was.cuts else ()
        kept = replace(was_now, cuts=cuts, group=part.group, strokes=part.strokes)
        return _with_detail_of(part, kept)
    if part.template != was.template and not work.has_additions(obj):
        parts.rename(obj, part, was)
    parts.build(obj, part, was)
    return part


def _with_detail_of(read: Part, kept: Part) -> Part:
    """A part that stays as it is still takes the marks that are drawn on it now, and stays in its series."""
    if kept.opening:
        return replace(kept, opening=replace(kept.opening, series=read.opening.series)) if read.opening else kept
    others = tuple(replace(other, marks=()) for other in kept.alternatives)
    return laid_on(replace(kept, alternatives=others), read.marks)


def _retire(obj: bpy.types.Object, retired: bool) -> None:
    """Hide a part whose strokes are gone but which cannot be deleted. It comes back as it was if it is drawn again."""
    tag = tag_of(obj)
    if retired == bool(tag.get("retired")):
        return
    tag["retired"] = retired
    if retired:
        tag["was_off"] = [is_hidden(obj, switch) for switch in SWITCHES]
    for switch, was_off in zip(SWITCHES, tag.get("was_off", (False, obj.display_type == "WIRE")), strict=True):
        hide(obj, retired or bool(was_off), [switch])
    if curve := own_curve(obj):
        hide(curve, retired, [VIEWPORT])


def _new_group(record: Record) -> bpy.types.Object:
    empty = record.add(GROUP_NAME, None)
    empty.empty_display_size, tag_of(empty)["pivot"] = EMPTY_SIZE, (0.0, 0.0, 0.0)
    work.stamp(empty)
    return empty


def _is_plain(empty: bpy.types.Object) -> bool:
    return not (work.is_edited(empty) or work.has_additions(empty))


def _move_pivot(empty: bpy.types.Object, pivot: Matrix, children: list[bpy.types.Object]) -> None:
    """Move the empty and leave its children where they are."""
    for child in children:
        child.matrix_parent_inverse = pivot.inverted() @ empty.matrix_basis @ child.matrix_parent_inverse
    empty.matrix_basis, tag_of(empty)["pivot"] = pivot, pivot.translation
    work.stamp(empty)
