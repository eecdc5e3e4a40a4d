"""A spec's `examples`, as calls and as the results that their author wrote down."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np

from . import dtypes
from .calls import Call, Operand, map_parts, parts
from .inference import read_attr
from .reference import Expected
from .spec import Spec, TensorSpec

# The dtypes that data without one may take, likeliest first, by the kind of its values.
_FLOATS = ("float64", "float32", *dtypes.HALVES, *dtypes.COMPLEXES[::-1])
_INTEGERS = ("int64", "int32", *dtypes.INTEGERS, *_FLOATS)
_SUITABLE = {bool: ("bool", *_INTEGERS), int: _INTEGERS, float: _FLOATS, complex: _FLOATS[-2:]}


def written_tensors(tensor: TensorSpec, written: Any) -> Any:
    """An example's entry as a mapping, a tuple of them if the tensor is variadic, or None."""
    if written is None:
        return None
    listed = written if tensor.variadic and isinstance(written, list) else [written]
    mappings = tuple(item if isinstance(item, dict) else {"data": item} for item in listed)
    return mappings if tensor.variadic else mappings[0]


def written_shape(written: Mapping[str, Any]) -> tuple[int, ...] | None:
    if written.get("shape") is not None:
        return tuple(written["shape"])
    return np.array(written["data"], object).shape if "data" in written else None


def _numbers(written: Mapping[str, Any]) -> list[Any]:
    def number(item: Any) -> Any:
        return (complex if "j" in item else float)(item) if isinstance(item, str) else item

    return [number(item) for item in np.array(written.get("data", []), object).ravel()]


def read_operand(written: Mapping[str, Any], dtype: str) -> Operand:
    dtype, shape = written.get("dtype", dtype), written_shape(written) or ()
    array = dtypes.make_array(_numbers(written), dtype, shape) if "data" in written else None
    return Operand(dtype, shape, array)


def example_call(spec: Spec, example: Mapping[str, Any]) -> Call:
    attrs = dict(example.get("attrs") or {})
    for name, value in attrs.items():
        if spec.attrs[name].type.startswith("float") and "outputs" in example:
            attrs[name] = read_attr(spec.attrs[name], value)
    given = example.get("inputs") or {}
    written = [written_tensors(tensor, given.get(tensor.name)) for tensor in spec.inputs]
    types = _choose_types(spec, written, attrs)
    inputs = tuple(
        map_parts(partial(read_operand, dtype=types.get(tensor.dtype, tensor.dtype)), entry)
        for tensor, entry in zip(spec.inputs, written, strict=True)
    )
    named = [output for output in spec.outputs if output.name in example.get("outputs", ())]
    by_name = any(output.optional for output in named)
    return Call(inputs, attrs, tuple(output.name for output in named) if by_name else None)


def _choose_types(spec: Spec, written: list[Any], attrs: Mapping[str, Any]) -> dict[str, str]:
    """Dtypes for bare data: its partner's, or else the likeliest one that the op allows."""
    entries = [
        (t.dtype, w) for t, entry in zip(spec.inputs, written, strict=True) for w in parts(entry)
    ]
    given = spec.words(attrs)
    given |= {key: entry["dtype"] for key, entry in entries if "dtype" in entry}

    def unlikeliness(types: dict[str, str]) -> int:
        total = 0
        for key, entry in entries:
            kinds = set(map(type, _numbers(entry))) or {float}
            suitable = min((_SUITABLE[kind] for kind in kinds), key=len)
            total += suitable.index(types[key]) if types.get(key) in suitable else 100
        return total

    allowed = [types for row in spec.rows for types in row.assignments(given)]
    return given | min(allowed or list(spec.rows[0].assignments({})), key=unlikeliness) | given


def written_values(written: Mapping[str, Any], output: Operand) -> Expected:
    """A float with three or more decimal places is taken as rounded at the last of them."""
    dtype, shape = output.dtype, output.shape
    if "data" not in written:
        anything = np.broadcast_to(np.zeros((), dtypes.numpy_dtype(dtype)), shape)
        return Expected(anything, np.broadcast_to(np.inf, shape))
    numbers = _numbers(written)
    values = dtypes.make_array(numbers, dtype, shape)
    if dtype in dtypes.RANGES:
        return Expected(values, np.zeros(shape))
    places = [max(_last_place(number.real), _last_place(number.imag)) for number in numbers]
    sizes = np.nan_to_num(np.abs(dtypes.widen(values)), posinf=0.0)
    rounding = float(dtypes.float_info(dtype).eps) * sizes
    return Expected(values, np.reshape(places, shape) + rounding)


def _last_place(number: float) -> float:
    _, digits, exponent = Decimal(str(number)).as_tuple()
    is_rounded = isinstance(exponent, int) and exponent <= -3 and len(digits) > 1
    return 10.0 ** int(exponent) if is_rounded else 0.0
