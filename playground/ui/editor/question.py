"""A step's question: its choices, its answer, and what the answer brings with it."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox

from playground.core.messages import tr, tr_later
from playground.files.experiments.saving import SavedExperiment
from playground.lessons.lesson import Question
from playground.ui.editor.controls import panel_labels, settings_of, with_named
from playground.ui.editor.draft import Draft
from playground.ui.editor.parts import CheckList, Fold, StateRow, note, say
from playground.ui.editor.states import States
from playground.ui.editor.text import TextTools
from playground.ui.state.store import Store
from playground.ui.widgets.basic import (
    Disclosure,
    boxed,
    column,
    configured,
    label,
    push_button,
    row,
)

_CHOICES = 4


class QuestionFold(Fold):
    def __init__(self, store: Store, draft: Draft, states: States, tools: TextTools) -> None:
        super().__init__(store, tr("Question"))
        self._draft, self._states = draft, states
        self.ask = tools.field(
            tr("Question"), tr("Ask your question"), lambda text: self._change("ask", ask=text)
        )
        self.right = QButtonGroup(self)
        self.choices, self._rows = [], []
        for index in range(_CHOICES):
            name = tr("Choice {number}", number=index + 1)
            self.choices.append(tools.field(name, name, partial(self._take_choices, f"{index}")))
            right = tr("Choice {number} is right", number=index + 1)
            mark = configured(QCheckBox(), accessibleName=right, toolTip=right)
            self.right.addButton(mark, index)
            self._rows.append(boxed(line := row(mark, self.choices[-1], spacing=0)))
            line.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
            mark.setMinimumHeight(24)
        self.right.idClicked.connect(lambda: self._take_choices(None))
        self.written = QCheckBox(tr("Students answer in their own words"))
        self.written.clicked.connect(lambda on: self._change(written=on))
        self.reveal = tools.field(
            tr("Answer"),
            tr("What happens, and why"),
            lambda text: self._change("reveal", reveal=text),
            "reveal",
        )
        self.state = StateRow(store, states, "reveal", tr("Reveal the current state"), self._keep)
        self.also = CheckList(tr_later("Reveal {name}"), lambda also: self._change(also=also))
        self._more = Disclosure(store, tr("Controls that come with the answer"))
        self._more.toggled.connect(self._refresh)
        self.warning = note("mistake")
        self._remove = push_button(tr("Remove the question"), self._clear)
        choices = label(tr("Choices, if any. Tick the right one."), "help")
        self._choosing = boxed(column(choices, *self._rows, spacing=3))
        self.hold(
            self.ask,
            self.warning,
            self.written,
            self._choosing,
            label(tr("After the answer"), "heading"),
            self.reveal,
            self.state,
            self._more,
            self.also,
            row(None, self._remove),
        )
        draft.replaced.connect(self._fill)
        draft.changed.connect(self._refresh)
        states.loaded.connect(self._refresh)

    @property
    def _question(self) -> Question:
        return self._draft.step.question or Question("")

    def _fill(self) -> None:
        question = self._question
        self.ask.show_text(question.ask)
        self.reveal.show_text(question.reveal)
        for field, text in zip(self.choices, (*question.choices, *[""] * _CHOICES), strict=False):
            field.show_text(text)
        self.right.button(question.answer if question.choices else 0).setChecked(True)

    def _refresh(self) -> None:
        step, question = self._draft.step, self._question
        last = max((n for n, field in enumerate(self.choices) if field.text), default=0)
        for index, line in enumerate(self._rows):
            line.setVisible(index <= last + 1)
        self._choosing.setVisible(bool(question.choices) or not question.written)
        self.written.setChecked(question.written)
        self.state.show_kept(bool(question.then or question.after))
        every = settings_of(self._states.known.values()) | panel_labels()
        others = {name: text for name, text in every.items() if name not in (step.controls or ())}
        self.also.offer(with_named(others, question.also), question.also)
        self._more.setVisible(step.controls is not None)
        self.also.setVisible(step.controls is not None and self._more.isChecked())
        self._remove.setVisible(step.question is not None)
        self.summary.setText("✓" if step.question else "")
        say(self.warning, self._fault())

    def _fault(self) -> str:
        question = self._question
        if self._draft.step.question and not question.ask.strip():
            return tr("The question has no words yet.")
        if question.choices and not self.choices[self.right.checkedId()].text.strip():
            return tr("The ticked choice is empty, so the first one counts as right.")
        if (question.then or question.after) and "reveal" not in self._states.known:
            return (
                "" if self._states.loading else tr("The state to reveal no longer suits the step.")
            )
        return ""

    def _change(self, typed_in: str | None = None, **changes: object) -> None:
        question = replace(self._question, **changes)
        self._draft.change_step(typed_in, question=None if question == Question("") else question)

    def _take_choices(self, typed_in: str | None, text: str = "") -> None:
        given = [n for n, field in enumerate(self.choices) if field.text.strip()]
        right = self.right.checkedId()
        choices = tuple(self.choices[n].text for n in given)
        self._change(typed_in, choices=choices, answer=given.index(right) if right in given else 0)
        self._refresh()

    def _keep(self, state: SavedExperiment | None) -> None:
        self._change(then=None, after=state)

    def _clear(self) -> None:
        self._draft.change_step(question=None)
        self._fill()
        self._refresh()
