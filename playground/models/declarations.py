"""Settings that several families declare alike."""

import math
from dataclasses import replace
from typing import Any

from playground.core.data.kinds import Kind
from playground.core.inputs import Inputs
from playground.core.messages import tr_later
from playground.core.params import Measure, Number, Param, declare
from playground.kernels import USUAL_KERNELS, KernelParam


def declare_kernel() -> Any:
    param = KernelParam(tr_later("Kernel"), tr_later("How alike two points count as."))
    return declare(USUAL_KERNELS[Kind.VECTORS], param)


def declare_lambda(default: float = 0.0) -> Any:
    return declare(
        default,
        Number(
            tr_later("Regularisation"),
            tr_later("Penalises large weights. Far left is λ = 0."),
            math.exp(-40),
            math.exp(5),
            symbol="ln λ",
            scale="ln",
            limits=(0, 1e300),
            flexibility=-1,
            landmarks=(0.0, math.exp(-16.0814), 10.0),
        ),
    )


def declare_c() -> Any:
    return declare(
        1.0,
        Number(
            tr_later("Cost of slack"),
            tr_later("The larger, the fewer points may cross the margin."),
            0.01,
            1000,
            symbol="C",
            scale="log",
            limits=(1e-300, 1e300),
            flexibility=1,
        ),
    )


def as_penalty(param: Param, units: int, measure: Measure = "spread", inputs: Inputs = ()) -> Param:
    """For `Settings.declaration`: λ or C, measured in this power of the inputs' size."""
    assert isinstance(param, Number)
    return replace(param, units=units, measure=measure, inputs=inputs)
