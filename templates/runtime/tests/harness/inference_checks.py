"""Python and C inference are exact on concrete inputs, and never wrong on partly known ones."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from random import Random
from typing import Any

from .calls import Operand, map_parts, parts
from .cases import Case
from .comparison import DOCUMENTED_ERRORS, assert_equal, assert_raises
from .library import Known, Library, known_inputs


def check_exact(library: Library, case: Case) -> None:
    inputs = known_inputs(case.call)
    expected = [map_parts(Known.of, output) for output in case.outputs.values()]
    for who, infer in library.inferences.items():
        if case.rejection:
            action = partial(infer, inputs, case.call)
            assert_raises(case.rejection.errors, action, f"{who}, {case.rejection.rule}")
        else:
            assert_equal(infer(inputs, case.call), expected, who)
    if not case.rejection:
        for method, half in (("infer_shape", "shape"), ("infer_type", "dtype")):
            halves = tuple(map_parts(attrgetter(half), output) for output in expected)
            assert_equal(library.python_method(method, inputs, case.call), halves, method)


def check_partial(library: Library, case: Case, rng: Random) -> None:
    symbols: dict[str, int] = {}
    hide = partial(_hide, rng, rng.choice((0.2, 0.5, 1.0)), symbols)
    inputs = [map_parts(hide, argument) for argument in case.call.inputs]
    told = f"given only {inputs}"
    python, c = (_settle(partial(f, inputs, case.call)) for f in library.inferences.values())
    if case.rejection:
        # A hidden fault may go unseen. Python and C must still see the same.
        assert_equal(_kind(c), _kind(python), f"C against Python inference, {told}")
        return
    for result in (python, c):
        if isinstance(result, Exception):
            raise AssertionError(f"inference refused a valid call, {told}") from result
    assert_equal(c, python, f"C against Python inference, {told}")
    for (name, output), result in zip(case.outputs.items(), python, strict=True):
        if result is None and isinstance(output, tuple):
            continue
        pairs = zip(parts(result), parts(output), strict=False)
        same_count = len(parts(result)) == len(parts(output))
        if not same_count or not all(_allows(known, truth, symbols) for known, truth in pairs):
            truth = map_parts(Known.of, output)
            raise AssertionError(f"`{name}` is {truth}, but inference says {result}, {told}")


def _settle(action: Callable[[], Any]) -> Any:
    try:
        return action()
    except DOCUMENTED_ERRORS as error:
        return error


def _kind(result: Any) -> Any:
    return next((error for error in DOCUMENTED_ERRORS if isinstance(result, error)), result)


def _hide(rng: Random, rate: float, symbols: dict[str, int], operand: Operand) -> Known:
    def dimension(size: int) -> int | str | None:
        if rng.random() >= rate:
            return size
        # Equal sizes get the same symbol or different ones; unequal sizes never share one.
        symbol = rng.choice((None, f"a{size}", f"a{size}", f"b{size}"))
        if symbol:
            symbols[symbol] = size
        return symbol

    shape = None if rng.random() < rate / 4 else tuple(map(dimension, operand.shape))
    has_values = shape == operand.shape and rng.random() < 0.5
    return Known(operand.dtype, shape, operand.array if has_values else None)


def _allows(known: Known, truth: Operand, symbols: dict[str, int]) -> bool:
    if known.dtype != truth.dtype or known.shape is None:
        return known.dtype == truth.dtype
    sizes = [symbols.get(size, -1) if isinstance(size, str) else size for size in known.shape]
    return len(sizes) == len(truth.shape) and all(
        size in (None, real) for size, real in zip(sizes, truth.shape, strict=True)
    )
