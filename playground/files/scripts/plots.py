"""The part of a script that draws the result with matplotlib."""

import textwrap

from playground.core.data.columns import Column
from playground.core.messages import tr, tr_later
from playground.core.task import Task
from playground.engine.evaluate import Report
from playground.engine.photos import compresses
from playground.files.scripts.data import Part
from playground.files.scripts.refitting import Refit
from playground.files.scripts.writing import comment, literal

_NAMES = {
    "train": tr_later("Training"),
    "validation": tr_later("Validation"),
    "test": tr_later("Test"),
}
_TRAIN, _VALIDATION = 'edgecolors="black", lw=0.5', 's=45, marker="D", edgecolors="black"'
_CURVE = """left, right, bottom, top = ax.axis()
ax.autoscale(False)
xs = np.linspace(left, right, 500)
ax.plot(xs, model.predict(xs[:, None]), color="black", label={label}, zorder=4)"""
_BAND = """mean, std = model.predict(xs[:, None], return_std=True)
ax.fill_between(xs, mean - 1.96 * std, mean + 1.96 * std, alpha=0.2, lw=0, label={label})"""
_GRID = """left, right, bottom, top = ax.axis()
ax.autoscale(False)
xs, ys = np.meshgrid(np.linspace(left, right, 250), np.linspace(bottom, top, 250))
grid = np.column_stack([xs.ravel(), ys.ravel()])"""
_REGIONS = "ax.pcolormesh(xs, ys, colours(model.predict(grid).reshape(xs.shape), 0.2), zorder=0)"
_LEGEND = 'fig.legend(loc="outside right center")'
_CLASS_LEGEND = """handles, labels = ax.get_legend_handles_labels()
patches = [Patch(color=colours(c)) for c in range(len(classes))]
legend = fig.legend(handles + patches, labels + classes, loc="outside right center"{columns})
for symbol in legend.legend_handles[: len(handles)]:
    symbol.set_color("grey")"""
_CONFUSION = """counts = np.zeros((len(classes), len(classes)), int)
np.add.at(counts, (y_{part}, model.predict(X_{part})), 1)
fig.colorbar(ax.imshow(counts, cmap="Blues"), label={label})
ax.set_xticks(range(len(classes)), classes, rotation={rotation})
ax.set_yticks(range(len(classes)), classes)"""
_COUNTS = """for (row, column), count in np.ndenumerate(counts):
    ink = "white" if count > counts.max() / 2 else "black"
    ax.text(column, row, count, ha="center", va="center", color=ink, fontsize="small")"""
_PICTURES = """pixels = picture.reshape(-1, 3).astype(float)
redrawn = {quantized}.reshape(picture.shape)
for ax, image, label in zip(axes, [picture, redrawn], {labels}):
    ax.imshow(np.clip(image / 255, 0, 1))
    ax.set_title(label)
    ax.axis("off")"""
_MAP = """middle = X_train.mean(axis=0)
plane = np.linalg.eigh(np.cov(X_train.T))[1][:, [-1, -2]]"""


def plot_code(report: Report, parts: list[Part], refit: Refit, title: str, caption: str) -> str:
    experiment = report.experiment
    note = tr("names and titles are plain text, even with a $")
    lines = [f'plt.rcParams["text.parse_math"] = False  # {note}']
    if compresses(experiment):
        labels = literal([tr("Original"), tr("Redrawn")])
        lines.append('fig, axes = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")')
        lines.append(_PICTURES.format(quantized=refit.quantized, labels=labels))
    else:
        lines.append('fig, ax = plt.subplots(figsize=(8, 5), layout="constrained")')
        lines += _DRAW[experiment.task](_Plot(report, parts, refit))
    lines.append(f"fig.suptitle({literal(_wrapped(title, 75))})")
    if caption:
        lines.append(f'fig.supxlabel({literal(_wrapped(caption, 90))}, fontsize="medium")')
    return "\n".join([*lines, "plt.show()"])


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


class _Plot:
    """Each method that is named after a task gives the lines that draw on `ax`."""

    def __init__(self, report: Report, parts: list[Part], refit: Refit) -> None:
        data, task = report.experiment.data, report.experiment.task
        self.report, self.data, self.parts, self.outputs = report, data, parts, refit.outputs
        self.inputs = data.input_columns(task) if data.objects is None else ()
        self.has_band = refit.has_band
        self.target = data.target_column(task)

    def _points(self, across: str, up: str, colour: str = "") -> list[str]:
        """In these expressions, {X} and {y} stand for each part's."""
        lines = []
        for part in reversed(self.parts):
            many = len(part.rows) > 500
            style = {
                "train": "s=6" if many else _TRAIN,
                "validation": _VALIDATION,
                "test": 's=8, marker="x", lw=0.5' if many else 'marker="x"',
            }[part.name]
            plain = {"train": "C0", "validation": "C2", "test": "C1"}[part.name]
            given = ", ".join([across, up, colour or f'c="{plain}"'])
            given = given.format(X=f"X_{part.name}", y=f"y_{part.name}")
            label = literal(tr(_NAMES[part.name]))
            line = f"ax.scatter({given}, {style}, label={label})"
            broken = f"ax.scatter({given},\n           {style}, label={label})"
            lines.append(line if len(line) <= 100 else broken)
        return lines

    def _axes(self, across: str | Column, up: str | Column) -> list[str]:
        names = [literal(getattr(each, "name", each)) for each in (across, up)]
        dated = [f"ax.{a}axis_date()" for a, c in (("x", across), ("y", up)) if _is_dated(c)]
        return [f"ax.set(xlabel={names[0]}, ylabel={names[1]})", *dated]

    def _plane(self, colour: str = "") -> list[str]:
        return [*self._points("{X}[:, 0]", "{X}[:, 1]", colour), *self._axes(*self.inputs)]

    def _regions(self) -> list[str]:
        return [_GRID, _REGIONS] * self.report.experiment.model.has_regions

    def _legend(self) -> list[str]:
        return [_LEGEND] * (len(self.parts) > 1)

    def _contours(self, values: str, label: str) -> str:
        field = f"ax.contourf(xs, ys, {values}.reshape(xs.shape), 20, alpha=0.4, zorder=0)"
        return f"{_GRID}\nfield = {field}\nfig.colorbar(field, label={literal(label)})"

    def regression(self) -> list[str]:
        assert self.target is not None
        if len(self.inputs) == 1:
            points = self._points("{X}[:, 0]", "{y}")
            curve = _CURVE.format(label=literal(tr("Fit")))
            band = [_BAND.format(label=literal(tr("95 % of f")))] * self.has_band
            return [*points, *self._axes(self.inputs[0], self.target), curve, *band, _LEGEND]
        return [
            *self._points("{y}", "model.predict({X})"),
            'ax.axline((y_train.mean(), y_train.mean()), slope=1, color="black", lw=1)',
            *self._axes(self.target, Column(tr("Predicted"), dates=self.target.dates)),
            *self._legend(),
        ]

    def classification(self) -> list[str]:
        count = len(self.data.classes)
        if len(self.inputs) == 2:
            columns = f", ncols={count // 18 + 1}" if count >= 18 else ""
            legend = _CLASS_LEGEND.format(columns=columns)
            return [_colours(count), *self._plane("c=colours({y})"), *self._regions(), legend]
        part = self.parts[-1].name
        label = {
            "train": tr("Training rows"),
            "validation": tr("Validation rows"),
            "test": tr("Test rows"),
        }[part]
        rotation = 90 if count * max(map(len, self.data.classes)) > 45 else 0
        return [
            _CONFUSION.format(part=part, label=literal(label), rotation=rotation),
            *[_COUNTS] * (count <= 12),
            *self._axes(tr("Predicted class"), tr("True class")),
        ]

    def ranking(self) -> list[str]:
        if len(self.inputs) != 2:
            points = self._points("{y}", "model.predict({X})")
            return [*points, *self._axes(tr("Grade"), tr("Score")), *self._legend()]
        return [
            "grades = plt.Normalize(y_train.min(), y_train.max())",
            *self._plane("c={y}, norm=grades"),
            self._contours("model.predict(grid)", tr("Score")),
            f"fig.colorbar(plt.cm.ScalarMappable(grades), ax=ax, label={literal(tr('Grade'))})",
            *["ax.legend()"] * (len(self.parts) > 1),
        ]

    def clustering(self) -> list[str]:
        count = max(int(score.predictions.max()) for score in self.report.scores.values()) + 1
        colours = _colours(max(count, getattr(self.report.experiment.model, "k", 0)))
        if any(score.predictions.min() < 0 for score in self.report.scores.values()):
            colours += '.with_extremes(under="lightgrey")'  # for rows in no cluster
        colour = "c=colours(model.predict({X}))"
        if len(self.inputs) == 2:
            return [colours, *self._plane(colour), *self._regions(), *self._legend()]
        if len(self.inputs) < 2:
            return [
                "clusters, sizes = np.unique(model.predict(X_train), return_counts=True)",
                "ax.bar(clusters.astype(str), sizes)",
                *self._axes(tr("Cluster"), tr("Training rows")),
            ]
        return [
            colours,
            comment(tr("The rows are drawn on the plane in which they vary most.")),
            _MAP,
            *self._points("({X} - middle) @ plane[:, 0]", "({X} - middle) @ plane[:, 1]", colour),
            *self._axes(*_components()),
            *self._legend(),
        ]

    def projection(self) -> list[str]:
        first, second = _components()
        if len(self.inputs) == 2:
            field = self._contours(f"{self.outputs}(grid)[:, 0]", first)
            return [*self._plane(), field, *self._legend()]
        across, up = (f"{self.outputs}({{X}})[:, {axis}]" for axis in (0, 1))
        if self.report.scores["train"].predictions.shape[1] > 1:
            return [*self._points(across, up), *self._axes(first, second), *self._legend()]
        histogram = f"ax.hist({across.format(X='X_train')}, bins=30)"
        return [histogram, *self._axes(first, tr("Training rows"))]


def _is_dated(axis: str | Column) -> bool:
    return isinstance(axis, Column) and axis.dates


def _components() -> list[str]:
    return [tr("Principal component {number}", number=number) for number in (1, 2)]


def _colours(count: int) -> str:
    palette = '"tab10"' if count <= 10 else f'"turbo", {count}'
    return f"colours = plt.get_cmap({palette})"


_DRAW = {
    Task.REGRESSION: _Plot.regression,
    Task.CLASSIFICATION: _Plot.classification,
    Task.RANKING: _Plot.ranking,
    Task.CLUSTERING: _Plot.clustering,
    Task.PROJECTION: _Plot.projection,
}
