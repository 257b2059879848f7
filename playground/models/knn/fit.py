"""A vote among neighbours, however they are found."""

import numpy as np

from playground.core.arrays import Array, Floats, Ints, batches
from playground.core.marks import Curve, Detail, Mark, Note
from playground.core.text import counted
from playground.models.classifiers import Classifier, classes_at
from playground.models.contract import Problem
from playground.models.display import Explanation
from playground.models.knn.drag import Answers, Patch, Votes, changed_places
from playground.models.knn.kernel_regions import kernel_regions
from playground.models.knn.regions import knn_regions
from playground.models.knn.voting import VoteRule
from playground.models.neighbours import Neighbours
from playground.models.neighbours_kernel import KernelNeighbours


class KNNFit(Classifier):
    """A class's score is its share of the votes."""

    probabilistic = True

    def __init__(
        self, problem: Problem, neighbours: Neighbours | KernelNeighbours, measure: object
    ) -> None:
        """Fits with an equal `measure` find the same distance between any two inputs."""
        self._measure = measure
        self._problem, self.neighbours, self.k = problem, neighbours, neighbours.k
        self.classes, self._labels = np.unique(problem.targets, return_inverse=True)
        self._answers, self._inherited, self._changed = Answers(), Answers(), np.empty((0, 2))

    def inherit(self, earlier: "KNNFit") -> None:
        """Save work with the answers of a fit that measures alike, if few points have changed."""
        alike = earlier._measure == self._measure and np.array_equal(earlier.classes, self.classes)
        if alike and (changed := changed_places(earlier._problem, self._problem)) is not None:
            self._inherited, self._changed = earlier._answers, self.mapped(changed)

    def mapped(self, inputs: Array) -> Array:
        """The inputs in the space where `neighbours` measures."""
        return inputs

    def scores(self, inputs: Array) -> Floats:
        voters = self._labels[self.neighbours.of(self.mapped(inputs))]
        return np.array([(voters == c).sum(axis=1) for c in range(len(self.classes))]) / self.k

    def _vote_rule(self) -> VoteRule:
        if self.threshold is None:
            return VoteRule(self.k, len(self.classes))
        quota = int(np.sum(np.arange(self.k + 1) / self.k < self.threshold.value))
        favoured = int(self.classes.searchsorted(self.threshold.positive))
        return VoteRule(self.k, len(self.classes), favoured, quota)

    def predict(self, inputs: Array) -> Ints:
        queries, vote_rule = self.mapped(inputs), self._vote_rule()
        if (old := self._inherited.votes_like(queries, vote_rule)) is None:
            winners, reach = np.empty(len(queries), int), np.empty(len(queries))
            pending = np.arange(len(queries))
        else:
            winners, reach = old.winners.copy(), old.reach.copy()
            touched = self.neighbours.within(queries, reach, self._changed)
            pending = np.flatnonzero(touched | (old.queries != queries).any(axis=1))
        for batch in batches(len(pending), max(8 * self.k, queries[:1].size // 4)):
            rows, reach[pending[batch]] = self.neighbours.search(queries[pending[batch]])
            winners[pending[batch]] = vote_rule.winner(self._labels[rows])
        if queries.shape[1:] == (2,):
            self._answers.keep(Votes(queries.copy(), vote_rule, winners, reach))
        return self.classes[winners]

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        vote_rule = self._vote_rule()
        old = self._inherited.grid_for(xs, ys, vote_rule)
        winners = self._winners(xs, ys, None if old is None else Patch(old, self._changed))
        self._answers.grids.append((xs.copy(), ys.copy(), vote_rule, winners))
        return classes_at(self.classes, winners.copy())

    def _winners(self, xs: Floats, ys: Floats, patch: Patch | None) -> Ints:
        if isinstance(self.neighbours, KernelNeighbours):
            return kernel_regions(self.neighbours, self._labels, self._vote_rule(), xs, ys, patch)
        return knn_regions(self.neighbours, self._labels, self._vote_rule(), xs, ys, patch)

    def details(self) -> list[Detail]:
        kept = counted(len(self._problem), "training point")
        return [Note(f"There are no weights: it keeps all {kept}, and the nearest vote.")]

    def explain(self, point: Array) -> Explanation:
        (rows,), (reach,) = self.neighbours.search(self.mapped(np.array([point])))
        voters, names = self._problem.targets[rows], self._problem.classes
        votes = np.bincount(voters)
        ranked = [c for c in np.argsort(-votes, kind="stable") if votes[c]]
        tally = ", ".join(f"{votes[c]} for “{names[c]}”" for c in ranked)
        tie = " (tie: the nearest decides)" if np.sum(votes == votes.max()) > 1 else ""
        why = " (by the threshold)" if self.threshold else tie
        (winner,) = self.classes[self._vote_rule().winner(self._labels[rows][None])]
        marks = self._reach(point, reach) if np.shape(point) == (2,) else []
        return Explanation(f"{tally} → {names[winner]}{why}", rows, marks)

    def _reach(self, point: Floats, radius: float) -> list[Mark]:
        """The ball that just holds the k neighbours: a circle, a diamond or a square."""
        if isinstance(self.neighbours, KernelNeighbours):
            return []
        return [Curve("reach", point + radius * unit_ball(self.neighbours.order))]


def unit_ball(order: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    ball = np.column_stack([np.cos(angles), np.sin(angles)])
    return ball / np.linalg.norm(ball, order, axis=1, keepdims=True)
