"""Compares results between processes, through a sample of each output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .inputs import Array

_SAMPLE = 8192
_TOLERANCES = {"float16": 1e-2, "bfloat16": 4e-2, "float32": 1e-4, "float64": 1e-10}


@dataclass(frozen=True)
class Sample:
    dtype: str
    shape: tuple[int, ...]
    """Without the 1s: libraries differ on keeping a reduced dimension."""
    values: Array

    @classmethod
    def of(cls, array: Array) -> "Sample":
        places = np.arange(min(array.size, _SAMPLE))
        if array.size > _SAMPLE:
            # Both ends are taken whole, as that is where a vector loop has its special cases.
            places[-64:] += array.size - _SAMPLE
            places[64:-64] = np.random.default_rng(0).integers(array.size, size=_SAMPLE - 128)
        return cls(array.dtype.name, array.squeeze().shape, array.flat[places].astype(np.float64))


def difference(ours: Sequence[Sample], theirs: Sequence[Sample], tolerance: float | None) -> str:
    """What is wrong, or nothing."""
    mine, other = ([(each.dtype, each.shape) for each in side] for side in (ours, theirs))
    if mine != other:
        return f"gives {other}, and we give {mine}"
    for number, (a, b) in enumerate(zip(ours, theirs, strict=True)):
        share = _TOLERANCES.get(a.dtype, 0) if tolerance is None else tolerance
        scale = np.abs(b.values[np.isfinite(b.values)]).max(initial=0) or 1
        wrong = np.flatnonzero(~np.isclose(a.values, b.values, 0, share * scale, equal_nan=True))
        if wrong.size:
            first = f"{b.values[wrong[0]]:.7g} where we give {a.values[wrong[0]]:.7g}"
            return f"output {number} differs in {wrong.size} of {a.values.size} samples: {first}"
    return ""
