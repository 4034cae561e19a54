"""E3D: one line drawing in, editable 3D parts out."""
