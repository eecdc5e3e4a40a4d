"""Compares what the library gave with what it should have."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .calls import Call
from .dtypes import RANGES, Array, widen
from .reference import Expected

DOCUMENTED_ERRORS = (TypeError, ValueError, IndexError, ZeroDivisionError, MemoryError)


@contextmanager
def describing(call: Call) -> Iterator[None]:
    """Adds the call to the report of any failure."""
    try:
        yield
    except Exception as error:
        error.add_note(f"in the call:\n{call}")
        raise


def assert_equal(actual: Any, expected: Any, what: str) -> None:
    if actual != expected:
        raise AssertionError(f"{what}: expected {expected}, got {actual}")


def assert_raises(errors: Sequence[type[Exception]], action: Callable[[], Any], who: str) -> None:
    names = " or ".join(error.__name__ for error in errors)
    try:
        result = action()
    except tuple(errors):
        return
    except DOCUMENTED_ERRORS as error:
        raise AssertionError(f"{who}: expected {names}, got {error!r}") from error
    raise AssertionError(f"{who}: expected {names}, got {result!r}")


def assert_close(actual: Array, expected: Expected, what: str) -> None:
    """An infinity or a NaN matches only itself, unless the tolerance is infinite."""
    values, tolerance = expected.values, expected.tolerance
    assert_equal(type(actual), np.ndarray, f"the type of {what}")
    assert_equal(actual.dtype.name, values.dtype.name, f"the dtype of {what}")
    assert_equal(actual.shape, values.shape, f"the shape of {what}")
    with np.errstate(all="ignore"):
        got, wanted = widen(actual), widen(values)
        right = (got == wanted) | np.isinf(tolerance)
        if values.dtype.name not in RANGES:
            right |= (np.abs(got - wanted) <= tolerance) | (np.isnan(got) & np.isnan(wanted))
    if not right.all():
        at = tuple(map(int, np.argwhere(~right)[0]))
        raise AssertionError(
            f"{what}{list(at)}: expected {wanted[at]} within {tolerance[at]:.3g}, got {got[at]}; "
            f"{np.count_nonzero(~right)} of {right.size} elements are wrong"
        )
