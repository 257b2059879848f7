"""The sheet of shortcuts, and the About box."""

from collections.abc import Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QMenuBar

from playground.core.marks import Detail, Note, Table
from playground.core.messages import tr
from playground.core.task import TABS
from playground.files.samples import SAMPLES
from playground.ui.canvas.strokes import key_name
from playground.ui.canvas.tools import TOOLS
from playground.ui.dialogs.sizing import resize_for_text
from playground.ui.keys import key_text
from playground.ui.state.store import Store
from playground.ui.widgets.basic import boxed, column, push_button, row
from playground.ui.widgets.details_view import DetailsView

_ARROWS = "← ↑ ↓ →"


def _keys(*keys: str | QKeySequence) -> str:
    return "   ".join(map(key_text, keys))


def _keyed(menu: QMenu | QMenuBar) -> Iterator[QAction]:
    for action in menu.actions():
        if isinstance(inner := action.menu(), QMenu):
            yield from _keyed(inner)
        elif not action.shortcut().isEmpty():
            yield action


def shortcuts(window: QMainWindow) -> list[Detail]:
    """Those of the menus are read from the menus."""
    tasks = enumerate(TABS, start=1)
    groups = {
        tr("Anywhere"): [
            *((task.label, _keys(f"Ctrl+{index}")) for index, task in tasks),
            (tr("Back to the canvas; stop presenting"), _keys("Esc")),
            (tr("Next or previous control"), _keys("Tab", "Shift+Tab")),
            (tr("Move a slider or a chart's cursor"), _ARROWS),
        ],
        tr("Tools"): [
            *((tr(tool.title), _keys(tool.key)) for tool in TOOLS.values() if tool.key),
            (tr("Draw with a class"), "1 … 9   0"),
            (tr("Draw test points, or stop"), _keys("T")),
            (tr("Draw training points"), _keys("R")),
        ],
        tr("On the canvas"): [
            (tr("Move the cursor"), _ARROWS),
            (tr("Move it finely"), f"{key_name('Shift')} {_ARROWS}"),
            (tr("Pan the view"), f"{key_name('Ctrl')} {_ARROWS}"),
            (tr("Use the tool; pick up or put down"), _keys("Enter")),
            (tr("Remove the point at the cursor"), _keys("Del")),
            (tr("Next or previous point"), _keys("N", "Shift+N")),
        ],
        tr("With the lasso"): [
            (tr("Select every point"), _keys("Ctrl+A")),
            (tr("Move the group"), _ARROWS),
            (tr("Give it another class"), "1 … 9   0"),
            (tr("Make it test or training points"), _keys("T", "R")),
            (tr("Delete it"), _keys("Del")),
        ],
        tr("Player"): [
            (tr("Play or pause"), _keys("Space")),
            (tr("Step back or forward"), _keys(",", ".")),
            (tr("To the start or the end"), _keys("Home", "End")),
        ],
    }
    for heading in window.menuBar().actions():
        if isinstance(menu := heading.menu(), QMenu):
            groups[heading.iconText()] = [
                (each.text().replace("&", "").rstrip("…"), _keys(each.shortcut()))
                for each in _keyed(menu)
            ]
    return [Table((title, ""), tuple(rows), emphasis=1) for title, rows in groups.items() if rows]


def about() -> list[Detail]:
    from importlib.metadata import version  # slow to load

    number = version("ml-playground")
    return [
        Note(tr("ML Playground {version}: place points, and watch a model learn.", version=number)),
        Note(
            tr("Free software under the MIT licence. It uses Qt through PySide6, under the LGPL.")
        ),
        Note(tr("The sample data keep their own terms:")),
        *(Note(tr("{data}: {credit}.", data=tr(s.title), credit=tr(s.credit))) for s in SAMPLES),
    ]


def show_page(window: QMainWindow, store: Store, title: str, details: list[Detail]) -> None:
    dialog, view = QDialog(window), DetailsView(store, title, grows=False)
    dialog.setWindowTitle(title)
    card = boxed(column(view, margin=10), "card")
    dialog.setLayout(column(card, row(None, push_button(tr("Close"), dialog.close)), margin=14))
    dialog.finished.connect(dialog.deleteLater)
    tables = any(isinstance(detail, Table) for detail in details)
    resize_for_text(dialog, 65 if tables else 35, 55)
    view.show_details(details)
    dialog.show()
    spare = view.height() - view.page.minimumHeight() - view.fontInfo().pixelSize()
    dialog.resize(dialog.width(), dialog.height() - max(spare, 0))
