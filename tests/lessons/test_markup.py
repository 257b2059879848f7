import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core.errors import PlaygroundError
from playground.lessons.markup import escaped, parsed, plain, problems, terms_in


def styled(text, style):
    return [span.text for each in parsed(text) for span in each.spans if getattr(span, style)]


@pytest.mark.parametrize(
    ("text", "bold", "italic", "formulas"),
    [
        ("a **b** *c* $d$", ["b"], ["c"], ["d"]),
        ("***both***", ["both"], ["both"], []),
        ("**a *b***", ["a ", "b"], ["b"], []),
        ("*a **b***", ["b"], ["a ", "b"], []),
        ("**$w^*$ and $v^*$**", ["w^*", " and ", "v^*"], [], ["w^*", "v^*"]),
        ("**never closed\n\nhere**", [], [], []),
    ],
)
def test_marks_nest(text, bold, italic, formulas):
    assert [styled(text, style) for style in ("bold", "italic", "formula")] == [
        bold,
        italic,
        formulas,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2 * 3 * 4",
        "from $5 to $6",
        "<b>a</b> &amp; <img src='a.png'>",
        r"C:\data\new",
        "**open",
        "[[no such term]]",
        r"$\nosuchcommand$",
        r"$\frac{1}$",
        "$x^{2$",
    ],
)
def test_what_is_no_proper_mark_stands_for_itself(text):
    assert plain(text) == text


def test_paragraphs_bullets_and_formulas_alone():
    paragraphs = parsed("one\ntwo\n\n$x$.\n\n- $a$\n- b\n  c\n\n−1 - 2")
    assert [(p.bullet, p.centred) for p in paragraphs] == [
        (False, False),
        (False, True),
        (True, False),
        (True, False),
        (False, False),
    ]
    assert plain("one\ntwo\n- b\n  c") == "one two\n• b c"


def test_a_formula_is_read_out_without_its_commands():
    assert plain(r"$\lambda \|w\|^2 + \frac{a+b}{2}$") == "λ‖w‖^2+(a+b)/2"


def test_terms_are_found_by_any_form_or_by_id():
    text = "**[[Residuals]]**, [[the $y$ it gives|prediction]] and a [[residual]]"
    assert terms_in(text) == ["residual", "prediction"]
    assert plain(text) == "Residuals, the y it gives and a residual"
    assert styled(text, "bold") == ["Residuals"] and not problems(text)


def test_a_writer_is_told_what_will_not_show():
    term, formula = problems(r"[[nonesuch]] $\nope$ $x$")
    assert "nonesuch" in term and "nope" in formula
    with pytest.raises(PlaygroundError, match="nonesuch"):
        terms_in("[[nonesuch]]")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"*$\\[]|-{}^ a\n", "[[residual]]", "**", "- "])).map("".join))
def test_any_text_parses_and_escaped_text_comes_back(text):
    assert len(plain(text)) <= 3 * len(text)
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    assert plain(escaped(text)).splitlines() == lines
