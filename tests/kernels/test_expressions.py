"""Kernels as text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.kernels import (
    BASE_KERNELS,
    RBF,
    Composed,
    ExpressionError,
    Linear,
    Normalized,
    Poly,
    Product,
    Scaled,
    Sum,
    parse_kernel,
)
from playground.kernels.strings import Spectrum, Subsequence
from tests.kernels.strategies import ANY_KERNEL


@pytest.mark.parametrize(
    ("text", "kernel"),
    [
        ("linear", Linear()),
        (" linear() ", Linear()),
        ("poly(degree=3, c=1)", Poly(3, 1)),
        ("poly(c=0.5,degree=2)", Poly(2, 0.5)),
        ("rbf(gamma=2)", RBF(2)),
        ("rbf( gamma = 1e-3 )", RBF(0.001)),
        ("subsequence(n=2, decay=0.5)", Subsequence(2, 0.5)),
        ("0.3*linear + 0.7*rbf", Sum((Scaled((Linear(),), 0.3), Scaled((RBF(),), 0.7)))),
        ("linear + poly*rbf", Sum((Linear(), Product((Poly(), RBF()))))),
        ("(linear + poly)*rbf", Product((Sum((Linear(), Poly())), RBF()))),
        ("linear + (poly + rbf)", Sum((Linear(), Poly(), RBF()))),
        ("2*3*rbf", Scaled((Scaled((RBF(),), 3),), 2)),
        ("rbf × 2", Scaled((RBF(),), 2)),
        ("normalise(\n\tpoly)", Normalized((Poly(),))),
        ("compose(rbf, spectrum(n=4))", Composed((RBF(1), Spectrum(4)))),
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


@settings(max_examples=150)
@given(ANY_KERNEL)
def test_any_built_kernel_parses_back_exactly(kernel):
    assert parse_kernel(str(kernel)) == kernel


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("«gauss»", "“gauss” is not a kernel"),
        ("  linear + «gauss»(s=1)", "“gauss” is not a kernel"),
        ("rbf«(»gamma=2", "never closed"),
        ("rbf(gamma=2)«)»", "closes nothing"),
        ("linear «+»", "missing"),
        ("linear + «*» rbf", "missing"),
        ("linear «r»bf", "missing"),
        ("rbf(«2»)", "Name each setting"),
        ("rbf(«sigma=2»)", "its settings are gamma"),
        ("linear(«c=1»)", "no settings"),
        ("rbf(gamma=«-1»)", "gamma must be"),
        ("2 × rbf(gamma=«−1»)", "gamma must be"),
        ("rbf(gamma=«1e999»)", "gamma must be"),
        ("rbf(gamma=«abs(2)»)", "gamma must be"),
        ("rbf(gamma=«True»)", "gamma must be"),
        ("rbf(gamma=1, «gamma=2»)", "twice"),
        ("poly(degree=«2.5»)", "whole"),
        ("subtree(decay=«2»)", "decay must be"),
        ("rbf(«γ»=2)", "no meaning"),
        ("linear«\0»", "no meaning"),
        ("linear «#» + rbf", "no meaning"),
        ("«linear - rbf»", "difference"),
        ("«linear / 2»", "divided"),
        ("«linear^2»", "power"),
        ("«-1»*linear", "negative"),
        ("linear + «0.5rbf»", "2.linear"),
        ("linear + «1»", "not a kernel"),
        ("«normalize(rbf, poly)»", "one kernel"),
        ("«compose(rbf)»", "two kernels"),
        ("2*(«linear + wl»)", "linear is for vectors. The kernel wl.* is for graphs"),
        ("«compose(spectrum, spectrum)»", "outer kernel must be for vectors"),
    ],
)
def test_a_mistake_is_pointed_at_and_named(marked, cause):
    with pytest.raises(ExpressionError, match=cause) as refusal:
        parse_kernel(marked.replace("«", "").replace("»", ""))
    assert (refusal.value.start, refusal.value.end) == (marked.index("«"), marked.index("»") - 1)
    assert str(refusal.value).startswith(f"At character {marked.index('«') + 1} ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a kernel"),
        ("linear" * 300, "characters"),
        ("+".join(["rbf"] * 30), "pieces"),
        ("+".join(["rbf"] * 370), "pieces|deeply"),
        ("normalize(" * 100 + "rbf" + ")" * 100, "pieces"),
        ("(" * 700 + ")" * 700, "out of place"),
        ("-" * 1400 + "1", "deeply"),
        ("1*" * 700 + "rbf", "deeply"),
        ("9" * 1400 + "*rbf", "weight must be"),
    ],
    ids=lambda text: text[:12],
)
def test_an_outsize_expression_is_refused_in_one_line(text, cause):
    with pytest.raises(ExpressionError, match=cause) as refusal:
        parse_kernel(text)
    assert "\n" not in str(refusal.value) and len(str(refusal.value)) < 300


_PIECES = [*BASE_KERNELS, "normalize", "compose", "gamma", "n", "if", "2", "0.5", *"()(),=+*-.[]' "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(_PIECES), max_size=10).map("".join) | st.text(max_size=10))
def test_any_text_gives_a_kernel_or_a_mistake_within_it(text):
    try:
        kernel = parse_kernel(text)
    except ExpressionError as mistake:
        assert 0 <= mistake.start < mistake.end <= max(len(text), 1)
    else:
        assert parse_kernel(str(kernel)) == kernel


@pytest.mark.parametrize("form", ["{}", "rbf(gamma={})", "{}*rbf", "normalize({})", "rbf(**{})"])
def test_nothing_is_run_as_code(form, tmp_path):
    trace = tmp_path / "ran"
    with pytest.raises(ExpressionError):
        parse_kernel(form.format(f"open('{trace.as_posix()}', 'w').write('1')"))
    assert not trace.exists()


@pytest.mark.parametrize("text", ["2if 1else rbf", "rbf(gamma=2or 3)"])
def test_python_has_no_say_in_the_message(text, recwarn):
    with pytest.raises(ExpressionError):
        parse_kernel(text)
    assert not recwarn.list
