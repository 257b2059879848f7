"""From a column of labels to classes."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from playground.core.arrays import Ints
from playground.core.data.dataset import Grouping
from playground.core.errors import check_limit
from playground.core.messages import tr, tr_later
from playground.core.text import exact, listed, quoted
from playground.files.tables import cells
from playground.files.tables.table import TableColumn

MAX_CLASSES = 1000
# Columns that were not chosen are offered as classes only if they have this few values.
LIKELY_CLASSES = 12
# Written so, a number is a code: 007 is not 7, and floats cannot tell long ones apart.
_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")
_GENOTYPE = re.compile(r"(?:(.)\1)+")


def looks_like_classes(column: TableColumn) -> bool:
    if column.numbers is None:
        return 0 < len(set(column.texts.tolist()) - {""}) <= LIKELY_CLASSES
    values = np.unique(column.numbers[~np.isnan(column.numbers)])
    few = 0 < len(values) <= min(LIKELY_CLASSES, max(2, len(column) // 3))
    return few and not np.any(values % 1)


def mixes_labels(column: TableColumn) -> bool:
    """Whether words among numbers are classes, as in 1, 2, other. A word seen once is a slip."""
    counts = Counter(text for text in column.texts.tolist() if text)
    words = [text for text in counts if not text.lstrip("+-").isdecimal()]
    if not words or any(cells.meaning(word)[0] != cells.TEXT for word in words):
        return False
    if any(_CODE.fullmatch(text) for text in counts):
        return True
    return len(counts) <= LIKELY_CLASSES and all(counts[word] > 1 for word in words)


def classes_of(column: TableColumn) -> tuple[Grouping, Ints, list[str]]:
    """The classes, each row's code, and a note if spellings were merged.

    Numbers sort as numbers, and 1 and 1.0 are one class.
    """
    texts = column.texts.tolist()
    counts = Counter(texts)
    del counts[""]
    notes = []
    if column.numbers is None:
        name_of = _spellings(counts)
        names = sorted(set(name_of.values()))
        merged = [
            tr("{written} as {read}", written=quoted(a), read=quoted(b))
            for a, b in name_of.items()
            if a != b
        ]
        if merged:
            alike = tr_later("In {column}, labels were read alike: {labels}.")
            notes.append(tr(alike, column=quoted(column.name), labels=listed(merged, 4)))
    else:
        value_of = dict(zip(texts, column.numbers.tolist(), strict=True))
        as_written = any(_CODE.fullmatch(text) or cells.without_unit(text)[1] for text in counts)
        name_of = {text: text if as_written else exact(value_of[text] + 0.0) for text in counts}
        in_order = sorted(counts, key=lambda text: (value_of[text], text))
        names = list(dict.fromkeys(name_of[text] for text in in_order))
    too_many = tr_later(
        "{column} has {count:,} different values: too many for classes. "
        "The limit is {limit:,}. Choose another column, or a regression model."
    )
    check_limit(len(names), MAX_CLASSES, too_many, column=quoted(column.name))
    place = {name: code for code, name in enumerate(names)}
    code_of = {text: place[name] for text, name in name_of.items()} | {"": -1}
    codes = np.fromiter(map(code_of.__getitem__, texts), int, len(texts))
    return Grouping(column.name, tuple(names) or Grouping.classes), codes, notes


def codes_among(column: TableColumn, classes: Sequence[str]) -> Ints:
    """Each row's place among known classes: −1 where missing, and one past the last if new."""
    place = {_folded(name): code for code, name in enumerate(classes)}
    texts = column.texts.tolist()
    code_of = {text: place.get(_folded(text), len(classes)) if text else -1 for text in set(texts)}
    return np.fromiter(map(code_of.__getitem__, texts), int, len(texts))


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each label's class. "Setosa" and "setosa." go with "setosa", by the commonest spelling."""
    alike = defaultdict(list)
    for text, _ in counts.most_common():
        alike[_folded(text)].append(text)
    return {text: spellings[0] for spellings in alike.values() for text in spellings}


def _folded(label: str) -> str:
    plain = unicodedata.normalize("NFKC", label) if "\uff00" < label[0] < "\uff5f" else label
    word = " ".join(plain.removesuffix(".").casefold().split())
    # Case is the very point of labels such as a and A, Co and CO, or AaBb and aabb.
    if (len(word) < 3 and word != "no") or _GENOTYPE.fullmatch(word):
        return plain
    return word
