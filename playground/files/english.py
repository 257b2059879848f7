"""Scripts, CSV and sheets of marks are in English, so that they are the same for everyone."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from playground.core.errors import PlaygroundError
from playground.core.messages import catalogue, catalogue_of, in_english

T = TypeVar("T")


def made_in_english(work: Callable[[], T]) -> T:
    """If the work is refused, it runs again, to say why in the user's language."""
    if catalogue() is not catalogue_of("en", "program"):
        with suppress(PlaygroundError), in_english():
            return work()
    return work()
