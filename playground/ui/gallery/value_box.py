"""The target that a new string, tree or graph is added with."""

from PySide6.QtWidgets import QLineEdit

from playground.core.data.names import shown_column
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import quoted
from playground.engine.edits import point_edits
from playground.engine.experiment import Experiment
from playground.ui.editing.cells import read_number


class ValueBox(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Its true value"))
        self.setToolTip(tr("The true value to add it with"))
        self.setFixedWidth(96)

    def follow(self, experiment: Experiment) -> None:
        column = experiment.data.target_column(experiment.task)
        self.setVisible(column is not None)
        self.setPlaceholderText(shown_column(experiment.data, column.name) if column else "")

    def filled_in(self, experiment: Experiment) -> Experiment:
        """With this value for the newest object, if the task predicts one."""
        if (column := experiment.data.target_column(experiment.task)) is None:
            return experiment
        if not self.text().strip():
            name = quoted(shown_column(experiment.data, column.name))
            text = tr("To add it, type its true {name} beside it.", name=name)
            raise PlaygroundError(text)
        return point_edits.set_values(
            experiment, experiment.data.ids[-1:], read_number(self.text())
        )
