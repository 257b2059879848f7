"""Kernels built from others."""

import numpy as np
import pytest
import ziamath
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import pairwise

from playground import PlaygroundError
from playground.core.arrays import grid_nodes
from playground.core.data.kinds import Kind
from playground.kernels import (
    BASE_KERNELS,
    USUAL_KERNELS,
    Sigmoid,
    kernel_formulas,
    kernels_for,
    parse_kernel,
)
from playground.kernels.algebra import walk
from tests.kernels.strategies import ANY_KERNEL, array, inputs, kernels

POINTS = np.random.default_rng(0).uniform(-1, 1, (12, 2))
ON_VECTORS = kernels(Kind.VECTORS, valid=False)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9 * max(np.abs(expected).max(), 1))


def test_each_combination_is_its_formula():
    dots, rbf = POINTS @ POINTS.T, pairwise.rbf_kernel(POINTS, gamma=2)
    x, y = POINTS.T
    squares = np.column_stack([x * x, 2**0.5 * x * y, y * y])
    for text, expected in {
        "0.3*linear + 0.7*rbf(gamma=2)": 0.3 * dots + 0.7 * rbf,
        "linear*rbf(gamma=2)*linear": dots * rbf * dots,
        "normalize(linear)": pairwise.cosine_similarity(POINTS),
        "compose(rbf(gamma=2), poly(degree=2, c=0))": pairwise.rbf_kernel(squares, gamma=2),
        "compose(normalize(linear), poly(degree=2, c=0))": pairwise.cosine_similarity(squares),
    }.items():
        assert_close(parse_kernel(text).gram(POINTS, POINTS), expected)


@pytest.mark.parametrize("kind", Kind)
@given(data=st.data())
def test_what_is_built_from_kernels_is_positive_semidefinite(kind, data):
    kernel, x = data.draw(kernels(kind)), data.draw(inputs(kind))
    kernel.check(x)
    gram = kernel.gram(x, x)
    assert kernel.valid and kernel.takes is kind
    assert_close(gram, gram.T)
    assert_close(kernel.diag(x), gram.diagonal())
    assert_close(kernel.gram(x[:1], x), gram[:1])
    assert np.linalg.eigvalsh(gram)[0] >= -1e-9 * np.abs(gram).max()


def test_the_sigmoid_is_not_and_nor_is_what_holds_it():
    assert np.linalg.eigvalsh(Sigmoid(2, 0).gram(POINTS, POINTS))[0] < -0.1
    for text in ("sigmoid", "rbf + normalize(sigmoid)", "compose(sigmoid, wl)"):
        assert not parse_kernel(text).valid


@given(ON_VECTORS)
def test_the_sum_on_a_grid_is_the_plain_sum(kernel):
    weights = np.random.default_rng(1).normal(size=(len(POINTS), 2))
    xs, ys = np.linspace(-1, 1, 5), np.linspace(-1, 0.5, 4)
    plain = kernel.gram(grid_nodes(xs, ys), POINTS) @ weights
    assert_close(kernel.expand(grid_nodes(xs, ys), POINTS, weights), plain)
    assert_close(kernel.expand_on_grid(xs, ys, POINTS, weights), plain.T.reshape(2, 4, 5))


@given(ON_VECTORS)
def test_dot_products_are_enough(kernel):
    a, b = POINTS[:5], POINTS[5:]
    of_dots = kernel.of_dots(a @ b.T, (a * a).sum(axis=1)[:, None], (b * b).sum(axis=1))
    assert_close(of_dots, kernel.gram(a, b))


def settings_in(kernel):
    return [getattr(node, name) for _, node in walk(kernel) for name in node.params()]


@given(ANY_KERNEL)
def test_a_knob_sets_what_it_names_and_nothing_else(kernel):
    before, numbers = settings_in(kernel), kernel.numbers()
    assert [value for _, value in numbers.values()] == before
    assert len({param.symbol for param, _ in numbers.values()}) == len(before)
    for index, (path, (param, value)) in enumerate(numbers.items()):
        new = param.low if value == param.high else param.high
        assert settings_in(kernel.set(path, new)) == [*before[:index], new, *before[index + 1 :]]


def test_paths_count_parts_from_one():
    kernel = parse_kernel("rbf + 0.5*normalize(poly)").set("2.1.1.degree", 5).set("2.weight", 2)
    assert kernel == parse_kernel("rbf + 2*normalize(poly(degree=5))")


def test_formulas_name_each_part_once():
    assert kernel_formulas(parse_kernel("0.5*(linear + linear)*normalize(2*linear)")) == [
        r"k(x, z) = a_{1} \, (k_{1}(x, z) + k_{2}(x, z)) \, "
        r"K_{1}(x, z) / \sqrt{K_{1}(x, x) \, K_{1}(z, z)}",
        r"K_{1}(x, z) = a_{2} \, k_{3}(x, z)",
        *(rf"k_{{{n}}}(x, z) = x \cdot z" for n in (1, 2, 3)),
    ]


def assert_typesets(kernel):
    for formula in kernel_formulas(kernel):
        typeset = ziamath.Latex(formula)
        # A command that is not known comes out as its own name.
        assert "\\" not in "".join(typeset.mathml.itertext())
        assert typeset.getsize()[0] > 0


@pytest.mark.parametrize("name", BASE_KERNELS)
def test_each_basic_kernel_typesets_alone_and_as_a_part(name):
    assert_typesets(parse_kernel(name))
    assert_typesets(parse_kernel(f"compose(linear, compose(linear, {name}))"))


@settings(max_examples=12)
@given(ANY_KERNEL)
def test_built_kernels_typeset(kernel):
    assert_typesets(kernel)


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_of_input_has_kernels(kind):
    assert USUAL_KERNELS[kind].takes is kind
    assert {each().takes for each in kernels_for(kind)} == {kind}


@pytest.mark.parametrize(
    ("text", "x", "cause"),
    [
        ("rbf", array(["cat"]), "is for vectors. These inputs are strings"),
        ("normalize(spectrum)", POINTS, "is for strings. These inputs are vectors"),
        ("wl + walk", array(["cat"]), "is for graphs. These inputs are strings"),
        ("compose(rbf, subtree)", array(["cat"]), "is for trees. These inputs are strings"),
        ("spectrum + subsequence", array(["cat", ""]), "empty"),
        ("2*subsequence", array(["cat" * 1000]), "limit is 2,000"),
        ("spectrum", array(["cat", 3]), "not a string"),
        ("compose(poly(degree=30), subsequence(n=6, decay=1))", array(["a" * 50]), "overflows"),
    ],
)
def test_inputs_that_do_not_suit_are_refused(text, x, cause):
    with np.errstate(over="ignore"), pytest.raises(PlaygroundError, match=cause):
        parse_kernel(text).check(x)
