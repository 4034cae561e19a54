"""Everything that touches Blender. It does no geometry reasoning.

`reading` turns objects into a sketch, `scene` turns a model into objects, `rebuild` runs from one to the other, and
`ui` is the thin layer that artists see. Turning the add-on on loads only `ui` and `library`, and so not numpy.
"""


def register() -> None:
    from . import library, ui

    library.register()
    ui.register()


def unregister() -> None:
    from . import library, ui

    ui.unregister()
    library.unregister()
