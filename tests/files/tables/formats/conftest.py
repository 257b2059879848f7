import io

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.files.tables.reading import read_table
from playground.files.tables.table import Reading


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes from a file whose name says nothing of its format."""

    def read(content, **choices):
        if isinstance(content, io.BytesIO):
            content = content.getvalue()
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "file", Reading(**choices))

    return read


@pytest.fixture
def values():
    """A table's columns by name: numbers, with None where one is missing, or else texts."""

    def of_column(column):
        if column.numbers is None:
            return list(column.texts)
        return [None if np.isnan(number) else number for number in column.numbers.tolist()]

    return lambda table: {column.name: of_column(column) for column in table.columns}


@pytest.fixture
def refused(read):
    def refused(content, cause):
        with pytest.raises(PlaygroundError, match=cause) as refusal:
            read(content)
        assert "file" in str(refusal.value) and "\n" not in str(refusal.value)

    return refused
