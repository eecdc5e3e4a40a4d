"""What the rules may ask of a tensor."""

import operator
from itertools import islice

from .core import INT64_MAX, Value, show

# Up to this length, values that are not known are a tuple of unknowns.
_MAX_BLANKS = 64


def shape(tensor: Value) -> Value:
    return None if tensor is None else tensor.shape


def require_int64(tensor: Value, name: str) -> None:
    if tensor.dtype == "uint64" and max(tensor.value or (0,)) > INT64_MAX:
        raise ValueError(f"{name} holds a value that overflows int64")


def value_of(tensor: Value) -> Value:
    """The number in a tensor of one element."""
    if (
        tensor is None
        or any(dim != 1 for dim in tensor.shape or ())
        or len(tensor.value or ()) != 1
    ):
        return None
    return tensor.value[0]


def values_of(tensor: Value, dims: Value) -> Value:
    """The tuple in a tensor of rank 1, whose shape is `dims`."""
    if tensor is None or (dims is not None and len(dims) != 1):
        return None
    count = dims and dims[0]
    if tensor.value is not None and (len(tensor.value) == count or not isinstance(count, int)):
        return tensor.value
    return (None,) * count if isinstance(count, int) and 0 <= count <= _MAX_BLANKS else None


def require_sorted(tensor: Value, name: str) -> None:
    values = tensor.value
    if values and any(map(operator.lt, islice(values, 1, None), values)):
        position = next(i for i in range(1, len(values)) if values[i] < values[i - 1])
        raise ValueError(f"{name} must be sorted, but decreases at position {position}")


def require_indices(tensor: Value, limit: Value, name: str) -> None:
    values = tensor.value
    end = limit if isinstance(limit, int) else 2**64
    if values and (min(values) < 0 or max(values) >= end):
        position = next(i for i, index in enumerate(values) if not 0 <= index < end)
        found = f"holds {values[position]} at position {position}"
        raise IndexError(f"{name} must lie in range({show(limit)}), but {found}")
