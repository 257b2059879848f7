"""Charts of a picture that is compressed by clustering."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from playground.core.arrays import Floats
from playground.core.marks import Figure
from playground.core.messages import tr, tr_later
from playground.core.params import Number
from playground.core.progress import part
from playground.engine import edits
from playground.engine.charts import parts
from playground.engine.charts.base import Chart, Plot
from playground.engine.evaluate import Report, evaluate
from playground.engine.experiment import Experiment
from playground.engine.photos import compresses
from playground.engine.photos.compression import compress
from playground.engine.validation.ranges import suited

_STOPS = 15
_COLUMNS = "k", "distortion", "bits", "share_saved"


class DistortionChart(parts.OverOneKnob[Floats]):
    """Its answer has a row for each k."""

    name = "distortion"
    title = tr_later("Distortion against colours")

    def applies(self, experiment: Experiment) -> bool:
        return compresses(experiment)

    def path(self, experiment: Experiment) -> str:
        return "k"

    def slider(self, experiment: Experiment) -> Number:
        return suited(experiment, "k", super().slider(experiment))

    def options(self, experiment: Experiment) -> list[Any]:
        return []

    def study(self, question: Experiment, report: Report | None = None) -> Iterator[Floats]:
        rows, values = [], self.slider(question).stops(_STOPS)
        for index, k in enumerate(values):
            with part(index, len(values)):
                found = compress(evaluate(edits.set_knob(question, "k", k)).require())
            rows.append((k, found.distortion, found.bits, found.saved))
            yield np.array(rows)

    def plot(self, answer: Floats, experiment: Experiment) -> Plot:
        ks, distortions, *_ = answer.T
        slider, now = self.slider(experiment), self.current(experiment)
        across = parts.spanning(tr("colours k"), 1, max(slider.high, now), log=True)
        # Each doubling costs one more bit a pixel.
        ticks = tuple((2.0**bits, str(2**bits)) for bits in range(9))
        least, most = float(distortions.min()), float(distortions.max())
        up = parts.spanning(tr("distortion"), least, most, log=least > 0)
        marks = *parts.marker(now, up), *parts.series("train", ks, distortions)
        return Plot(
            Figure(replace(across, ticks=ticks), up, marks),
            tr("Each doubling of k costs one more bit a pixel."),
            columns=dict(zip(_COLUMNS, answer.T, strict=True)),
        )


CHARTS: tuple[Chart[Any], ...] = (DistortionChart(),)
