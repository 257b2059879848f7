"""Rows that a file refers to and does not hold: a shipped sample's, or a picture's pixels."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from playground.core.arrays import Array, Ints, Mask
from playground.core.data.dataset import Column, Dataset, Role
from playground.core.data.photo import Photo
from playground.core.data.storage import blocks, same_cells
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.core.text import quoted
from playground.files.experiments.packing import pack, unpack
from playground.files.samples import sample_named
from playground.files.tables.limits import MAX_LINES


class Reference(Struct, forbid_unknown_fields=True, omit_defaults=True):
    count: Annotated[int, Meta(ge=0, le=MAX_LINES)]
    # Each is packed. As differences, ids and classes are the same number over and over.
    id_steps: bytes
    roles: bytes
    class_changes: bytes
    sample: str = ""
    picture: bytes = b""


class Source:
    """The rows that can be referred to. A row's id is its number here."""

    def __init__(self, sample: str, photo: Photo | None) -> None:
        self.columns: tuple[Column, ...] = ()
        if sample or photo is None:
            if (found := sample_named(sample)) is None or not found.referred_to:
                raise PlaygroundError(tr("There is no data set {name}.", name=quoted(sample)))
            data = found.dataset()
            self.columns, self.values, self.codes = data.columns, data.values, data.codes
            photo = data.photo
        if photo is not None:
            self.values = photo.pixels.reshape(-1, 3)
            self.codes = np.broadcast_to(0, (len(self.values), 1))
        self.photo = photo

    def fits(self, data: Dataset) -> bool:
        widths = self.values.shape[1], self.codes.shape[1]
        return widths == (len(data.columns), len(data.groupings))

    def holds(self, data: Dataset) -> Mask:
        """The rows whose values are still the source's."""
        held = data.ids < len(self.values)
        if data.values is not self.values:
            for rows in blocks(np.flatnonzero(held)):
                held[rows] = same_cells(data.values[rows], self.values[data.ids[rows]]).all(axis=1)
        return held

    def values_of(self, ids: Ints) -> Array:
        if self.photo is not None:
            return self.values[ids].astype(float)
        return self.values if len(ids) == len(self.values) else self.values[ids]


def divided(data: Dataset) -> tuple[Reference | None, Dataset]:
    """What can be referred to, and the rest. That has no columns if they are the sample's own."""
    if not (data.sample or data.photo) or not (source := Source(data.sample, data.photo)).fits(
        data
    ):
        return None, data
    held = source.holds(data)
    ids = data.ids[held]
    reference = Reference(
        len(ids),
        pack(np.diff(ids, prepend=-1), "uint32"),
        pack(data.roles[held], "uint8"),
        pack(data.codes[held] - source.codes[ids], "int16"),
        data.sample,
        data.photo.file if data.photo and not data.sample else b"",
    )
    rest = data.rows(np.flatnonzero(~held))
    return reference, replace(rest, columns=()) if data.columns == source.columns else rest


def source_of(reference: Reference) -> Source:
    photo = Photo.read(reference.picture, tr("Its picture")) if reference.picture else None
    return Source(reference.sample, photo)


def united(reference: Reference, source: Source, rest: Dataset) -> Dataset:
    count = reference.count
    steps = unpack(reference.id_steps, "uint32", count)
    ids, roles = steps.cumsum(dtype=int) - 1, unpack(reference.roles, "uint8", count)
    sound = steps.all() and np.all(ids < len(source.values)) and np.all(roles < len(Role))
    if not (sound and source.fits(rest)) or np.isin(rest.ids, ids).any() or rest.recipe:
        raise PlaygroundError(tr("Its rows do not match the sample or picture that it refers to."))
    changes = unpack(reference.class_changes, "int16", count, len(rest.groupings))
    codes = source.codes[ids] + changes
    if np.any((codes < -1) | (codes >= [len(each.classes) for each in rest.groupings])):
        raise PlaygroundError(tr("A row's class has no name."))
    rows = {"values": source.values_of(ids), "codes": codes, "roles": roles.astype(int), "ids": ids}
    data = replace(rest, **rows, sample=reference.sample, photo=source.photo)
    return data.joined(rest) if len(rest) else data
