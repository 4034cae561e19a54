"""What live mode does about a change to the strokes."""

import pytest

ONE, TWO = (11,), (11, 22)


@pytest.mark.parametrize(
    "keys, solved, seen, step",
    [
        (TWO, TWO, {}, "wait"),
        ((), (), {}, "wait"),
        (ONE, (), {}, "solve"),
        (TWO, ONE, {"tried": ONE}, "solve"),
        (ONE, TWO, {"tried": TWO}, "solve"),
        (TWO, ONE, {"tried": TWO}, "wait"),  # it gave nothing, or was cancelled
        ((), ONE, {"tried": ONE}, "clear"),
        (TWO, ONE, {"stepped": "undo", "updates": {hash(TWO)}}, "step again"),  # between a stroke and its update
        (TWO, ONE, {"stepped": "redo", "updates": {hash(TWO)}}, "step again"),
        ((), ONE, {"stepped": "undo", "updates": {hash(())}}, "step again"),
        (TWO, ONE, {"stepped": "undo", "updates": {hash(ONE)}}, "wait"),  # that stroke never had an update
        (ONE, ONE, {"stepped": "undo", "updates": {hash(ONE)}}, "wait"),
    ],
)
def test_the_next_step(addon, keys, solved, seen, step):
    from e3d.e3d_addon.ui.live import Watch, next_step

    assert next_step(keys, solved, Watch(**seen)) == step


def test_following_an_erased_sketch_clears_its_parts(artist, sketch, solve):
    from e3d.e3d_addon.ui import live

    solve()
    live.switch(False)
    live._follow(artist.bpy.context)
    assert len(artist.parts()) == 2
    artist.erase(sketch, range(12))
    artist.bpy.context.view_layer.update()
    live._follow(artist.bpy.context)
    assert not artist.parts()
