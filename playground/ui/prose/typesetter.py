"""Sets the formulas of marked-up text. One that cannot be set is remembered, and is no error."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from PySide6.QtCore import QObject, Signal

from playground.core.progress import checkpoint
from playground.lessons.markup import formulas_in
from playground.lessons.mathematics import is_readable
from playground.ui.widgets.formulas import is_set, set_formulas

_failed: set[str] = set()


def unset(text: str) -> list[str]:
    return [latex for latex in formulas_in(text) if not (is_set(latex) or latex in _failed)]


def typeset(text: str) -> None:
    """Slow, so never for the GUI thread."""
    for latex in unset(text):
        checkpoint()
        try:
            if is_readable(latex):
                list(set_formulas([latex]))
        except Exception:  # ziamath's errors share no class
            pass
        if not is_set(latex):
            _failed.add(latex)


class Typesetter(QObject):
    done = Signal()  # with one of the texts

    def __init__(self) -> None:
        super().__init__()
        self._thread = ThreadPoolExecutor(1)

    def prepare(self, texts: Iterable[str]) -> None:
        """Texts that are prepared ahead are whole as soon as they are shown."""
        for text in filter(unset, texts):
            self._thread.submit(typeset, text).add_done_callback(lambda _: self.done.emit())


@cache
def typesetter() -> Typesetter:
    return Typesetter()
