"""The flat faces of a part that have marks on them, each as a page of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints, cross, norm, transformed, unit
from ..model import Part
from .segments import evenly
from .surface import Surface, shape_of

# In diagonals of the part.
ON_FACE = 0.002  # a mark this near to a face's plane lies in it
SAME_PLANE = 1e-5
SAMPLES = 9  # points of a mark, most of which have to lie in the plane: its ends may have run over an edge
SQUARE = 0.9999  # the cosine of four times the angle between edges that are parallel or at right angles


@dataclass(frozen=True, eq=False)
class Face:
    """All of a part's surface that lies in one plane. Its x and y follow its edges, y up, and its z points out."""

    matrix: Floats  # (4, 4), rigid: world from the face's frame
    border: Floats  # (n, 2, 2): segments, with the face on their left
    marks: Ints  # the numbers of the part's marks that lie on it

    def flat(self, points: Floats) -> Floats:
        """World points (..., 3) in the face's plane (..., 2)."""
        return (points - self.matrix[:3, 3]) @ self.matrix[:3, :2]

    def lifted(self, points: Floats) -> Floats:
        """The reverse of `flat`."""
        return points @ self.matrix[:3, :2].T + self.matrix[:3, 3]


def marked_faces(part: Part) -> Iterator[Face]:
    """A mark that bends with the surface is on none."""
    surface, shape, size = Surface.of(part), shape_of(part), float(norm(np.ptp(part.vertices, axis=0)))
    samples, planes = evenly(part.marks, SAMPLES), np.c_[surface.normals, surface.heights / size]
    likeliest = np.abs(samples[:, 1:-1].mean(1) @ surface.normals.T - surface.heights).argmin(1)
    rises = np.einsum("nsd,nd->ns", samples, surface.normals[likeliest]) - surface.heights[likeliest, None]
    likeliest[np.median(np.abs(rises), axis=1) > ON_FACE * size] = -1
    done = np.zeros(len(planes), bool)
    for face in np.unique(likeliest[likeliest >= 0]):
        if done[face]:
            continue
        together = np.abs(planes - planes[face]).max(1) < SAME_PLANE
        done |= together
        left, right = together[shape.sides.T]
        edges = part.vertices[np.concatenate([shape.edges[left & ~right], shape.edges[right & ~left, ::-1]])]
        matrix = _frame(edges, surface.normals[face])
        border = transformed(np.linalg.inv(matrix), edges)[..., :2]
        yield Face(matrix, border, np.flatnonzero(together[likeliest] & (likeliest >= 0)))


def _frame(edges: Floats, normal: Floats) -> Floats:
    """Along the direction that most of the edges (n, 2, 3) keep to. A face with none, such as a disc, is level."""
    steps = edges[:, 1] - edges[:, 0]
    level = unit(cross(np.array([0, 0.01, 1.0]) if abs(normal[2]) > 0.99 else np.array([0, 0, 1.0]), normal))
    angles, lengths = np.arctan2(steps @ cross(normal, level), steps @ level), norm(steps)
    tried = np.concatenate([[0], angles])
    support = (np.cos(4 * (tried[:, None] - angles)) > SQUARE) @ lengths / lengths.sum()
    support[0] += 0.25
    turn = (tried[support.argmax()] + np.pi / 4) % (np.pi / 2) - np.pi / 4
    across = np.cos(turn) * level + np.sin(turn) * cross(normal, level)
    matrix = np.eye(4)
    matrix[:3] = np.stack([across, cross(normal, across), normal, edges[0, 0]], axis=1)
    return matrix
