"""What makes a lesson homework."""

from typing import TYPE_CHECKING

from msgspec import Struct

from playground.files.experiments.saved_data import Count

if TYPE_CHECKING:
    from playground.lessons.lesson import Lesson


class Homework(Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: str = ""  # the same in the lecturer's copy and in the students' file
    attempts: Count = 0  # at each challenge; 0: any number
    # For each challenge in turn, the seeds of the data that a student may get. None: the step's.
    seeds: tuple[tuple[Count, ...], ...] = ()
    lecturers_copy: bool = False

    @property
    def personal(self) -> bool:
        return any(self.seeds)


def is_handed_out(lesson: "Lesson") -> bool:
    """Whether it is the file that students get."""
    return lesson.homework is not None and not lesson.homework.lecturers_copy
