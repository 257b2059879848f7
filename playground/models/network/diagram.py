"""The network as a picture: a column for each layer, a tile for each unit, and the loss below."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playground.core.arrays import Floats, Ints, grid_nodes
from playground.core.marks import (
    Axis,
    Box,
    Boxes,
    Curve,
    Dots,
    Field,
    Figure,
    Label,
    Mark,
    View,
    joined,
    outline,
)
from playground.core.messages import tr, tr_later, trn
from playground.core.styles import DotStyle, FieldStyle, LineStyle, MarkStyle
from playground.core.text import number, shortened
from playground.models.contract import Problem
from playground.models.diagram import Diagram, Highlight
from playground.models.network.fit import ClassesFit, CurveFit, NetworkFit
from playground.models.posteriors import softmax

_MOST_UNITS = 12  # that are drawn in a column
_SAMPLES, _BINS, _MOST_ROWS = 80, 12, 1000
_TOP, _BOTTOM = 0.925, 0.155  # of the columns, in a picture that is the unit square
_LOSS: Box = (0.46, 0.97, 0.02, 0.12)
_THICKNESSES, _HEAVY = 6, 4.0  # a weight of this size or more gets the thickest line
_FLAT = 0.02  # a unit whose values lie this close together gives next to a constant
_LIMITS = {"tanh": (-1, 1), "sigmoid": (0, 1), "relu": (0,), "linear": ()}
_ALONG = np.linspace(0, 1, 13)


def _signed(strength: float) -> FieldStyle:
    return FieldStyle((("negative", strength), ("paper", strength), ("positive", strength)), True)


def _grey(strength: float) -> FieldStyle:
    return FieldStyle((("muted", 0.0), ("muted", strength)), True)


# On the canvas they are paler, so that the points stand out.
CANVAS_STYLES = {
    "cover": MarkStyle(field=FieldStyle((("paper", 1.0), ("paper", 1.0)))),
    "response": MarkStyle(
        tr_later("Response"), field=_signed(0.45), line=LineStyle("positive", 3.0)
    ),
    "probability": MarkStyle(tr_later("Output"), field=_grey(0.5)),
}
_STYLES = {
    "response": MarkStyle(field=_signed(0.85), line=LineStyle("ink", 1.5)),
    "probability": MarkStyle(field=_grey(1.0)),
    "positive": MarkStyle(line=LineStyle("positive", 1.0, 0.6)),
    "negative": MarkStyle(line=LineStyle("negative", 1.0, 0.6)),
    "lit-positive": MarkStyle(line=LineStyle("positive", 1.6)),
    "lit-negative": MarkStyle(line=LineStyle("negative", 1.6)),
    "tile": MarkStyle(line=LineStyle("muted", 1.0)),
    "count": MarkStyle(line=LineStyle("muted", 1.0, 0.8)),
    "trace": MarkStyle(line=LineStyle("ink", 1.5)),
    "ahead": MarkStyle(line=LineStyle("muted", 1.0, 0.4)),
    "spot": MarkStyle(dots=DotStyle("ink", 6, shape="circle")),
}


@dataclass(frozen=True, eq=False)
class Unit:
    box: Box
    text: str
    large: tuple[Mark, ...]  # its response, for the canvas
    wires: Ints  # the indices of the weights into it and out of it


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkDiagram(Diagram):
    units: list[Unit]
    wires: Floats  # weights × points × 2
    weights: Floats
    view: View | None

    def at(self, x: float, y: float) -> Highlight:
        for unit in self.units:
            left, right, bottom, top = unit.box
            if left <= x <= right and bottom <= y <= top:
                lines = _lines(self.wires[unit.wires], self.weights[unit.wires], "lit-")
                return Highlight([*lines, Curve("part", outline(unit.box))], unit.large, unit.text)
        # Every wire runs from left to right, so it has one height here.
        passing = np.flatnonzero((self.wires[:, 0, 0] < x) & (x < self.wires[:, -1, 0]))
        gaps = [abs(np.interp(x, *wire.T) - y) for wire in self.wires[passing]]
        if min(gaps, default=1) > 0.015:
            return Highlight()
        one = passing[[np.argmin(gaps)]]
        text = tr("This weight is {weight}.", weight=number(self.weights[one[0]], 3))
        return Highlight([Curve("trace", self.wires[one[0]], weight=2)], text=text)

    def following(self, point: Floats) -> Highlight:
        """The same place in each tile."""
        if self.view is None:
            return Highlight()
        low, high = np.reshape(self.view.box, (2, 2))[: len(point)].T
        share = (point - low) / (high - low)
        if not np.all((share >= 0) & (share <= 1)):
            return Highlight()
        if len(share) == 2:
            return Highlight([Dots("spot", np.vstack([_into(u.box, *share) for u in self.units]))])
        cuts = [_into(unit.box, share[[0, 0]], np.array([0, 1])) for unit in self.units]
        return Highlight([Curve("tile", joined(np.array(cuts)))])


def _into(box: Box, across: Floats, up: Floats) -> Floats:
    """Places in a box, from shares of its width and height."""
    left, right, bottom, top = box
    return np.column_stack([left + across * (right - left), bottom + up * (top - bottom)])


def _lines(wires: Floats, weights: Floats, prefix: str = "") -> list[Mark]:
    """One mark for each sign and thickness, since a mark for each weight would be slow."""
    levels = np.ceil(np.minimum(np.abs(weights) / _HEAVY, 1) ** 0.75 * _THICKNESSES)
    return [
        Curve(
            prefix + role, joined(wires[chosen]), weight=0.25 + 3.2 * (level / _THICKNESSES) ** 1.8
        )
        for level in range(1, _THICKNESSES + 1)
        for role, signed in (("positive", weights > 0), ("negative", weights < 0))
        if (chosen := signed & (levels == level)).any()
    ]


def _tiles(counts: list[int]) -> list[list[Box]]:
    """Inputs and outputs leave room for their names."""
    height = _TOP - _BOTTOM
    columns = []
    half_width = min(0.065, 0.23 / len(counts))
    for k, count in enumerate(counts):
        x = 0.095 + 0.81 * k / (len(counts) - 1)
        named = k in (0, len(counts) - 1)
        pitch = min(height / count, 0.24 if named else 0.16)
        half = min((0.28 if named else 0.43) * pitch, 0.058)
        ys = (_TOP + _BOTTOM) / 2 + pitch * ((count - 1) / 2 - np.arange(count))
        columns.append([(x - half_width, x + half_width, y - half, y + half) for y in ys.tolist()])
    return columns


def _wires(sources: list[Box], targets: list[Box]) -> Floats:
    """Targets × sources × points × 2."""
    starts, ends = (np.array(boxes)[:, 2:].mean(axis=1) for boxes in (sources, targets))
    bend = _ALONG**2 * (3 - 2 * _ALONG)
    ys = starts[:, None] + (ends[:, None] - starts)[..., None] * bend
    xs = sources[0][1] + _ALONG * (targets[0][0] - sources[0][1])
    return np.stack(np.broadcast_arrays(xs, ys), axis=-1)


def _picture(values: Floats, role: str, box: Box, view: View | None) -> Mark:
    """A unit's values over the plane or along the line, or else their histogram."""
    size = float(np.abs(values).max())
    shares = values if role == "probability" else 0.5 + values / (2 * max(size, 1))
    if view is None:
        counts = np.histogram(shares, _BINS, (0, 1))[0]
        across = np.repeat(np.linspace(0, 1, _BINS + 1), 2)[1:-1]
        up = np.outer(counts / counts.max(), [0, 0.9]).ravel()
        return Boxes("count", _into(box, across, up))
    if len(values) == view.width:
        return Curve(role, _into(box, np.linspace(0, 1, len(values)), 0.08 + 0.84 * shares))
    return Field(role, shares.reshape(view.height, view.width), box)


def _loss_marks(fit: NetworkFit) -> list[Mark]:
    shown = np.union1d(np.linspace(0, len(fit.losses) - 1, 150).astype(int), fit.epoch)
    xy = _into(_LOSS, shown / shown[-1], fit.losses[shown] / (fit.losses.max() or 1))
    past = xy[shown <= fit.epoch]
    text = tr("Loss {loss}", loss=number(fit.losses[fit.epoch], 3))
    label = Label("value", np.array([_LOSS[0] - 0.04, 0.07]), text, (1, 0.5))
    floor = Curve("ahead", outline(_LOSS)[[3, 0, 1]])
    return [floor, Curve("ahead", xy), Curve("trace", past), Dots("spot", past[-1:]), label]


def _heading(k: int, sizes: list[int]) -> str:
    if sizes[k] > _MOST_UNITS:
        return tr("{shown} of {count:,}", shown=_MOST_UNITS, count=sizes[k])
    if k == 0:
        return trn("Input", "Inputs", sizes[k])
    if k == len(sizes) - 1:
        return trn("Output", "Outputs", sizes[k])
    crowded = len(sizes) > 4
    return str(sizes[k]) if crowded else trn("{count} unit", "{count} units", sizes[k])


def _saturated(activation: str, values: Floats) -> float | None:
    """The limit of the activation that the unit never leaves, if there is one."""
    return next((at for at in _LIMITS[activation] if np.abs(values - at).max() < _FLAT), None)


def _about(fit: NetworkFit, activation: str, k: int, j: int, name: str, values: Floats) -> str:
    span = {"low": number(values.min(), 2), "high": number(values.max(), 2)}
    if k == 0:
        return tr("The input {name}, scaled: from {low} to {high}.", name=name, **span)
    if k < len(fit.layers):
        if (limit := _saturated(activation, values)) is not None:
            text = tr_later(
                "Layer {layer}, unit {unit} is saturated: stuck near {limit}, it hardly learns."
            )
            return tr(text, layer=k, unit=j + 1, limit=number(limit))
        return tr(
            "Layer {layer}, unit {unit}: from {low} to {high}. Its bias is {bias}.",
            layer=k,
            unit=j + 1,
            bias=number(fit.layers[k - 1][1][j, 0], 3),
            **span,
        )
    if isinstance(fit, ClassesFit):
        return tr("The probability of “{name}”: from {low} to {high}.", name=name, **span)
    return tr("The output, which is scaled back to give the fit.")


def _responses(fit: NetworkFit, problem: Problem, view: View | None) -> list[Floats]:
    if view is None:
        inputs = problem.inputs[:: 1 + len(problem) // _MOST_ROWS]
    else:
        inputs = view.xs[:, None] if isinstance(fit, CurveFit) else grid_nodes(view.xs, view.ys)
    *responses, a = fit.responses(inputs)
    return [*responses, softmax(a) if isinstance(fit, ClassesFit) else a]


def network_diagram(
    fit: NetworkFit, activation: str, problem: Problem, view: View | None
) -> NetworkDiagram:
    classes = fit.classes.tolist() if isinstance(fit, ClassesFit) else []
    if view is not None and classes:
        view = view.at_most(_SAMPLES**2)
    responses, last = _responses(fit, problem, view), len(fit.layers)
    sizes = [len(layer) for layer in responses]
    columns = _tiles([min(size, _MOST_UNITS) for size in sizes])
    names = {0: problem.input_names, last: [problem.classes[c] for c in classes] or ["y"]}

    bundles = [_wires(*pair) for pair in pairwise(columns)]
    wires = np.concatenate([bundle.reshape(-1, len(_ALONG), 2) for bundle in bundles])
    drawn = [w[:_MOST_UNITS, :_MOST_UNITS] for w, _ in fit.layers]
    weights = np.concatenate([w.ravel() for w in drawn])
    # For each wire: the layer that it leads to, the unit there, and the unit that it comes from.
    layer, to, source = np.array(
        [(k, *ends) for k, w in enumerate(drawn, start=1) for ends in np.ndindex(w.shape)]
    ).T

    marks, units = _lines(wires, weights), []
    for k, boxes in enumerate(columns):
        x, room = (boxes[0][0] + boxes[0][1]) / 2, min(0.19, 0.8 / last)
        role = "probability" if classes and k == last else "response"
        marks.append(
            Label("aside", np.array([x, 0.965]), _heading(k, sizes), room=(room, 0.06), size=1)
        )
        for j, (box, values) in enumerate(zip(boxes, responses[k], strict=False)):
            name = names[k][j] if k in names else ""
            marks.append(_picture(values, role, box, view))
            if role == "probability":
                marks.append(Curve("tile", outline(box), classes[j], 2.2))
            if name:
                under = room, 0.75 * (box[3] - box[2])
                text = shortened(name, 12)
                marks.append(Label("value", np.array([x, box[2]]), text, (0.5, 0), under, 1))
            large: tuple[Mark, ...] = ()
            if view is not None and (classes or k < last):
                cover = [Field("cover", np.ones((1, 1)), view.box)] if classes else []
                large = *cover, _picture(values, role, view.box, view)
            own = ((layer == k) & (to == j)) | ((layer == k + 1) & (source == j))
            units.append(
                Unit(box, _about(fit, activation, k, j, name, values), large, np.flatnonzero(own))
            )
    plain = [box for boxes in (columns[:-1] if classes else columns) for box in boxes]
    marks += [Curve("tile", joined(np.array([outline(box) for box in plain]))), *_loss_marks(fit)]

    side = Axis("", 0, 1)
    if view is not None and not classes:
        note = tr(
            "Purple weights are positive, and green negative. Point at a unit to see its shape."
        )
    elif view is None:
        note = tr("Purple weights are positive, and green negative. A tile is a unit's histogram.")
    else:
        note = tr("Purple is positive, and green negative. Point at a unit to see it large.")
    return NetworkDiagram(
        Figure(side, side, tuple(marks), grid=False, framed=False, styles=_STYLES),
        note,
        {"layer": layer, "unit": to + 1, "from": source + 1, "weight": weights},
        units=units,
        wires=wires,
        weights=weights,
        view=view,
    )
