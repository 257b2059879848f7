"""One half-step of EM, as the canvas and the player show it."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from playground.core.arrays import Floats
from playground.core.caching import cached_property
from playground.core.marks import Curve, Detail, Dots, Label, Mark, Note, Table, View
from playground.core.messages import tr, tr_later
from playground.core.styles import DotStyle, LineStyle, MarkStyle
from playground.core.text import local, number
from playground.models.display import Explanation, ModelDisplay
from playground.models.ellipses import density_text, ellipses, in_data_units, shape_texts
from playground.models.kmeans.display import CROSS
from playground.models.mixture.fit import MixtureFit
from playground.models.mixture.model import Mixture, symbol
from playground.numerics.gaussians import Gaussian

_MOST_EXPLAINED = 3
_RING = DotStyle("ink", 36, filled=False, shape="circle", width=2.2)
_SCATTERS = {
    "full": r"\Sigma_k = \frac{1}{N_k} \sum_i r_{ik} (x_i - \mu_k)(x_i - \mu_k)^\top",
    "diagonal": r"\sigma_{kj}^2 = \frac{1}{N_k} \sum_i r_{ik} (x_{ij} - \mu_{kj})^2",
    "spherical": r"\sigma_k^2 = \frac{1}{D N_k} \sum_i r_{ik} \|x_i - \mu_k\|^2",
}


class MixtureDisplay(ModelDisplay[Mixture, MixtureFit]):
    styles: ClassVar = {
        "ellipse": MarkStyle(switch=tr_later("Ellipses"), line=LineStyle("ink", 2.0)),
        "handle": MarkStyle(switch=tr_later("Mean"), dots=CROSS, in_front=True),
        "posterior": MarkStyle(switch=tr_later("Responsibility")),
        "collapse": MarkStyle(tr_later("Collapsed"), dots=_RING, in_front=True),
        "tag": MarkStyle(in_front=True),
    }

    @classmethod
    def formulas(cls, model: Mixture) -> list[str]:
        return [
            r"p(x) = \sum_k \pi_k \, \mathcal{N}(x \mid \mu_k, \Sigma_k)",
            r"\ln L = \sum_i \ln p(x_i)",
            r"r_{ik} = \pi_k \, \mathcal{N}(x_i \mid \mu_k, \Sigma_k) \, / \, p(x_i)",
            r"N_k = \sum_i r_{ik}, \quad \pi_k = N_k / N",
            r"\mu_k = \frac{1}{N_k} \sum_i r_{ik} \, x_i",
            _SCATTERS[model.covariance],
        ]

    @cached_property
    def _gaussians(self) -> list[Gaussian]:
        return [in_data_units(each, self.problem.scaler) for each in self.fit.gaussians]

    def marks(self, view: View) -> list[Mark]:
        means, collapsed = self.fit.handles(), self.fit.collapsed
        if means.shape[1] != 2:
            return []
        marks: list[Mark] = [
            Curve("ellipse", ellipses(each), c) for c, each in enumerate(self.fit.gaussians)
        ]
        marks.append(Dots("handle", means, np.arange(len(means))))
        if len(collapsed):
            marks.append(Dots("collapse", means[collapsed]))
            word = Label("tag", means[0], tr("collapsed"), bold=True)
            for mean in means[collapsed]:  # on the side that has room
                above = mean[1] < (view.box[2] + view.box[3]) / 2
                marks.append(replace(word, xy=mean, anchor=(0.5, 2.3 if above else -1.3)))
        return marks

    @property
    def _likelihood(self) -> str:
        return (
            local(f"ln L = {self.fit.log_likelihood:,.3f}").replace("-", "−").replace(" ", "\u00a0")
        )

    def caption(self) -> str:
        if self.fit.step == 0:
            return tr("Start: the Gaussians are placed.")
        if self.fit.finished and self.fit.converged:
            said = tr("Done: the likelihood has all but stopped rising.")
        elif self.fit.step % 2:
            said = tr("E: each point is shared among the Gaussians that could have made it.")
        else:
            said = tr("M: each Gaussian is fitted to its share of the points.")
        return f"{said} {self._likelihood}"

    def summary(self) -> dict[str, Any]:
        """In the data's units. Covariances that are not full are given by their diagonals."""
        found = {
            "log_likelihood": self.fit.log_likelihood,
            "objective": -self.fit.log_likelihood,
            "weights": self.fit.mixture.weights,
            "means": [each.mean for each in self._gaussians],
            "collapsed": self.fit.collapsed,
        }
        if self.model.covariance == "full":
            return found | {"covariances": [each.covariance for each in self._gaussians]}
        return found | {"variances": [(g.scales * g.deviations) ** 2 for g in self._gaussians]}

    def details(self) -> list[Detail]:
        plane = self.problem.inputs.shape[1] == 2
        weights = self.fit.mixture.weights
        rows = tuple(
            (str(c + 1), number(weights[c], 3), *(shape_texts(each) if plane else ()))
            for c, each in enumerate(self._gaussians)
        )
        found: list[Detail] = [
            Note(tr("{likelihood}, in the data's own units", likelihood=self._likelihood)),
            Table(("k", "π", *(("μ", "σ", "ρ") if plane else ())), rows),
        ]
        if plane:
            found.append(Note(tr("The ellipses lie 1 and 2 standard deviations from each mean.")))
        floor = tr(
            "No standard deviation may go below {share} of the points' own. To see why, put a "
            "point far from the others, drag a mean onto it, and press play.",
            share=number(self.model.min_width),
        )
        return [*found, Note(floor)]

    def explain(self, point: Floats) -> Explanation:
        x, weights = self.problem.scaler.undo(point[None]), self.fit.mixture.weights
        logs = np.array([each.log_density(x)[0] for each in self._gaussians])
        joint = logs + np.log(weights)
        terms = [
            f"{number(weights[c], 3)} × {density_text(logs[c])} ({symbol(c)})"
            for c in np.argsort(-joint, kind="stable")[:_MOST_EXPLAINED].tolist()
        ]
        more = " + …" if len(logs) > _MOST_EXPLAINED else ""
        density = f"p(x) = {density_text(np.logaddexp.reduce(joint))}"
        return Explanation(f"{density} = {' + '.join(terms)}{more}", remark=density)
