"""Every step that ships, in the window at 1280 × 720."""

import logging
from functools import cache

import pytest
from PySide6.QtWidgets import QScrollArea

from playground.core.messages import LANGUAGES, language, tr
from playground.lessons.course import shipped_lessons
from playground.lessons.markup import plain
from playground.ui.lessons.page import Page, texts_of
from playground.ui.prose.view import ProseView
from tests.pseudo_locale import speaking
from tests.ui.legibility import clipped, shown


def faults_of(user, may_scroll=False):
    window, left = user.window, user.window.workspace.left
    views = shown(user.wait().window.workspace.left, ProseView)
    faults = clipped(user.until(lambda: all(view.ready for view in views)).wait().window)
    if (hidden := left.findChild(QScrollArea).verticalScrollBar().maximum()) and not may_scroll:
        faults.append(f"the column scrolls by {hidden} px")
    if window.notices.property("kind") == "error":
        faults.append(user.notice)
    return faults


def click_through(user, lesson, wanted):
    story, faults = user.window.story, {}
    for index, step in enumerate(lesson.steps):
        if not wanted(step):
            continue
        if index and wanted(lesson.steps[index - 1]):
            user.press(tr("Next"), story.foot)
        else:
            user.window.lesson.start(lesson, index)
        user.until(lambda: not user.window.lesson.busy)
        assert story.title.text() == step.title
        # It is fullest at the end, so only that is waited for.
        if step.question and step.question.written:
            faults[step.title, "asking"] = faults_of(user)
        if step.question:
            user.press(tr("Next"), story.foot)
        if step.challenge:
            user.window.lesson.step.hint()
            faults[step.title, "hinted"] = faults_of(user)
            user.press(tr("Commit")).press(tr("Show a solution")).wait()
            assert all(line.text()[0] == "✓" for line in story.challenge.goals if line.isVisible())
        # A solution may bring more controls, such as a kernel's. Its debrief must be in view.
        faults[step.title] = faults_of(user, may_scroll=step.challenge is not None)
        if step.challenge and step.challenge.debrief:
            user.until(lambda: story.aside.visibleRegion().boundingRect() == story.aside.rect(), 5)
    return {place: found for place, found in faults.items() if found}


@pytest.fixture(params=LANGUAGES)
def user(request, open_window):
    with speaking(request.param):
        yield open_window()


def fullness(step):
    """Roughly how many characters it has in the column. A control or a choice counts as 60."""
    rows = len(step.offered(revealed=True) or ()) + len(
        step.question.choices if step.question else ()
    )
    return sum(len(plain(text)) for text in texts_of(step)) + 60 * rows


def steps_to_try(config):
    """Only the fullest, unless --all is given."""
    steps = [step for lesson in shipped_lessons().values() for step in lesson.steps]
    count = 50 if language() == "en" else 12
    return steps if config.getoption("all") else sorted(steps, key=fullness)[-count:]


def test_nothing_is_clipped_scrolled_or_broken(user, monkeypatch, caplog, pytestconfig):
    """It needs no painting, no sharp backdrop, no studies and no figure worked out twice."""
    window, words = user.window, cache(Page.words)
    window.setUpdatesEnabled(False)
    for runner in (window.chart._runner, window.scores._validator):
        monkeypatch.setattr(runner, "ask", lambda *_, **__: None)
    monkeypatch.setattr("playground.engine.validation.resampling.RESAMPLES", 1)
    monkeypatch.setattr(window.fitter, "view", window.fitter.view.at_most(400))
    monkeypatch.setattr(window.fitter, "set_view", lambda _: None)
    monkeypatch.setattr(Page, "words", lambda page, shown=None: words(page))
    wanted = steps_to_try(pytestconfig).__contains__
    faults = {
        name: click_through(user, lesson, wanted) for name, lesson in shipped_lessons().items()
    }
    assert {name: found for name, found in faults.items() if found} == {}
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
