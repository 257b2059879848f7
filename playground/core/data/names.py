"""The names that the app gives are saved in English, and shown in the user's language."""

import re

from playground.core.data.dataset import Dataset
from playground.core.data.kinds import Kind
from playground.core.messages import tr, tr_later

CLIPBOARD = tr_later("Clipboard")
OWN_NAMES = {
    Kind.VECTORS: tr_later("Your own points"),
    Kind.STRINGS: tr_later("Your own strings"),
    Kind.TREES: tr_later("Your own trees"),
    Kind.GRAPHS: tr_later("Your own graphs"),
}
_COLUMNS = (
    tr_later("class", "a column's name"),
    tr_later("label", "a column's name"),
    tr_later("grade", "a column's name"),
    tr_later("words", "a column's name"),
    tr_later("rings", "a column's name"),
    tr_later("% vowels", "a column's name"),
    tr_later("% g or c", "a column's name"),
    tr_later("red", "a column's name"),
    tr_later("green", "a column's name"),
    tr_later("blue", "a column's name"),
)


def _is_ours(data: Dataset) -> bool:
    return bool(data.credit or data.recipe) or data.name in OWN_NAMES.values()


def shown_name(data: Dataset) -> str:
    return tr(data.name) if _is_ours(data) or data.name == CLIPBOARD else data.name


def shown_column(data: Dataset, name: str) -> str:
    """A heading in the user's own table stays as it is, even if it is one of our words."""
    if unnamed := re.fullmatch(r"column (\d+)", name):
        return tr("column {number}", number=unnamed[1])
    if data.recipe and (noise := re.fullmatch(r"noise([₀-₉]+)", name)):
        return tr("noise{subscript}", subscript=noise[1])
    ours = (tr(each) for each in _COLUMNS if each == name and (_is_ours(data) or data.photo))
    return next(ours, name)
