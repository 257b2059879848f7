"""What a decision tree shows: its cuts, its diagram, and the way to a leaf."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Bars, Box, Curve, Detail, Mark, Note, Table, View
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import LineStyle, MarkStyle
from playground.core.task import Task
from playground.models.diagram import Diagram
from playground.models.display import Explanation, ModelDisplay
from playground.models.tree.diagram import as_columns, tree_diagram
from playground.models.tree.fit import TreeClassFit, TreeFit
from playground.models.tree.model import TreeModel
from playground.models.tree.shapes import cut_lines, far_box, shaded
from playground.models.tree.wording import Wording

_MOST_RULES, _MOST_BARS = 16, 8
_TICK = 0.04  # of the view's height
_BOLD_CUT = LineStyle("positive", 5.0)
SHARED_STYLES = {
    "own-cut": MarkStyle(line=_BOLD_CUT),
    "box": MarkStyle(line=LineStyle("ink", 1.0, 0.08)),
    "posterior": MarkStyle(switch=tr_later("Probability")),
}


class TreesDisplay(ModelDisplay[TreeModel, TreeFit]):
    """What one tree and a forest both show."""

    @classmethod
    def styles_for(cls, model: TreeModel) -> Mapping[str, MarkStyle]:
        classifies = model.task is Task.CLASSIFICATION
        return {role: s for role, s in cls.styles.items() if classifies or role != "posterior"}

    @classmethod
    def formulas(cls, model: TreeModel) -> list[str]:
        choice = r"(j, \theta) = \arg\min \, (n_{\leq} I_{\leq} + n_{>} I_{>})"
        if model.task is Task.CLASSIFICATION:
            return [r"p_c = n_c / n, \quad I = 1 - \sum_c p_c^2", choice]
        return [r"y = \bar{t}, \quad I = \frac{1}{n} \sum_i (t_i - \bar{t})^2", choice]

    @property
    def plane(self) -> Box | None:
        """The whole of it, if the canvas's axes are the inputs."""
        axes = 2 if isinstance(self.fit, TreeClassFit) else 1
        return far_box(self.problem) if self.problem.inputs.shape[1] == axes else None

    @property
    def importances(self) -> Floats:
        """Each input's share of the fall in impurity."""
        trees = self.fit.trees
        falls = np.bincount(trees.input[trees.splits], trees.falls, self.problem.inputs.shape[1])
        return falls / (falls.sum() or 1)

    def details(self) -> list[Detail]:
        shares, names = self.importances, self.problem.input_names
        if len(shares) == 1 or not shares.any():
            return []
        most = np.argsort(-shares, kind="stable")[: min(_MOST_BARS, np.count_nonzero(shares))]
        bars = Bars(tuple((names[j], float(shares[j])) for j in most))
        return [Note(tr("Each input's share of the fall in impurity:")), bars]

    def summary(self) -> dict[str, Any]:
        trees = self.fit.trees
        if isinstance(self.fit, TreeClassFit):
            value = np.zeros((len(trees), len(self.problem.classes)))
            value[:, self.fit.classes] = trees.value
        else:
            value = trees.value[:, 0]
        nodes = {**as_columns(trees), "value": value}
        return {"importances": self.importances, "roots": trees.roots, "nodes": nodes}


class TreeDisplay(TreesDisplay):
    diagram_title = tr_later("Tree diagram")
    styles: ClassVar = {
        "cut": MarkStyle(switch=tr_later("Splits"), line=LineStyle("ink", 1.0, 0.3)),
        "newest": MarkStyle(tr_later("Newest split"), line=_BOLD_CUT),
        "box-edge": MarkStyle(line=LineStyle("accent", 2.4)),
        **SHARED_STYLES,
    }

    @property
    def words(self) -> Wording:
        return Wording(self.fit, self.problem)

    @property
    def newest(self) -> Ints:
        """The split that this step made, unless the tree is finished."""
        return self.fit.trees.splits[:0] if self.fit.finished else self.fit.trees.splits[-1:]

    def marks(self, view: View) -> list[Mark]:
        tree, (left, right, bottom, top) = self.fit.trees, view.box
        if not isinstance(self.fit, TreeClassFit):  # a curve's steps show its cuts already
            top = bottom + _TICK * (top - bottom)
        marks: list[Mark] = [Curve("cut", cut_lines(tree, tree.splits, (left, right, bottom, top)))]
        for node in self.newest.tolist():
            marks += shaded(tree, node, far_box(self.problem), "box-edge")
            marks.append(Curve("newest", cut_lines(tree, self.newest, view.box)))
        return marks

    def _size(self) -> str:
        tree = self.fit.trees
        return trn(
            "{count:,} leaf, at depth {depth}.",
            "{count:,} leaves, down to depth {depth}.",
            len(tree.splits) + 1,
            depth=tree.depth.max(),
        )

    def caption(self) -> str:
        if self.fit.step:
            return self.words.reason(self.fit.trees.splits[-1])
        if self.fit.finished:
            return tr("No split: the points agree, coincide, or are too few for two leaves.")
        return tr("Start: all the points are in one leaf.")

    def diagram(self, view: View | None) -> Diagram:
        note = f"{self._size()} {tr('Yes goes left. Point at a node, or zoom in.')}"
        return tree_diagram(self.words, self.plane, note, self.newest)

    def details(self) -> list[Detail]:
        words, leaves = self.words, np.flatnonzero(self.fit.trees.is_leaf).tolist()
        details = [Note(self._size()), *super().details()]
        if len(leaves) <= _MOST_RULES:
            leaves.sort(key=words.tree.path_to)
            rules = ((words.rule(n, _MOST_RULES), words.answer(n), words.tally(n)) for n in leaves)
            details.append(Table((tr("Leaf"), tr("Prediction"), tr("Points")), tuple(rules)))
        return details

    def explain(self, point: Floats) -> Explanation:
        words, leaf = self.words, int(self.fit.leaves(point[None])[0, 0])
        marks = shaded(words.tree, leaf, plane, "box-edge") if (plane := self.plane) else []
        text = f"{words.path(leaf)}: {words.contents(leaf)}"
        by_threshold = isinstance(self.fit, TreeClassFit) and self.fit.threshold is not None
        return Explanation(text, marks=marks, remark="" if by_threshold else words.rule(leaf))
