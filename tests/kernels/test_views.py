"""view(A, …): against scikit-learn on sliced columns, as text, and as the data change."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import playground
from playground.cli import main
from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.edits.point_edits import rename_axis
from playground.engine.edits.sources import choose_inputs
from playground.engine.evaluate import evaluate
from playground.engine.notices import about_change
from playground.files.experiments.saving import restored, saved_form
from playground.kernels import RBF, ExpressionError, View, kernel_formulas, parse_kernel
from playground.models import all_models, model_named
from tests.support import experiment_on, fit_of, predicted_on_grid, sample

RNG = np.random.default_rng(0)
X, QUERIES = RNG.normal(size=(60, 4)), RNG.normal(size=(30, 4))
Y = (X[:, 0] * X[:, 2] > 0).astype(int)
SEEN = [2, 0]
BILL = 'view(rbf, "bill_length_mm", "bill_depth_mm")'
BODY = 'view(rbf, "flipper_length_mm", "body_mass_g")'
KERNEL_MODELS = [kind.name for kind in all_models() if "kernel" in kind.params()]


def penguins(model, kernel, standardize=True):
    loaded = choose_inputs(sample("penguins").load(edits.opening()), range(4))
    chosen = edits.choose_model(edits.set_standardize(loaded, standardize), model_named(model))
    return edits.with_settings(chosen, {"kernel": kernel})


def test_views_nest_and_compose():
    def rbf(*columns, gamma):
        return rbf_kernel(QUERIES[:, columns], X[:, columns], gamma=gamma)

    cubic = polynomial_kernel(QUERIES[:, [3]], X[:, [3]], degree=3, gamma=1, coef0=1)
    for text, expected in {
        "view(rbf(gamma=0.3), 3, 1)": rbf(2, 0, gamma=0.3),
        "2*view(rbf(gamma=1), 2) + view(poly, 4)": 2 * rbf(1, gamma=1) + cubic,
        "view(view(poly, 1)*rbf(gamma=1), 4, 2)": cubic * rbf(3, 1, gamma=1),
        "compose(rbf(gamma=0.5), view(linear, 2, 3))": rbf(1, 2, gamma=0.5),
        "normalize(view(3*rbf(gamma=2), 1))": rbf(0, gamma=2),
    }.items():
        kernel = parse_kernel(text)
        assert kernel.gram(QUERIES, X) == pytest.approx(expected)
        assert kernel.diag(X) == pytest.approx(kernel.matrix(X).diagonal())
        assert kernel.paired(QUERIES, X[:30]) == pytest.approx(expected.diagonal())
        assert parse_kernel(str(kernel)) == kernel


def test_fits_agree_with_scikit_learn_on_the_sliced_columns():
    kernel, x, queries = "view(rbf(gamma=0.5), 3, 1)", X[:, SEEN], QUERIES[:, SEEN]
    for model, given_, peer in (
        ("svm", {"c": 3}, SVC(C=3, gamma=0.5)),
        ("knn", {"k": 5}, KNeighborsClassifier(5)),
    ):
        ours = playground.fit(model, X, Y, kernel=kernel, **given_).predict(30 * QUERIES)
        assert (ours == peer.fit(x, Y).predict(30 * queries)).all()
        ours = playground.fit(model, X, Y, kernel=kernel, **given_).predict(QUERIES)
        assert (ours == peer.predict(queries)).all()
    ours = playground.fit("pca", X, kernel=kernel, components=2).predict(QUERIES)
    theirs = KernelPCA(2, kernel="rbf", gamma=0.5).fit(x).transform(queries)
    assert np.abs(ours) == pytest.approx(np.abs(theirs), abs=1e-6)


@pytest.mark.parametrize("inner", ["rbf", "linear", "poly(degree=2)"])
@pytest.mark.parametrize("model", KERNEL_MODELS)
def test_by_default_a_view_fits_as_its_columns_alone_do_in_any_units(model, inner):
    units = np.array([20, 1e6, 50, 1e-3])
    x, queries = X * units, QUERIES * units
    y = Y + X[:, 0] / 10 if model_named(model).task.name in ("REGRESSION", "RANKING") else Y
    whole = playground.fit(model, x, y, kernel=f"view({inner}, 3, 1)")
    sliced = playground.fit(model, x[:, SEEN], y, kernel=inner)
    ours, theirs = whole.predict(queries), sliced.predict(queries[:, SEEN])
    if model == "pca":
        ours, theirs = np.abs(ours), np.abs(theirs)
    assert ours == pytest.approx(theirs, rel=1e-4, abs=1e-6)
    assert not any("spreads" in warning for warning in whole.warnings)


@pytest.mark.parametrize("model", ["svm", "knn", "mkl"])
@pytest.mark.parametrize("inputs", ["1", "2", "2, 1", "1, 2"])
def test_the_picture_is_the_prediction(model, inputs):
    kernel = f"view(rbf(gamma=1), {inputs}) + view(view(poly, 1), {inputs})"
    fit = fit_of(experiment_on(Dataset.of(X[:, SEEN], Y), model, kernel=kernel))
    xs, ys = np.linspace(-2, 2, 41), np.linspace(-1.5, 2.5, 33)
    assert (fit.regions(xs, ys) == predicted_on_grid(fit, xs, ys)).all()


@settings(max_examples=60)
@given(st.lists(st.text("a \"'\\,()#<&$_{“”é😀\n"), min_size=1, max_size=3, unique=True))
def test_any_name_stays_text(names):
    kernel = View((RBF(),), tuple(names))
    assert parse_kernel(str(kernel)) == kernel
    assert kernel_formulas(kernel)[0] == "k(x, z) = k_{1}(x_{V_{1}}, z_{V_{1}})"


def test_names_may_be_typed_in_any_quotation_marks_and_be_many():
    assert parse_kernel(r"view(rbf, 'a', “b”, '$\mu$', 2)").inputs == ("a", "b", r"$\mu$", 2)
    wide = View((RBF(),), (*(f"pixel{index}" for index in range(784)), *range(1, 784)))
    assert parse_kernel(str(wide)) == wide


@pytest.mark.parametrize(
    ("text", "cause", "where"),
    [
        ('view(rbf, 1, "é")', "“é”, which is not an input. The inputs are “bill_length_mm”", '"é"'),
        ('view(rbf, "species")', "“species”, which is not an input", '"species"'),
        ("view(rbf, 5)", "input 5, but they count from 1 to 4. The inputs are “bill", "5"),
        ("view(rbf, 0)", "input 0, but", "0"),
        ("view(rbf, -1)", "input -1, but", "-1"),
        ("view(view(rbf, 2), 4)", "from 1 to 1. The inputs are “body_mass_g”.", "2"),
        ("view(rbf, body_mass_g)", "a name in quotation marks", "body_mass_g"),
        ("view(rbf, 1.5)", "is no input", "1.5"),
        ('view(rbf, "a)', "never closed", '"'),
        ('view(rbf, "a" "b")', "with commas between", '"a" "b"'),
        ("view(rbf)", "takes a kernel and its inputs", "view(rbf)"),
        ("view(rbf, 1, 1)", "twice", "view(rbf, 1, 1)"),
        ("view(wl, 1)", "Only vectors", "view(wl, 1)"),
        ("compose(view(rbf, 1), rbf)", "no columns to view", "compose(view(rbf, 1), rbf)"),
    ],
)
def test_a_mistake_is_named_and_pointed_at(text, cause, where):
    with pytest.raises(ExpressionError) as caught:
        penguins("svm", text)
    assert cause in caught.value.cause and text[caught.value.start : caught.value.end] == where


@pytest.mark.parametrize("standardize", [True, False])
def test_the_bill_outweighs_the_body_and_both_beat_either(standardize):
    experiment = penguins("mkl", f"{BILL} + {BODY}", standardize)
    report = evaluate(experiment)
    bill, body = report.require().fit.stage.mu
    assert bill > 2 * body > 0.2 and report.error("test") < 0.03
    rivals = experiment.model.rivals()[:2]
    assert [name for name, _ in rivals] == [
        "k₁ bill_length_mm, bill_depth_mm (rbf)",
        "k₂ flipper_length_mm, body_mass_g (rbf)",
    ]
    for _, rival in rivals:
        assert evaluate(replace(experiment, model=rival)).error("test") > report.error("test")


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{BILL} + {BODY}", f'{BILL} + view(rbf, "body_mass_g")'),
        ("view(rbf, 1, 2) + view(rbf, 3, 4)", "view(rbf, 1, 2) + view(rbf, 3)"),
        ("view(view(rbf, 2, 3), 3, 4, 1)", "view(view(rbf, 1, 2), 3, 1)"),
        ("linear + 2*view(rbf, 3)", "linear"),
        ("view(poly, 3)", "rbf"),
    ],
)
def test_a_dropped_column_leaves_the_views(text, left, standardize):
    before = edits.pin(penguins("svm", text, standardize))
    after = choose_inputs(before, np.delete(before.data.used, 2).tolist())
    live, pinned = after.panes()
    assert live.model.kernel == parse_kernel(left, live.scale)
    assert pinned.model.kernel == parse_kernel(left, pinned.scale)
    assert evaluate(after).trained and "Undo" in about_change(before, after).text


def test_other_data_come_up_with_a_working_kernel():
    before = penguins("mkl", f"{BILL} + {BODY}")
    moons = edits.load_generator(before, "moons")
    assert moons.model == model_named("mkl")()
    assert "kernel is now sum(linear, poly, rbf)" in about_change(before, moons).text
    away = edits.load_generator(edits.choose_model(before, model_named("knn")), "moons")
    assert edits.choose_model(away, model_named("mkl")).model == moons.model


def test_it_is_saved_as_typed_and_follows_a_new_name():
    before = penguins("svm", 'view(rbf(gamma=2), "bill_depth_mm", 4)')
    renamed = restored(saved_form(rename_axis(before, 1, 'a "b", <c>')))
    assert str(renamed.model.kernel) == r'view(rbf(gamma=2), "a \"b\", <c>", 4)'
    report = evaluate(renamed)
    assert report.error("test") == evaluate(before).error("test")
    notes = [getattr(detail, "text", "") for detail in report.details]
    assert 'View V₁: a "b", <c>, body_mass_g.' in notes


def test_the_command_line_takes_names(capsys):
    kernel = 'view(rbf(gamma=2), "petal_width")'
    main(["gram", "iris", "--kernel", kernel, "--json"])
    widths = sample("iris").dataset().points[:, 1:]
    found = json.loads(capsys.readouterr().out)
    assert found["kernel"] == kernel
    assert np.array(found["matrix"]) == pytest.approx(rbf_kernel(widths, gamma=2))


class Frame:
    """As much of a data frame as is asked of one."""

    def __init__(self, values, columns):
        self.values, self.columns = values, list(columns)

    def __array__(self, dtype=None, copy=None):
        return self.values

    def __getitem__(self, names):
        return Frame(self.values[:, [self.columns.index(name) for name in names]], names)


def test_a_data_frames_columns_can_be_named():
    named = playground.fit("svm", Frame(X, "abcd"), Y, kernel='view(rbf, "c", "a")')
    expected = playground.fit("svm", X[:, SEEN], Y).predict(QUERIES[:, SEEN])
    assert (named.predict(Frame(QUERIES, "abcd")["d", "c", "b", "a"]) == expected).all()
    with pytest.raises(PlaygroundError, match=r"“c”, which is not an input.+“x1”"):
        playground.fit("svm", X, Y, kernel='view(rbf, "c")')
