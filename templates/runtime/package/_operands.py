"""Makes arrays of a call's inputs. Python's numbers and lists take the dtype that the op needs."""

import functools
import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._native import Function

type Array = np.ndarray[Any, np.dtype[Any]]
# What is known of one input: its number, its dtype, and whether that may change.
type _Operand = tuple[int, np.dtype[Any], bool]
# For each type variable, the one that it must equal, and its dtypes.
type _Row = Sequence[tuple[int, Sequence[str]]]

# A value may move to a later kind, never to an earlier one.
_DTYPES = (
    "bool int64 int32 int16 int8 uint64 uint32 uint16 uint8 "
    "float64 float32 float16 bfloat16 complex128 complex64"
)
_ORDER = {name: place for place, name in enumerate(_DTYPES.split())}
_FIRST_OF_KIND = {"b": 0, "i": 1, "u": 1, "f": _ORDER["float64"], "c": _ORDER["complex128"]}
_MISFIT = 1 << 32
_SCALAR_DTYPES = {kind: np.dtype(kind) for kind in (bool, int, float, complex)}
# Stands for an empty list, which has no values to lose.
_NOTHING = np.dtype([])


def as_arrays(
    function: "Function", inputs: Sequence[Sequence[Any]], dtype_attrs: tuple[str | None, ...]
) -> tuple[tuple[Array, ...], ...]:
    """`inputs` holds the tensors of each declared input: none, one or several."""
    values, operands = [], []
    arrays: list[tuple[Array, ...]] = [()] * len(inputs)
    try:
        for number, parts in enumerate(inputs):
            for part in parts:
                value, dtype, is_weak = _read(part)
                values.append(value)
                operands.append((number, dtype, is_weak))
        dtypes = _choose_dtypes(function, tuple(operands), dtype_attrs)
        for value, (number, _, is_weak), to in zip(values, operands, dtypes, strict=True):
            arrays[number] += (_convert(value, to) if is_weak else value,)
    except (TypeError, ValueError) as error:
        op, declared, _ = function._dtype_rules()
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{op}: {declared[number][0]}: {error}") from None
    return tuple(arrays)


def numpy_dtype(name: str) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(
        importlib.import_module("ml_dtypes").bfloat16 if name == "bfloat16" else name
    )
    return dtype


def _read(given: Any) -> tuple[Any, np.dtype[Any], bool]:
    """The value, its dtype, and whether it is Python's own and so has no dtype of its own."""
    if type(given) in _SCALAR_DTYPES:
        return given, _SCALAR_DTYPES[type(given)], True
    array = np.asarray(given)
    if isinstance(given, np.ndarray | np.generic):
        return array, array.dtype, False
    is_weak = isinstance(given, list | tuple | range | int | float | complex)
    if is_weak and array.size == 0:
        return array, _NOTHING, True
    # NumPy makes floats or objects of integers that int64 cannot hold.
    if is_weak and (array.dtype == object or (array.dtype == float and array.max() >= 2**63)):
        exact = np.asarray(given, object)
        kinds = set(map(type, exact.flat))
        if kinds <= {bool, int, float}:
            return exact, _SCALAR_DTYPES[float if float in kinds else int], True
    if array.dtype.kind in "OSU":
        raise TypeError(f"expected an array or numbers, found {given!r:.80}")
    return array, array.dtype, is_weak and array.dtype.kind in _FIRST_OF_KIND


def _convert(value: Any, dtype: np.dtype[Any] | None) -> Array:
    if dtype is None:
        return np.asarray(value)
    try:
        if isinstance(value, np.ndarray) and dtype.kind in "iu" and value.size:
            # An array's cast wraps silently, where a Python integer's does not.
            np.array([int(value.min()), int(value.max())], dtype)
        # ml_dtypes takes no integer that int64 cannot hold.
        return np.asarray(np.asarray(value, float) if dtype.kind == "V" else value, dtype)
    except OverflowError:
        raise ValueError(f"a value is out of range for {dtype}") from None


@functools.lru_cache(maxsize=1024)
def _choose_dtypes(
    function: "Function", operands: tuple[_Operand, ...], dtype_attrs: tuple[str | None, ...]
) -> list[np.dtype[Any] | None]:
    """By the row that suits best. With None, an operand stays as it is and the call refuses it."""
    _, declared, rows = function._dtype_rules()

    def choose(row: _Row) -> tuple[int, list[str]]:
        variables = [*row, *((len(row) + n, [word or ""]) for n, word in enumerate(dtype_attrs))]
        keys = (declared[number][1] for number, _, _ in operands)
        leaders = [variables[key][0] if isinstance(key, int) else key for key in keys]
        picks = {
            leader: _pick(
                [operand for operand, its in zip(operands, leaders, strict=True) if its == leader],
                variables[leader][1] if isinstance(leader, int) else [leader],
            )
            for leader in set(leaders)
        }
        return sum(cost for cost, _ in picks.values()), [picks[leader][1] for leader in leaders]

    _, names = min((choose(row) for row in rows if row is not None), key=lambda choice: choice[0])
    return [
        numpy_dtype(name) if name in _ORDER and _cost(operand, name) < _MISFIT else None
        for operand, name in zip(operands, names, strict=True)
    ]


def _pick(group: Sequence[_Operand], allowed: Sequence[str]) -> tuple[int, str]:
    """The cost and name of the best dtype for operands that must share one."""
    fixed = [dtype.name for _, dtype, is_weak in group if not is_weak]
    return min(
        (sum(_cost(operand, name) for operand in group) + _MISFIT * (name not in allowed), name)
        for name in fixed[:1] or allowed
    )


def _cost(operand: _Operand, name: str) -> int:
    """Its own dtype is best, then the widest of the nearest kind."""
    _, dtype, is_weak = operand
    if dtype.name == name:
        return 0
    if not is_weak or name not in _ORDER:
        return _MISFIT
    if dtype == _NOTHING:
        return 0 if name == "float64" else _ORDER[name] + 1
    return _ORDER[name] + 1 if _ORDER[name] >= _FIRST_OF_KIND[dtype.kind] else _MISFIT
