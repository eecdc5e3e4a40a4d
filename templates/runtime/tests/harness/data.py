"""Values for the inputs that inference does not read."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from . import dtypes
from .calls import Call, Operand, flatten, map_parts

# What to fall back on when `compute` refuses the data, as an `assert` or a subscript may.
TAME_STYLES = ("index", "index", "index", "positive", "positive", "ascending", "zero", "one")


def fill(call: Call, rng: Random, styles: Sequence[str]) -> Call:
    """Gives each input that has no values some, in one of the styles."""
    sizes = [size for operand in flatten(call.inputs) for size in operand.shape if size] or [1]

    def filled(operand: Operand) -> Operand:
        if operand.array is not None:
            return operand
        style, dtype, count = rng.choice(styles), operand.dtype, operand.size
        values: Sequence[complex]
        if style in ("zero", "one"):
            values = [int(style == "one")] * count
        elif dtype == "bool":
            values = rng.choices((0, 1), k=count)
        elif dtype in dtypes.INTEGERS:
            values = _integers(rng, style, dtype, count, rng.choice([*sizes, min(sizes)]))
        elif dtype in dtypes.FLOATS:
            values = _floats(rng, style, dtype, count)
        else:
            real, imaginary = (_floats(rng, style, "float32", count) for _ in range(2))
            values = list(map(complex, real, imaginary))
        return Operand.of(dtypes.make_array(values, dtype, operand.shape))

    return replace(call, inputs=tuple(map_parts(filled, argument) for argument in call.inputs))


def _integers(rng: Random, style: str, dtype: str, count: int, length: int) -> list[int]:
    low, high = dtypes.RANGES[dtype]
    length = min(length, high)
    if style == "extreme":
        # Zero is left to other styles: as a divisor it would hide every other result.
        edges = [value for value in (low, low + 1, -1, 1, 2, high - 1, high) if value]
        return [rng.choice((*edges, rng.randint(low, high) or 1)) for _ in range(count)]
    if style == "ascending":
        return sorted(rng.choices(range(length + 1), k=count))
    pool = {
        "usual": [value for value in range(max(low, -20), 21) if value],
        "ties": range(max(low, -2), 3),
        "positive": range(1, 8),
        "index": range(max(low, rng.choice((0, 0, -length))), length),
    }[style]
    return rng.choices(pool, k=count)


def _floats(rng: Random, style: str, dtype: str, count: int) -> list[float]:
    if style == "extreme":
        edges = (0.0, 1.0, 100.0, math.inf, math.nan, *dtypes.float_limits(dtype))
        rate = rng.choice((0.1, 0.6))
        return [
            rng.choice(edges) * rng.choice((1, -1)) if rng.random() < rate else rng.gauss(0, 8)
            for _ in range(count)
        ]
    if style == "ties":
        # Halves add up exactly in any order, so sums of them are compared exactly.
        return [rng.randint(-5, 5) / 2 for _ in range(count)]
    if style in ("usual", "index"):
        return [rng.gauss(0, 2) for _ in range(count)]
    start = rng.choice((0, 0, 1))
    values = [start + rng.uniform(0.05, 0.95) for _ in range(count)]
    return sorted(values) if style == "ascending" else values
