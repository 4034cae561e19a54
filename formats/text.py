"""The text of a file."""

from __future__ import annotations

import json


def decoded(data: bytes) -> str:
    """UTF-8 or UTF-16. Other encodings differ only in titles and names, where a letter that is lost does no harm."""
    return data.decode(json.detect_encoding(data), "replace")
