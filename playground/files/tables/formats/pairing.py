"""Makes a table and its test table fit each other."""

from dataclasses import replace

import numpy as np

from playground.core.messages import tr
from playground.core.text import listed, quoted
from playground.files.tables import limits
from playground.files.tables.table import Table, number_column


def paired(table: Table, test: Table | None) -> tuple[Table, Table | None]:
    """A test file takes the place of the test rows in the table's own file."""
    if test is None:
        if table.test is None:
            return table, None
        test = table.test
    if test.test is not None:
        test = test.test
    if not test.sparse:
        return table, test
    absent = [c for c in table.columns if c.declared.role == "input" and test.find(c.name) is None]
    limits.check_size(test.name, cells=len(test) * (len(test.columns) + len(absent)))
    zeros = [number_column(c.name, np.zeros(len(test)), c.declared) for c in absent]
    # Test rows may not shape the fit, so features that only they have are not added to it.
    if unseen := [
        quoted(c.name)
        for c in test.columns
        if c.declared.role == "input" and table.find(c.name) is None and np.any(c.numbers)
    ]:
        note = tr(
            "Features that only {name} has were left out: {columns}.",
            name=test.name,
            columns=listed(unseen, most=4),
        )
        table = replace(table, notes=(*table.notes, note))
    return table, replace(test, columns=(*zeros, *test.columns))
