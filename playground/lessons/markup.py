r"""The marks in a lesson's text: **bold**, *italic*, $mathematics$, [[terms]] and - bullets.

A blank line starts a paragraph, and \* is a star. What is no proper mark stands for itself.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import quoted
from playground.lessons.glossary import term_id
from playground.lessons.mathematics import is_readable, spoken

# No space just inside the signs, so that "$5 and $6" is no formula.
_FORMULA = r"\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$"
# What no other mark is looked for in: an escaped character, or a formula.
VERBATIM = rf"\\.|{_FORMULA}"
_MARK = re.compile(
    rf"\\(?P<escaped>[^\w\s])|(?P<formula>{_FORMULA})|(?P<stars>\*+)"
    rf"|\[\[(?P<words>(?:{_FORMULA}|[^\[\]|$])+)(?:\|(?P<id>[^\[\]|]+))?\]\]"
)
_STARS = {1: ("italic",), 2: ("bold",), 3: ("bold", "italic")}


@dataclass(frozen=True)
class Span:
    text: str
    formula: bool = False
    bold: bool = False
    italic: bool = False
    term: str = ""  # the id of the term that it opens
    unknown: str = ""  # the term that it names, which the glossary lacks
    alone: bool = False  # whether a formula has its own line, and so room for full-size fractions

    @property
    def latex(self) -> str:
        return self.text.replace(r"\frac", r"\dfrac") if self.alone else self.text


@dataclass(frozen=True)
class Paragraph:
    spans: tuple[Span, ...]
    bullet: bool = False

    @property
    def centred(self) -> bool:
        """Whether it is only a formula, and perhaps its full stop."""
        first, *rest = self.spans
        only_stops = all(span.text in ".,;" for span in rest)
        return first.formula and only_stops and not self.bullet


def escaped(text: str) -> str:
    """Plain text, written so that nothing in it is a mark, and each line stays apart."""
    return re.sub(r"\n+", "\n\n", re.sub(r"(?m)[\\$*\[]|^-(?= )", r"\\\g<0>", text))


@lru_cache(maxsize=256)
def parsed(text: str) -> tuple[Paragraph, ...]:
    paragraphs = []
    for block in re.split(r"\n\s*\n|\n(?=[ \t]*- )", text):
        line = re.sub(r"[ \t\r\n]+", " ", block).strip()
        if spans := _spans(line.removeprefix("- ")):
            paragraph = Paragraph(spans, line.startswith("- "))
            if paragraph.centred:
                paragraph = Paragraph((replace(spans[0], alone=True), *spans[1:]))
            paragraphs.append(paragraph)
    return tuple(paragraphs)


def _spans(line: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    opened: dict[str, int] = {}  # by style, the place of the stars that opened it
    done = 0
    for mark in _MARK.finditer(line):
        spans.append(Span(line[done : mark.start()]))
        done = mark.end()
        if mark["escaped"]:
            spans.append(Span(mark["escaped"]))
        elif mark["formula"]:
            spans.append(Span(mark[0][1:-1], formula=True))
        elif mark["words"]:
            name = mark["id"] or mark["words"]
            term = term_id(name)
            linked = (replace(span, term=term) for span in _spans(mark["words"]))
            spans += linked if term else [Span(mark[0], unknown=name)]
        else:
            _take_stars(mark, spans, opened)
    spans.append(Span(line[done:]))
    return tuple(span for span in spans if span.text)


def _take_stars(mark: re.Match[str], spans: list[Span], opened: dict[str, int]) -> None:
    """Stars stay as text until others close them. With a space on both sides, they do neither."""
    before, after = mark.string[: mark.start()][-1:], mark.string[mark.end() :][:1]
    if len(mark[0]) not in _STARS:
        spans.append(Span(mark[0]))
    for style in _STARS.get(len(mark[0]), ()):
        if style in opened and before.strip():
            start = opened.pop(style)
            change = {"bold": True} if style == "bold" else {"italic": True}
            spans[start:] = [Span(""), *(replace(s, **change) for s in spans[start + 1 :])]  # type: ignore[arg-type]
            continue
        if after.strip():
            opened[style] = len(spans)
        spans.append(Span("**" if style == "bold" else "*"))


def _all_spans(text: str) -> Iterator[Span]:
    return (span for paragraph in parsed(text) for span in paragraph.spans)


def plain(text: str) -> str:
    """Without its marks, a line to a paragraph."""
    return "\n".join(
        "• " * paragraph.bullet
        + "".join(spoken(span.text) if span.formula else span.text for span in paragraph.spans)
        for paragraph in parsed(text)
    )


def formulas_in(text: str) -> list[str]:
    return [span.latex for span in _all_spans(text) if span.formula]


def known_terms_in(text: str) -> list[str]:
    return list(dict.fromkeys(span.term for span in _all_spans(text) if span.term))


def terms_in(text: str) -> list[str]:
    """Their ids, in order. Raises PlaygroundError for one that the glossary lacks."""
    if unknown := _unknown_terms(text):
        raise PlaygroundError(unknown[0])
    return known_terms_in(text)


def _unknown_terms(text: str) -> list[str]:
    names = (span.unknown for span in _all_spans(text) if span.unknown)
    return [tr("The glossary has no term {name}.", name=quoted(name)) for name in names]


def problems(text: str) -> list[str]:
    """What would show as its source, and not as its writer meant."""
    unreadable = (s.text for s in _all_spans(text) if s.formula and not is_readable(s.text))
    return _unknown_terms(text) + [
        tr("The formula {formula} cannot be typeset.", formula=quoted(latex))
        for latex in unreadable
    ]
