"""Solving again only what a change touched."""

from dataclasses import replace

import pytest
from draw_scenes import Scene, box, eye_at, sketch_of
from e3d.solver.edits.numbering import carried_over
from e3d.solver.edits.revise import revise
from e3d.solver.pipeline import reconstruct

CRATES = [box((0, 1.2), (0, 0.8), (0, 0.6)), box((3, 4), (2, 3.5), (0, 1))]


@pytest.fixture(scope="module")
def drawn():
    """Two crates, of which the first also has a part that no stroke shows."""
    sketch = sketch_of(Scene(eye_at((50, -70, 50), 35, 30, None), CRATES, wobble=0), 0)
    model = reconstruct(sketch)
    return sketch, replace(model, parts=(*model.parts, replace(model.parts[0], strokes=())))


def erased(sketch, model, strokes):
    kept = [i for i in range(len(sketch.strokes)) if i not in strokes]
    left = replace(sketch, strokes=tuple(sketch.strokes[i] for i in kept))
    return revise(left, *carried_over(model, {old: new for new, old in enumerate(kept)}, len(kept)))


def test_a_part_with_no_stroke_stays_while_its_object_does(drawn):
    sketch, model = drawn
    revised, in_place = erased(sketch, model, model.parts[1].strokes)
    assert in_place
    assert [(part.group, bool(part.strokes)) for part in revised.parts] == [(0, True), (0, False)]


def test_it_goes_with_its_object(drawn):
    sketch, model = drawn
    revised, _ = erased(sketch, model, model.parts[0].strokes)
    assert [part.group for part in revised.parts] == [1]


def test_a_cutter_whose_solid_is_erased_does_not_turn_solid(drawn):
    sketch, model = drawn
    first, second, _ = model.parts
    numbers = {i: i for i in second.strokes}
    earlier, changed = carried_over(replace(model, parts=(first, replace(second, cuts=(0,)))), numbers, 0)
    assert (earlier.parts, changed) == ((), second.strokes)
