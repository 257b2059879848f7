"""Polynomial regression against published values and exact arithmetic."""

import csv
import math
import re
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

import playground
from playground.core.data.dataset import Column
from playground.core.marks import Formula, Table
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Validation
from playground.engine.summary import summary
from playground.engine.validation.cross_validation import validate
from tests.support import UNIT_SQUARE, display_of, experiment_on, fit_of, numbers_in, points, said

PENALISED = {"degree": 9, "penalize_intercept": True}
TEXTBOOK = [
    ({"degree": 0}, "0.19"),
    ({"degree": 1}, "0.82 -1.27"),
    ({"degree": 3}, "0.31 7.99 -25.43 17.37"),
    (
        PENALISED | {"lam": math.exp(-16.0814)},
        "0.35 4.74 -0.77 -31.97 -3.89 55.28 41.32 -45.95 -91.53 72.68",
    ),
    (PENALISED | {"lam": 10}, "0.13 -0.05 -0.06 -0.05 -0.03 -0.02 -0.01 -0.00 0.00 0.01"),
]
DEGREE_NINE = (
    "0.35 232.37 -5321.83 48568.31 -231639.30 640042.26 -1061800.52 1042400.18 -557682.99 125201.43"
)


def parsed(row):
    return [float(word) for word in row.split()]


def polynomial(x, t, columns=UNIT_SQUARE, **settings):
    return experiment_on(points(np.column_stack([x, t]), columns=columns), "polynomial", **settings)


def solve(matrix, right):
    """Bareiss's elimination, exact in whole numbers. The matrix is positive definite."""
    rows = np.column_stack([matrix, right])
    scale = math.lcm(*(Fraction(value).denominator for value in rows.flat))
    rows, previous = np.array([[int(v * scale) for v in row] for row in rows], object), 1
    for i in range(len(rows) - 1):
        below = rows[i + 1 :]
        rows[i + 1 :] = (rows[i, i] * below - np.outer(below[:, i], rows[i])) // previous
        previous = rows[i, i]
    solution = np.zeros(len(rows), object)
    for i in reversed(range(len(rows))):
        solution[i] = Fraction(rows[i, -1] - rows[i, :-1] @ solution, rows[i, i])
    return solution


def powers(x, degree):
    return np.array([[Fraction(value) ** j for j in range(degree + 1)] for value in x], object)


def exact_weights(x, t, degree, lam=0, penalize_intercept=False):
    design, t = powers(x, degree), np.array([Fraction(value) for value in t], object)
    if lam == 0 and len(x) <= degree:
        return design.T @ solve(design @ design.T, t)
    penalty = np.diag([Fraction(lam) * (j > 0 or penalize_intercept) for j in range(degree + 1)])
    return solve(design.T @ design + penalty, design.T @ t)


def check_exact(x, t, **settings):
    """Right to the nine digits on show, in the weights and in the curve."""
    fit, exact = fit_of(polynomial(x, t, **settings)), exact_weights(x, t, **settings)
    weights = exact.astype(float)
    np.testing.assert_allclose(fit.weights, weights, rtol=5e-10, atol=1e-13 * abs(weights).max())
    between = np.concatenate([x, (x[1:] + x[:-1]) / 2])
    curve = (powers(between, settings["degree"]) @ exact).astype(float)
    # A penalised curve is held by its weights, so it bears their rounding to floating point.
    slack = 1e-11 + (1e-15 * abs(weights).sum() if settings["lam"] else 0)
    np.testing.assert_allclose(fit.predict(between[:, None]), curve, rtol=5e-10, atol=slack)


def noisy_sine(count, low=0, high=256, out_of=256):
    """Short binary fractions, which keep the exact arithmetic quick."""
    rng = np.random.default_rng(count)
    x = np.sort(rng.choice(np.arange(low, high + 1), count, replace=False)) / out_of
    return x, np.round(256 * (np.sin(2 * np.pi * x) + rng.normal(0, 0.3, count))) / 256


@pytest.mark.parametrize(("settings", "row"), [*TEXTBOOK, ({"degree": 9}, DEGREE_NINE)])
def test_the_textbook_table(settings, row):
    fit = fit_of(polynomial(*numbers_in("textbook_sine.csv").T, **settings))
    assert fit.weights == pytest.approx(parsed(row), abs=0.015)


def test_degree_nine_has_no_training_error_on_the_textbook_points():
    report = evaluate(polynomial(*numbers_in("textbook_sine.csv").T, degree=9))
    assert report.error("train") == 0
    assert not report.notices


@pytest.mark.parametrize(("settings", "row"), TEXTBOOK)
def test_bishops_points_give_the_table(reference, settings, row):
    fit = fit_of(polynomial(*numbers_in(reference / "bishop_curvefitting.csv").T, **settings))
    assert fit.weights == pytest.approx(parsed(row), abs=0.015)


def test_bishops_points_give_degree_nine_to_five_digits(reference):
    fit = fit_of(polynomial(*numbers_in(reference / "bishop_curvefitting.csv").T, degree=9))
    assert fit.weights == pytest.approx(parsed(DEGREE_NINE), rel=5e-5, abs=0.015)


@pytest.mark.parametrize(
    ("name", "digits"), [("filip", 9), ("pontius", 9), ("norris", 9), ("wampler5", 6)]
)
def test_nist_certified_coefficients(reference, name, digits):
    lines = (reference / "nist_certified.csv").read_text().splitlines()
    certified = [float(row["estimate"]) for row in csv.DictReader(lines) if row["dataset"] == name]
    x, t = numbers_in(reference / f"nist_{name}.csv").T
    found = summary(evaluate(polynomial(x, t, columns=(), degree=len(certified) - 1)))
    np.testing.assert_allclose(found["coefficients"], certified, rtol=10.0**-digits)


@pytest.mark.parametrize("degree", range(21))
@pytest.mark.parametrize("lam", [0, 2.0**-58, 2.0**-20, 128])
def test_every_degree_matches_exact_fractions(degree, lam):
    check_exact(*noisy_sine(25), degree=degree, lam=lam, penalize_intercept=degree % 2 == 1)


@pytest.mark.parametrize("degree", [5, 12])
@pytest.mark.parametrize("lam", [0, 2.0**-58, 2.0**-20])
def test_clustered_x_matches_exact_fractions(degree, lam):
    check_exact(*noisy_sine(16, 2000, 2060, 4096), degree=degree, lam=lam)


@pytest.mark.parametrize(("count", "degree"), [(1, 1), (1, 20), (2, 3), (5, 9), (10, 20), (15, 15)])
@pytest.mark.parametrize("lam", [0, 2.0**-58, 2.0**-200])
def test_fewer_points_than_weights_match_exact_fractions(count, degree, lam):
    check_exact(*noisy_sine(count), degree=degree, lam=lam)


def test_points_outside_the_domain_match_exact_fractions():
    x, t = noisy_sine(14, -40, 60, 4)
    for lam in (0, 2.0**-20):
        check_exact(x, t, degree=12, lam=lam)


def test_the_minimum_norm_solution_says_so():
    assert "minimum-norm" in said(evaluate(polynomial(*noisy_sine(3), degree=3)))
    assert not said(evaluate(polynomial(*noisy_sine(4), degree=3)))
    assert not said(evaluate(polynomial(*noisy_sine(3), degree=3, lam=0.1)))


def test_repeated_x_count_once_each_and_are_met_at_their_mean():
    x, t = [0.25, 0.25, 0.25, 0.5, 0.5], [1, 2, 6, 0, 1]
    fit = fit_of(polynomial(x, t, degree=4))
    assert fit.weights == pytest.approx(exact_weights([0.25, 0.5], [3, 0.5], 4).astype(float))
    for degree in (1, 4):
        check_exact(np.array(x), t, degree=degree, lam=0.25)


@pytest.mark.parametrize("lam", [1e-4, 0.1, 50])
@pytest.mark.parametrize("penalize_intercept", [False, True])
def test_lambda_is_scikit_learns_alpha_on_the_powers_of_u(lam, penalize_intercept):
    x, t = numbers_in("motorcycle.csv").T
    design = np.vander((x - x.min()) / np.ptp(x), 7, increasing=True)
    ridge = Ridge(lam, fit_intercept=not penalize_intercept, solver="svd").fit(design, t)
    settings = {"degree": 6, "lam": lam, "penalize_intercept": penalize_intercept}
    report = evaluate(polynomial(x, t, columns=(), **settings))
    expected = ridge.predict(design)
    assert report.scores["train"].predictions == pytest.approx(expected, abs=1e-7)
    assert report.error("train") == pytest.approx(np.sqrt(np.mean((expected - t) ** 2)))
    coefficients = summary(report)["coefficients"]
    assert np.polyval(coefficients[::-1], x) == pytest.approx(expected, abs=1e-7)


def test_years_at_degree_nine_pass_through_all_ten_points():
    x, t = np.arange(2000.0, 2010), np.arange(10) % 2
    display = display_of(polynomial(x, t, columns=(), degree=9))
    fit = display.fit
    assert fit.predict(x[:, None]) == pytest.approx(t, abs=1e-12)
    assert "weights of u" in display.equation()
    assert np.polyval(fit.weights[::-1], (x - 2000) / 9) == pytest.approx(t, abs=1e-7)


def test_curve_formula_and_summary_all_say_one_plus_x_squared():
    report = evaluate(polynomial([0, 1, 2], [1, 2, 5], columns=(), degree=2))
    assert report.trained.predict(np.array([[-3.0], [0.5]])) == pytest.approx([10, 1.25])
    assert report.trained.display.equation() == "y = 1 + x²"
    assert summary(report)["coefficients"] == [1, 0, 1]


@pytest.mark.parametrize(
    ("t", "equation"),
    [([0, 0, 0], "y = 0"), ([0, -1, -2], "y = −x"), ([-1, -3, -9], "y = −1 − 2\u00a0x²")],
)
def test_equations_are_written_as_people_write_them(t, equation):
    assert display_of(polynomial([0, 1, 2], t, columns=(), degree=2)).equation() == equation


def read_number(text):
    return Fraction(text.replace("−", "-"))


def worked(equation, x):
    """What a student with exact arithmetic gets from the printed equation."""
    total = Fraction(0)
    for term in equation.removeprefix("y = ").replace(" − ", " + −").split(" + "):
        amount, variable, raised = term.replace("\u00a0", "").partition("x")
        power = int(raised.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")) or bool(variable))
        total += read_number(amount + "1" if amount in ("", "−") else amount) * Fraction(x) ** power
    return float(total)


@pytest.mark.parametrize("degree", [0, 1, 3, 6, 9, 14])
@pytest.mark.parametrize("lam", [0, 1e-6])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (2, -1), (9, 2000), (1e-7, 0), (1e12, 0), (1e60, 0), (1e-60, 0)]
)
def test_the_printed_equation_gives_back_the_curve(degree, lam, scale, shift):
    x, t = noisy_sine(20)
    x = x * scale + shift
    display = display_of(polynomial(x, t, columns=(), degree=degree, lam=lam))
    fit, equation = display.fit, display.equation()
    if equation.startswith("y = "):
        expected = fit.predict(x[:, None])
        assert [worked(equation, v) for v in x] == pytest.approx(expected, abs=2e-3)
    else:
        assert degree > 3
        assert "weights of u" in equation


@pytest.mark.parametrize("degree", [3, 9, 14, 20])
@pytest.mark.parametrize("shift", [0, -3, 1.7e12 + 0.5])
def test_the_printed_weights_and_mapping_give_back_the_curve(degree, shift):
    x, t = noisy_sine(25)
    x = x + shift
    columns = Column("x", shift, shift + 1), Column("t", -1, 1)
    display = display_of(polynomial(x, t, columns, degree=degree))
    fit = display.fit
    (mapping,) = [detail.latex for detail in display.details() if isinstance(detail, Formula)]
    (table,) = [detail for detail in display.details() if isinstance(detail, Table)]
    u = [Fraction(value) for value in x]
    if mapping != "u = x":
        sign, low, span = re.fullmatch(r"u = \\frac\{x (.) (.*)\}\{(.*)\}", mapping).groups()
        u = [(value + read_number(sign + low)) / read_number(span) for value in u]
    weights = np.array([read_number(value) for _, value in table.rows])
    found = (powers(u, degree) @ weights).astype(float)
    if found != pytest.approx(fit.predict(x[:, None]), abs=2e-3):
        assert degree > 14
        assert "rounded" in str(display.details())


@given(
    st.lists(st.tuples(st.integers(0, 32), st.integers(-99, 99)), min_size=1, max_size=15),
    st.integers(0, 8),
)
def test_a_higher_degree_never_fits_worse_and_a_penalty_never_better(rows, degree):
    x, t = np.array(rows).T / 32

    def error(**settings):
        return evaluate(polynomial(x, t, **settings)).error("train")

    assert error(degree=degree + 1) <= error(degree=degree) + 1e-12
    assert error(degree=degree) <= error(degree=degree, lam=0.01) + 1e-12


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("lam", [0, 0.01])
def test_the_summary_gives_back_the_curve(standardize, lam):
    x, t = numbers_in("motorcycle.csv").T
    fit = playground.fit("polynomial", x, t, degree=5, lam=lam, standardize=standardize)
    found, expected = fit.summary(), pytest.approx(fit.predict(x))
    a, b = found["domain"]
    assert np.polyval(found["weights"][::-1], (x - a) / (b - a)) == expected
    assert np.polyval(found["coefficients"][::-1], x) == expected


@pytest.mark.parametrize("columns", [(), UNIT_SQUARE], ids=["table", "drawn"])
@pytest.mark.parametrize("lam", [0, 1e-4, 1])
@pytest.mark.parametrize("degree", [3, 6])
def test_leave_one_out_equals_refitting(columns, lam, degree):
    x, t = noisy_sine(12)
    misses = [
        fit_of(
            polynomial(np.delete(x, i), np.delete(t, i), columns, degree=degree, lam=lam)
        ).predict(x[[i], None])
        - t[i]
        for i in range(len(x))
    ]
    experiment = polynomial(x, t, columns, degree=degree, lam=lam)
    found = validate(replace(experiment, validation=Validation("loo")))
    assert found.error == pytest.approx(np.sqrt(np.mean(np.square(misses))), rel=1e-8)


def test_fitting_it_does_not_import_scipy():
    script = (
        "import sys, playground;"
        "[playground.fit('polynomial', range(5), range(5), degree=M, lam=lam).summary()"
        " for M in (3, 9) for lam in (0, 1)];"
        "print('scipy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
