"""What makes a lesson homework."""

from msgspec import Struct


class Homework(Struct, forbid_unknown_fields=True, omit_defaults=True):
    personal: bool = False  # whether each student gets other data
