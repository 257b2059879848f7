"""A built kernel written out with its parts' numbers, in plain text or in LaTeX."""

from playground.core.messages import tr, tr_later
from playground.core.text import listed, subscript
from playground.kernels.algebra import (
    Composed,
    Normalized,
    Place,
    Product,
    Scaled,
    Sum,
    part_at,
    tags,
    walk,
)
from playground.kernels.base import Kernel
from playground.kernels.views import View, views_in

# Those of the names that users type which are English words.
_WORDS = (
    tr_later("linear", "a kernel's name"),
    tr_later("poly", "a kernel's name"),
    tr_later("sigmoid", "a kernel's name"),
    tr_later("spectrum", "a kernel's name"),
    tr_later("subsequence", "a kernel's name"),
    tr_later("subtree", "a kernel's name"),
    tr_later("walk", "a kernel's name"),
    tr_later("sum", "a kernel's name"),
    tr_later("product", "a kernel's name"),
    tr_later("scaled", "a kernel's name"),
    tr_later("normalize", "a kernel's name"),
    tr_later("compose", "a kernel's name"),
)


def _word(kernel: Kernel) -> str:
    return next((tr(word) for word in _WORDS if word == kernel.name), kernel.name)


def kernel_name(kernel: Kernel) -> str:
    """Without its settings, such as sum(linear, rbf)."""
    inside = ", ".join(map(kernel_name, kernel.parts))
    if isinstance(kernel, View):
        return f"{inside}[{listed(kernel.shown_labels)}]"
    return f"{_word(kernel)}({inside})" if inside else _word(kernel)


def view_legend(kernel: Kernel | None) -> list[str]:
    """What the formulas' V₁, V₂, … stand for. Users' names are never set as LaTeX."""
    if kernel is None:
        return []
    return [
        tr("View {tag}: {inputs}.", tag=view_tag(kernel, place), inputs=listed(view.shown_labels))
        for place, view in views_in(kernel).items()
    ]


def _view_number(kernel: Kernel, place: Place) -> int:
    return list(views_in(kernel)).index(place) + 1


def view_tag(kernel: Kernel, place: Place) -> str:
    return f"V{subscript(_view_number(kernel, place))}"


def outline(kernel: Kernel, place: Place = ()) -> str:
    """The part at a place, such as k₁ + a₁ k₂."""
    node = part_at(kernel, place)
    parts = [outline(kernel, (*place, index)) for index in range(len(node.parts))]
    factors = [
        f"({text})" if isinstance(part, Sum) else text
        for part, text in zip(node.parts, parts, strict=True)
    ]
    match node:
        case Sum():
            return " + ".join(parts)
        case Product():
            return " × ".join(factors)
        case Scaled():
            return f"a{subscript(tags(kernel)[place])} × {factors[0]}"
        case View():
            inner = f"({parts[0]})" if node.parts[0].parts else parts[0]
            return f"{inner}[{view_tag(kernel, place)}]"
    return f"{_word(node)}({', '.join(parts)})" if parts else f"k{subscript(tags(kernel)[place])}"


def kernel_formulas(kernel: Kernel) -> list[str]:
    """The whole first, then each part that has a name."""
    if not kernel.parts:
        return [f"k(x, z) = {kernel.latex()}"]
    nodes, numbers = dict(walk(kernel)), tags(kernel)
    pending: list[tuple[str, Place]] = [("k", ())]
    features: list[str] = []

    def named(place: Place) -> str:
        if not nodes[place].parts:
            return f"k_{{{numbers[place]}}}"
        pending.append((f"K_{{{len(pending)}}}", place))
        return pending[-1][0]

    def factor(place: Place) -> str:
        return f"({term(place)})" if isinstance(nodes[place], Sum) else term(place)

    def term(place: Place) -> str:
        parts = [(*place, index) for index in range(len(nodes[place].parts))]
        match nodes[place]:
            case Sum():
                return " + ".join(map(term, parts))
            case Product():
                return r" \, ".join(map(factor, parts))
            case Scaled():
                return rf"a_{{{numbers[place]}}} \, {factor(parts[0])}"
            case Normalized():
                k = named(parts[0])
                return rf"{k}(x, z) / \sqrt{{{k}(x, x) \, {k}(z, z)}}"
            case View():
                v = f"V_{{{_view_number(kernel, place)}}}"
                return f"{named(parts[0])}(x_{{{v}}}, z_{{{v}}})"
            case Composed():
                outer, inner = map(named, parts)
                phi = r"\phi" + "'" * len(features)
                features.append(rf"{phi}(x) \cdot {phi}(z) = {inner}(x, z)")
                return f"{outer}({phi}(x), {phi}(z))"
        return f"{named(place)}(x, z)"

    lines = [f"{name}(x, z) = {term(place)}" for name, place in pending]  # it grows on the way
    basic = [(f"_{{{numbers[place]}}}", node) for place, node in nodes.items() if not node.parts]
    return [
        *lines,
        *features,
        *(f"k{tag}(x, z) = {node.latex(tag * (len(basic) > 1))}" for tag, node in basic),
    ]
