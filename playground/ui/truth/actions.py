"""The commands about the truth, which the menus and the panels share."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence

from playground.core.data.generators import OWN_TRUTHS
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.engine import edits
from playground.engine.experiment import Experiment
from playground.ui.keys import with_key
from playground.ui.state.store import Store
from playground.ui.truth.tools import PAINT, SKETCH, TRUTH_TOOLS, with_first_noise
from playground.ui.widgets.basic import keep_icon, tip

# For each task, the way into a truth of one's own: its title, and a line about it.
INVITATIONS = {
    Task.REGRESSION: (
        tr_later("Sketch a curve"),
        tr_later("Draw or type the truth, and get points from it."),
    ),
    Task.CLASSIFICATION: (
        tr_later("Paint classes"),
        tr_later("Paint the truth, and get points from it."),
    ),
    Task.CLUSTERING: (
        tr_later("Paint clusters"),
        tr_later("Paint where the points come from."),
    ),
}


def invitation(task: Task) -> tuple[str, str]:
    title, line = INVITATIONS.get(task, INVITATIONS[Task.CLUSTERING])
    return tr(title), tr(line)


def has_own_truth(experiment: Experiment) -> bool:
    """Whether the points come from a truth that the user drew or typed, or is about to."""
    recipe = experiment.data.recipe
    return recipe is not None and recipe.name in OWN_TRUTHS


def has_empty_truth(experiment: Experiment) -> bool:
    recipe = experiment.data.recipe
    return recipe is not None and recipe.is_empty


def holds_truth_tool(store: Store) -> bool:
    return any(tool.name == store.brush.tool for tool in TRUTH_TOOLS)


class TruthActions(QObject):
    typing_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._origin = store.experiment.origin
        self.another = QAction(tr("Another sample"), self, shortcut=QKeySequence("A"))
        self.another.setIconText(with_key(tr("Another sample"), "A"))
        self.another.setToolTip(
            tip(
                tr(
                    "New points from the same truth. Hold {key} to see how far the fit moves.",
                    key="A",
                )
            )
        )
        keep_icon(self.another, "dice-multiple-outline", store)
        # The tools have the keys, so the menu only names them.
        self._sketch = self._action(tr("Sketch the true curve"), self.take_tool, SKETCH.key)
        self._type = self._action(tr("Type the true curve…"), self._ask_for_typing)
        self._paint = self._action(tr("Paint the truth"), self.take_tool, PAINT.key)
        self.commands = [self._sketch, self._type, self._paint, self.another]
        store.adjusted.connect(self._refresh)
        store.focus_changed.connect(self._drop_hidden_tool)
        self._refresh()

    @classmethod
    def of(cls, store: Store) -> "TruthActions":
        return store.findChild(cls) or cls(store)

    def _action(self, title: str, act: Callable[[], object], key: str = "") -> QAction:
        action = QAction(f"{title}\t{key}".strip(), self)
        action.triggered.connect(lambda: act())
        return action

    def start(self, task: Task) -> None:
        """A new piece of work, with nothing drawn yet."""
        self._store.apply(lambda now: with_first_noise(edits.load_own_truth(now, task)))
        self._store.set_brush(label=0, test=False)
        self.take_tool()

    def take_tool(self) -> None:
        """Chooses the tool that draws this task's truth."""
        store = self._store
        store.set_brush(tool=(SKETCH if SKETCH.applies(store.experiment) else PAINT).name)

    def _drop_hidden_tool(self) -> None:
        """A step with no button for the tool could not put it down."""
        if holds_truth_tool(self._store) and not self._store.offers("data", "truth"):
            self._store.set_brush(tool="point")

    def _ask_for_typing(self) -> None:
        self.take_tool()
        self.typing_wanted.emit()

    def _refresh(self) -> None:
        store, experiment = self._store, self._store.experiment
        self.another.setEnabled(
            experiment.data.recipe is not None and not has_empty_truth(experiment)
        )
        self._sketch.setEnabled(SKETCH.applies(experiment))
        self._type.setEnabled(SKETCH.applies(experiment) and store.offers("data", "truth"))
        self._paint.setEnabled(PAINT.applies(experiment))
        if experiment.origin != self._origin:
            self._origin = experiment.origin
            if has_empty_truth(experiment):
                self.take_tool()
            elif holds_truth_tool(store) and not has_own_truth(experiment):
                store.set_brush(tool="point")
