"""What a step leaves out, besides the canvas's layers: it is not yet taught, or gives an answer.

A step's `hide` takes "scores", "validation", "advice" (hints and remedies under the stage), "note"
(the words under a chart), "formulas", "gallery", "canvas" (beside a chart on the stage), "adding"
(of points, by a click), "player", "figure" (a chart's), and "chart.ROLE" for one of a chart's
lines with its legend entry.
"""

from dataclasses import replace

from playground.core.marks import Detail, Table
from playground.engine.charts import Plot
from playground.ui.state.store import Store


def withholds(store: Store, part: str) -> bool:
    return store.in_lesson and part in store.experiment.display.hidden


def offered_details(store: Store, details: tuple[Detail, ...]) -> tuple[Detail, ...]:
    """Of the model's insides. Without its formulas, it has its tables."""
    if withholds(store, "formulas"):
        return tuple(detail for detail in details if isinstance(detail, Table))
    return details


def offered_plot(store: Store, plot: Plot) -> Plot:
    if not store.in_lesson:
        return plot
    if store.in_challenge:
        plot = plot.without_shortcuts()
    if withholds(store, "note") and (plot.figure or plot.details):  # or it says why there is none
        plot = replace(plot, note="")
    if plot.figure and withholds(store, "figure"):  # its buttons and its marks on the canvas stay
        return replace(plot, figure=None, details=())
    if (figure := plot.figure) is None:
        return plot
    marks = tuple(mark for mark in figure.marks if not withholds(store, f"chart.{mark.role}"))
    legend = tuple(key for key in figure.legend if not withholds(store, f"chart.{key.role}"))
    details = () if withholds(store, "formulas") else plot.details
    return replace(plot, figure=replace(figure, marks=marks, legend=legend), details=details)
