"""The one exception that E3D raises on purpose."""


class E3DError(Exception):
    """Something that the user can put right. The message is one line that names the cause."""
