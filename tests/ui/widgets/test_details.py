"""Formulas and tables are whole and legible, beside the stage and on it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtGui import QImage, QPainter

from playground.core.marks import Bars, Formula, Note, Table
from playground.engine import edits
from playground.kernels import BASE_KERNELS, kernel_formulas, parse_kernel
from playground.models import model_named
from playground.models.registry import display_of
from playground.ui.widgets import formulas
from playground.ui.widgets.details_view import DetailsView
from tests.trial_models import SHIPPED

BUILT = "0.5*(linear + rbf + poly + sigmoid)*normalize(compose(poly, rbf)) + 2*rbf*rbf*rbf*linear"
FORMULAS = list(
    dict.fromkeys(
        [latex for kind in SHIPPED for latex in display_of(kind()).formulas(kind())]
        + [f for text in (BUILT, *BASE_KERNELS) for f in kernel_formulas(parse_kernel(text))]
    )
)

# In a process of its own, since a glyph can only be spoilt when it is first read.
RACE = """
import io, sys, threading, time
import ziamath
from ziafont.fontread import FontReader
from playground.ui.widgets import formulas
def seek(file, *place):  # the other threads get their turn between a seek and its read
    io.BytesIO.seek(file, *place)
    time.sleep(1e-4)
FontReader.seek = seek
wanted, count = sys.argv[2:], int(sys.argv[1])
shares = [formulas.set_formulas(wanted[n::count]) for n in range(count)]
threads = [threading.Thread(target=list, args=[share]) for share in shares]
for step in (threading.Thread.start, threading.Thread.join):
    for thread in threads:
        step(thread)
print([formulas._set[latex] for latex in wanted])
"""


def test_windows_that_typeset_at_once_get_the_same_glyphs_as_one_alone():
    def typeset(threads):
        command = [sys.executable, "-c", RACE, str(threads), *FORMULAS[:8]]
        return subprocess.run(command, capture_output=True, check=True, timeout=40).stdout

    alone, together = ThreadPoolExecutor().map(typeset, (1, 4))
    assert b"<path" in alone and hash(together) == hash(alone)


def test_a_window_hears_of_a_formula_that_another_has_just_set():
    assert list(formulas.set_formulas(["q^2"])) and list(formulas.set_formulas(["q^2"]))


def test_a_formula_in_use_outlasts_the_passing_ones(monkeypatch):
    monkeypatch.setattr(formulas, "_MOST_KEPT", 3)
    monkeypatch.setattr(formulas, "_set", type(formulas._set)())
    for figure in range(6):
        list(formulas.set_formulas(["y = w", f"u = {figure}"]))
        assert formulas.is_set("y = w")
    assert not formulas.is_set("u = 0")


def test_splitting_a_formula_loses_only_spaces():
    def bare(latex):
        return [w for w in latex.replace("{}", "").split() if w not in (r"\quad", r"\,", r"\;")]

    for latex in FORMULAS:
        assert bare(" ".join(piece for piece, _, _ in formulas.split(latex))) == bare(latex)
    pieces = formulas.split(r"d = \|x - z\| + \frac{a + b}{2} \left( c - e \right)")
    assert [piece for piece, _, _ in pieces] == [
        "d",
        r"{}= \|x - z\|",
        r"{}+ \frac{a + b}{2} \left( c - e \right)",
    ]


@pytest.fixture
def narrow(user):
    view = DetailsView(user.store, "page")
    view.setParent(user.window)
    view.resize(220, 300)  # beside the stage, in a window 1024 wide
    view.show()
    return view


def test_every_formula_fits_beside_the_stage_at_full_size(user, narrow):
    list(formulas.set_formulas(FORMULAS))
    for latex in FORMULAS:
        narrow.show_details([Formula(latex)])
        ((place, _),) = narrow.page.blocks
        assert 10 < place.width() <= 210 and narrow.format.size == 13, latex


class Recorder(QPainter):
    """Notes each text that is drawn, and checks that it is whole, legible and clear of others."""

    def __init__(self, image):
        super().__init__(image)
        self.texts, self._inked = [], []

    def drawText(self, box, flags, text):
        ink = self.boundingRect(box, flags, text)
        assert ink.width() <= box.width() and self.font().pixelSize() >= 11, text
        ink = self.transform().mapRect(ink).adjusted(0, 2, 0, -2)
        assert not any(map(ink.intersects, self._inked)), text
        self._inked.append(ink)
        self.texts.append(text)


def drawn(view):
    image = QImage(10, 10, QImage.Format.Format_RGB32)
    painter = Recorder(image)
    try:
        for place, block in view.page.blocks:
            assert place.right() < view.viewport().width()
            painter.resetTransform()
            painter.translate(place.topLeft())
            block.paint(painter, 0, place.height())
    finally:
        painter.end()
    return set(painter.texts)


@pytest.mark.parametrize("name", ["w", "a rather long name of input "])
@pytest.mark.parametrize("columns", [1, 3, 10])
def test_every_cell_of_a_table_shows(user, narrow, name, columns):
    rows = [(f"{name}{r}", *(f"−{r}{c}345.67" for c in range(columns))) for r in range(4)]
    header = ("", *(f"class {c}" for c in range(columns)))
    narrow.show_details([Table(header, tuple(rows), emphasis=1)])
    assert drawn(narrow) == {cell for row in (header, *rows) for cell in row} - {""}


def test_long_words_and_names_of_bars_are_whole(user, narrow):
    names = "k₁ linear", f"k₂ {BUILT}"
    narrow.show_details([Note("ACGT" * 30), Bars(tuple(zip(names, (0.25, 0.75), strict=True)))])
    assert drawn(narrow) == {"ACGT" * 30, *names, "0.250", "0.750"}


def shows_all(view):
    return not view.horizontalScrollBar().maximum() and not view.verticalScrollBar().maximum()


def test_the_weight_table_grows_on_the_stage_and_with_the_window(user):
    view = user.choose("Chart", "Weight table").wait().window.chart.page
    assert view.format.size == 13 and len(view.page.blocks) == 1 and drawn(view)
    user.keys("F6").wait()
    staged = view.format.size
    assert staged >= 24 and shows_all(view) and drawn(view)
    user.window.resize(1920, 1080)
    user.wait()
    assert view.format.size > 1.4 * staged and shows_all(view)


def test_the_insides_take_two_columns_on_the_stage(user):
    user.choose("Data", "Moons").wait().store.apply(edits.choose_model, model_named("mkl"))
    view = user.keys("F7").wait().window.inside.view
    assert view.format.size >= 18 and shows_all(view) and drawn(view)
    assert len({place.left() for place, _ in view.page.blocks}) == 2


def test_the_type_keeps_its_size_until_a_drag_ends(user):
    view = user.keys("F7").wait().window.inside.view
    before = view.format
    user.store.begin_gesture(view)
    user.store.apply(edits.set_knob, "degree", 9)
    assert user.wait() and view.format == before
    user.store.end_gesture()
    assert view.format.size < before.size
