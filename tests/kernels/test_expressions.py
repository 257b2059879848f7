"""Kernels as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground import PlaygroundError
from playground.kernels import BASE_KERNELS, RBF, Linear, Poly, parse_kernel


@pytest.mark.parametrize(
    ("text", "kernel"),
    [
        ("linear", Linear()),
        (" linear() ", Linear()),
        ("poly(degree=3, c=1)", Poly(3, 1)),
        ("poly(c=0.5,degree=2)", Poly(2, 0.5)),
        ("rbf(gamma=2)", RBF(2)),
        ("rbf( gamma = 1e-3 )", RBF(0.001)),
    ],
)
def test_expressions_parse(text, kernel):
    assert parse_kernel(text) == kernel


@pytest.mark.parametrize("name", BASE_KERNELS)
def test_a_bare_name_is_the_default_kernel(name):
    kernel = BASE_KERNELS[name]()
    assert parse_kernel(name) == parse_kernel(str(kernel)) == kernel


@given(st.floats(1e-300, 1e300), st.integers(1, 30))
def test_a_printed_kernel_parses_back_exactly(value, degree):
    for kernel in (RBF(value), Poly(degree, value)):
        assert parse_kernel(str(kernel)) == kernel


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a kernel"),
        ("gauss", "gauss"),
        ("rbf(gamma=2", "not a kernel"),
        ("rbf(2)", "gamma=2"),
        ("rbf(sigma=2)", "sigma"),
        ("rbf(gamma=-1)", "gamma"),
        ("rbf(gamma=1e999)", "gamma"),
        ("rbf(gamma=abs(2))", "gamma"),
        ("rbf(gamma=1, gamma=2)", "twice"),
        ("poly(degree=2.5)", "whole"),
        ("linear\0", "not a kernel"),
        pytest.param("linear" * 100, "characters", id="long"),
        pytest.param("(" * 240 + ")" * 240, "not a kernel", id="deep brackets"),
        pytest.param("-" * 490 + "1", "not a kernel", id="deep signs"),
    ],
)
def test_a_bad_expression_is_refused_in_one_line_that_names_the_cause(text, cause):
    with pytest.raises(PlaygroundError, match=cause) as refusal:
        parse_kernel(text)
    assert "\n" not in str(refusal.value)
