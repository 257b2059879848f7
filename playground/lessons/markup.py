"""The marks in a lesson's text: **bold**, $mathematics$ and [[terms]]."""

import re

# What no other mark is looked for in: an escaped character, or a formula.
VERBATIM = r"\\.|\$(?:\\.|[^$\\])+\$"


def escaped(text: str) -> str:
    """Plain text, written so that nothing in it is a mark."""
    return re.sub(r"[\\$*\[]", r"\\\g<0>", text)
