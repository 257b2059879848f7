"""Remembers the values of kernels on objects, so that each pair is worked out once.

Folds, another C or k, and a solver that asks for one column at a time then cost a lookup.
"""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from threading import Lock
from typing import Any, Protocol

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.data.kinds import Kind
from playground.core.progress import checkpoint
from playground.core.structures.objects import MAX_OBJECTS, check_object


class Source(Hashable, Protocol):
    @property
    def takes(self) -> Kind: ...

    def row(self, x: Any, others: Sequence[Any]) -> Floats: ...


class _Table:
    """One kernel's values between the objects that it has met. NaN: not worked out yet."""

    def __init__(self) -> None:
        self.slots: dict[Any, int] = {}
        self.values = np.empty((0, 0))

    def admit(self, new: list[Any], capacity: int) -> None:
        held, needed = len(self.values), len(self.slots) + len(new)
        if needed > held:
            room = min(needed + needed // 4 + 16, capacity)
            self.values = np.pad(self.values, (0, room - held), constant_values=np.nan)
        for item in new:
            self.slots[item] = len(self.slots)


class Memo:
    """Safe to share between threads.

    Rows are worked out with the lock released, so slow work never holds up a lookup, and are
    stored whole, so cancelled work leaves only right values behind.
    """

    def __init__(
        self, objects: int = MAX_OBJECTS + 500, cells: int = 40_000_000, kernels: int = 256
    ) -> None:
        """Up to `objects` for each kernel. Past `cells` or `kernels`, the least used lately go."""
        self._objects, self._cells, self._kernels = objects, cells, kernels
        self._tables: OrderedDict[Source, _Table] = OrderedDict()
        self._lock = Lock()

    @property
    def cells(self) -> int:
        return sum(table.values.size for table in self._tables.values())

    def gram(self, kernel: Source, a: list[Any], b: list[Any]) -> Floats:
        if len(a) < len(b):  # so that one new object is one row, on whichever side it is
            return np.ascontiguousarray(self.gram(kernel, b, a).T)
        if len(a) + len(b) > self._objects and len({*a, *b}) > self._objects:
            halves = a[: len(a) // 2], a[len(a) // 2 :]
            return np.vstack([self.gram(kernel, half, b) for half in halves])
        table, slots = self._table(kernel, a + b)
        rows, columns = slots[: len(a)], slots[len(a) :]
        with self._lock:
            found = table.values[rows[:, None], columns]
        unknown = np.flatnonzero(np.isnan(found).any(axis=0))
        if not len(unknown):
            return found
        distinct, firsts = np.unique(rows, return_index=True)
        for column in unknown:
            checkpoint()
            with self._lock:
                missing = np.isnan(table.values[columns[column], distinct])
            if missing.any():
                values = kernel.row(b[column], [a[index] for index in firsts[missing]])
                self._store(table, columns[column], distinct[missing], values)
        with self._lock:
            return table.values[rows[:, None], columns]

    def diag(self, kernel: Source, a: list[Any]) -> Floats:
        if len(a) > self._objects:
            halves = a[: len(a) // 2], a[len(a) // 2 :]
            return np.concatenate([self.diag(kernel, half) for half in halves])
        table, slots = self._table(kernel, a)
        with self._lock:
            unknown = np.flatnonzero(np.isnan(table.values[slots, slots]))
        for slot, item in {slots[index]: a[index] for index in unknown}.items():
            checkpoint()
            self._store(table, slot, np.array([slot]), kernel.row(item, [item]))
        with self._lock:
            return table.values[slots, slots]

    def _store(self, table: _Table, slot: int, others: Ints, values: Floats) -> None:
        with self._lock:
            table.values[slot, others] = table.values[others, slot] = values

    def _table(self, kernel: Source, items: list[Any]) -> tuple[_Table, Ints]:
        """The kernel's table, and each item's slot in it. A slot never passes to another object."""
        with self._lock:
            table = self._tables.setdefault(kernel, _Table())
            self._tables.move_to_end(kernel)
            slots = list(map(table.slots.get, items))
            if None in slots:
                new = [item for item in dict.fromkeys(items) if item not in table.slots]
                for item in new:
                    check_object(kernel.takes, item)
                if len(table.slots) + len(new) > self._objects:
                    table = self._tables[kernel] = _Table()
                    new = list(dict.fromkeys(items))
                table.admit(new, self._objects)
                slots = list(map(table.slots.get, items))
                while len(self._tables) > self._kernels or (
                    len(self._tables) > 1 and self.cells > self._cells
                ):
                    self._tables.popitem(last=False)
            return table, np.array(slots, int)


MEMO = Memo()
