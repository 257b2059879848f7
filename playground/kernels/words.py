"""Words inside the kernels' formulas."""

from playground.core.messages import tr, tr_later

COUNT = tr_later("count", "a word in a formula")


def formula_word(word: str) -> str:
    return rf"\text{{{tr(word)}}}"
