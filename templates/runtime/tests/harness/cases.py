"""A call together with what the spec says it gives."""

from dataclasses import dataclass, field

import numpy as np

from .calls import Argument, Call, Rejection, flatten
from .dtypes import widen
from .inference import infer
from .reference import STEP_LIMIT, Outcome, run_reference
from .sizes import as_inferred
from .spec import Spec


@dataclass(frozen=True, eq=False)
class Case:
    call: Call
    # What inference gives: `outputs`, unless there is a `rejection`.
    outputs: dict[str, Argument] = field(default_factory=dict)
    rejection: Rejection | None = None
    # What the kernel gives. None if there is none, or if nothing is known about the run.
    outcome: Outcome | None = None

    @property
    def is_telling(self) -> bool:
        """Whether a kernel that wrote zeros, or NaNs, would fail on it."""
        for result in self.outcome.results if self.outcome else ():
            sizes = np.abs(widen(result.values).astype(np.complex128))
            if (np.isfinite(sizes) & (sizes > 4 * result.tolerance)).any():
                return True
        return False


def infer_case(spec: Spec, call: Call) -> Case:
    try:
        inferred = infer(spec, call)
        return Case(call, as_inferred(spec, inferred.scope, inferred.outputs))
    except Rejection as rejection:
        return Case(call, rejection=rejection)


def run_case(spec: Spec, call: Call, step_limit: int = STEP_LIMIT) -> Case:
    """Raises Undecided past `step_limit`."""
    case = infer_case(spec, call)
    if spec.compute is None or any(operand.array is None for operand in flatten(call.inputs)):
        return case
    outcome = run_reference(spec, call, step_limit)
    return Case(call, case.outputs, case.rejection, None if outcome.path_in_doubt else outcome)
