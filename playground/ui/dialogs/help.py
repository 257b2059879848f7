"""The sheet of shortcuts, and the About box."""

from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu

from playground.core.marks import Detail, Note, Table
from playground.files.samples import SAMPLES
from playground.ui.canvas.tools import TOOLS
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, push_button, row
from playground.ui.widgets.details_view import DetailsView

_CANVAS_KEYS = (
    ("Move the cursor (with Shift: finely)", "Arrows"),
    ("Use the tool; pick a point up, or put it down", "Enter"),
    ("Remove the point at the cursor", "Delete"),
    ("Go to the next point, or the one before", "N, Shift+N"),
    ("Pan", "Ctrl+Arrows"),
    ("Draw with a class", "1 … 9, 0"),
    ("Draw training points, or test points", "R, T"),
)
_OTHER_KEYS = (
    ("Play or pause", "Space"),
    ("Step back, or forward", ", ."),
    ("To the start, or to the end", "Home, End"),
    ("Choose the task", "Ctrl+1 … Ctrl+4"),
    ("Hide or reveal the test error", "Ctrl+T"),
    ("Go from control to control", "Tab, Shift+Tab"),
    ("Move a slider, a chart's cursor or the feature space", "Arrows"),
)


def shortcuts(window: QMainWindow) -> list[Detail]:
    tools = tuple((f"{tool.title} tool", tool.key) for tool in TOOLS.values())
    tables = [
        Table(("On the canvas", ""), _CANVAS_KEYS + tools),
        Table(("Anywhere", ""), _OTHER_KEYS),
    ]
    for menu in window.menuBar().findChildren(QMenu):
        keyed = [action for action in menu.actions() if not action.shortcut().isEmpty()]
        native = QKeySequence.SequenceFormat.NativeText
        rows = tuple(
            (action.text().replace("&", ""), action.shortcut().toString(native)) for action in keyed
        )
        tables += [Table((menu.title().replace("&", ""), ""), rows)] if rows else []
    return [detail for table in tables for detail in (table, Note(" "))]


def about() -> list[Detail]:
    return [
        Note(f"ML Playground {version('ml-playground')}: place points, and watch a model learn."),
        Note("Free software under the MIT licence. It uses Qt through PySide6, under the LGPL."),
        Note("The sample data keep their own terms:"),
        *(Note(f"{sample.title}: {sample.credit}.") for sample in SAMPLES),
    ]


def show_page(window: QMainWindow, store: Store, title: str, details: list[Detail]) -> None:
    dialog, page = QDialog(window), DetailsView(store, title)
    page.show_details(details)
    dialog.setWindowTitle(title)
    card = boxed(column(page, margin=10), "card")
    dialog.setLayout(column(card, row(None, push_button("Close", dialog.close)), margin=14))
    dialog.finished.connect(dialog.deleteLater)
    dialog.resize(round(560 * store.look.scale), round(0.75 * window.height()))
    dialog.show()
