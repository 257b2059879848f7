"""Page Down goes on by one thing, and Page Up undoes it."""

import random

import pytest
from PySide6.QtWidgets import QLabel

from tests.ui.legibility import shown
from tests.ui.lessons.small_course import FIGURES, FOLDS, LONG_RUN, RUN, begin


def on_show(user):
    story, window = user.wait().window.lesson, user.window
    parts = window.story.page, window.story.notes, window.story.foot
    texts = [label.text() for part in parts for label in shown(part, QLabel)]
    return story.lesson.title, story.index, user.experiment, user.store.focus, texts


def places_passed(user, field):
    places = []
    while user.wait().window.lesson.index == 0:
        places.append(getattr(user.experiment, field))
        user.keys("PgDown")
    return places


def test_k_means_and_the_folds_go_one_at_a_time(user):
    begin(user, RUN, FIGURES)
    last = user.store.report.trained.learned.run.last
    assert last > 3 and places_passed(user, "step") == [*range(last), None]
    begin(user, FOLDS, FIGURES)
    assert places_passed(user, "fold") == [0, 1, 2, 3, 4]


def test_a_long_run_goes_in_a_few_strides(user):
    begin(user, LONG_RUN, FIGURES)
    *places, end = places_passed(user, "step")
    assert places[:2] == [0, 1] and 5 < len(places) < 10 and end is None


def test_back_and_next_pass_over_a_run_and_a_stride_keeps_an_edit(user):
    begin(user, RUN, FIGURES)
    count = len(user.points)
    user.keys("PgDown").wait().click((0.0, -0.7)).wait().keys("PgUp").wait()
    assert (user.experiment.step, len(user.points)) == (0, count + 1)
    assert user.keys("PgDown").press("Next").wait().window.lesson.index == 1
    assert user.press("◀ Back").wait().experiment.step == 1


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.sampled(2)
def test_page_up_undoes_page_down_however_fast_they_come(user, course, seed):
    rng, story = random.Random(seed), user.window.lesson
    story.start(course["first"])
    slides = [on_show(user)]
    while not story.ended:
        slides.append(on_show(user.keys("PgDown")))
        assert slides[-1] != slides[-2]
    assert len({slide[2].display.chart_step for slide in slides}) > 3
    assert on_show(user.keys("PgDown")) == slides[-1]
    at = len(slides) - 1
    for target in [at - 1, *rng.sample(range(at), 5), 0]:
        while at != target:  # with no wait between the presses
            way = (1 if target > at else -1) * rng.choice([1, 1, 1, -1])
            if 0 <= at + way < len(slides):
                user.keys("PgDown" if way > 0 else "PgUp")
                at += way
        assert on_show(user) == slides[at], at


def test_presses_made_while_a_lesson_opens_all_count(user, course):
    user.window.lesson.start(course["first"])
    for _ in range(8):
        user.keys("PgDown")
    assert on_show(user)[:2] == ("Second", 0) and user.experiment.step == 2


def test_presses_made_during_a_long_wait_are_dropped(user, course, monkeypatch):
    monkeypatch.setattr("playground.ui.lessons.story.LONG_WAIT", 0)
    story = user.window.lesson
    story.start(course["first"])
    for _ in range(8):
        story.advance(1)
    assert on_show(user)[:2] == ("First", 0)
    assert on_show(user.keys("PgDown"))[:2] == ("First", 1) and story.would_reveal
