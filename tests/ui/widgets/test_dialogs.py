"""The sheet of shortcuts, the algorithm's source and the lesson editor."""

import sys

import pytest
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest

from playground.engine import edits
from playground.ui.dialogs.help import shortcuts
from playground.ui.theme import DARK
from tests.trial_models import SHIPPED


def test_the_sheet_lists_every_key_of_the_window(user):
    rows = [row for table in shortcuts(user.window) for row in table.rows]
    listed = {key for _, keys in rows for key in keys.split()} | set("2345678")
    native = QKeySequence.SequenceFormat.NativeText
    bound = {action.shortcut().toString(native) for action in user.window.actions()} - {""}
    assert {"F6", "F7", "F8", "F9", "Esc"} | bound <= listed


@pytest.mark.parametrize(("size", "least"), [((1024, 768), 14), ((1920, 1080), 16)])
def test_no_line_of_an_algorithm_wraps_or_is_cut_off(user, size, least):
    user.window.resize(*size)
    viewer = user.wait().window.inside.algorithm
    viewer.start()
    page = viewer.page
    for kind in SHIPPED:
        user.store.apply(edits.choose_task, kind.task)
        user.store.apply(edits.choose_model, kind)
        assert type(user.experiment.model) is kind
        widest = max(map(page.fontMetrics().horizontalAdvance, page.toPlainText().splitlines()))
        assert widest + 2 * page.document().documentMargin() <= page.viewport().width()
        # Windows rounds the width of each letter to whole pixels, which can cost a size.
        assert page.fontInfo().pixelSize() >= least - (sys.platform == "win32")
        assert len({page.fontMetrics().horizontalAdvance(letter) for letter in "iW"}) == 1
        assert page.document().lineCount() == page.blockCount()


def test_highlighting_follows_pythons_own_tokens(user, monkeypatch):
    source = 'def fit(x):\n    """𝒩 # doc\n    if"""\n    return \'𝒩#\' if x else y  # "or"\n'
    monkeypatch.setattr("playground.ui.dialogs.algorithm.algorithm_source", lambda _: ("a", source))
    viewer = user.window.inside.algorithm
    viewer.start()
    user.store.set_look(theme=DARK)

    def colour(word):
        cursor = viewer.page.document().find(word)
        cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
        brush = cursor.charFormat().foreground()
        return brush.color().name() if brush.style().value else None

    assert [colour(word) for word in ("def", "fit", "doc", 'if"', "#'", "if x", "y ", '"or"')] == [
        *(DARK.accent, DARK.test),
        *[DARK.validation] * 3,
        *(DARK.accent, None, DARK.muted),
    ]


def test_a_long_answer_is_typed_in_view_and_undone_as_one(user):
    editor = user.window.edit_draft()
    user.press("Add the current state as a step", editor).wait()
    user.press("Question", editor).wait()
    answer = editor.form.question.reveal.box
    QTest.keyClicks(answer, "It falls, and then it rises. " * 7)
    assert editor.steps[0].question.reveal == "It falls, and then it rises. " * 7
    assert answer.verticalScrollBar().maximum() == 0
    user.press("Undo", editor)
    assert editor.steps[0].question is None and not answer.toPlainText()
