"""Random users, windows and failures: nothing hand-made is lost unless the user said so.

Each point and each step that is made gets a number of its own, to be looked for in the files.
"""

import errno
import itertools
import os
import random
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMainWindow

from playground.engine import edits
from playground.engine.edits import point_edits
from playground.files.experiments.saving import open_experiment, restored
from playground.lessons.lesson import Lesson, Question, Step
from playground.lessons.lesson_files import open_lesson
from playground.lessons.setups import Setup
from playground.ui.editor.draft import blank
from playground.ui.editor.panel import LessonEditor
from playground.ui.homework.notebook import Notebook
from playground.ui.lessons.story import Story
from playground.ui.state import recovery
from playground.ui.state.document import Document
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks
from playground.ui.workers.worker import Gate

SEEDS = range(int(os.environ.get("PLAYGROUND_SEEDS", "10")))
FIRST = 1000
LESSON = Lesson(
    title="Two steps",
    steps=(
        Step("One", question=Question("?", then=Setup(recipe={"size": 12})), setup=Setup("sine")),
        Step("Two", setup=Setup(points=[(0.5, 0.5, 0)])),
    ),
)


def marks(value):
    if isinstance(value, Lesson):
        points = (marks(restored(step.experiment)) for step in value.steps)
        return {int(step.title) for step in value.steps}.union(*points)
    x = value.data.values[:, 0]
    return {int(each) for each in x[x >= FIRST]}


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.0005)


class Desk(QMainWindow):
    """The parts of a window that hold work, without the plots."""

    def __init__(self):
        super().__init__()
        self.store = Store(edits.opening())
        self.tasks = FileTasks(self.store)
        self.document = Document(self, self.store, self.tasks)
        self.keeper = self.document.keeper
        self.bar = Story(self.store, self.tasks, Notebook(self, self.store, self.tasks))
        self.editor = LessonEditor(self.document, self.bar.start, self.tasks, Gate())
        self.setCentralWidget(self.editor)
        self.document.replacing.connect(self.bar.leave)
        self.document.draft_opened.connect(self.editor.start)
        self.checks = []
        self.keeper.checked.connect(self.checks.append)

    def press(self, text):
        parts = self.editor.findChildren(QAbstractButton)
        next(button for button in parts if button.text() == text).click()

    def shown(self):
        return marks(self.store.experiment) | marks(self.store.own_work) | self.drafted()

    def drafted(self):
        return marks(self.editor.work.value)

    def kill(self):
        self.keeper.stop()
        self.bar.notebook.stop()
        for worker in (self.tasks.worker, *self.editor.workers):
            worker.close()
        self.deleteLater()


class World:
    def __init__(self, folder, seed):
        self.folder = folder
        self.rng = random.Random(seed)
        self.numbers = itertools.count(FIRST)
        self.desks = []
        self.disk_full = False
        self.owed = set()  # made, and not given up
        self.undone = set()
        self.written = set()  # owed, and seen on the disk
        self.seen = {}  # by origin: what its file held when it was last read or written
        self.cache = {}

    def files(self):
        found = {}
        for suffix, read in ((".playground", open_experiment), (".lesson", open_lesson)):
            for path in self.folder.rglob(f"*{suffix}"):
                if (content := path.read_bytes()) not in self.cache:
                    self.cache[content] = marks(read(path))
                found[path] = self.cache[content]
        return found

    def on_disk(self):
        for desk in self.desks:  # no events are handled, so no other write begins
            while desk.keeper.busy:
                time.sleep(0.0005)
        lasting = [m for path, m in self.files().items() if path.parent.name != recovery.SETTINGS]
        return set().union(*lasting)

    def check(self):
        until(lambda: not any(desk.tasks.worker.busy for desk in self.desks))
        until(lambda: not any(desk.editor.states.loading for desk in self.desks))
        for desk in self.desks:
            self.owed |= desk.shown() - self.undone
        found = self.on_disk()
        assert self.written & self.owed <= found
        self.written = found & self.owed

    def wait(self, desk):
        self.on_disk()
        QApplication.processEvents()
        for each in self.desks:
            each.checks.clear()
        until(lambda: all(len(each.checks) > 1 for each in self.desks))
        if not self.disk_full:
            assert self.owed <= self.on_disk()

    def start(self, desk=None):
        if len(self.desks) < 3:
            for orphan in recovery.orphans():
                self.desks.append(Desk())
                self.desks[-1].document.recover(*orphan)
            self.desks.append(Desk())

    def draw(self, desk):
        desk.store.apply(point_edits.add_points, np.array([[next(self.numbers), 0.0]]))

    def slide(self, desk):
        desk.store.apply(edits.set_recipe, "noise", self.rng.random() / 4)

    def choose_data(self, desk):
        desk.store.apply(edits.load_generator, "sine")

    def give_up(self, gone):
        self.undone |= gone
        self.owed -= gone

    def undo(self, desk):
        before = desk.store.experiment
        desk.store.undo()
        if desk.store.experiment.origin == before.origin:
            self.give_up(marks(before) - marks(desk.store.experiment))

    def redo(self, desk):
        desk.store.redo()

    def replaced(self, desk, path):
        """After a save, with the user's consent to lose what the file held."""
        work = desk.document.work
        if work.file and work.file.path == path and not self.disk_full:
            assert self.files()[path] == marks(work.value) and not desk.isWindowModified()
            self.seen[work.value.origin] = path.read_bytes()
        gone = self.written - self.on_disk()
        self.owed -= gone
        self.written -= gone
        return gone

    def save_as(self, desk):
        path = self.folder / f"{self.rng.choice('ab')}.playground"
        held = self.files().get(path, set()) if self.on_disk() else set()
        desk.document.save_to(path)
        assert self.replaced(desk, path) <= held

    def save(self, desk):
        if file := desk.document.work.file:
            before, origin = file.path.read_bytes(), desk.store.experiment.origin
            changed = origin in self.seen and self.seen[origin] != before
            desk.document.save()
            assert not changed or file.path.read_bytes() == before
            assert self.replaced(desk, desk.document.work.file.path) <= self.cache.get(
                before, set()
            )

    def open(self, desk):
        self.on_disk()
        if paths := sorted(self.folder.glob("*.playground")) + recovery.kept_work():
            path = self.rng.choice(paths)
            content = path.read_bytes()
            desk.document.open(path)
            until(lambda: not desk.tasks.worker.busy)
            if path.parent == self.folder:
                self.seen[desk.store.experiment.origin] = content

    def lesson(self, desk):
        if desk.bar.lesson is None:
            desk.bar.start(LESSON)
        else:
            desk.bar.advance(self.rng.choice([1, 1, -1]))  # reveals, resets, goes on or leaves

    def add_step(self, desk):
        desk.press("Add the current state as a step")
        desk.editor.form.title.textEdited.emit(str(next(self.numbers)))

    def delete_step(self, desk):
        before = desk.drafted()
        desk.press("Delete")
        self.on_disk()
        kept = [found for path, found in self.files().items() if path.suffix == ".playground"]
        self.give_up(before.difference(desk.drafted(), *kept))

    def new_draft(self, desk):
        desk.editor.draft.take(blank())

    def fill_or_free_the_disk(self, desk):
        self.on_disk()
        self.disk_full = not self.disk_full and self.rng.random() < 0.6

    def kill(self, desk):
        desk.kill()
        self.desks.remove(desk)
        self.owed &= self.on_disk() | self.written

    def close(self, desk):
        last = marks(desk.store.experiment)
        if desk.document.close():
            desk.kill()
            self.desks.remove(desk)
            found = self.on_disk()
            assert last - self.undone <= found
            assert self.desks or self.owed <= found
        else:
            assert self.disk_full
            if self.rng.random() < 0.5:
                assert desk.document.close()
                self.kill(desk)
            else:
                self.draw(desk)
                assert not desk.document.close()
                self.draw(desk)


WEIGHTS = {
    "draw": 8,
    "slide": 2,
    "choose_data": 3,
    "undo": 4,
    "redo": 1,
    "save": 4,
    "save_as": 3,
    "open": 4,
    "lesson": 4,
    "add_step": 2,
    "delete_step": 1,
    "new_draft": 1,
    "fill_or_free_the_disk": 2,
    "wait": 4,
    "start": 2,
    "kill": 1,
    "close": 2,
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.sampled(4)
def test_nothing_hand_made_is_lost(app, tmp_path, monkeypatch, caplog, seed):
    world = World(tmp_path, seed)

    def sync(descriptor):
        if world.disk_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.setattr(recovery, "_INTERVAL_MS", 10)
    monkeypatch.setattr(recovery, "_MOST_SETTINGS", 2)
    try:
        for action in world.rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=120):
            if not world.desks:
                world.start()
                world.check()
            print(action)
            getattr(world, action)(world.rng.choice(world.desks))
            world.check()
        world.on_disk()
        world.disk_full = False
        while world.desks:
            world.close(world.desks[0])
        assert world.owed and world.owed <= world.on_disk() and not caplog.records
    finally:
        for desk in world.desks:
            desk.kill()
