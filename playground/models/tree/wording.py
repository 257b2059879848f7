"""A tree's questions and answers, in the data's own units."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playground.core.data.columns import Column
from playground.core.dates import date_text
from playground.core.messages import tr, trn
from playground.core.text import listed_numbers, number, quoted, shortened
from playground.core.variables import estimate_text
from playground.models.contract import Problem
from playground.models.tree.fit import TreeClassFit, TreeFit
from playground.numerics.trees.nodes import Trees

_LONGEST_NAME = 24
_MOST_CONDITIONS = 4


@dataclass(frozen=True, eq=False)
class Wording:
    """For a fit that has one tree."""

    fit: TreeFit
    problem: Problem

    @property
    def tree(self) -> Trees:
        return self.fit.trees

    def _column(self, node: int) -> Column:
        return self.problem.columns[self.tree.input[node]]

    def _threshold(self, node: int) -> str:
        """With enough digits to stay well inside its gap."""
        value, gap = float(self.tree.threshold[node]), float(self.tree.gap[node])
        if self._column(node).dates:
            return date_text(value, gap)
        if abs(value) < 1e-6 * gap:
            return "0"
        enough = (n for n in range(3, 17) if abs(float(f"{value:.{n}g}") - value) < gap / 5)
        return number(value, next(enough, 17))

    def condition(self, node: int, yes: bool = True) -> str:
        """What holds on one side of a node's cut."""
        column = self._column(node)
        name = shortened(column.title, _LONGEST_NAME)
        if column.levels is None:
            return f"{name} {'≤' if yes else '>'} {self._threshold(node)}"
        zero, one = (shortened(level, _LONGEST_NAME) for level in column.levels)
        if yes:
            return f"{name} = {zero}" if zero else f"{name} ≠ {one}"
        return f"{name} = {one}"

    def _turns(self, node: int) -> list[tuple[int, bool]]:
        path = self.tree.path_to(node)
        return [(a, self.tree.left[a] == b) for a, b in pairwise(path)]

    def path(self, node: int) -> str:
        """Every answer on the way to a node."""
        return " → ".join(self.condition(*turn) for turn in self._turns(node)) or tr("Everywhere")

    def rule(self, node: int, most: int = _MOST_CONDITIONS) -> str:
        """The same, without the answers that later ones imply."""
        tightest = {(self.tree.input[at], yes): at for at, yes in self._turns(node)}
        parts = []
        for (column, yes), at in sorted(tightest.items()):
            if (column, not yes) not in tightest:
                parts.append(self.condition(at, yes))
            elif yes:
                parts.append(f"{self._threshold(tightest[column, False])} < {self.condition(at)}")
        return listed_numbers(parts, most) or tr("Everywhere")

    def route(self, node: int) -> str:
        """The path if it is short, or else the rule."""
        return self.path(node) if self.tree.depth[node] <= _MOST_CONDITIONS else self.rule(node)

    def _winner(self, node: int) -> tuple[str, int]:
        """A node's class, and how many of its points are of that class."""
        assert isinstance(self.fit, TreeClassFit)
        (winner,) = self.fit.alone(np.array([node]))
        share = self.tree.value[node, self.fit.classes.searchsorted(winner)]
        return self.problem.classes[winner], round(share * self.tree.weight[node])

    def answer(self, node: int) -> str:
        if isinstance(self.fit, TreeClassFit):
            return shortened(self._winner(node)[0], _LONGEST_NAME)
        return estimate_text(self.problem.target, self.tree.value[node, 0])

    def tally(self, node: int) -> str:
        count = round(self.tree.weight[node])
        if isinstance(self.fit, TreeClassFit):
            return tr("{some:,} of {count:,}", some=self._winner(node)[1], count=count)
        return trn("{count:,} point", "{count:,} points", count)

    def contents(self, node: int) -> str:
        count = round(self.tree.weight[node])
        if isinstance(self.fit, TreeClassFit):
            name, some = self._winner(node)
            return trn(
                "{name} has {some:,} of {count:,} point.",
                "{name} has {some:,} of {count:,} points.",
                count,
                name=quoted(name),
                some=some,
            )
        return trn(
            "{count:,} point, at {mean}.",
            "{count:,} points, with mean {mean}.",
            count,
            mean=self.answer(node),
        )

    def reason(self, node: int) -> str:
        """Why a node is cut where it is."""
        tree, children = self.tree, self.tree.left[node] + np.arange(2)
        before = tree.impurity[node]
        after = tree.impurity[children] @ tree.weight[children] / tree.weight[node]
        said = {"cut": self.condition(node), "count": round(tree.weight[node])}
        if after > before * (1 - 1e-9):
            return tr("No cut helps these {count:,} points yet, so {cut} is tried.", **said)
        if isinstance(self.fit, TreeClassFit):
            return tr(
                "{cut} parts these {count:,} points best: Gini {before} → {after}.",
                before=number(before, 3),
                after=number(after, 3),
                **said,
            )
        return tr(
            "{cut} parts these {count:,} points best: RMS error {before} → {after}.",
            before=number(before**0.5, 3),
            after=number(after**0.5, 3),
            **said,
        )
