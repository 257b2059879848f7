"""The representer theorem: f as a sum of bumps on the canvas, and its loss against its norm."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.core.data.names import shown_classes
from playground.core.marks import Axis, Curve, Detail, Dots, Figure, Formula, Key, Mark, Note
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.task import Task
from playground.core.text import number, quoted, shortened
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Action, Option, Place, Plot
from playground.engine.charts.expansions.canvas import pointed_index
from playground.engine.charts.expansions.terms import MOST_TERMS, STYLES, Bumps, Terms
from playground.engine.charts.expansions.trade_off import TradeOff, trade_off
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Display, Experiment
from playground.engine.guess.rules import active_guess
from playground.engine.training import FitAtStep, Split
from playground.engine.validation.sweep import slider_of
from playground.models.expansions import KernelSum, Representer

_MOST_CHOICES = 200
_STYLES = {
    "loss": MarkStyle(line=LineStyle("train", 2.0), dots=DotStyle("train", shape="circle")),
    "norm": MarkStyle(
        line=LineStyle("warning", 2.2, dashes=(3, 1.2)), dots=DotStyle("warning", shape="square")
    ),
}


@dataclass(frozen=True, eq=False)
class Representation:
    whole: KernelSum
    terms: Terms
    bumps: Bumps | None  # None: they cannot be drawn
    curves: TradeOff
    at: float  # the fit's penalty, or else its step
    finished: bool  # whether the fit lies on the curves
    remarks: tuple[str, ...]


def _model(experiment: Experiment) -> Representer:
    assert isinstance(experiment.model, Representer)
    return experiment.model


def _sides(experiment: Experiment) -> list[tuple[int, ...]]:
    if experiment.task is not Task.CLASSIFICATION:
        return [()]
    classes = np.unique(experiment.data.labels[Split.of(experiment).train]).tolist()
    return _model(experiment).sides(classes)[:_MOST_CHOICES]


def _function(experiment: Experiment) -> int:
    chosen = experiment.display.function
    return chosen if chosen and 0 < chosen < len(_sides(experiment)) else 0


def _step(answer: Representation, experiment: Experiment) -> int:
    step, last = experiment.display.chart_step, answer.terms.last_step
    return last if step is None or answer.bumps is None else min(max(step, 0), last)


class RepresenterChart(parts.OverOneKnob[Representation]):
    name = "representer"
    title = tr_later("Representer theorem")
    styles = STYLES

    def applies(self, experiment: Experiment) -> bool:
        return isinstance(experiment.model, Representer)

    def path(self, experiment: Experiment) -> str:
        return _model(experiment).penalty

    def options(self, experiment: Experiment) -> list[Option]:
        names = shown_classes(experiment.data)
        labels = (" / ".join(shortened(names[c], 12) for c in side) for side in _sides(experiment))
        return [Option("function", tr("Which f"), tuple(enumerate(labels)), _function(experiment))]

    def question(self, experiment: Experiment) -> Experiment:
        return replace(experiment.fit_key(), display=Display(function=_function(experiment)))

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Representation]:
        trained, model = evaluate(question, report).require(), _model(question)
        function, sides = question.display.function, _sides(question)
        with np.errstate(all="ignore"):
            whole = model.kernel_sums(trained.fit, trained.learned.problem)[function]
            terms = Terms.of(whole, trained)
            remarks = _remarks(question, whole, sides, function)
            bumps = None
            if not question.data.is_plane:
                remarks.append(tr("A map cannot show bumps."))
            else:
                bumps = Bumps.of(terms, whole, trained, sides[function]).prepared()
                if not _adds_up(bumps, trained):
                    bumps = None
                    remarks.append(tr("The terms are too large to add up. Raise the penalty."))
        at = model.numbers()[model.penalty][1] if model.penalty else trained.step
        finished = not model.penalty or trained.step == trained.learned.run.last
        for curves in trade_off(question, trained, function):
            yield Representation(whole, terms, bumps, curves, at, finished, tuple(remarks))

    def plot(self, answer: Representation, experiment: Experiment) -> Plot:
        model, curves, step = _model(experiment), answer.curves, _step(answer, experiment)
        figures = _figures(answer.whole, model)
        at_rest = step == answer.terms.last_step
        on_plane = answer.bumps is not None and answer.bumps.grid is not None
        note = " ".join([figures, *answer.remarks]) if at_rest else _step_note(answer, step)
        columns = {
            model.penalty or "step": curves.values,
            "loss": curves.losses,
            "squared_norm": curves.squared_norms,
        }
        return Plot(
            _figure(answer, experiment),
            note,
            _actions(step, answer.terms.last_step) if answer.bumps else (),
            _details(answer, model),
            columns,
            tr("Point at a point to shade its term.") if at_rest and on_plane else "",
        )

    def pick(
        self, experiment: Experiment, answer: Representation, x: float, y: float
    ) -> Experiment:
        if self.path(experiment):
            return super().pick(experiment, answer, x, y)
        return edits.set_step(
            experiment, None if x >= answer.curves.values[-1] else max(round(x), 0)
        )

    def pointing(
        self, answer: Representation, ids: tuple[int, ...], place: Place | None = None
    ) -> tuple[list[Mark], str]:
        if not ids:
            return [], ""
        if (i := pointed_index(answer.terms.ids, ids)) is None:
            return [], tr("This point has no term in f.")
        return [], tr(
            "This point's term is {weight} k(x, xᵢ): number {rank:,} of {count:,} by size.",
            weight=number(answer.terms.weights[i]),
            rank=i + 1,
            count=len(answer.terms),
        )

    def on_canvas(
        self,
        answer: Representation,
        experiment: Experiment,
        pointed: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> list[Mark]:
        if answer.bumps is None or active_guess(experiment):  # they would give the fit away
            return []
        switch = Curve(answer.bumps.switch, np.empty((0, 2)))
        if switch.role in experiment.display.hidden:  # all goes, but for the legend's switch
            return [switch]
        step, pointed_term = _step(answer, experiment), pointed_index(answer.terms.ids, pointed)
        marks = answer.bumps.marks(step, pointed_term)
        return [switch, *marks] if switch.role == "any-sum" else marks


def _adds_up(bumps: Bumps, trained: FitAtStep) -> bool:
    """A curve may have been found by a more accurate way than this sum, whose terms can cancel."""
    if bumps.grid is not None:
        return True
    (x,) = bumps.axes
    among = (x >= bumps.centres[:, 0].min(initial=np.inf)) & (
        x <= bumps.centres[:, 0].max(initial=-np.inf)
    )
    if not among.any():
        return True
    fitted, total = trained.predict(x[among, None]), bumps.total(bumps.terms.last_step)[among]
    room = 5e-3 * np.ptp(trained.learned.problem.targets) + 1e-9 * np.abs(fitted).max()
    return bool(np.abs(total - fitted).max() <= room)


def _remarks(
    experiment: Experiment, whole: KernelSum, sides: list[tuple[int, ...]], function: int
) -> list[str]:
    remarks = []
    if not whole.kernel.valid:
        remarks.append(tr("An invalid kernel gives no norm."))
    if len(sides) > 1:
        own, *rival = (quoted(shown_classes(experiment.data)[c]) for c in sides[function])
        if rival:
            remarks.append(tr("This f is for {own} against {rival}.", own=own, rival=rival[0]))
        else:
            remarks.append(tr("This f is for {own}, and the largest f wins.", own=own))
    return remarks


def _figures(whole: KernelSum, model: Representer) -> str:
    name = f"‖f‖² = {model.norm_text}" if whole.kernel.valid else model.norm_text
    known = {"loss": number(whole.loss), "norm": f"{name} = {number(whole.squared_norm)}"}
    if whole.objective is None:
        return tr("Loss L = {loss}, {norm}.", **known)
    objective = number(whole.objective)
    return tr("Loss L = {loss}, {norm}, objective {objective}.", objective=objective, **known)


def _step_note(answer: Representation, step: int) -> str:
    if step == 0:
        return tr("The sum starts at b = {b}.", b=number(answer.whole.f.bias))
    return tr(
        "Term {step} of {count:,} adds {weight} k(x, xᵢ), at the circled point.",
        step=step,
        count=len(answer.terms),
        weight=number(answer.terms.weights[step - 1]),
    )


def _actions(step: int, last: int) -> tuple[Action, ...]:
    def to(wanted: int) -> partial[Experiment]:
        return partial(edits.set_display, chart_step=wanted if wanted < last else None)

    if step == last:
        hint = tr("Build f on the canvas a term at a time, largest first")
        return (Action(tr("Add up"), to(0) if last else None, hint, 1),)
    return (
        Action(tr("All"), to(last), tr("Add all the other terms")),
        Action(tr("Back"), to(step - 1) if step else None, tr("Take the latest term away"), -1),
        Action(tr("Next"), to(step + 1), tr("Add the next term"), 1),
    )


def _details(answer: Representation, model: Representer) -> tuple[Detail, ...]:
    weight, count = model.weight_formula, len(answer.terms)
    both = weight + r" \, " + weight.replace("_i", "_j")
    formulas = [
        rf"f(x) = \sum_i {weight} \, k(x, x_i) + b",
        rf"L = {model.loss_formula}",
        rf"\|f\|^2 = \sum_{{i, j}} {both} \, k(x_i, x_j)",
    ]
    if model.objective_formula:
        formulas.insert(0, rf"\min_f \; {model.objective_formula}")
    b = number(answer.whole.f.bias)
    said = [
        trn("f has {count:,} term, and b = {b}.", "f has {count:,} terms, and b = {b}.", count, b=b)
    ]
    if answer.bumps and count > MOST_TERMS:
        said.append(tr("The largest {count} are drawn one by one.", count=MOST_TERMS))
    if not answer.whole.kernel.valid:
        said.append(tr("The theorem needs a valid kernel. This f is such a sum by construction."))
    if not model.penalty:
        said.append(tr("This model has no penalty: f is such a sum because each step adds a term."))
    return *map(Formula, formulas), Note(" ".join(said))


@np.errstate(invalid="ignore")
def _figure(answer: Representation, experiment: Experiment) -> Figure:
    """The fit on show is the last entry of each array."""
    curves, whole, penalty = answer.curves, answer.whole, _model(experiment).penalty
    xs = np.append(curves.values, answer.at)
    losses = np.append(curves.losses, whole.loss)
    norms = np.append(curves.squared_norms, whole.squared_norm)
    norms[norms < 0] = np.nan  # an invalid kernel
    if penalty:
        slider = slider_of(experiment, penalty)
        xs = parts.positions(slider, xs)
        across = parts.knob_axis(slider, xs, xs[-1])
        if across.low > slider.ends[0] and slider.scale == "ln":
            across = replace(across, ticks=None)
    else:
        across = replace(parts.spanning(tr("step"), 0, xs.max(), log=False), whole=True)
    top = 1.08 * losses[np.isfinite(losses)].max(initial=0) or 1.0
    up = Axis(tr("loss L"), -0.02 * top, top)
    name = "‖f‖²" if whole.kernel.valid else _model(experiment).norm_text
    known = norms[np.isfinite(norms) & (norms > 0)]
    high = known.max(initial=0) or 1.0
    if penalty and len(known) and high > 1000 * known.min():
        name = tr("{name}, log scale", name=name)
        right = parts.spanning(name, known.min(), high, log=True)
        shares = np.log(np.where(norms > 0, norms, np.nan) / right.low) / np.log(
            right.high / right.low
        )
    else:
        right = Axis(name, -0.0216 * high, 1.08 * high)
        shares = (norms - right.low) / (right.high - right.low)
    marks = parts.marker(xs[-1], up)
    for role, ys in (("loss", losses), ("norm", parts.along(up, shares))):
        xy = np.column_stack([xs, ys])
        line = xy[np.argsort(xs, kind="stable")] if answer.finished else xy[:-1]
        marks += Curve(role, line), Dots(role, xy[-1:][np.isfinite(ys[-1:])])
    keys = Key(tr("Loss L"), "loss", line=True), Key(name, "norm", line=True)

    def upright(figure: Figure) -> Figure:
        """The legend takes over from the axes' titles, to leave the curves some width."""
        sided = replace(keys[0], text=f"← {keys[0].text}"), replace(keys[1], text=f"{name} →")
        return replace(
            figure, y=replace(up, label=""), right=replace(right, label=""), legend=sided
        )

    return Figure(across, up, tuple(marks), keys, right=right, styles=_STYLES, upright=upright)
