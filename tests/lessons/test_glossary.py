from collections import Counter

from playground.core.data.recipe import Recipe
from playground.engine import edits
from playground.engine.charts import CHARTS
from playground.engine.experiment import Validation
from playground.engine.headlines import ERROR_NAMES
from playground.kernels.catalogue import BASE_KERNELS
from playground.lessons.course import shipped_lessons
from playground.lessons.glossary import glossary, labels_of, search, taught_in, term_labelled
from playground.lessons.markup import problems
from playground.models import all_models, model_named

MODELS = [kind for kind in all_models() if kind.__module__.startswith("playground.models")]
SETTINGS = {
    (f"{kind.name}.{name}", name)
    for kind in MODELS
    for name in (*kind.params(), *(knob.path for knob in kind().knobs()))
    if "." not in name
}
OTHERS = {
    "standardize",
    *(f"score.{role}" for role in ERROR_NAMES),
    *(f"chart.{chart.name}" for chart in CHARTS),
    *(f"validation.{name}" for name in Validation.params()),
    *(f"kernel.{name}" for kind in BASE_KERNELS.values() for name in kind.params()),
}
DATA = {f"data.{name}" for name in Recipe.params()}


def test_every_label_names_something_real_and_has_one_term():
    labels = Counter(label for term in glossary().values() for label in term.labels)
    assert set(labels) - OTHERS.union(DATA, *SETTINGS) == set()
    assert [label for label, count in labels.items() if count > 1] == []


def test_every_setting_score_and_chart_has_a_term():
    wanted = SETTINGS | {(label,) for label in OTHERS}
    assert sorted(labels[0] for labels in wanted if not term_labelled(*labels)) == []


def test_every_entry_is_well_formed_and_names_its_lesson():
    forms = Counter(form for term in glossary().values() for form in term.forms)
    assert [form for form, count in forms.items() if count > 1] == []
    assert [each for term in glossary().values() for each in problems(term.text)] == []
    assert {term.lesson for term in glossary().values()} <= set(shipped_lessons())
    assert taught_in("overfitting").endswith(f"2: {shipped_lessons()['overfitting'].title}")


def test_the_noise_of_the_data_is_not_that_of_a_model():
    experiment = edits.choose_model(edits.opening(), model_named("gaussian-process"))
    of_model, of_data = (
        labels_of(next(knob for knob in each.knobs() if knob.path == "noise"), experiment)
        for each in (experiment.model, experiment.data.recipe)
    )
    assert (of_model, of_data) == (("gaussian-process.noise", "noise"), ("data.noise",))


def test_a_search_puts_the_term_of_that_name_first():
    assert sorted(search("")) == sorted(glossary())
    assert search(" RESIDUALS ")[0] == "residual" and len(search("residual")) > 1
    assert glossary()[search("Regularization")[0]].title == "Regularisation"
    assert search("no such words anywhere") == []
