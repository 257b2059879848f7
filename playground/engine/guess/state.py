"""What the user has made by hand. It is saved with the experiment, field by field."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guess:
    pass
