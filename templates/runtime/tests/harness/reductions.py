"""Reductions and sorting, with error bounds that hold however a kernel groups the terms."""

import cmath
import math
from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from .arithmetic import calculate
from .dtypes import COMPLEXES, RANGES, UNSIGNED
from .scalars import (
    INTEGRAL,
    SINGLE,
    STRONG,
    UNKNOWN,
    Number,
    bounded,
    convert,
    distance,
    largest,
    magnitude,
    round_float,
    ulp,
)

REDUCTIONS = ("sum", "prod", "max", "min", "any", "all", "argmax", "argmin")

# Multiples of 1/GRID add up exactly in any order, while the sum fits the significand.
GRID = 256


class RunningSum(Number):
    """A float sum that remembers enough of its terms to bound every order of adding them."""

    __slots__ = ("carry", "count", "inherited", "on_grid", "total", "weight")

    def __init__(self, before: "RunningSum | None", term: Number) -> None:
        value, dtype = term.value, term.dtype
        size = magnitude(value) if cmath.isfinite(value) else 0.0
        self.total: Any = value + (before.total if before else 0.0)
        self.carry: Any = 0.0
        self.weight: float = size
        self.count: int = int(value != 0 or term.error > 0)
        self.inherited: float = term.error + term.unfused
        self.on_grid: bool = dtype not in COMPLEXES and (size * GRID).is_integer()
        if before:
            self.weight += before.weight
            self.count += before.count
            self.inherited += before.inherited
            self.on_grid &= before.on_grid
            if cmath.isfinite(self.total):
                # Knuth's two-sum keeps what rounding took from the total.
                added = self.total - before.total
                self.carry = before.carry + (before.total - (self.total - added)) + (value - added)
        super().__init__(round_float(self.total + self.carry, dtype), dtype, self._error(dtype))

    def _error(self, dtype: str) -> float:
        if not self.weight + self.inherited <= largest(dtype):
            return UNKNOWN
        if not cmath.isfinite(self.total):
            return UNKNOWN if dtype in COMPLEXES else 0.0
        roundoff = 2.0**-24 if dtype in SINGLE else 2.0**-53
        exact = self.count < 2 or (self.on_grid and self.weight * GRID * roundoff <= 1)
        if exact and not self.inherited:
            return 0.0
        return self.inherited + (self.count + 1) * roundoff * (self.weight + self.inherited)


def accumulate(total: Number, term: Number) -> Number:
    """`total += term`, in the type of `total`, which is a float or complex one."""
    rounded = convert(term, total.dtype)
    if term.dtype != total.dtype and total.value != 0:
        # The kernel may add first and narrow afterwards.
        lost = distance(rounded.value, term.value) + term.unfused
        rounded = Number(rounded.value, total.dtype, rounded.error + lost)
    return RunningSum(total if isinstance(total, RunningSum) else RunningSum(None, total), rounded)


def reduction_type(name: str, dtype: str) -> str:
    if name in ("any", "all"):
        return "bool"
    if name in ("argmax", "argmin"):
        return "int64"
    if name in ("sum", "prod") and dtype in INTEGRAL:
        return "uint64" if dtype in UNSIGNED else "int64"
    return STRONG.get(dtype, dtype)


def reduce_numbers(name: str, terms: Sequence[Number], dtype: str) -> Number:
    """Reduces terms of type `dtype`. `any` and `all` are lazy, so the evaluator does those."""
    if name in ("argmax", "argmin"):
        return _position_of_extreme(name, [convert(term, dtype) for term in terms])
    dtype = reduction_type(name, dtype)
    terms = [convert(term, dtype) for term in terms]
    if name in ("max", "min"):
        low, high = RANGES.get(dtype, (-math.inf, math.inf))
        identity = convert(Number(low if name == "max" else high, dtype), dtype)
        return reduce(partial(calculate, name + "imum"), terms) if terms else identity
    start = convert(Number(name == "prod", "bool"), dtype)
    if dtype in INTEGRAL:
        return reduce(partial(calculate, "add" if name == "sum" else "multiply"), terms, start)
    return reduce(accumulate, terms, start) if name == "sum" else _product(terms, start)


def _product(terms: Sequence[Number], one: Number) -> Number:
    product, dtype = reduce(partial(calculate, "multiply"), terms, one), one.dtype
    sizes = [magnitude(t.value) for t in terms if t.value != 0 and cmath.isfinite(t.value)]
    # Some order of multiplying reaches each of these, and must not overflow or lose bits there.
    peak = math.prod(size for size in sizes if size > 1)
    trough = math.prod(size for size in sizes if size < 1)
    if peak > largest(dtype) / 2 or trough < 4 / largest(dtype):
        return Number(product.value, dtype, UNKNOWN)
    if len(terms) < 3 or product.value == 0 or not cmath.isfinite(product.value):
        return product
    return bounded(product.value, dtype, product.error + 2 * len(terms) * ulp(product.value, dtype))


def _position_of_extreme(name: str, terms: Sequence[Number]) -> Number:
    if not terms:
        raise ValueError(f"{name} of nothing")
    if any(term.error == UNKNOWN for term in terms):
        return Number(0, "int64", UNKNOWN)
    for position, term in enumerate(terms):
        if math.isnan(term.value):
            return Number(position, "int64")
    choose = max if name == "argmax" else min
    best = choose(range(len(terms)), key=lambda position: terms[position].value)
    error = max(calculate("less", terms[best], term).error for term in terms)
    return Number(best, "int64", error)


def argsort(terms: Sequence[Number]) -> list[Number]:
    def key(position: int) -> tuple[bool, Any]:
        value = terms[position].value
        return (True, 0) if math.isnan(value) else (False, value)

    order = sorted(range(len(terms)), key=key)
    error = max(
        (calculate("less", terms[a], terms[b]).error for a, b in pairwise(order)), default=0
    )
    return [Number(position, "int64", error) for position in order]
