"""Some of a model's inputs, each given by its name or by its position counted from 1."""

from collections.abc import Sequence

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later
from playground.core.text import listed, quoted

Inputs = tuple[int | str, ...]

_NO_NAME = tr_later("A view asks for {input}, which is not an input. The inputs are {inputs}.")
_NO_POSITION = tr_later(
    "A view asks for input {input}, but they count from 1 to {count}. The inputs are {inputs}."
)


def indices_of(inputs: Inputs, names: Sequence[str]) -> list[int]:
    """Where each stands among the names, counted from 0."""
    known: dict[int | str, int] = {name: index for index, name in enumerate(names)}
    known |= {index + 1: index for index in range(len(names))}
    for each in inputs:
        if each not in known:
            message, shown = (
                (_NO_NAME, quoted(each)) if isinstance(each, str) else (_NO_POSITION, each)
            )
            offered = listed(map(quoted, names))
            raise PlaygroundError(tr(message, input=shown, count=len(names), inputs=offered))
    return [known[each] for each in inputs]


def within(inner: Inputs, outer: Inputs) -> Inputs:
    """A choice among the outer ones, as a choice among all. To choose none is to take them all."""
    by_position: dict[int | str, int | str] = dict(enumerate(outer, start=1))
    return tuple(by_position.get(each, each) for each in inner) or outer
