"""k-NN against the lecture's figures, scikit-learn and brute force."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

import playground
from playground.core.arrays import grid_nodes
from playground.core.data.recipe import Recipe
from playground.engine.evaluate import evaluate
from playground.engine.scene.hover import explain
from playground.files.resources import SAMPLE_DATA
from playground.kernels import parse_kernel
from playground.models import Problem, Threshold
from playground.models.knn import algorithm
from playground.models.knn.display import KNNDisplay
from playground.models.knn.drag import DragFit
from playground.models.knn.kernel_fit import KernelFit
from playground.models.knn.model import KNN
from playground.numerics.search.neighbours import Search
from tests.support import experiment_on, points, predicted_on_grid, said, sample, with_role

DISTANCES = {
    "euclidean": lambda dx, dy: dx * dx + dy * dy,  # squared, so that it is exact
    "manhattan": lambda dx, dy: abs(dx) + abs(dy),
    "chebyshev": lambda dx, dy: max(abs(dx), abs(dy)),
}
every_metric = pytest.mark.parametrize("metric", DISTANCES)


def brute_force(x, y, query, k, metric):
    """Equally distant points are taken in the order of their coordinates."""

    def remoteness(i):
        return DISTANCES[metric](x[i][0] - query[0], x[i][1] - query[1]), x[i]

    voters = [y[i] for i in sorted(range(len(x)), key=remoteness)[:k]]
    votes = Counter(voters)
    return next(voter for voter in voters if votes[voter] == max(votes.values()))


@pytest.mark.parametrize(
    ("k", "train", "test"), [(1, 0, 0.15), (3, 0.076, 0.134), (21, 0.112, 0.092)]
)
def test_ripleys_data_gives_the_lectures_figures(k, train, test):
    report = evaluate(experiment_on(sample("ripley").dataset(), "knn", k=k))
    assert (report.error("train"), report.error("test")) == (train, test)


@every_metric
@pytest.mark.parametrize(("k", "width"), [(1, 2), (5, 1), (7, 2), (21, 12), (5, 40)])
def test_without_ties_it_agrees_with_scikit_learn(metric, k, width):
    rng = np.random.default_rng(k)
    x, y, queries = rng.random((120, width)), rng.integers(2, size=120), rng.random((300, width))
    expected = KNeighborsClassifier(k, metric=metric).fit(x, y).predict(queries)
    found = playground.fit("knn", x, y, k=k, metric=metric).predict(queries)
    np.testing.assert_array_equal(found, expected)


@every_metric
@pytest.mark.parametrize("k", [1, 2, 3, 4, 9, 30])
def test_on_a_lattice_it_agrees_with_brute_force_whatever_the_order_and_names(metric, k):
    rng = np.random.default_rng(k)
    x = rng.permutation(grid_nodes(np.arange(6.0), np.arange(6.0)))[:30]
    y, nodes = rng.integers(3, size=30), np.arange(-1, 6.5, 0.5)
    queries = grid_nodes(nodes, nodes)
    expected = [brute_force(x.tolist(), y.tolist(), q, k, metric) for q in queries.tolist()]
    for names in (np.array(["a", "b", "c"]), np.array([100, -1, 99])):
        order = rng.permutation(30)
        fit = playground.fit("knn", x[order], names[y[order]], k=k, metric=metric)
        np.testing.assert_array_equal(fit.predict(queries), names[expected])
        np.testing.assert_array_equal(fit.regions(nodes, nodes).ravel(), names[expected])


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=6, max_size=25),
    st.integers(1, 8),
    st.sampled_from(list(DISTANCES)),
    st.sampled_from([1, 0.1, 1e-7]),
)
def test_regions_agree_with_predict_among_ties_and_duplicates(rows, k, metric, pitch):
    table = np.array([(0, 0, 0), (3, 3, 1), *rows])
    fit = playground.fit("knn", table[:, :2] * pitch, table[:, 2], k=k, metric=metric)
    nodes = np.arange(-4, 17) / 4 * pitch
    np.testing.assert_array_equal(fit.regions(nodes, nodes), predicted_on_grid(fit, nodes, nodes))


@every_metric
@pytest.mark.parametrize("k", [1, 4, 21])
def test_regions_miss_no_island_on_a_fine_grid(metric, k):
    data = sample("ripley").dataset()
    fit = playground.fit("knn", data.points[:250], data.labels[:250], k=k, metric=metric)
    xs, ys = np.linspace(-1.5, 1.2, 131), np.linspace(1.3, -0.4, 97)
    np.testing.assert_array_equal(fit.regions(xs, ys), predicted_on_grid(fit, xs, ys))


@every_metric
def test_with_one_neighbour_every_training_point_lies_in_its_own_colour(metric):
    rng = np.random.default_rng(0)
    x, y = rng.random((80, 2)), rng.integers(4, size=80)
    regions = playground.fit("knn", x, y, k=1, metric=metric).regions(*x.T)
    np.testing.assert_array_equal(regions.diagonal(), y)


@pytest.mark.parametrize("names", [["A", "B"], ["B", "A"]])
def test_a_tied_vote_goes_to_the_class_with_the_nearest_member(names):
    fit = playground.fit("knn", [[0, 0], [3, 0]], names, k=2)
    assert fit.predict([[2, 0], [1, 0]]).tolist() == names[::-1]


def test_the_nearest_point_does_not_decide_a_tie_that_its_class_is_not_in():
    fit = playground.fit("knn", [1, 2, 3, 4, 5], list("CBAAB"), k=5)
    assert fit.predict([0]).tolist() == ["B"]


def test_more_neighbours_than_points_is_a_hint():
    report = evaluate(experiment_on(points([[0, 0], [1, 1]], [0, 1]), "knn", k=3))
    assert report.trained is None
    assert report.notices[0].kind == "hint"
    assert "k = 3" in said(report)


@every_metric
def test_hovering_shows_the_neighbours_their_vote_and_their_reach(metric):
    data = points([[1, 0], [0, 2], [3, 4], [9, 9]], [0, 1, 1, 0])
    verdict, marks = explain(evaluate(experiment_on(data, "knn", k=3, metric=metric)), np.zeros(2))
    assert verdict.maths == "Votes: “B” has 2, “A” has 1. So “B” wins."
    assert with_role(marks, "chosen")[0].xy.tolist() == [[1, 0], [0, 2], [3, 4]]
    outline = [DISTANCES[metric](*xy) for xy in with_role(marks, "reach")[0].xy]
    assert outline == pytest.approx([DISTANCES[metric](3, 4)] * len(outline))


def problem(x, y):
    return Problem(x, np.array(y), np.arange(len(y)), np.zeros((0, 2)), classes=("A", "B", "C"))


def fitted(x, y, **settings):
    return KNN(**settings).learn(problem(x, y))


def nearest_rows(x, queries, k):
    return algorithm.neighbours(queries, Search(x, k, 2), k)


BLOBS = Recipe.usual("blobs").draw(90)
KERNELS = [
    "poly(degree=3, c=1)",
    "normalize(poly(degree=2, c=1))",
    "linear*rbf(gamma=2)",
    "sigmoid(gamma=2, c=-1)",
    "sigmoid + linear",
    "compose(rbf, poly(degree=2))",
    "0.3*linear + rbf(gamma=3)",
    "normalize(2*rbf*rbf(gamma=2))",
]


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 2), min_size=6, max_size=25), st.integers(1, 6))
def test_the_linear_kernels_distance_finds_the_plain_neighbours(rows, k):
    x, queries = np.array(rows, float), grid_nodes(np.arange(-3, 3, 0.5), np.arange(-3.0, 3))
    fields = KNN(k).fit_fields(problem(x, np.arange(len(x)) % 2))
    by_kernel = KernelFit(**fields, kernel=parse_kernel("linear"))
    found, nearest = by_kernel.neighbours(queries), nearest_rows(x, queries, k)
    np.testing.assert_array_equal(x[found], x[nearest])
    np.testing.assert_array_equal(found, by_kernel.stand_ins[nearest])


@pytest.mark.parametrize("text", KERNELS)
def test_with_a_kernel_it_agrees_with_scikit_learn_on_that_distance(text):
    (x, y), kernel = Recipe.usual("moons").draw(120), parse_kernel(text)
    xs, ys = np.linspace(-1.1, 1.2, 91), np.linspace(1, -0.9, 73)

    def distances(a):  # the constant keeps the order, and lifts the sigmoid's above 0
        return kernel.diag(a)[:, None] + kernel.diag(x) - 2 * kernel.gram(a, x) + 4

    theirs = KNeighborsClassifier(5, metric="precomputed").fit(distances(x), y)
    expected, fit = theirs.predict(distances(grid_nodes(xs, ys))), fitted(x, y, k=5, kernel=text)
    np.testing.assert_array_equal(fit.predict(grid_nodes(xs, ys)), expected)
    np.testing.assert_array_equal(fit.regions(xs, ys).ravel(), expected)


@pytest.mark.parametrize("text", ["rbf(gamma=500)", "0.5*rbf(gamma=90) + rbf(gamma=500)"])
def test_an_rbf_kernel_keeps_its_neighbours_where_it_underflows(text):
    far = 50 * BLOBS[0]
    expected = fitted(*BLOBS).predict(far)
    np.testing.assert_array_equal(fitted(*BLOBS, kernel=text).predict(far), expected)


def test_on_strings_it_counts_shared_pieces_whatever_the_order_of_the_rows():
    rng = np.random.default_rng(0)
    words = np.unique(["".join(rng.choice(list("ab"), 6)) for _ in range(40)]).astype(object)
    y, model = rng.integers(3, size=len(words)), KNN(k=3, kernel="spectrum(n=2)")

    def nearest(word, among):
        def remoteness(i):
            a, b = (Counter(w[j : j + 2] for j in range(5)) for w in (word, words[i]))
            return sum((a[piece] - b[piece]) ** 2 for piece in a | b), words[i]

        return sorted(among, key=remoteness)[:3]

    everyone, order = range(len(words)), rng.permutation(len(words))
    shuffled = problem(words[order], y[order])
    fit = model.learn(shuffled)
    for word in ("aabbab", *words[:5]):
        assert order[KNNDisplay(model, fit, shuffled).explain(word).rows].tolist() == nearest(
            word, everyone
        )
    np.testing.assert_array_equal(model.predict_for([3], shuffled, words)[0], fit.predict(words))
    left_out = [y[nearest(words[i], set(everyone) - {i})[0]] for i in order]
    np.testing.assert_array_equal(model.leave_one_out([1, 3], shuffled)[0], left_out)


def test_a_metric_clashes_with_a_kernel_only_when_both_are_asked_for():
    with pytest.raises(playground.PlaygroundError, match="needs the linear kernel"):
        playground.fit("knn", *BLOBS, metric="manhattan", kernel="rbf")
    held = KNN(metric="manhattan").updated({"kernel": "rbf"})
    queries = BLOBS[0] * 0.4
    found = held.learn(problem(*BLOBS)).predict(queries)
    np.testing.assert_array_equal(found, fitted(*BLOBS).predict(queries))
    assert KNN().updated(held.plain()).kernel == held.kernel


def test_in_many_columns_it_is_exact_among_ties_and_beside_a_huge_point():
    rng = np.random.default_rng(0)
    x, queries = rng.integers(2, size=(2, 60, 20)) + 1e9
    x[0] = 1e40
    order, exact = rng.permutation(60), np.square(queries[:, None] - x).sum(axis=2)
    rows = nearest_rows(x, queries, 4)
    np.testing.assert_array_equal(np.take_along_axis(exact, rows, 1), np.sort(exact)[:, :4])
    np.testing.assert_array_equal(order[nearest_rows(x[order], queries, 4)], rows)


def test_one_neighbour_on_the_digits_gives_the_published_error(reference):
    train, test = (
        np.loadtxt(path, delimiter=",", skiprows=1)
        for path in (SAMPLE_DATA / "mnist_5k.csv.gz", reference / "mnist_test_10k.csv.gz")
    )
    fit = fitted(train[:, :-1], train[:, -1].astype(int), k=1)
    assert np.sum(fit.predict(test[:, :-1]) != test[:, -1]) == 649


@pytest.mark.parametrize(
    "settings",
    [{"k": 1}, {"k": 4}, {"k": 9, "metric": "chebyshev"}, *({"kernel": k} for k in KERNELS[2:5])],
)
@pytest.mark.parametrize("threshold", [Threshold(-1, 0), Threshold(1, 0.2)])
def test_drafts_equal_fresh_fits_as_points_move_come_and_change_class(settings, threshold):
    model, now, rng = KNN(**settings), problem(*BLOBS), np.random.default_rng(0)
    fit, nodes = model.learn(now), np.linspace(-1.5, 1.5, 50)
    for turn in range(7):
        x, y, ids = now.inputs.copy(), now.targets.copy(), now.ids.copy()
        x[0] = rng.uniform(-1.2, 1.2, 2)
        y[turn], ids[-1] = rng.integers(3), ids[-1] + turn % 2
        keep = np.arange(len(x)) != (30 if turn == 3 else -1)
        now = replace(now, inputs=x[keep], targets=y[keep], ids=ids[keep])
        model = replace(model, k=model.k + (turn == 5))
        fit = (model.draft(now, fit) or model.learn(now)).with_threshold(threshold)
        fresh = model.learn(now).with_threshold(threshold)
        np.testing.assert_array_equal(fit.predict(now.inputs), fresh.predict(now.inputs))
        np.testing.assert_array_equal(
            fit.regions(nodes, nodes), predicted_on_grid(fresh, nodes, nodes)
        )


@every_metric
@pytest.mark.parametrize(("count", "k"), [(200, 1), (200, 4), (200, 15), (2000, 15)])
@pytest.mark.parametrize("threshold", [None, Threshold(1, 0.2)])
@pytest.mark.sampled(2)
def test_a_long_drag_takes_the_shortcut_and_stays_exact(metric, count, k, threshold):
    x, y = Recipe("blobs", noise=0.3).draw(count)
    model, xs, ys = KNN(k, metric), np.linspace(-1.5, 1.5, 83), np.linspace(1.4, -1.4, 70)
    fit = replace(model.learn(problem(x, y)), threshold=threshold)
    for frame in range(1, 13):
        x = x.copy()
        x[5 if frame < 9 else 0] = frame / 7 * np.array([np.cos(frame), np.sin(frame)])
        fit = replace(model.draft(problem(x, y), fit), threshold=threshold)
        fresh = replace(model.learn(problem(x, y)), threshold=threshold)
        assert isinstance(fit, DragFit)
        np.testing.assert_array_equal(fit.predict(x), fresh.predict(x))
        np.testing.assert_array_equal(fit.predict(x[10:] + 0.1), fresh.predict(x[10:] + 0.1))
        np.testing.assert_array_equal(fit.regions(xs, ys), fresh.regions(xs, ys))


@pytest.mark.parametrize("kernel", ["linear", "poly(degree=2, c=1)"])
@pytest.mark.parametrize("classes", [2, 12])
@pytest.mark.parametrize("value", [0, 0.2, 0.5, 1, 1.1])
def test_scores_are_shares_of_the_vote_and_a_threshold_cuts_them(kernel, classes, value):
    rng, nodes = np.random.default_rng(0), np.linspace(0, 1, 40)
    x, queries = rng.random((150, 2)), grid_nodes(nodes, nodes)
    y = (classes * x[:, 0] + rng.normal(0, 0.3, 150)).astype(int) % classes
    fit = replace(fitted(x, y, k=5, kernel=kernel), threshold=Threshold(1, value))
    shares = fit.scores(queries)
    if kernel == "linear":
        np.testing.assert_allclose(
            shares.T, KNeighborsClassifier(5).fit(x, y).predict_proba(queries)
        )
    np.testing.assert_array_equal(fit.predict(queries) == 1, shares[1] >= value)
    np.testing.assert_array_equal(fit.regions(nodes, nodes).ravel(), fit.predict(queries))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize("factor", [0.001, 25.4])
def test_a_common_factor_changes_no_prediction_even_among_ties(kernel, width, factor):
    rng = np.random.default_rng(0)
    x = np.unique(rng.integers(-2, 3 if width > 2 else 9, (80, width)), axis=0) / 10
    y, queries = rng.integers(3, size=len(x)), rng.integers(-2, 3, (200, width)) / 10
    plain, scaled = (
        playground.fit("knn", x * f, y, kernel=kernel).predict(queries * f) for f in (1, factor)
    )
    np.testing.assert_array_equal(scaled, plain)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_summary_and_the_training_rows_give_the_predictions(standardize):
    x, y = Recipe.usual("moons").draw(100)
    x, queries = x * [1, 50], np.random.default_rng(0).uniform(-1, 1, (200, 2)) * [1, 50]
    fit = playground.fit("knn", x, y, k=5, metric="manhattan", standardize=standardize)
    settings, spreads = fit.summary()["hyperparameters"], fit.summary()["input_spreads"] or 1
    theirs = KNeighborsClassifier(settings["k"], metric=settings["metric"]).fit(x / spreads, y)
    np.testing.assert_array_equal(fit.predict(queries), theirs.predict(queries / spreads))


@every_metric
@pytest.mark.parametrize("k", [1, 2, 4, 7])
@pytest.mark.parametrize("threshold", [None, Threshold(0, 0.4)])
def test_a_drag_over_a_lattice_stays_exact_among_ties_and_copies(metric, k, threshold):
    rng, nodes = np.random.default_rng(k), np.arange(-1, 6, 0.25)
    x, y = rng.integers(5, size=(20, 2)).astype(float), np.arange(20) % 3
    model, queries = KNN(k, metric), grid_nodes(nodes[::2], nodes[::2])
    fit = replace(model.learn(problem(x, y)), threshold=threshold)
    for place in [2.5, 2], [0.5, 0.5], x[7], [4, 1.5]:
        now = problem(np.vstack([place, x[1:]]), y)
        fresh = replace(model.learn(now), threshold=threshold)
        fit = replace(model.draft(now, fit) or fresh, threshold=threshold)
        np.testing.assert_array_equal(fit.predict(queries), fresh.predict(queries))
        np.testing.assert_array_equal(fit.predict(now.inputs), fresh.predict(now.inputs))
        np.testing.assert_array_equal(
            fit.regions(nodes, nodes), predicted_on_grid(fresh, nodes, nodes)
        )
    assert isinstance(fit, DragFit)


@pytest.mark.parametrize("classes", [2, 5, 40])
def test_a_sweep_over_k_and_the_regions_agree_with_brute_force(classes):
    rng, nodes = np.random.default_rng(classes), np.linspace(0, 1, 5)
    x, y, queries = rng.random((60, 2)), np.arange(60) % classes, grid_nodes(nodes, nodes)
    *swept, too_many = KNN().predict_for([1, 2, 3, 8, 60, 61], problem(x, y), queries)
    assert np.isnan(too_many).all()
    for k, found in zip([1, 2, 3, 8, 60], swept, strict=True):
        expected = [brute_force(x.tolist(), y.tolist(), q, k, "euclidean") for q in queries]
        assert found.tolist() == expected
        assert fitted(x, y, k=k).regions(nodes, nodes).ravel().tolist() == expected
