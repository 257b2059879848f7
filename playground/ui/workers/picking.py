"""Pick best. A chart tries only some values, and the one on show may beat them all."""

from dataclasses import replace

from playground.core.messages import tr
from playground.engine.charts.base import Edit
from playground.engine.headlines import error_text
from playground.engine.notices import Notice
from playground.engine.training import is_validated
from playground.engine.validation.cross_validation import validate
from playground.engine.validation.sweep import rounding_of
from playground.ui.state.store import Store
from playground.ui.workers.file_tasks import FileTasks


def pick_unless_worse(store: Store, tasks: FileTasks, edit: Edit) -> None:
    before = store.experiment
    if not is_validated(before):
        store.apply(edit)
        return

    def errors() -> list[float]:
        return [validate(replace(e.fit_key(), fold=None)).error for e in (before, edit(before))]

    def take(found: list[float]) -> None:
        if store.experiment.fit_key() != before.fit_key():  # the user has gone on
            return
        now, picked = found
        if picked > now + 1e-9 * abs(now) + rounding_of(before):
            text = tr(
                "Your setting stays: its {now} beats {best}, the best that the chart tried.",
                now=error_text(before.task, now),
                best=error_text(before.task, picked),
            )
            store.notice_posted.emit(Notice("hint", text))
        else:
            store.apply(edit)

    tasks.run(tr("Comparing with your setting…"), errors, take)
