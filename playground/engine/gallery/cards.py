"""The things behind the points of a map: pictures, strings, trees, graphs and rows of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.core.arrays import Array, Floats, Ints, stable_order
from playground.core.data.dataset import Dataset, Role
from playground.core.data.names import shown_classes, shown_columns
from playground.core.marks import Dots, Mark
from playground.core.messages import tr, trn
from playground.core.structures.objects import Object
from playground.core.task import Task
from playground.core.text import listed_numbers, number, quoted
from playground.core.variables import variables
from playground.engine.evaluate import Report
from playground.engine.experiment import Experiment
from playground.engine.gallery.pair import pair_ids, picks_pair
from playground.engine.scene.canvas import visible
from playground.engine.scene.hover import links
from playground.engine.scene.maps import Map, measuring_kernel
from playground.engine.scene.points import shows_classes
from playground.engine.scene.verdict import Verdict, in_order, outcome_text, verdict_of
from playground.engine.training import FitAtStep, learn
from playground.engine.validation.metrics import judged_on
from playground.engine.validation.sampling import drawn
from playground.kernels.overlap import shared
from playground.models import Projection
from playground.models.knn.fit import VoteFit

NEIGHBOURS = 7
_MOST_CARDS, _MOST_VALUES = 600, 12
_AMONG_MANY = 0.55  # the size of a point on a crowded map
_COMPONENTS = 1, 2, 5, 10, 20, 50


@dataclass(frozen=True, eq=False)
class Card:
    thing: Object | Floats  # an array is a picture, from 0 to 1, with its top row first
    caption: str = ""
    id: int | None = None  # of its row, if it has one
    group: int = -1
    emphasis: Floats | None = None  # for each character or node, from 0 to 1
    leading: bool = False  # whether the other cards are about this one
    marked: bool = False  # whether it is one of the pair that a chart is about


@dataclass(frozen=True, eq=False)
class Gallery:
    text: str = ""
    cards: Sequence[Card] = ()
    marks: Sequence[Mark] = ()  # on the map
    verdict: Verdict | None = None  # on the first card


def image_of(data: Dataset, pixels: Floats) -> Floats:
    """From 0 to 1, with its top row first."""
    low, high = data.brightness
    return np.clip((pixels - low) / (high - low), 0, 1).reshape(data.image_shape or -1)


def _thing(data: Dataset, task: Task, item: Array) -> Object | Floats:
    """`item` is one input."""
    if data.objects is not None:
        return item
    if data.shows_images and len(item) == len(data.used):
        return image_of(data, item)
    shown = variables(*(shown_columns(data, c) for c in (data.input_columns(task), data.columns)))
    pairs = [f"{each.name} {each.brief(item)}" for each in shown[:_MOST_VALUES]]
    return listed_numbers(pairs + ["…"] * (len(shown) > _MOST_VALUES))


def _card(report: Report, row: int) -> Card:
    data, task = report.experiment.data, report.experiment.task
    card = Card(_thing(data, task, data.inputs(task)[row]), id=int(data.ids[row]))
    if task.numeric:
        return replace(card, caption=outcome_text(report, row))
    label = int(data.labels[row])
    if label >= 0 and (shows_classes(report.experiment) or data.labels.any()):
        group = label if shows_classes(report.experiment) else -1
        return replace(card, caption=shown_classes(data)[label], group=group)
    return card


def _cards(report: Report, rows: Ints) -> list[Card]:
    return [_card(report, row) for row in rows[:_MOST_CARDS].tolist()]


def _made_up(report: Report, item: Floats, caption: str, group: int = -1) -> Card:
    return Card(_thing(report.experiment.data, report.experiment.task, item), caption, group=group)


@np.errstate(all="ignore")
def gallery_of(report: Report, map_: Map, query: Array | None = None) -> Gallery:
    """What is most worth showing now. `query` holds one input that is not in the data."""
    experiment = report.experiment
    data, display = experiment.data, experiment.display
    if query is not None:
        return _about(report, map_, query, None)
    if picks_pair(experiment) and len(pair := pair_ids(experiment)) == 2:
        return _with_pair_marked(report, map_, data.ids.searchsorted(pair))
    usable = data.ids[data.usable(experiment.task)]
    rows = [int(data.ids.searchsorted(id_)) for id_ in display.selected if id_ in usable]
    if len(rows) == 2:
        return _overlap(report, map_, *rows)
    if rows:
        return _about(report, map_, data.inputs(experiment.task)[rows[:1]], rows[0])
    if report.trained is not None and display.cell and experiment.task is Task.CLASSIFICATION:
        return _cell(report, map_, *display.cell)
    if report.trained is not None and (centres := report.trained.handles()) is not None:
        return _centres(report, centres)
    sample = _shuffled(experiment)
    if report.trained is not None and experiment.task is Task.PROJECTION and data.shows_images:
        return _about(report, map_, data.points[sample[:1]], int(sample[0]))
    text = tr("Click one, here or on the map, to see its nearest neighbours.")
    if report.trained is not None and experiment.task.numeric:
        ordered, text = in_order(report, sample)
        return Gallery(text, _cards(report, ordered))
    return Gallery(text if len(sample) else "", _cards(report, sample))


def before_the_fit(report: Report, most: int = 100) -> Gallery:
    """The first examples, which need neither a fit nor a map."""
    return Gallery("", _cards(report, _shuffled(report.experiment)[:most]))


def _shuffled(experiment: Experiment) -> Ints:
    shown = np.flatnonzero(visible(experiment))
    return shown[stable_order(experiment.data.ids[shown], 0)]


def _with_pair_marked(report: Report, map_: Map, pair: Ints) -> Gallery:
    """The list holds still, so that the second click hits what it was aimed at."""
    both = _overlap(report, map_, *pair.tolist())
    marked = {
        card.id: replace(card, caption=f"{name}: {card.caption}", leading=False, marked=True)
        for name, card in zip("xz", both.cards, strict=True)
    }
    data, rows = report.experiment.data, _shuffled(report.experiment)
    # Training rows lead, because the pair starts as the first two of them.
    rows = rows[np.argsort(data.roles[rows] != Role.TRAIN, kind="stable")]
    cards = [marked.get(card.id, card) for card in _cards(report, rows)]
    text = (
        tr("Click two, for x and z.") if data.objects is None else f"{tr('Click two.')} {both.text}"
    )
    return Gallery(text, cards, _left_off(report, map_, pair))


def _cell(report: Report, map_: Map, true: int, predicted: int) -> Gallery:
    data, score = report.experiment.data, report.scores[judged_on(report)]
    rows = score.rows[(data.labels[score.rows] == true) & (score.predictions == predicted)]
    values = {"count": len(rows), "true": quoted(shown_classes(data)[true])}
    if true == predicted:
        text = tr("{count:,} of class {true}, rightly predicted.", **values)
    else:
        taken = quoted(shown_classes(data)[predicted])
        text = tr("{count:,} of class {true}, taken for {taken}.", taken=taken, **values)
    return Gallery(text, _cards(report, rows), _left_off(report, map_, rows, "lit"))


def _left_off(report: Report, map_: Map, rows: Ints, ring: str = "") -> list[Mark]:
    """Points for those of these rows that the map of a very large set leaves out."""
    experiment, data = report.experiment, report.experiment.data
    rows = rows[~drawn(data)[rows]][:_MOST_CARDS]
    xy, sizes = map_.of_ids(data.ids[rows]), np.full(len(rows), _AMONG_MANY)
    groups = data.labels[rows] if shows_classes(experiment) else np.full(len(rows), -1)
    trains = data.roles[rows] == Role.TRAIN
    marks: list[Mark] = [Dots(ring, xy, sizes=sizes)] if ring and len(rows) else []
    for role, which in (("train", trains), ("test", ~trains)):
        if which.any():
            marks.append(Dots(role, xy[which], groups[which], sizes[which]))
    return marks


def _centres(report: Report, centres: Floats) -> Gallery:
    """The centres, then examples, each beside the centre that stands for it."""
    score, ids = report.scores["train"], report.experiment.data.ids
    own = [_made_up(report, centre, f"μ{z + 1}", z) for z, centre in enumerate(centres)]
    cards = [replace(card, leading=True) for card in own]
    for index in stable_order(ids[score.rows], 0)[: _MOST_CARDS // 2].tolist():
        centre = own[score.predictions[index]]
        cards += [_card(report, score.rows[index]), centre]
    kept, whole = centres.size + len(score.rows), len(score.rows) * centres.shape[1]
    text = tr(
        "The centres, then examples beside the centre that stands for each: {kept:,} numbers "
        "in place of {whole:,}.",
        kept=kept,
        whole=whole,
    )
    return Gallery(text, cards)


def _nearest(trained: FitAtStep, query: Array, skip: int | None) -> Ints:
    """By the kernel's distance for objects, and by Euclid's for numbers as the model sees them."""
    learned = trained.learned
    kernel, inputs = measuring_kernel(learned.experiment), learned.problem.inputs
    distances = kernel.diag(inputs) - 2 * kernel.gram(trained.scaler.apply(query), inputs)[0]
    nearest = learned.rows[np.argsort(distances, kind="stable")[: NEIGHBOURS + 1]]
    return nearest[nearest != skip][:NEIGHBOURS]


def _about(report: Report, map_: Map, query: Array, row: int | None) -> Gallery:
    experiment, trained = report.experiment, report.trained
    data, task = experiment.data, experiment.task
    subject = Card(_thing(data, task, query[0]), tr("new")) if row is None else _card(report, row)
    subject = replace(subject, leading=True)
    if trained is None:
        return Gallery("", [subject])
    if (kernel := experiment.model.used_kernel) is not None:
        kernel.check(trained.scaler.apply(query))
    (xy,), (predicted,) = map_.place(query), trained.predict(query)
    marks: list[Mark] = [Dots("query", xy[None])]
    if row is not None:
        marks = _left_off(report, map_, np.array([row]), "selected")
    fit = trained.fit
    if isinstance(fit, Projection) and fit.rebuild(trained.scaler.apply(query)) is not None:
        return replace(_rebuilt(report, query, subject), marks=marks)

    explanation = trained.display.explain(trained.scaler.apply(query)[0])
    verdict = verdict_of(trained, query, explanation)
    extra = []
    if explanation and len(explanation.rows) and explanation.pulls is None:
        rows = trained.learned.rows[explanation.rows]
        text = tr("Your example, then the neighbours that voted.")
        if report.experiment.task.numeric:
            text = tr("Your example, then the points that are averaged.")
        if rows.tolist() == [row] and isinstance(fit, VoteFit):
            wider = replace(fit, k=min(NEIGHBOURS, len(fit.labels)))
            rows = trained.learned.rows[wider.neighbours(trained.scaler.apply(query))[0]]
            text = tr(
                "A training point is its own nearest, and votes alone. The next nearest follow."
            )
    else:
        rows = _nearest(trained, query, row)
        text = tr("Your example, then its nearest neighbours.")
    secret = experiment.display.hide_test and row in report.split.test
    if task is Task.CLASSIFICATION:
        if row is None:
            subject = replace(
                subject, caption=f"→ {shown_classes(data)[predicted]}", group=int(predicted)
            )
        elif predicted != data.labels[row] and not secret:
            subject = replace(
                subject, caption=f"{subject.caption} → {shown_classes(data)[predicted]}"
            )
    elif (centres := trained.handles()) is not None:
        extra = [_made_up(report, centres[predicted], f"μ{predicted + 1}", predicted)]
    cards = [
        replace(c, caption=tr("itself")) if c.id == subject.id else c for c in _cards(report, rows)
    ]
    marks = [*links(xy, map_.of_ids(data.ids[rows])), *_left_off(report, map_, rows), *marks]
    return Gallery(text, [subject, *extra, *cards], marks, verdict)


def _rebuilt(report: Report, query: Floats, subject: Card) -> Gallery:
    experiment, learned = report.experiment, report.require().learned
    now, scaler = int(experiment.model.numbers()["components"][1]), learned.problem.scaler
    cards = [replace(subject, caption=tr("original"))]
    for count in sorted({now, *(n for n in _COMPONENTS if n <= query.shape[1])}):
        model = experiment.model.set("components", count)
        fit = learn(replace(experiment, model=model), learned.rows, learned.problem).at(None).fit
        assert isinstance(fit, Projection)
        rebuilt = fit.rebuild(scaler.apply(query))
        assert rebuilt is not None
        caption = trn("{count} axis", "{count} axes", count)
        card = _made_up(report, scaler.undo(rebuilt)[0], caption)
        cards.append(replace(card, leading=count == now))
    return Gallery(
        tr(
            "The original, then copies rebuilt from ever more axes. The model keeps {count}.",
            count=now,
        ),
        cards,
    )


def _overlap(report: Report, map_: Map, first: int, second: int) -> Gallery:
    data, kernel = report.experiment.data, report.experiment.model.used_kernel
    pair, ends = (
        data.inputs(report.experiment.task)[[first, second]],
        map_.of_ids(data.ids[[first, second]]),
    )
    cards = [replace(_card(report, row), leading=True) for row in (first, second)]
    if data.objects is None or kernel is None:
        apart = (
            float(np.linalg.norm(np.diff(map_.scaler.apply(pair), axis=0)))
            if data.objects is None
            else None
        )
        return Gallery(
            tr("Their distance is {distance}.", distance=number(apart, 3)),
            cards,
            links(ends[0], ends[1:]),
        )
    kernel.check(pair)
    overlap, value = shared(kernel, *pair), kernel.gram(pair[:1], pair[1:])[0, 0]
    cards = [replace(cards[0], emphasis=overlap.first), replace(cards[1], emphasis=overlap.second)]
    return Gallery(f"k = {number(value, 3)}. {overlap.text}", cards, links(ends[0], ends[1:]))
