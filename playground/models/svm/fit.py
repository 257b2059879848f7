"""What trained support vector machines predict, and what they show of themselves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.caching import cached_property
from playground.core.marks import Detail, Mark, Note, Table, View
from playground.core.text import counted, listed, number, quoted
from playground.kernels import Kernel, Linear
from playground.models.classifiers import Classifier
from playground.models.contract import Problem
from playground.models.display import Explanation
from playground.models.expansions import as_inputs, expand, largest_terms, same_inputs
from playground.models.svm.machine import Machine
from playground.models.svm.marks import margin_marks
from playground.models.svm.smo import ACCEPTABLE

# Far from every point f is b plus rounding. Taking this off b swallows that rounding when b = 0.
_NEGLIGIBLE = 1e-100
_MACHINES_AT_ONCE = 45
_MOST_TABLE_ROWS = 45


class SVMFit(Classifier):
    story = "Done: no pair of α can widen the margin or save slack."
    pair: Ints = np.empty(0, int)  # the rows that this step optimised
    settled = True  # whether α is final, so that it tells which points are on the margin

    def __init__(self, kernel: Kernel, problem: Problem, machines: Sequence[Machine]) -> None:
        self.kernel, self.problem, self.machines = kernel, problem, machines
        self.classes = np.flatnonzero(np.bincount(problem.targets))

    def names_in(self, machine: Machine) -> tuple[str, str]:
        """The classes with y = +1 and y = −1."""
        names, class_pair = self.problem.classes, machine.class_pair
        return names[self.classes[class_pair.positive]], names[self.classes[class_pair.negative]]

    def _weights(self, machines: Sequence[Machine]) -> Floats:
        """αᵢ yᵢ, shape (training rows, machines)."""
        weights = np.zeros((len(self.problem), len(machines)))
        for column, machine in zip(weights.T, machines, strict=True):
            column[machine.class_pair.rows] = machine.weights
        return weights

    def decisions(self, inputs: Array) -> Iterator[Floats]:
        """Each machine's f at the inputs."""
        if len(self.machines) == 1 and same_inputs(inputs, self.problem.inputs):
            (machine,) = self.machines
            # SMO has these already, well enough unless one is all but on the boundary.
            if np.abs(machine.f).min() > 1e-9 + 100 * machine.rounding:
                yield machine.f
                return
        for start in range(0, len(self.machines), _MACHINES_AT_ONCE):
            machines = self.machines[start : start + _MACHINES_AT_ONCE]
            sums = expand(self.kernel, inputs, self.problem.inputs, self._weights(machines))
            for column, machine in zip(sums.T, machines, strict=True):
                yield column + (machine.bias - _NEGLIGIBLE)

    def decision_grids(self, xs: Floats, ys: Floats) -> Iterator[Floats]:
        for machine in self.machines:
            used = np.flatnonzero(machine.weights)
            points = self.problem.inputs[machine.class_pair.rows[used]]
            (f,) = self.kernel.expand_on_grid(xs, ys, points, machine.beta[used, None])
            f += machine.bias - _NEGLIGIBLE
            yield f

    def _tally(self, decisions: Iterable[Floats], shape: tuple[int, ...]) -> Floats:
        """−f and f for two classes. For more: the votes, and a fraction that settles their ties."""
        if len(self.machines) == 1:
            (f,) = decisions
            return np.stack([-f, f])
        votes = np.zeros((len(self.classes), *shape), np.uint8)
        total = np.zeros(votes.shape)
        for machine, f in zip(self.machines, decisions, strict=True):
            won = f > 0
            votes[machine.class_pair.positive] += won
            votes[machine.class_pair.negative] += ~won
            total[machine.class_pair.positive] += f
            total[machine.class_pair.negative] -= f
        for own, count in zip(total, votes, strict=True):
            own /= 3 * np.abs(own) + 3
            own += count
        return total

    def scores(self, inputs: Array) -> Floats:
        return self._tally(self.decisions(inputs), (len(inputs),))

    def score_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self._tally(self.decision_grids(xs, ys), (len(ys), len(xs)))

    def regions(self, xs: Floats, ys: Floats) -> Ints:
        if len(self.machines) > 1 or self.threshold is not None:
            return super().regions(xs, ys)
        (f,), (low, high) = self.decision_grids(xs, ys), self.classes.astype(np.int16)
        return low + (high - low) * (f > 0)

    @cached_property
    def support(self) -> Ints:
        return np.unique(np.concatenate([m.class_pair.rows[m.beta != 0] for m in self.machines]))

    def flagged(self) -> dict[str, Ints]:
        return {"support": self.support, "pair": self.pair}

    def caption(self) -> str:
        return self.story

    def _normal(self, machine: Machine) -> Floats:
        """With the linear kernel, w = Σᵢ αᵢ yᵢ xᵢ. What is left where its terms cancel is 0."""
        inputs = self.problem.inputs[machine.class_pair.rows]
        w = machine.weights @ inputs
        return np.where(np.abs(w) > 1e-15 * (np.abs(machine.beta) @ np.abs(inputs)), w, 0.0)

    def _normals(self) -> Floats | None:
        linear = isinstance(self.kernel, Linear)
        return np.array([self._normal(machine) for machine in self.machines]) if linear else None

    def marks(self, view: View) -> list[Mark]:
        return margin_marks(self.machines, self.problem, view, self.decision_grids, self._normals())

    def explain(self, point: Array) -> Explanation:
        query = as_inputs(point, self.problem.inputs)
        decisions = list(self.decisions(query))
        scores = self._tally(decisions, (1,))
        winner = int(self.classes.searchsorted(self.decide(scores)[0]))
        # Of the winner's duels, the closest one decided it.
        _, closest = min(
            (f[0] if m.class_pair.positive == winner else -f[0], index)
            for index, (m, f) in enumerate(zip(self.machines, decisions, strict=True))
            if winner in (m.class_pair.positive, m.class_pair.negative)
        )
        machine, f = self.machines[closest], decisions[closest][0]
        name = quoted(self.problem.classes[self.classes[winner]])
        value = f"f = {number(f if abs(f) > 2 * _NEGLIGIBLE else 0, 3)}"
        value += f", with b = {number(machine.bias, 3)}"
        why = " (by the threshold)" if self.threshold else ""
        verdict = f"{value} → {name}{why}"
        if len(self.machines) > 1:
            votes = f"{round(np.nan_to_num(scores[winner, 0]))} of {len(self.classes) - 1} duels"
            class_pair = " against ".join(map(quoted, self.names_in(machine)))
            verdict = f"{name} wins {votes}{why}. The closest is {class_pair}: {value}"
        weights = self._weights([machine])[:, 0]
        return largest_terms(self.kernel, query, self.problem.inputs, weights, verdict)

    def details(self) -> list[Detail]:
        normals, first = self._normals(), self.machines[0]
        count = counted(len(self.support), "support vector")
        if len(self.machines) > 1:
            text = (
                f"{count}. Each pair of classes has its own f, and they vote. "
                "A tie goes to the class whose f add up to most."
            )
            return [Note(text), *self._table(normals)]
        if self.settled:
            free = len(first.free)
            count += f": {free:,} on the margin, and {len(self.support) - free:,} with α = C"
        positive, negative = map(quoted, self.names_in(first))
        signs = f"y = +1 for {positive} and −1 for {negative}."
        found: list[Detail] = [Note(f"{count}. Σξ = {number(_total_slack(first))}.")]
        if normals is None:
            return [*found, Note(f"{signs} b = {number(first.bias)}.")]
        w, width = _vector(normals[0]), _width(normals[0])
        margin = f"The margin is 2/‖w‖ = {number(width)} wide." if width else "There is no margin."
        line = f"w = {w}, b = {number(first.bias, 6)}{self._units()}. {margin}"
        return [Note(line), *found, Note(signs)]

    def _units(self) -> str:
        return "" if self.problem.scaler.mean is None else ", for the standardised inputs"

    def _table(self, normals: Floats | None) -> list[Detail]:
        if len(self.machines) > _MOST_TABLE_ROWS:
            return []
        header: tuple[str, ...] = ("+1", "−1", "Support", "b")
        rows: list[tuple[str, ...]] = [
            (*self.names_in(m), f"{np.count_nonzero(m.beta):,}", number(m.bias))
            for m in self.machines
        ]
        if normals is None:
            return [Table(header, tuple(rows))]
        rows = [
            (*row, _vector(w, 4), number(width) if (width := _width(w)) else "none")
            for row, w in zip(rows, normals, strict=True)
        ]
        note = Note(f"Each f(x) is w·x + b{self._units()}, and its margin is 2/‖w‖ wide.")
        return [Table((*header, "w", "Margin"), tuple(rows)), note]

    def summary(self) -> dict[str, Any]:
        normals, scaler, machines = self._normals(), self.problem.scaler, []
        for index, machine in enumerate(self.machines):
            positive, negative = self.names_in(machine)
            entry: dict[str, Any] = {"positive": positive, "negative": negative, "b": machine.bias}
            entry |= {"n_support": np.count_nonzero(machine.beta), "slack": _total_slack(machine)}
            if normals is not None:
                w = normals[index]
                entry["margin_width"] = _width(w)
                if scaler.mean is not None and scaler.spread is not None:
                    w = w / scaler.spread
                    entry["b"] -= w @ scaler.mean
                entry["w"] = w
            machines.append(entry)
        return {"n_support": len(self.support), "machines": machines}


def _total_slack(machine: Machine) -> float:
    """Less than the solver's tolerance is no slack, for a point that is held on its margin."""
    slack = machine.slack
    return float(slack[(slack > ACCEPTABLE) | (np.abs(machine.beta) == machine.c)].sum())


def _width(w: Floats) -> float | None:
    length = float(np.hypot.reduce(w, initial=0.0))
    return 2 / length if length > 1e-300 else None


def _vector(w: Floats, digits: int = 6) -> str:
    return f"({listed((number(value, digits) for value in w[:9]), most=8)})"
