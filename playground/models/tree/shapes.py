"""A tree's boxes and cuts on the canvas."""

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Box, Boxes, Curve, Mark, box_corners, outline, segments
from playground.models.contract import Problem
from playground.numerics.trees.nodes import Trees

_FAR = 1000  # times the points' range


def far_box(problem: Problem) -> Box:
    """It stands for the whole plane, where there is no view to go by."""
    ends = np.vstack([problem.domain, [problem.targets.min(), problem.targets.max()]])[:2]
    reach = _FAR * (np.ptp(ends, axis=1) + np.abs(ends).max(axis=1))
    reach[reach == 0] = _FAR
    left, right, bottom, top = (ends + np.outer(reach, [-1, 1])).ravel().tolist()
    return left, right, bottom, top


def boxes_within(tree: Trees, nodes: Ints, box: Box) -> Floats:
    return tree.boxes[nodes].clip(np.repeat(box[::2], 2), np.repeat(box[1::2], 2))


def cut_lines(tree: Trees, nodes: Ints, box: Box) -> Floats:
    """The xy of a Curve along these nodes' cuts."""
    ends = boxes_within(tree, nodes, box).reshape(-1, 2, 2)
    ends[np.arange(len(nodes)), tree.input[nodes]] = tree.threshold[nodes, None]
    return segments(ends[..., 0], ends[..., 1])


def shaded(tree: Trees, node: int, box: Box, edge: str) -> list[Mark]:
    """A node's box, outlined in the role `edge`."""
    own = boxes_within(tree, np.array([node]), box)
    return [Boxes("box", box_corners(own)), Curve(edge, outline(own[0]))]
