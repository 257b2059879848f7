"""What a translation must keep of its English."""

import re
from collections.abc import Callable, Iterator
from string import Formatter

from babel.messages import Message

from playground.lessons import markup
from playground.lessons.glossary import term_id
from translating.catalogues import forms

Parts = dict[str, Callable[[str], list[str]]]


def _placeholders(text: str) -> list[str]:
    try:
        fields = [field[1:] for field in Formatter().parse(text) if field[1] is not None]
    except ValueError:
        return ["an unmatched brace"]
    named = (name + f"!{how}" * bool(how) + f":{spec}" * bool(spec) for name, spec, how in fields)
    return [f"{{{name}}}" for name in set(named)]


def _formulas(text: str) -> list[str]:
    """Without their words, and the marks that differ in a local number."""
    formulas = markup.formulas_in(text)
    return [re.sub(r"(?<=\\text\{)[^}]*|\{,\}|\\[,; ]|[.,;\s]", "", each) for each in formulas]


def _figures(text: str) -> list[str]:
    return re.findall(r"\{[^{}]*\}|[{}]", re.sub(markup.VERBATIM, "", text))


def _styles(text: str) -> list[str]:
    spans = [span for paragraph in markup.parsed(text) for span in paragraph.spans]
    stars = ["a stray *" for span in spans if "*" in span.text and not span.formula]
    return stars + ["**"] * text.count("**")


_PARTS: dict[str, Parts] = {
    "program": {
        "placeholders": _placeholders,
        "% placeholders": lambda text: re.findall(r"%\(\w+\)[srd]|(?<![\d}])%[srd]\b", text),
        "mnemonics": lambda text: re.findall(r"&(?=\w)(?!\w+;)", text),
        "tags": lambda text: re.findall(r"</?(?:a|b|i|p|br|sub|sup|code|h\d)\b[^<>]*>", text),
        "options": lambda text: list(set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))),
        "file patterns": lambda text: re.findall(r"\*\.\w+|;;", text),
        "LaTeX commands": lambda text: re.findall(r"\\[A-Za-z]+", text),
        "spaces at the ends": lambda text: [repr(end) for end in re.findall(r"^\s+|\s+\Z", text)],
    },
    "course": {
        "figures in braces": _figures,
        "formulas": _formulas,
        "glossary links": markup.known_terms_in,
        "bold marks": _styles,
        "paragraphs and bullets": lambda text: [
            "bullet" if paragraph.bullet else "paragraph" for paragraph in markup.parsed(text)
        ],
    },
}


def faults(message: Message, domain: str) -> Iterator[str]:
    """Why its translation cannot be used."""
    sources = forms(message.id)
    for index, text in enumerate(forms(message.string)):
        for name, parts in _PARTS[domain].items():
            # A singular may quote the count, even if the English says "one".
            wanted = [sorted(parts(source)) for source in sources[min(index, 1) :] or sources]
            if (found := sorted(parts(text))) not in wanted:
                yield f"its {name} are {found}, and must be {wanted[0]}"
        if domain == "course":
            yield from markup.problems(text)
            for link in re.findall(r"\[\[(.+?)\]\]", text):
                if "|" not in link or term_id(id := link.rpartition("|")[2]) != id:
                    yield f"[[{link}]] must be written [[words|id]]"
