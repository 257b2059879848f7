"""What can be said of a formula without typesetting it."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

_LONGEST = 1000
# How a plain text joins the parts of these.
_JOINS = {"mfrac": "/", "msub": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}


@lru_cache(maxsize=1024)
def _mathml(latex: str) -> Element | None:
    from latex2mathml.converter import convert

    unescaped = re.sub(r"\\[{}]", "", latex)
    if len(latex) > _LONGEST or unescaped.count("{") != unescaped.count("}"):
        return None
    try:
        tree = fromstring(convert(latex))
    except Exception:  # its errors share no class
        return None
    # It passes on a command that it does not know.
    unknown = re.search(r"\\[a-zA-Z]", " ".join(tree.itertext()))
    whole = all(len(node) > len(_JOINS[_tag(node)]) for node in tree.iter() if _tag(node) in _JOINS)
    return tree if whole and not unknown else None


def is_readable(latex: str) -> bool:
    return _mathml(latex) is not None


def spoken(latex: str) -> str:
    """As plain text, such as λ‖w‖^2."""
    tree = _mathml(latex)
    return f"${latex}$" if tree is None else _text(tree)


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    if joins := _JOINS.get(_tag(node)):
        parts = [part if len(part) < 2 or part.isalnum() else f"({part})" for part in parts]
        return "".join(join + part for join, part in zip(["", *joins], parts, strict=False))
    text = (node.text or "") + "".join(parts)
    return f"√({text})" if _tag(node) == "msqrt" else text
