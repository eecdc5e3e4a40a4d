"""Bounds the work of lowering one op.

Inlining, unrolling and forking can each double the code with every line of a spec. Steps are counted
in place of seconds, so that a spec loads on every machine or on none.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from opsmith.errors import Location, SpecError

MAX_STEPS = 2_000_000

_steps_left = math.inf


class TooMuchWork(SpecError):
    pass


class _Exhausted(Exception):
    """No SpecError, as lowering catches those and tries another way."""


def spend(steps: int = 1) -> None:
    global _steps_left
    _steps_left -= steps
    if _steps_left < 0:
        raise _Exhausted


@contextmanager
def limited(at: Location) -> Iterator[None]:
    global _steps_left
    _steps_left = MAX_STEPS
    try:
        yield
    except _Exhausted:
        message = f"written out in full, this op is past the limit of {MAX_STEPS:,} compiler steps"
        advice = "look for calls, tuples or choices between tensors that double with each line"
        raise TooMuchWork(at, message, advice) from None
    finally:
        _steps_left = math.inf
