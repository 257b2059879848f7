"""Which student and which lesson some answers belong to, whatever the language or the machine."""

import hashlib
import math
import unicodedata
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from playground.core.data.dataset import Dataset
from playground.lessons.course import shipped_name
from playground.lessons.lesson import Lesson

OWN = "own-"  # begins the id of a lesson that is neither built in nor homework
_MOST_ROWS = 2000


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:20]


def tidy_name(name: str) -> str:
    """On one line, with single spaces and nothing invisible."""
    spaced = " ".join(name.split())
    return " ".join(unicodedata.normalize("NFC", "".join(filter(str.isprintable, spaced))).split())


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", tidy_name(name)).casefold()
    return "".join(unicodedata.normalize("NFKC", folded).split())


def lesson_id(lesson: Lesson) -> str:
    if lesson.homework and lesson.homework.id:
        return lesson.homework.id
    return shipped_name(lesson) or OWN + digest(lesson.title)


class Outline(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a step asked. Mending a text or changing a limit leaves its form and its data alone."""

    choices: int = 0
    written: bool = False
    challenge: bool = False
    data: tuple[float, ...] = ()
    wording: tuple[str, ...] = ()  # the question, then its choices

    @classmethod
    def of(cls, lesson: Lesson, index: int) -> "Outline":
        question, challenge = lesson.steps[index].question, lesson.steps[index].challenge
        choices, written = (question.choices, question.written) if question else ((), False)
        if not (choices or written or challenge):
            return cls()
        wording = (question.ask, *choices) if question else ()
        data = summary_of(lesson.start(index).data)
        return cls(len(choices), written, challenge is not None, data, wording)

    @property
    def form(self) -> tuple[int, bool, bool]:
        return self.choices, self.written, self.challenge

    def matches(self, other: "Outline") -> bool:
        if (self.form, len(self.data)) != (other.form, len(other.data)):
            return False
        pairs = zip(self.data, other.data, strict=True)
        return all(math.isclose(a, b, rel_tol=1e-10, abs_tol=1e-12) for a, b in pairs)


def outlines_of(lesson: Lesson) -> tuple[Outline, ...]:
    return tuple(Outline.of(lesson, index) for index in range(len(lesson.steps)))


def summary_of(data: Dataset) -> tuple[float, ...]:
    """Sums that other data would change, and another machine's last digits would not."""
    rows = np.arange(0, len(data), 1 + len(data) // _MOST_ROWS)
    values = np.nan_to_num(data.stored_points[rows].astype(float))
    parts = np.arcsinh(values.clip(0)), np.arcsinh((-values).clip(0))
    texts = [] if data.objects is None else map(str, data.objects[rows])
    objects = int(digest("\n".join(texts))[:7], 16)
    weights = 1 + data.ids[rows] % 97
    columns = *(part.sum(axis=1) for part in parts), data.labels[rows], data.roles[rows]
    return len(data), objects, *(float(weights @ column) for column in columns)


def paired(then: Sequence[Outline], now: Sequence[Outline]) -> dict[int, int]:
    """For the steps of a lesson as it is now, their places in the one that was answered."""
    old, new = ([n for n, each in enumerate(steps) if any(each.form)] for steps in (then, now))
    moved = old != new or len(then) != len(now)  # steps of mere text may have come or gone
    if moved and [then[n].form for n in old] == [now[n].form for n in new]:
        return dict(zip(new, old, strict=True))
    return {n: n for n in range(len(now))} if len(then) == len(now) else {}
