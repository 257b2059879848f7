"""What support vector machines show of themselves."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import numpy as np

from playground.core.arrays import Array, Floats, Ints
from playground.core.marks import Detail, Mark, Note, Table, View
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import listed_numbers, local, number, quoted
from playground.kernels import Linear, kernel_formulas
from playground.models.display import AModel, Explanation, ModelDisplay
from playground.models.expansions import Expansion, as_inputs, explained
from playground.models.svm.fit import SVMFit
from playground.models.svm.machine import Machine
from playground.models.svm.margins import margin_marks

AnSVMFit = TypeVar("AnSVMFit", bound=SVMFit)

_MOST_TABLE_ROWS = 45
_DASHED = LineStyle("ink", 1.2, 0.8, dashes=(5, 3))
_THIN_RING = DotStyle("ink", 14, filled=False, shape="circle", width=1.1, alpha=0.75, crowd=15)
_RING = DotStyle("accent", 22, filled=False, width=2.5)


class SVMDisplay(ModelDisplay[AModel, AnSVMFit]):
    styles: ClassVar[Mapping[str, MarkStyle]] = {
        "support": MarkStyle(switch=tr_later("Support vector"), dots=_THIN_RING),
        "pair": MarkStyle(tr_later("Being optimised"), dots=_RING),
        "margin": MarkStyle(switch=tr_later("Margin"), line=_DASHED),
        "slack": MarkStyle(switch=tr_later("Slack"), line=LineStyle("ink", 1.4, 0.85)),
    }

    @classmethod
    def formulas(cls, model: Any) -> list[str]:
        return [
            r"f(x) = \sum_i \alpha_i y_i \, k(x, x_i) + b",
            r"\min \frac{1}{2} \|w\|^2 + C \sum_i \xi_i, \quad y_i f(x_i) \geq 1 - \xi_i",
            *kernel_formulas(model.kernel),
        ]

    def _names(self, machine: Machine, show: Callable[[str], str] = quoted) -> dict[str, str]:
        positive, negative = self.fit.classes[[machine.pair.positive, machine.pair.negative]]
        names = self.problem.classes
        return {"positive": show(names[positive]), "negative": show(names[negative])}

    def _normal(self, f: Expansion) -> Floats:
        """With the linear kernel, w = Σᵢ αᵢ yᵢ xᵢ. What is left where its terms cancel is 0."""
        x = self.problem.inputs[f.rows]
        w = f.weights @ x
        return np.where(np.abs(w) > 1e-15 * (np.abs(f.weights) @ np.abs(x)), w, 0.0)

    def _numbers(self, f: Expansion) -> dict[str, Any]:
        """All that it takes to work f out. A line is given in the data's own units."""
        if not isinstance(self.fit.kernel, Linear):
            return f.plain()
        w, b, scaler = self._normal(f), f.bias, self.problem.scaler
        if scaler.mean is not None and scaler.spread is not None:
            w = w / scaler.spread
            b -= float(w @ scaler.mean)
        length = float(np.hypot.reduce(w, initial=0.0))
        return {"w": w, "b": b, "margin_width": 2 / length if length > 1e-300 else None}

    def marks(self, view: View) -> list[Mark]:
        linear = isinstance(self.fit.kernel, Linear)
        normals = np.array([self._normal(f) for f in self.fit.functions]) if linear else None
        return margin_marks(self.fit, view, normals)

    def flagged(self) -> dict[str, Ints]:
        fit = self.fit
        support = np.unique(np.concatenate([m.pair.rows[m.beta != 0] for m in fit.machines]))
        mover = None if fit.mover is None else fit.machines[fit.mover]
        pair = mover.pair.rows[list(mover.steps[-1])] if mover else support[:0]
        return {"support": support, "pair": pair if len(pair) == 2 else pair[:0]}

    def caption(self) -> str:
        fit = self.fit
        if not fit.midway and fit.converged:
            return tr("Done: no pair of α can widen the margin or save slack.")
        if not fit.midway:
            return tr("Stopped short of the optimum.")
        if fit.mover is None:
            return tr("Start: every α is 0. Each step improves the α of two points.")
        machine = fit.machines[fit.mover]
        a, b, *others = (number(abs(beta), 3) for beta in machine.steps[-1].values())
        text = tr("The ringed pair is optimised: their α are now {a} and {b}.", a=a, b=b)
        if others:
            text = tr("A Newton step optimises many α together.")
        which = tr("{positive} against {negative}.", **self._names(machine))
        return f"{which} {text}" if len(fit.machines) > 1 else text

    def details(self) -> list[Detail]:
        fit, count = self.fit, len(self.flagged()["support"])
        support = trn("{count:,} support vector.", "{count:,} support vectors.", count)
        found = self._several(support) if len(fit.machines) > 1 else self._single(support)
        if isinstance(fit.kernel, Linear) and self.problem.scaler.mean is not None:
            found.append(Note(tr("Here f(x) = w·x + b, with x in the data's own units.")))
        return found

    def _single(self, support: str) -> list[Detail]:
        (machine,) = self.fit.machines
        if not self.fit.midway:
            free, held = len(machine.free), np.count_nonzero(np.abs(machine.beta) == machine.c)
            kinds = tr("On the margin: {free:,}. With α = C: {held:,}.", free=free, held=held)
            support = f"{support} {kinds}"
        numbers = self._numbers(machine.function)
        line = f"b = {number(numbers['b'], 6)}."
        if "w" in numbers:
            margin = tr("There is no margin.")
            if width := numbers["margin_width"]:
                margin = tr("The margin is 2/‖w‖ = {width} wide.", width=number(width))
            line = listed_numbers([f"w = {_vector(numbers['w'])}", f"{line} {margin}"])
        signs = tr("y = +1 for {positive} and −1 for {negative}.", **self._names(machine))
        return [Note(line), Note(f"{support} Σξ = {number(machine.slack.sum())}."), Note(signs)]

    def _several(self, support: str) -> list[Detail]:
        text = tr(
            "Each pair of classes has its own f, and they vote. "
            "A tie goes to the class whose f add up to most."
        )
        if len(self.fit.machines) > _MOST_TABLE_ROWS:
            return [Note(f"{support} {text}")]
        rows = []
        for entry in self.summary()["machines"]:
            cells = [local(f"{entry['n_support']:,}"), number(entry["b"], 6)]
            if "w" in entry:
                cells += _vector(entry["w"]), number(entry["margin_width"] or np.inf)
            rows.append((entry["positive"], entry["negative"], *cells))
        header = ("+1", "−1", tr("Support"), "b", "w", "2/‖w‖")
        return [Note(f"{support} {text}"), Table(header[: len(rows[0])], tuple(rows))]

    def summary(self) -> dict[str, Any]:
        machines = [
            self._names(machine, str)
            | {"n_support": np.count_nonzero(machine.beta), "slack": machine.slack.sum()}
            | self._numbers(machine.function)
            for machine in self.fit.machines
        ]
        return {"n_support": len(self.flagged()["support"]), "machines": machines}

    def explain(self, point: Array) -> Explanation:
        fit, query = self.fit, as_inputs(point, self.problem.inputs)
        if len(fit.machines) == 1:
            found = explained(fit, self.problem.classes, query, fit.functions[0])
            (f,) = fit.decisions(query)
            if found.remark or fit.threshold is not None or fit.midway:
                return found
            remark = tr("Inside the margin") if abs(f[0]) < 1 else tr("Beyond the margin")
            return replace(found, remark=remark)
        decisions = [f[0] for f in fit.decisions(query)]
        winner = fit.classes.searchsorted(fit.predict(query)[0])
        leads = {
            m: f if m.pair.positive == winner else -f
            for m, f in zip(fit.machines, decisions, strict=True)
            if winner in (m.pair.positive, m.pair.negative)
        }
        closest = min(leads, key=leads.__getitem__)
        preface = tr(
            "The winner has {won} of {all} votes. The closest is {positive} against {negative}.",
            won=sum(lead > 0 for lead in leads.values()),
            all=len(leads),
            **self._names(closest),
        )
        wins = [
            m.pair.positive if f > 0 else m.pair.negative
            for m, f in zip(fit.machines, decisions, strict=True)
        ]
        votes = np.bincount(wins, minlength=len(fit.classes))
        found = replace(
            explained(fit, self.problem.classes, query, closest.function, preface), votes=votes
        )
        if found.remark or fit.threshold is not None:
            return found
        tie = np.sum(votes == votes.max()) > 1
        remark = (
            tr("A tie: the largest sum of f decides.") if tie else tr("Each pair has one vote.")
        )
        return replace(found, remark=remark)


def _vector(w: Floats) -> str:
    return f"({listed_numbers((number(value, 6) for value in w[:9]), most=8)})"
