"""The hints that lead from an empty truth to a model that overfits it."""

from PySide6.QtCore import QObject

from playground.core.data.dataset import FIRST_PLACED_ID
from playground.core.data.names import shown_classes
from playground.core.messages import tr
from playground.core.params import Number
from playground.core.task import Task
from playground.core.text import quoted
from playground.engine.evaluate import Report
from playground.engine.floors import irreducible_error
from playground.engine.notices import Notice
from playground.ui.state.store import Store
from playground.ui.truth.actions import has_empty_truth, has_own_truth
from playground.ui.truth.tools import PAINT, SKETCH

# A fit overfits when its errors are this far below and above the least that is possible.
_TOO_GOOD, _TOO_BAD = 0.7, 1.3
_CLEAN = 0.02  # a Bayes error below this leaves next to nothing to overfit


def _first_step(task: Task) -> str:
    if task is Task.REGRESSION:
        return tr("Drag across the canvas to draw the true curve. Noisy points will follow it.")
    if task is Task.CLASSIFICATION:
        return tr("Drag on the canvas to paint where this class lives. Points will land there.")
    return tr("Paint a few patches on the canvas. Points will land in them.")


def _second_class(report: Report) -> str:
    data = report.experiment.data
    painted = {int(dab[3]) for dab in data.recipe.dabs} if data.recipe else set()
    if len(painted) != 1:
        return ""
    other = 1 if 0 in painted else 0
    return tr(
        "Now choose {name} above, or press {key}, and paint that class too. They may overlap.",
        name=quoted(shown_classes(data)[other]),
        key=other + 1,
    )


def _overfits(report: Report) -> bool:
    train, test = report.error("train"), report.error("test")
    floor = irreducible_error(report.experiment)
    if train is None or test is None or not floor:
        return False
    return train < _TOO_GOOD * floor and test > _TOO_BAD * floor


def _challenge(report: Report) -> str:
    floor = irreducible_error(report.experiment)
    if report.experiment.task is Task.CLASSIFICATION and floor is not None and floor < _CLEAN:
        return tr("These classes hardly overlap. Add label noise, and a model can overfit it.")
    if floor == 0:
        return tr("These points have no noise. Add some, and a model can overfit it.")
    for knob in report.experiment.model.knobs():
        if isinstance(slider := knob.param, Number) and slider.flexibility:
            name = quoted(tr(slider.label))
            if slider.flexibility > 0:
                return tr("To overfit, drag {slider} right, and watch the errors.", slider=name)
            return tr("To overfit, drag {slider} left, and watch the errors.", slider=name)
    return ""


def advice(report: Report) -> str:
    """What to do next, or nothing."""
    experiment = report.experiment
    if has_empty_truth(experiment) or len(experiment.data) == 0:
        return _first_step(experiment.task)
    if experiment.data.recipe is None and (experiment.data.ids < FIRST_PLACED_ID).any():
        return tr("Points from a truth drawn here will replace these. Undo brings them back.")
    if not has_own_truth(experiment) or not experiment.task.supervised:
        return ""
    if experiment.task is Task.CLASSIFICATION and (text := _second_class(report)):
        return text
    if report.trained is None or len(report.notices) > 1 or any(n.remedy for n in report.notices):
        return ""
    if _overfits(report):
        text = tr(
            "Overfitting: it has learned this sample's noise, and so misses new points. "
            "Hold A for other samples."
        )
        return " ".join([text, *(notice.text for notice in report.notices)])
    return "" if report.notices else _challenge(report)


class Coach(QObject):
    """It speaks while the pen or the brush is in hand, and gives way to any other notice."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._said: Notice | None = None
        self._interrupted = False
        store.notice_posted.connect(self._hear)
        store.changed.connect(self._forget)
        store.brush_changed.connect(self._forget)
        store.reported.connect(self._speak)
        store.brush_changed.connect(self._speak)
        store.look_changed.connect(self._withdraw)

    def _withdraw(self) -> None:
        """An audience needs no advice. The notice strip forgets it when the brush is set."""
        if self._store.presenting and self._said:
            self._said = None
            self._store.set_brush()

    def _hear(self, notice: Notice) -> None:
        self._interrupted |= notice is not self._said

    def _forget(self) -> None:
        self._interrupted = False

    def _speak(self) -> None:
        store, report = self._store, self._store.report
        if store.brush.tool not in (SKETCH.name, PAINT.name) or report is None:
            return
        if self._interrupted or store.presenting or store.in_lesson:
            return
        if text := advice(report):
            self._said = Notice("hint", text)
            store.notice_posted.emit(self._said)
