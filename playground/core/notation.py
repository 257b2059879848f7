"""How each language writes numbers.

The symbols are Babel's, and a test compares them. Loading its data would delay the first paint.
"""

from numbers import Real
from string import Formatter


class Notation(Formatter):
    """Its `format` is that of `str`, with the numbers written this way."""

    def __init__(self, decimal: str, group: str, percent: str) -> None:
        self.decimal, self.group, self.percent = decimal, group, percent
        self.separator = "; " if decimal == "," else ", "  # between numbers
        self._marks = str.maketrans({".": decimal, ",": group})

    def written(self, figure: str) -> str:
        """A figure that is given the English way, such as 1,234.5 or 13.4 %."""
        return figure.translate(self._marks).replace(" %", self.percent)

    def format_field(self, value: object, spec: str) -> str:
        text = format(value, spec)
        return self.written(text) if isinstance(value, Real) else text


ENGLISH = Notation(".", ",", " %")
NOTATIONS = {"en": ENGLISH, "es": Notation(",", ".", " %"), "it": Notation(",", ".", "%")}
