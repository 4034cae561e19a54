"""Wireframes, read as Zou et al. do: split the graph, match each piece to a template, and join the pieces in depth."""

from .read import read_wireframe

__all__ = ["read_wireframe"]
