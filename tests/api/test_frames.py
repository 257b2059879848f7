"""Data frames, and values that are not plain numbers."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import playground
from playground import PlaygroundError

X, Y, *_ = playground.load_sample("iris")
X = np.array(X[:, :2] @ [[1, 0.3, 1], [0, 1, -2]] + np.sin(np.arange(450)).reshape(150, 3) / 9)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"])
EXPECTED = playground.fit("lda", X, Y).predict_proba(X)


def refused(cause):
    return pytest.raises(PlaygroundError, match=re.escape(cause))


@pytest.mark.parametrize("labels", [["a", "b", "c"], [0, 1, 2], [7, 2, 1], ["a", 0, (1, 2)]])
def test_columns_are_matched_by_name(labels):
    frame = pd.DataFrame(X, columns=pd.Index(labels, tupleize_cols=False))
    fit = playground.fit("lda", frame, Y)
    turned = frame.iloc[:, ::-1]
    extra = turned.assign(more=None)
    for points in (turned, extra, X, turned.to_dict("list"), turned.to_dict("records")):
        np.testing.assert_allclose(fit.predict_proba(points), EXPECTED)
    for point in (turned.iloc[60], extra.iloc[60], turned.iloc[60].to_dict(), X[60]):
        np.testing.assert_allclose(fit.predict_proba(point), EXPECTED[60:61])
    with refused(f"no column “{labels[0]}”"):
        fit.predict(turned.iloc[:, :2].assign(other=0.0))
    with refused("several columns called"):
        fit.predict(pd.concat([frame, frame.iloc[:, 1:2]], axis=1))
    assert fit.predict_proba(frame[:0]).shape == (0, 3)


def test_a_fit_to_an_array_goes_by_numbered_columns_or_else_by_position():
    fit = playground.fit("lda", X, Y)
    for points in (pd.DataFrame(X)[[2, 0, 1]], FRAME, sparse.csr_array(X)):
        np.testing.assert_allclose(fit.predict_proba(points), EXPECTED)


def test_with_one_input_a_series_is_its_values_or_a_row():
    frame = pd.DataFrame({"x": [0.0, 1, 2], "other": [5.0, 3, 4], "t": [1.0, 3, 5]})
    fit = playground.fit("polynomial", frame, "t", columns="x", degree=1)
    assert fit.predict(frame["x"]) == pytest.approx([1, 3, 5])
    assert fit.predict(frame.iloc[1]) == pytest.approx([3])
    assert fit.predict([4, 5, 6]) == pytest.approx([9, 11, 13])
    with refused("from the column “other”"):
        fit.predict(frame["other"])


def test_duplicate_names_and_an_unclear_order_are_refused():
    with refused("several columns called “a”"):
        playground.fit("lda", FRAME.set_axis(["a", "a", "c"], axis=1), Y)
    with refused("another order"):
        playground.fit("lda", FRAME, Y, columns=["c", "b", "a"]).predict(X)


def test_a_y_in_another_order_is_never_paired_silently():
    y = pd.Series(Y)
    shuffled = FRAME.sample(frac=1, random_state=0)
    for frame, labels in (
        (shuffled, y),
        (FRAME, y[::-1]),
        (FRAME[1:], y.set_axis(y.index + 5)[1:]),
    ):
        with refused("y.loc[X.index]"):
            playground.fit("lda", frame, labels)
    fit = playground.fit("lda", shuffled, y.loc[shuffled.index])
    np.testing.assert_allclose(fit.predict_proba(FRAME), EXPECTED)
    with pytest.warns(UserWarning, match="paired by position"):
        playground.fit("lda", FRAME, y.set_axis(y.index + 1000))


def test_what_is_no_input_is_named_and_can_be_chosen():
    frame = FRAME.assign(Id=range(150), site=1.0, remark=None, species=Y)
    with pytest.warns(UserWarning, match=r"“Id” \(an identifier\).*“site”.*“species”.*columns="):
        fit = playground.fit("lda", frame, frame["species"])
    assert fit.inputs == fit.summary()["inputs"] == ["a", "b", "c"]
    assert "“Id”" in fit.warnings[0]
    for points in (frame, frame.to_numpy(), X):
        np.testing.assert_allclose(fit.predict_proba(points), EXPECTED)
    assert playground.fit("lda", frame, "species", columns=["Id", "a"]).inputs == ["Id", "a"]
    assert len(playground.fit("lda", np.column_stack([range(150), X]), Y).inputs) == 4


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_categories_are_encoded_as_they_were_in_x(dtype):
    soil = pd.Series(["sand", "clay", "007"] * 50, dtype=dtype)
    frame = FRAME.assign(soil=soil, wet=["no", "yes"] * 75)
    fit = playground.fit("logistic", frame, Y, columns=["a", "soil", "wet"])
    by_hand = pd.get_dummies(frame[["a", "soil", "wet"]]).drop(columns="wet_no").to_numpy(float)
    expected = playground.fit("logistic", by_hand, Y).predict_proba(by_hand)
    for rows in (slice(None), slice(2, 3), slice(1, None, 6)):
        np.testing.assert_allclose(fit.predict_proba(frame[rows]), expected[rows], atol=1e-9)
    assert fit.predict_proba([]).shape == (0, 3)
    with refused("points['soil'][0] is “peat”, which X never had"):
        fit.predict({"a": 1, "soil": "peat", "wet": "no"})
    with refused("points['wet'][0] is “damp”"):
        fit.predict({"a": 1, "soil": "sand", "wet": "damp"})


DAYS = pd.date_range("2024-01-10", periods=8)


@pytest.mark.parametrize(
    "dates",
    [DAYS, DAYS.as_unit("ns"), DAYS.tz_localize("UTC").tz_convert("Asia/Tokyo"), DAYS.date]
    + [DAYS.strftime(spelling) for spelling in ("%Y-%m-%d", "%d/%m/%Y")],
)
def test_dates_are_days_however_they_are_held(dates):
    frame = pd.DataFrame({"when": dates})
    fit = playground.fit("polynomial", frame, np.arange(8.0), degree=1)
    assert fit.predict(frame[:2]) == pytest.approx([0, 1], abs=1e-6)
    for later in (["2024-02-01"], [date(2024, 2, 1)], np.array(["2024-02"], "datetime64[M]")):
        assert fit.predict(later) == pytest.approx([22])
    with refused("points[1, 0] is missing"):
        fit.predict(np.array(["2024-02", "NaT"], "datetime64[M]"))
    with refused("not a date"):
        fit.predict([3.5])


def test_a_day_and_month_that_could_swap_are_refused():
    with refused("to_datetime"):
        playground.fit("polynomial", {"when": ["01/02/2024", "01/03/2024"]}, [1, 2])


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "Sparse[float]", object])
def test_nullable_types_are_numbers(dtype):
    whole = (100 * FRAME).round()
    y = pd.Series(np.unique(Y, return_inverse=True)[1])
    expected = playground.fit("lda", whole.to_numpy(), y.to_numpy()).predict(whole.to_numpy())
    for labels in (y.astype(dtype), y.astype("category")):
        fit = playground.fit("lda", whole.astype(dtype), labels)
        np.testing.assert_array_equal(fit.predict(whole.astype(dtype)), expected)


def test_a_sparse_matrix_is_its_numbers():
    fit = playground.fit("lda", sparse.csr_matrix(X), Y)
    np.testing.assert_allclose(fit.predict_proba(X), EXPECTED)
    with refused("X is sparse, with 10,000,000,000 cells"):
        playground.fit("kmeans", sparse.coo_array((100_000, 100_000)))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (np.ma.masked_equal([1.0, -999, 3], -999), "missing"),
        (np.ma.masked_equal([1, -999, 3], -999), "missing"),
        ([1, np.ma.masked, 3], "missing"),
        ([1, None, 3], "missing"),
        ([1, pd.NA, 3], "missing"),
        ([1, pd.NaT, 3], "missing"),
        (np.array([1, "NaT", 3], "timedelta64[D]"), "missing"),
        (pd.array([1, None, 3], "Int64"), "missing"),
        (pd.array([True, None, False], "boolean"), "missing"),
        (pd.Categorical([1, None, 3]), "missing"),
        (np.array([1, 2j, 3]), "complex"),
        ([1, np.complex64(2j), 3], "complex"),
    ],
    ids=repr,
)
def test_a_bad_value_is_named_with_its_place(values, cause):
    good = [1.0, 2.0, 4.0]
    fit = playground.fit("kernel-ridge", {"a": good}, good)
    for place, call in [
        ("X[1]", lambda: playground.fit("kmeans", values, k=1)),
        ("X['a'][1]", lambda: playground.fit("kmeans", {"a": values}, k=1)),
        ("y[1]", lambda: playground.fit("kernel-ridge", good, values)),
        ("y[1]", lambda: playground.fit("knn", good, values, k=1)),
        ("points[1, 0]", lambda: fit.predict(values)),
        ("points['a'][1]", lambda: fit.predict({"a": values})),
    ]:
        with pytest.raises(PlaygroundError, match=rf"^{re.escape(place)} is .*{cause}"):
            call()


def test_places_in_frames_and_in_lists_of_masked_rows():
    frame = pd.DataFrame({"a": [1.5, 2, 3], "b": [1, pd.NA, 2.5]}, index=[7, 8, 9])
    with refused("X.loc[8, 'b'] is missing"):
        playground.fit("kmeans", frame)
    with refused("X.loc[8, 'b'] is “?”"):
        playground.fit("kmeans", frame.fillna("?"), columns=["a", "b"])
    with refused("X[1, 0] is missing"):
        playground.fit("kmeans", list(np.ma.masked_equal([[1, 2], [0, 3]], 0)))
    with refused("y[0] is a date"):
        playground.fit("polynomial", range(8), DAYS)


def test_priors_map_labels_to_weights():
    y = np.repeat([1, 2], 75)
    expected = playground.fit("lda", X, y, priors=[0.9, 0.1]).predict_proba(X)
    for priors in ({1: 0.9, 2: 0.1}, {2: 1, 1: 9}, pd.Series({2: 0.1, 1: 0.9})):
        fit = playground.fit("lda", X, y, priors=priors)
        np.testing.assert_allclose(fit.predict_proba(X), expected)


@pytest.mark.parametrize(
    ("model", "settings", "cause"),
    [
        ("lda", {"priors": {1: 0.5, "2": 0.5}}, "has '2', which y does not"),
        ("lda", {"priors": {1: 0.5}}, "no weight for 2"),
        ("lda", {"priors": pd.Series([1, 2, 3], [1, 2, 2])}, "a label twice"),
        ("lda", {"priors": {0.9, 0.1}}, "not a set"),
        ("lda", {"priors": np.ma.masked_equal([1, 2], 2)}, "missing"),
        ("knn", {"priors": {1: 1, 2: 1}}, "not a setting"),
        ("knn", {"k": pd.Series([3])}, "k cannot be a Series"),
        ("svm", {"gamma": {1: 2}}, "gamma cannot be a dict"),
        ("svm", {"standardize": {"a": False}}, "true or false"),
    ],
)
def test_other_containers_are_refused_as_settings(model, settings, cause):
    with refused(cause):
        playground.fit(model, X, np.repeat([1, 2], 75), **settings)


def test_a_column_of_texts_is_found_by_name():
    frame = pd.DataFrame({"kind": [0, 0, 1, 1], "word": ["aaab", "aaba", "cccd", "ccdc"]})
    fit = playground.fit("svm", frame, "kind", kernel="spectrum")
    assert fit.predict(frame).tolist() == fit.predict(frame["word"]).tolist() == [0, 0, 1, 1]
    with refused("one column of texts"):
        playground.fit("svm", frame, [0, 0, 1, 1], kernel="spectrum")


def test_columns_that_cannot_be_inputs_block_nothing_unless_they_are_chosen():
    frame = FRAME.assign(z=1j * FRAME["a"], wait=pd.to_timedelta(range(150), "D"))
    with pytest.warns(UserWarning, match=r"“z” \(complex numbers\), “wait” \(durations\)"):
        assert playground.fit("lda", frame, Y).inputs == ["a", "b", "c"]
    with refused("X.loc[0, 'wait'] is a duration"):
        playground.fit("lda", frame, Y, columns=["a", "wait"])
    with refused("equal length"):
        playground.fit("kmeans", {"a": [[1], [2, 3], 4]})


def test_centres_in_a_frame_are_matched_by_name():
    def centres(start):
        return playground.fit("kmeans", FRAME, init="manual", centers=start).summary()["centers"]

    assert centres(FRAME.iloc[:3, ::-1]) == centres(X[:3])


def test_one_value_is_one_point():
    fit = playground.fit("polynomial", DAYS, range(8), degree=1)
    assert fit.predict(pd.Timestamp("2024-02-01")) == pytest.approx([22])
