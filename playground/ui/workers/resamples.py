"""Keeps the faint resampled fits up to date, while the chart that they belong to is up."""

from collections.abc import Iterator

from playground.core.marks import Mark
from playground.engine.charts import chart_of
from playground.engine.validation.resampling import resampled_marks
from playground.ui.state.store import Store
from playground.ui.workers.fitter import Fitter
from playground.ui.workers.studies import StudyRunner


class Resamples(StudyRunner):
    def __init__(self, store: Store, fitter: Fitter) -> None:
        super().__init__(fitter.gate)
        self._store, self._fitter = store, fitter
        store.reported.connect(self._follow)
        store.history_moved.connect(lambda: self.expect(None, None))

    @property
    def marks(self) -> list[Mark]:
        return [] if self.stale else self.answer or []

    def _follow(self) -> None:
        experiment, view = self._store.experiment, self._fitter.view
        fitted = self._store.report is not None and self._store.report.trained is not None
        if (
            view is None
            or not fitted
            or not chart_of(experiment).shows_resamples
            or not experiment.data.is_plane
        ):
            self.expect(None, None)
            return
        question = experiment.fit_key()

        def study() -> Iterator[list[Mark]]:
            yield resampled_marks(question, view)

        self.expect((type(experiment.model), experiment.data.name), (question, view))
        self.ask(study)
