"""What the user has chosen in the preview, and the data that it gives. No widgets are here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from playground.core.data.dataset import Dataset
from playground.core.errors import PlaygroundError
from playground.core.messages import tr, tr_later, trn
from playground.core.task import Task
from playground.core.text import listed, quoted, shortened
from playground.engine.edits import suited
from playground.engine.edits.sources import named_columns
from playground.files.importing.choosing import suggestion, table_dataset
from playground.files.importing.defaults import TEXT_ALONE, left_out_columns, likely_task
from playground.files.importing.roles import ColumnRole, Profile, profiles
from playground.files.tables.table import CHOOSE_DECIMAL, CHOOSE_ENCODING, CHOOSE_SEPARATOR, Table
from playground.ui.dialogs.preview.rows import lines_left_out

_ADVICE = {
    CHOOSE_ENCODING: tr_later("If letters look wrong, choose another encoding above."),
    CHOOSE_DECIMAL: tr_later("Correct it, or choose the decimal mark above."),
    CHOOSE_SEPARATOR: tr_later(
        "Choose another separator above, or put cells that contain it in quotation marks."
    ),
}


def reworded(text: str) -> str:
    """With the preview's controls in place of the command line's options."""
    for option, control in _ADVICE.items():
        text = text.replace(tr(option), tr(control))
    return text


@dataclass(frozen=True)
class Choice:
    table: Table
    profiles: Mapping[str, Profile]
    reasons: Mapping[str, str]  # why some columns are no default inputs
    task: Task = Task.REGRESSION
    inputs: Sequence[str] = ()
    target: str = ""  # "" for none
    day_first: bool | None = None
    own_task: bool = False  # whether the user chose it
    own_columns: bool = False

    @property
    def measurements(self) -> list[str]:
        return [name for name in self.with_role(ColumnRole.MEASUREMENT) if name != self.target]

    @property
    def has_ambiguous_dates(self) -> bool:
        return any(profile.two_ways for profile in self.profiles.values())

    def with_role(self, role: ColumnRole) -> list[str]:
        return [name for name, profile in self.profiles.items() if profile.role is role]

    def guessed(self, task: Task | None) -> Self:
        """With the columns that suit this task, or the likeliest. Use a worker."""
        fresh = replace(self, own_task=task is not None, own_columns=False, target="")
        try:
            task, inputs, target = suggestion(self.table, task)
        except PlaygroundError:  # `outcome_of` then asks for what is missing
            task, target = task or likely_task(self.table), None
            usual = [name for name in fresh.measurements if name not in self.reasons]
            inputs = usual[: 2 if task.is_spatial else 1]
        return replace(fresh, task=task, inputs=inputs, target=target or "")

    def with_inputs(self, inputs: list[str]) -> Self:
        target = "" if self.target in inputs else self.target
        return replace(self, inputs=inputs, target=target, own_columns=True)

    def with_target(self, name: str) -> Self:
        """If it was an input, a measurement that is free takes its place."""
        chosen = replace(self, target=name, task=self._task_for(name), own_columns=True)
        inputs = {*self.inputs} - {name}
        if name in self.inputs:
            free = [each for each in chosen.measurements if each not in inputs]
            inputs.update([self.target] if self.target in free else free[:1])
        return replace(chosen, inputs=[each for each in self.profiles if each in inputs])

    def _task_for(self, target: str) -> Task:
        """A task that was only guessed follows the target."""
        if self.own_task or not target:
            return self.task
        if self.profiles[target].role is ColumnRole.CATEGORY:
            is_numbers = self.table.column(target).numbers is not None
            return self.task if is_numbers and self.task.numeric else Task.CLASSIFICATION
        return Task.REGRESSION if target in self.with_role(ColumnRole.MEASUREMENT) else self.task


def first_choice(table: Table, earlier: Choice | None = None) -> Choice:
    """What to offer first. The user's earlier choices stay if the columns' names have."""
    reasons = left_out_columns(table, [], None)
    if earlier is None:
        return Choice(table, profiles(table), reasons).guessed(None)
    choice = replace(earlier, table=table, profiles=profiles(table), reasons=reasons)
    if earlier.own_columns and list(earlier.profiles) == list(choice.profiles):
        return choice
    return choice.guessed(earlier.task if earlier.own_task else None)


@dataclass(frozen=True)
class Outcome:
    data: Dataset
    summary: str
    lines_left_out: list[str]


def outcome_of(choice: Choice) -> Outcome:
    """Or an error that says what to do in the preview."""
    table, task = choice.table, choice.task
    _require_columns(choice)
    data = table_dataset(
        table, task, choice.inputs, choice.target or None, day_first=choice.day_first
    )
    if not suited(data, task):
        raise PlaygroundError(tr("No model does this task on such inputs. Choose another."))
    lacking = table.lines[~data.complete(task)]
    texts = [
        trn("{count:,} row will be used.", "{count:,} rows will be used.", len(data) - len(lacking))
    ]
    if count := len(lacking) + len(table.left_out):
        texts.append(
            trn(
                "{count:,} line left out, listed above.",
                "{count:,} lines left out, listed above.",
                count,
            )
        )
    shown = table.notes if table.left_out else ()
    texts += [note for note in data.notes if note not in shown]
    texts += [table.encoding_note] if table.assumed_western else []
    # It remembers being measured, so Open need not do that on the window's thread.
    data = _with_note_of_the_rest(data, choice).measured()
    return Outcome(data, " ".join(texts), lines_left_out(table, lacking))


def _with_note_of_the_rest(data: Dataset, choice: Choice) -> Dataset:
    """The data panel names the other columns that were left out. These are not in the data."""
    held = {*named_columns(data, range(len(data.columns))), *choice.inputs, choice.target}
    rest = {name: why for name, why in choice.reasons.items() if name not in held}
    if not rest:
        return data
    each = (
        tr("{column} ({why})", column=shortened(name, 20), why=why) for name, why in rest.items()
    )
    names = listed(each) if len(rest) == 1 else listed((shortened(name, 12) for name in rest), 3)
    advice = [
        tr("To use a column that was not loaded, or to see why it was not, open the file again.")
    ]
    if any(choice.profiles[name].role is ColumnRole.TEXT for name in rest):
        advice.append(tr(TEXT_ALONE))
    brief = tr("Not loaded: {columns}.", columns=names)  # short enough for the panel to show
    return replace(data, notes=(*data.notes, brief, " ".join(advice)))


def _ask_for_target(choice: Choice) -> str:
    role = ColumnRole.MEASUREMENT if choice.task.numeric else ColumnRole.CATEGORY
    if names := choice.with_role(role):
        return tr("Choose the target. It could be {names}.", names=listed(map(quoted, names), 6))
    names = [name for name in choice.profiles if name not in choice.reasons] or [*choice.profiles]
    return tr(
        "No column looks like a target for this task. Choose another task, or one of {names}.",
        names=listed(map(quoted, names), 6),
    )


def _require_columns(choice: Choice) -> None:
    table = choice.table
    lacks_target = choice.task.supervised and not choice.target and len(table.columns) > 1
    texts = [_ask_for_target(choice)] if lacks_target else []
    if not choice.inputs:
        texts.append(tr("Tick at least one input."))
        texts += [c.complaint for c in table.columns if c.name in table.doubtful][:1]
    if texts:
        raise PlaygroundError(" ".join(texts))
    for name in (*choice.inputs, choice.target):
        if name and choice.profiles[name].two_ways and choice.day_first is None:
            raise PlaygroundError(
                tr(
                    "Day and month in {column} could be either way round. Choose under Dates.",
                    column=quoted(name),
                )
            )
