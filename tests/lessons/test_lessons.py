"""The form of every lesson that ships. Their claims and challenges have tests of their own."""

import re

import pytest

from playground.core.data.recipe import Recipe
from playground.engine.charts import chart_of
from playground.engine.evaluate import evaluate
from playground.lessons import markup
from playground.lessons.glossary import glossary
from playground.lessons.lesson import PANELS
from playground.lessons.quotes import filled, unknown_quotes
from tests.lessons.course import LESSONS, step_at

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

RELEASED = """curve-fitting overfitting regularisation validation kmeans neighbours digits bayes
kernel-trick svm building-kernels structured-kernels"""


def texts_of(step):
    """In the order in which they are read."""
    question, challenge = step.question, step.challenge
    asked = [question.ask, *question.choices, question.reveal] if question else []
    return [step.text, *asked, *([challenge.hint, challenge.debrief] if challenge else [])]


def test_the_released_names_keep_their_numbers():
    assert list(LESSONS)[:12] == RELEASED.split()


@pytest.mark.parametrize("name", LESSONS)
def test_it_asks_for_predictions_and_ends_with_a_challenge_and_a_recap(name):
    steps = LESSONS[name].steps
    assert sum(bool(step.question and step.question.choices) for step in steps) >= 2
    assert steps[-2].challenge and steps[-1].title == "Recap"
    assert len({step.title for step in steps}) == len(steps)
    for step in steps:
        for text in texts_of(step):
            assert markup.problems(text) == [] and unknown_quotes(text) == [], step.title
        assert len(markup.plain(step.text).split()) <= 75, step.title


@pytest.mark.parametrize("name", LESSONS)
def test_each_step_fits_and_has_its_figures_and_its_controls(name):
    for index, step in enumerate(LESSONS[name].steps):
        found = step_at(name, index)
        states = [(found.start, step.text)]
        if step.question:
            states = [(found.start, f"{step.text} {step.question.ask}")]
            states.append((found.after, step.question.reveal))
        known = {*PANELS, *Recipe.params(), "standardize"}
        for state, text in states:
            report = evaluate(state)
            assert report.trained, step.title
            assert "undefined" not in filled(text, state, report), step.title
            if state.display.stage == "chart" and not step.picture:
                assert state.display.chart in ("", chart_of(state).name), step.title
            known |= {knob.path for knob in state.model.knobs()} | set(state.model.params())
        assert set(step.offered(revealed=True)) <= known, step.title


def test_no_term_comes_before_its_time():
    """Where a term is first used, it is a link to its meaning, in the lesson that teaches it."""
    waiting, early = dict(glossary()), []
    forms = sorted((form for term in waiting.values() for form in term.forms), key=len)
    longest_first = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, forms[::-1]))})(?![\w-])")
    for name, lesson in LESSONS.items():
        for step in lesson.steps:
            texts = texts_of(step)
            for term in {term for text in texts for term in markup.terms_in(text)}:
                if term in waiting and waiting.pop(term).lesson != name:
                    early.append(f"{term} is first linked in {name}: {step.title}")
            words = re.sub(r"\{[^}]*\}", "", " ".join(map(markup.plain, texts))).lower()
            used = set(longest_first.findall(words))
            for term in [term for term in waiting if used & set(waiting[term].forms)]:
                early.append(f"{term} is used in {name}: {step.title}")
    assert not early, "\n".join(early)
