"""The controls that a step gives to students."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtWidgets import QCheckBox

from playground.core.data.recipe import Recipe
from playground.core.messages import tr, tr_later, trn
from playground.core.params import Knob, Number, Settings
from playground.core.task import Task
from playground.engine.experiment import Experiment
from playground.lessons.lesson import PANELS
from playground.models import Randomised, all_models
from playground.ui.editor.draft import Draft
from playground.ui.editor.parts import CheckList, Fold
from playground.ui.editor.states import States
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, label


def _labels(knobs: list[Knob]) -> dict[str, str]:
    """Like settings, such as the widths of two kernels, are numbered."""
    total, seen = Counter(knob.param.label for knob in knobs), Counter[str]()
    labels = {}
    for knob in knobs:
        seen[name := knob.param.label] += 1
        labels[knob.path] = f"{tr(name)} {seen[name]}" if total[name] > 1 else tr(name)
    return labels


def model_settings(experiment: Experiment) -> dict[str, str]:
    model = experiment.model
    labels = _labels(model.knobs())
    # One that has no effect now may get it from another control.
    labels |= {
        name: tr(param.label) for name, param in model.params().items() if name not in labels
    }
    return labels | ({"seed": tr(model.reseed_title)} if isinstance(model, Randomised) else {})


def generator_settings(experiment: Experiment) -> dict[str, str]:
    recipe = experiment.data.recipe
    left_out = {"seed"} if experiment.task is Task.CLASSIFICATION else {"seed", "label_noise"}
    knobs = [knob for knob in recipe.knobs() if knob.path not in left_out] if recipe else []
    return _labels([knob for knob in knobs if isinstance(knob.param, Number)])


def settings_of(experiments: Iterable[Experiment]) -> dict[str, str]:
    """The labels of the single controls, by name."""
    labels: dict[str, str] = {}
    for experiment in experiments:
        labels |= model_settings(experiment) | generator_settings(experiment)
    return labels


def panel_labels() -> dict[str, str]:
    return {name: tr(title) for name, title in PANELS.items()}


def _label_of(name: str) -> str:
    owners: list[type[Settings]] = [*all_models(), Recipe]
    labels = (each.params()[name].label for each in owners if name in each.params())
    title = PANELS.get(name) or next(labels, name)
    return tr(title)


def with_named(options: dict[str, str], names: Iterable[str]) -> dict[str, str]:
    """Also those that the step names though its model lacks them, so that they can be unticked."""
    for name in [name for name in names if name not in options]:
        # "gamma" stands for "kernel.gamma", and takes over its box.
        options = {
            name if path.endswith(f".{name}") else path: text for path, text in options.items()
        }
        options.setdefault(name, _label_of(name))
    return options


class ControlsFold(Fold):
    def __init__(self, store: Store, draft: Draft, states: States) -> None:
        super().__init__(store, tr("Controls for students"))
        self._draft, self._states = draft, states
        self.everything = QCheckBox(tr("All the window's controls"))
        self.everything.clicked.connect(lambda on: self._choose(None if on else ()))
        self.settings = CheckList(tr_later("Offer {name}"), self._choose)
        self.panels = CheckList(tr_later("Offer the panel {name}"), self._choose)
        headings = label(tr("Single settings"), "heading"), label(tr("Panels"), "heading")
        self._lists = boxed(column(headings[0], self.settings, headings[1], self.panels))
        self.hold(self.everything, self._lists)
        draft.changed.connect(self._refresh)
        states.loaded.connect(self._refresh)

    def _choose(self, controls: tuple[str, ...] | None) -> None:
        self._draft.change_step(controls=controls)

    def _refresh(self) -> None:
        controls = self._draft.step.controls
        chosen = controls or ()
        self.everything.setChecked(controls is None)
        self._lists.setVisible(controls is not None)
        count = trn("{count} chosen", "{count} chosen", len(chosen))
        self.summary.setText(tr("all") if controls is None else count)
        single = (name for name in chosen if name not in PANELS)
        self.settings.offer(with_named(settings_of(self._states.known.values()), single), chosen)
        self.panels.offer(panel_labels(), chosen)
