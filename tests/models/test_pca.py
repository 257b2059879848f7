"""PCA and kernel PCA against scikit-learn and explicit feature spaces."""

import re

import numpy as np
import pytest
from sklearn import decomposition

import playground
from playground.core.data.dataset import Dataset
from playground.core.data.recipe import Recipe
from playground.core.errors import PlaygroundError
from playground.core.marks import Table, View
from playground.kernels import parse_kernel
from playground.models import Problem
from playground.models.pca import model as pca
from playground.models.pca.display import PCADisplay
from playground.models.pca.model import PCA
from playground.numerics.linalg.eigenpairs import leading_eigenpairs
from tests.support import display_of, experiment_on, numbers_in, with_role

IRIS = numbers_in("iris.csv", range(4))
VIEW = View((-1, 1, -1, 1), 40, 30)


def problem(x):
    return Problem(x, np.zeros(len(x)), np.arange(len(x)), np.zeros((0, 2)))


def fitted(x, components=1, kernel="linear"):
    return PCA(components, kernel).learn(problem(x))


def shown(x, components=1, kernel="linear"):
    return PCADisplay(PCA(components, kernel), fitted(x, components, kernel), problem(x))


def moons(count):
    return Recipe.usual("moons").draw(count)[0]


def assert_same_up_to_signs(ours, theirs, atol=1e-8):
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=atol)


@pytest.mark.parametrize("shape", [(50, 2), (6, 30), (300, 120)])
def test_it_equals_scikit_learns_pca(shape):
    rng = np.random.default_rng(0)
    x, queries = rng.normal(size=shape) * rng.random(shape[1]) + 5, rng.normal(size=(9, shape[1]))
    count = min(3, shape[1] - 1)
    ours, theirs = fitted(x, count), decomposition.PCA(count, svd_solver="full").fit(x)
    rebuilt = theirs.inverse_transform(theirs.transform(queries))
    assert_same_up_to_signs(ours.predict(queries), theirs.transform(queries))
    np.testing.assert_allclose(ours.rebuild(queries), rebuilt, atol=1e-9)
    np.testing.assert_allclose(ours.losses(queries), np.square(queries - rebuilt).sum(axis=1))
    np.testing.assert_allclose(
        shown(x, count).summary()["explained_variance_ratio"], theirs.explained_variance_ratio_
    )
    assert ours.spectrum.sum() == pytest.approx(1)


@pytest.mark.parametrize("count", [60, 500])
@pytest.mark.parametrize(
    ("kernel", "settings"),
    [
        ("rbf(gamma=2)", {"kernel": "rbf", "gamma": 2}),
        ("rbf(gamma=300)", {"kernel": "rbf", "gamma": 300}),
        ("poly(degree=3, c=1)", {"kernel": "poly", "gamma": 1, "degree": 3, "coef0": 1}),
    ],
)
def test_it_equals_scikit_learns_kernel_pca(count, kernel, settings):
    x, queries = moons(count), moons(count + 20)[count:]
    ours = fitted(x, 3, kernel)
    theirs = decomposition.KernelPCA(3, eigen_solver="dense", **settings).fit(x)
    assert ours.converged and ours.rebuild(queries) is None
    assert_same_up_to_signs(ours.predict(queries), theirs.transform(queries))
    np.testing.assert_allclose(ours.fitted(None)[0], ours.predict(x), atol=1e-9)
    np.testing.assert_allclose(ours.fitted(None)[1], ours.losses(x), atol=1e-9)


def test_the_quadratic_kernel_is_plain_pca_on_its_explicit_features():
    def features(x):
        return np.column_stack([x[:, 0] ** 2, 2**0.5 * x[:, 0] * x[:, 1], x[:, 1] ** 2])

    x, queries = moons(40), moons(50)[40:]
    implicit, explicit = fitted(x, 2, "poly(degree=2, c=0)"), fitted(features(x), 2)
    assert_same_up_to_signs(implicit.predict(queries), explicit.predict(features(queries)))
    np.testing.assert_allclose(implicit.losses(queries), explicit.losses(features(queries)))
    np.testing.assert_allclose(implicit.spectrum, explicit.spectrum)


def test_repeated_and_negative_eigenvalues_do_not_mislead_the_solver():
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(300, 300)))[0]
    spectrum = np.r_[5, 5, 5, 2, 2, np.linspace(1, 0, 265), np.linspace(-5, -50, 30)]
    values, _ = leading_eigenpairs(rotation * spectrum @ rotation.T, 5)
    assert values == pytest.approx([5, 5, 5, 2, 2])


def test_the_sigmoid_kernel_gives_shares_and_a_warning():
    fit = fitted(moons(300), 2, "sigmoid(gamma=5, c=-1)")
    assert "not valid" in fit.warnings[0]
    assert fit.spectrum.min() > 0 and fit.spectrum.sum() <= 1 + 1e-12


@pytest.mark.parametrize(("kernel", "exist"), [("linear", 2), ("poly(degree=2, c=1)", 5)])
def test_more_components_than_exist_gives_all_of_them(kernel, exist):
    fit = fitted(moons(30), 9, kernel)
    assert fit.predict(moons(3)).shape == (3, exist)
    assert f"only {exist} axes" in fit.warnings[0]
    assert fit.losses(moons(40)).max() < 1e-12


@pytest.mark.parametrize("kernel", ["linear", "rbf(gamma=2)"])
def test_signs_hold_still_while_a_point_is_dragged(kernel):
    # A diagonal cloud, where making the largest entry positive would flip to and fro.
    half = np.random.default_rng(0).normal(size=(40, 2)) @ [[0.4, -0.4], [0.1, 0.1]]
    x = np.vstack([half, -half[:, ::-1], [0, 0]])
    first = fitted(x, 2, kernel).predict(half)
    for angle in np.linspace(0, 6.3, 20):
        x[-1] = 0.5 * np.cos(angle), 0.5 * np.sin(angle)
        assert np.all((fitted(x, 2, kernel).predict(half) * first).sum(axis=0) > 0)


def test_changing_only_the_components_does_not_factorise_again(monkeypatch):
    calls, solve = [], pca.principal_axes
    monkeypatch.setattr(pca, "principal_axes", lambda x: calls.append(1) or solve(x))
    x = IRIS + 17
    assert [fitted(x.copy(), count).kept for count in (1, 3, 2)] == [1, 3, 2]
    assert len(calls) == 1
    x[0, 0] += 1
    assert fitted(x).mean == pytest.approx(x.mean(axis=0))


def test_each_point_is_joined_at_right_angles_to_its_place_on_the_axis():
    display = shown(np.array([[-2.0, -2], [2, 2], [1, -1], [-1, 1]]))
    marks = display.marks(VIEW)
    np.testing.assert_allclose(with_role(marks, "axis")[0].xy, [[-2, -2], [2, 2]])
    np.testing.assert_allclose(with_role(marks, "minor-axis")[0].xy, [[-1, 1], [1, -1]])
    np.testing.assert_allclose(with_role(marks, "projected")[0].xy[2:], 0, atol=1e-12)
    assert display.explain(np.array([2.0, 0])).text == "z₁ = 1.41. Squared reconstruction error: 2"


def test_the_shading_shows_the_last_kept_component():
    display = shown(moons(80), 2, "rbf(gamma=2)")
    fit = display.fit
    (field,) = with_role(display.marks(VIEW), "component")
    z = fit.regions(VIEW.xs, VIEW.ys)[..., 1] / np.abs(fit.fitted(None)[0][:, 1]).max()
    np.testing.assert_allclose(field.values, (1 + np.clip(z, -1, 1)) / 2, atol=1e-10)


@pytest.mark.parametrize("gamma", [1, 30, 1e9])
def test_a_perfect_ring_has_all_its_repeated_eigenvalues(gamma):
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    x, kernel = np.column_stack([np.cos(angles), np.sin(angles)]), f"rbf(gamma={gamma})"
    # The eigenvalues of a circulant matrix are the Fourier transform of a row.
    values = np.sort(np.fft.fft(parse_kernel(kernel).gram(x[:1], x)[0]).real[1:])[::-1]
    np.testing.assert_allclose(fitted(x, 2, kernel).spectrum, values[:10] / values.sum())


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_the_summary_gives_back_the_coordinates(standardize, kernel):
    fit = playground.fit("pca", IRIS, components=2, kernel=kernel, standardize=standardize)
    found = fit.summary()
    offsets = (IRIS - found["input_means"]) / (IRIS.std(axis=0) if standardize else 1)
    if kernel == "linear":
        z = offsets @ np.transpose(found["axes"])
    else:
        x = offsets if standardize else IRIS
        gram = parse_kernel(found["hyperparameters"]["kernel"]).gram(x, x)
        z = gram @ np.transpose(found["alpha"]) - found["offsets"]
    np.testing.assert_allclose(z, fit.predict(IRIS), atol=1e-8)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shift", [0, 1.7e9])
def test_the_printed_mean_and_axes_give_back_the_coordinates(standardize, shift):
    x = IRIS + shift
    display = display_of(experiment_on(Dataset.of(x), "pca", standardize, components=4))
    tables = [detail for detail in display.details() if isinstance(detail, Table)]
    cells = np.hstack([np.array(table.rows)[:, 1:] for table in tables])
    mean, *axes = np.char.replace(cells, "−", "-").astype(float).T
    assert tables[0].header[0] == ("Standardised input" if standardize else "Input")
    x = (x - x.mean(axis=0)) / x.std(axis=0) if standardize else x
    np.testing.assert_allclose((x - mean) @ np.transpose(axes), display.fit.predict(x), atol=1e-3)


@pytest.mark.parametrize(("kernel", "power"), [("linear", 1), ("poly", 3), ("rbf", 0)])
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_the_inputs_unit_only_scales_the_coordinates(kernel, power, factor):
    plain, scaled = (playground.fit("pca", IRIS * f, kernel=kernel) for f in (1, factor))
    found = scaled.predict(IRIS * factor) / factor**power
    np.testing.assert_allclose(found, plain.predict(IRIS), atol=1e-6)


def test_past_its_size_kernel_pca_names_the_limit():
    with pytest.raises(PlaygroundError, match="5,000"):
        fitted(moons(5001), 1, "rbf")


def test_on_strings_it_is_plain_pca_on_the_counts_of_their_pieces():
    words = np.array(["abba", "aaab", "bbbb", "abab", "baaa", "aab"], object)
    counts = [[len(re.findall(f"(?={p})", w)) for p in ("aa", "ab", "ba", "bb")] for w in words]
    ours, plain = fitted(words, 2, "spectrum(n=2)"), fitted(np.array(counts, float), 2)
    assert_same_up_to_signs(ours.predict(words), plain.predict(np.array(counts)))
    np.testing.assert_allclose(ours.losses(words), plain.losses(np.array(counts)))
    assert shown(words, 2, "spectrum(n=2)").explain("abba").text.startswith("z₁ = ")
