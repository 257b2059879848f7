"""Dates and categories under the mouse, in the table and in pictures."""

import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.ui.editing.cells import Sheet, read_date, write
from playground.ui.editing.pasting import read_block
from playground.ui.editing.table_model import PointsModel
from playground.ui.state.store import Store
from tests.tabular import ISLANDS, on_dates, on_levels
from tests.ui.user import scroll


def opened(user, experiment):
    user.store.apply(lambda _: experiment)
    return user.wait()


def axis(user):
    return user.wait().canvas.plot.getAxis("bottom")


def test_points_go_on_days_and_the_axis_zooms_to_seconds(user):
    opened(user, on_dates())
    assert "2024-03-11" in dict(axis(user).ticks()).values()
    user.click((19790.3, 45)).wait()
    assert user.points[-1, 0] == 19790
    user.drag(user.points[-1], (19793.8, 44)).wait()
    assert user.points[-1, 0] == 19794 and len(user.points) == 32
    pixel = user.pixel((19800.5, 50))
    while np.ptp(user.canvas.frame().box[:2]) > 30 / 86400:
        scroll(user.canvas, pixel, 600)
    assert all(text.count(":") == 2 for _, text in axis(user).ticks())
    assert len(axis(user).ticks()) > 2 and axis(user).labelText == "date (2024-03-18)"


def test_points_go_on_levels(user):
    opened(user, on_levels())
    assert axis(user).ticks() == [(0, "female"), (1, "male")] and axis(user).labelText == "sex"
    user.hold((0.4, 23)).move((0.3, 22))
    assert user.points[-1, 0] == 0
    user.move((0.6, 22)).release((0.6, 22)).wait()
    assert user.points[-1] == pytest.approx([1, 22], abs=0.1) and user.points[-1, 0] == 1
    user.keys("O").store.select(user.experiment.data.ids[-1:])
    user.canvas.setFocus()
    assert user.keys("Left").wait().points[-1, 0] == 0


def test_the_table_shows_and_takes_dates_and_levels(qtbot):
    store = Store(on_dates())
    model = PointsModel(store)
    assert model.data(model.index(1, 0)) == "2024-03-02"
    assert model.setData(model.index(31, 0), "1969-12-31 18:00")
    assert model.data(model.index(31, 0)) == "1969-12-31 18:00"
    assert model.setData(model.index(31, 1), "7")
    assert store.experiment.data.points[-1].tolist() == [-0.25, 7]

    store = Store(on_levels(ISLANDS, name="island"))
    model = PointsModel(store)
    assert model.sheet.titles == ["island", "mass", "role"]
    assert model.sheet.options(0) == list(ISLANDS) and model.data(model.index(2, 0)) == "Torgersen"
    assert model.setData(model.index(2, 0), "Dream")
    assert store.experiment.data.points[2].tolist() == [0, 1, 0, 22]


def test_a_date_is_typed_in_any_spelling_that_leaves_no_doubt():
    texts = "1970-2", " 1970/1/3 6:00", "13/01/1970", "Jan 5, 1970", "1/1/1971"
    assert list(map(read_date, texts)) == [31, 2.25, 12, 4, 365]
    with pytest.raises(PlaygroundError, match="may mean 2024-03-04 or 2024-04-03"):
        read_date("03/04/2024")
    for text in ("2023-02-29", "2024-00-01", "19783", "today"):
        with pytest.raises(PlaygroundError, match="is not a date"):
            read_date(text)


def pasted(experiment, text, row):
    return write(experiment, row, read_block(Sheet(experiment), text, row, 0), 0, False)


@pytest.mark.parametrize("headed", [False, True])
@pytest.mark.parametrize("experiment", [on_dates(), on_levels(), on_levels(ISLANDS)])
def test_copied_rows_paste_back(experiment, headed):
    text, count = Sheet(experiment).copied(np.arange(3), range(3), headed), len(experiment.data)
    points = pasted(experiment, text, count).data.points
    assert points[count:].tolist() == points[:3].tolist()


def test_pasted_times_and_wrong_levels():
    times = pasted(on_dates(), "1970-01-01 06:00\n1970-01-02 12:00", 0)
    assert times.data.points[:2, 0].tolist() == [0.25, 1.5]
    with pytest.raises(PlaygroundError, match="has no level “mal”"):
        pasted(on_levels(), "mal", 0)
