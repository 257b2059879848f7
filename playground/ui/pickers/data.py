"""Chooses the data set."""

from collections.abc import Callable
from functools import partial

from playground.core.caching import cached_property
from playground.core.data.generators import GENERATORS
from playground.core.data.kinds import Kind
from playground.core.data.names import OWN_NAMES, shown_name
from playground.core.messages import tr
from playground.core.task import Task
from playground.engine import edits
from playground.engine.edits.generated import blank, blank_objects
from playground.engine.notices import lost_truth
from playground.files.samples import SAMPLES, Sample
from playground.ui.pickers.button import PickerButton
from playground.ui.pickers.cards import Card, CardPopup, Group
from playground.ui.pickers.sketches import (
    data_sketch,
    generator_sketch,
    sample_sketch,
    truth_sketch,
)
from playground.ui.state.store import Store
from playground.ui.truth.actions import INVITATIONS, TruthActions, has_own_truth, invitation
from playground.ui.widgets.basic import label
from playground.ui.workers.file_tasks import FileTasks

_ICONS = {Kind.STRINGS: "format-text", Kind.TREES: "file-tree", Kind.GRAPHS: "graph-outline"}


class DataPicker(PickerButton):
    def __init__(self, store: Store, file_tasks: FileTasks, open_file: Callable[[], None]) -> None:
        super().__init__(store, tr("Data"))
        self._file_tasks = file_tasks
        self._open_file = open_file
        self._shown: object = None
        store.adjusted.connect(self._refresh)
        store.gesture_ended.connect(self._refresh)
        self._refresh()

    @cached_property
    def popup(self) -> CardPopup:
        popup = CardPopup(self.window(), self._store, tr("Data sets"))
        popup.add_button(tr("Blank canvas"), "file-outline", self._start_blank)
        for kind, icon in _ICONS.items():
            popup.add_button(tr(OWN_NAMES[kind]), icon, partial(self._start_objects, kind))
        popup.add_button(tr("Open a file…"), "folder-open-outline", self._open_file)
        return popup

    @cached_property
    def cards(self) -> dict[Task | str | Sample, Card]:
        """For each task's drawn truth, each generator's name, and each sample."""
        cards: dict[Task | str | Sample, Card] = {}
        for task in INVITATIONS:
            chosen = partial(self._start_truth, task)
            cards[task] = Card(self._store, partial(truth_sketch, task), *invitation(task), chosen)
        for name, generator in GENERATORS.items():
            words = tr(generator.title), tr(generator.description)
            chosen = partial(self._generate, name)
            cards[name] = Card(self._store, partial(generator_sketch, name), *words, chosen)
        for sample in SAMPLES:
            words = tr(sample.title), tr(sample.description)
            credit = label(tr(sample.credit), "credit", wrap=True)
            chosen = partial(self._load, sample)
            cards[sample] = Card(
                self._store, partial(sample_sketch, sample), *words, chosen, credit
            )
        return cards

    def open(self) -> None:
        now, data = self._store.experiment, self._store.experiment.data
        for source, card in self.cards.items():
            if isinstance(source, Task):
                card.current = source is now.task and has_own_truth(now)
            elif isinstance(source, Sample):
                card.current = (data.name, data.credit) == (source.title, source.credit)
            else:
                card.current = data.recipe is not None and data.recipe.name == source
        self.popup.offer(self._groups(), (144, 76), 6, self)

    def _groups(self) -> list[Group]:
        """Each card stands under the task that it will open in."""
        now, cards = self._store.experiment, self.cards
        tasks: dict[Task, list[Card]] = {task: [] for task in (now.task, *Task)}
        for task in INVITATIONS:
            tasks[task].append(cards[task])
        for name in GENERATORS:
            tasks[edits.load_generator(now, name).task].append(cards[name])
        beyond: list[Card] = []
        for sample in SAMPLES:
            has_its_task = sample.plane or sample.tasks == (Task.CLUSTERING,)
            (tasks[sample.task_after(now.task)] if has_its_task else beyond).append(cards[sample])
        groups = [(task.label, own) for task, own in tasks.items() if own]
        return [*groups, (tr("Beyond the plane"), beyond)]

    def _generate(self, name: str) -> None:
        self._file_tasks.cancel()
        self._store.apply(edits.load_generator, name)

    def _load(self, sample: Sample) -> None:
        if sample.plane:  # and so small
            self._file_tasks.cancel()
            self._store.apply(sample.load)
        else:
            title = tr("Opening {name}…", name=tr(sample.title))
            self._file_tasks.run(title, sample.dataset, lambda _: self._store.apply(sample.load))

    def _start_truth(self, task: Task) -> None:
        self._file_tasks.cancel()
        TruthActions.of(self._store).start(task)

    def _start_blank(self) -> None:
        self._file_tasks.cancel()
        self._store.apply(lambda now: edits.load(now, blank(now.task), now.task))
        self._store.set_brush(tool="point", label=0, test=False)

    def _start_objects(self, kind: Kind) -> None:
        self._file_tasks.cancel()
        self._store.apply(edits.load, blank_objects(kind), Task.CLASSIFICATION)
        self._store.set_brush(label=0, test=False)

    def _refresh(self) -> None:
        """The picture is of the points as they are, once the hand has let go of them."""
        now = self._store.experiment
        if not self._store.in_gesture and (now.data, now.task) != self._shown:
            self._shown = now.data, now.task
            name = tr(OWN_NAMES[now.data.kind]) if lost_truth(now) else shown_name(now.data)
            self.show_choice(name, "", partial(data_sketch, now))
