"""A sample's names are shown in the user's language, and stay as they are in the data."""

from dataclasses import replace

import numpy as np
import pytest

from playground.core.data.names import shown_classes
from playground.core.errors import PlaygroundError
from playground.engine import edits
from playground.engine.edits.point_edits import rename_axis, rename_class
from playground.engine.evaluate import evaluate
from playground.engine.headlines import title_of
from playground.engine.summary import summary
from playground.files.samples import sample_named
from playground.models import model_named
from playground.ui.editing.cells import Sheet, write
from playground.ui.export.formats import ExportRequest, export
from tests.pseudo_locale import speaking


def penguins(model):
    return edits.choose_model(sample_named("penguins").load(edits.opening()), model_named(model))


@pytest.mark.parametrize(("model", "chart"), [("lda", "confusion"), ("tree", "diagram")])
def test_a_charts_csv_has_the_files_names(model, chart):
    request = ExportRequest(what=chart, format="csv")
    english = export(penguins(model), request)
    with speaking("it"):
        assert export(penguins(model), request) == english and b"Chinstrap" in english


def test_a_fits_figures_have_the_files_names():
    experiment = penguins("svm")
    english = summary(evaluate(experiment))
    with speaking("es"):
        assert summary(evaluate(experiment)) == english


def test_a_title_names_its_kernel_and_views():
    experiment = penguins("svm")
    model = experiment.model.set("kernel", 'linear + view(rbf, "bill_depth_mm")')
    with speaking("es"):
        title = title_of(replace(experiment, model=model))
    assert "kernel suma(lineal, rbf[alto pico (mm)])" in title


def test_a_class_can_be_typed_by_either_name():
    before = penguins("lda")
    with speaking("it"):
        sheet = Sheet(before)
        after = write(before, 0, {sheet.class_column: np.array(["Papua", "Chinstrap"])}, 0, False)
        assert Sheet(after).texts(np.arange(2), sheet.class_column) == ["Papua", "Antartico"]
    assert after.data.classes == ("Adelie", "Chinstrap", "Gentoo")


def test_only_a_new_name_renames_and_it_is_the_users_own():
    before = penguins("lda")
    with speaking("it"):
        assert rename_class(before, 2, "Papua") is before
        assert rename_axis(before, 0, "lungh. becco (mm)") is before
        with pytest.raises(PlaygroundError):
            rename_class(before, 0, "Papua")
        assert shown_classes(rename_class(before, 0, "spam").data) == ("spam", "Antartico", "Papua")
        assert shown_classes(replace(before.data, credit="")) == before.data.classes
