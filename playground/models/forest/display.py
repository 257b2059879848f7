"""What a random forest shows: single trees, faint behind their mean."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.marks import Curve, Detail, Dots, Mark, Note, View
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import percent, quoted
from playground.core.variables import estimate_text
from playground.models.diagram import Diagram
from playground.models.display import Explanation
from playground.models.forest.algorithm import bootstrap, inputs_tried
from playground.models.tree.diagram import tree_diagram
from playground.models.tree.display import SHARED_STYLES, TreesDisplay
from playground.models.tree.fit import TreeClassFit
from playground.models.tree.model import TreeModel
from playground.models.tree.shapes import boxes_within
from playground.models.tree.wording import Wording
from playground.numerics.trees.grids import Blocks

_MOST_DRAWN = 5  # trees


class ForestDisplay(TreesDisplay):
    diagram_title = tr_later("The last tree")
    styles: ClassVar = {
        "single": MarkStyle(switch=tr_later("Single trees"), line=LineStyle("ink", 1.0, 0.14)),
        "newest": MarkStyle(tr_later("Newest tree"), line=LineStyle("positive", 2.0)),
        "opinion": MarkStyle(dots=DotStyle("ink", 6, shape="circle", alpha=0.35)),
        **SHARED_STYLES,
    }

    @classmethod
    def formulas(cls, model: TreeModel) -> list[str]:
        if model.task is Task.CLASSIFICATION:
            mean = r"p_c(x) = \frac{1}{M} \sum_{m=1}^{M} p_{c,m}(x)"
        else:
            mean = r"y(x) = \frac{1}{M} \sum_{m=1}^{M} y_m(x)"
        return [mean, *super().formulas(model)]

    def marks(self, view: View) -> list[Mark]:
        """The first few trees, and in the middle of a run the one that was just added."""
        count, trees = self.fit.step, self.fit.trees
        roles = dict.fromkeys(range(min(count, _MOST_DRAWN)), "single")
        if count and not self.fit.finished:
            roles[count - 1] = "newest"
        draw = self._boundary if isinstance(self.fit, TreeClassFit) else self._steps
        leaves = np.flatnonzero(trees.is_leaf)
        owners = trees.tree[leaves]
        return [Curve(role, draw(leaves[owners == tree], view)) for tree, role in roles.items()]

    def _boundary(self, leaves: Ints, view: View) -> Floats:
        assert isinstance(self.fit, TreeClassFit)
        classes = self.fit.alone(leaves)[None].astype(float)
        edges = Blocks.of(self.fit.trees.boxes[leaves], classes, view.xs, view.ys).edges()
        left, right, bottom, top = view.box
        return edges * ((right - left) / view.width, (top - bottom) / view.height) + (left, bottom)

    def _steps(self, leaves: Ints, view: View) -> Floats:
        trees = self.fit.trees
        leaves = leaves[trees.boxes[leaves, 0].argsort()]
        x = boxes_within(trees, leaves, view.box)[:, :2].ravel()
        return np.column_stack([x, trees.value[leaves, 0].repeat(2)])

    def caption(self) -> str:
        if (count := self.fit.step) == 0:
            return tr("Start: no trees yet, so all the points are in one leaf.")
        repeats = bootstrap(self.problem.ids, np.array([count - 1]), self.problem.seed)
        return tr(
            "Tree {tree:,} joins. Its sample has {drawn:,} of the {total:,} points, with repeats.",
            tree=count,
            drawn=np.count_nonzero(repeats),
            total=len(self.problem),
        )

    def diagram(self, view: View | None) -> Diagram:
        trees = self.fit.trees
        last = replace(self.fit, trees=trees.only(trees.tree == trees.tree.max()))
        note = tr("Tree {tree:,} alone, on its own sample. Yes goes left.", tree=self.fit.step)
        note = note if self.fit.step else self.caption()
        return tree_diagram(Wording(last, self.problem), self.plane, note, trees.roots[:0])

    def details(self) -> list[Detail]:
        trees, count = self.fit.trees, self.problem.inputs.shape[1]
        leaves = trees.is_leaf.sum() / len(trees.roots)
        said = [tr("Leaves in a tree, on average: {mean:,.0f}.", mean=leaves)]
        if count > 1:
            tried = inputs_tried(count, isinstance(self.fit, TreeClassFit))
            text = tr_later("Each node tries {tried:,} of the {count:,} inputs, drawn at random.")
            said.append(tr(text, tried=tried, count=count))
        if len(trees.roots) > _MOST_DRAWN and self.plane:
            said.append(tr("The first {count} trees are drawn.", count=_MOST_DRAWN))
        return [Note(" ".join(said)), *super().details()]

    def explain(self, point: Floats) -> Explanation | None:
        fit, leaves = self.fit, self.fit.leaves(point[None])
        if fit.step == 0:
            return None
        if isinstance(fit, TreeClassFit):
            (winner,) = fit.answers(leaves)
            agreed = int(np.sum(fit.alone(leaves[:, 0]) == winner))
            text = tr(
                "Over the trees' leaves here, the mean share of {name} is {share}.",
                name=quoted(self.problem.classes[winner]),
                share=percent(fit.trees.value[leaves, fit.classes.searchsorted(winner)].mean()),
            )
            remark = tr("Trees that agree: {some:,} of {count:,}", some=agreed, count=fit.step)
            return Explanation(text, remark="" if fit.threshold else remark)
        values = fit.trees.value[leaves[:, 0], 0]
        low, high = (estimate_text(self.problem.target, y) for y in (values.min(), values.max()))
        text = tr("The mean of the trees, which say from {low} to {high}.", low=low, high=high)
        each = Dots("opinion", np.column_stack([np.full(len(values), point[0]), values]))
        return Explanation(text, marks=[each] if self.plane else [])
