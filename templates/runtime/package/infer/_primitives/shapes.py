"""Matches shapes against patterns, and against each other."""

from .core import MAX_RANK, TUPLE, RuleError, Value, require_room, show


def ranked(tensor: Value, rank: Value, exact: bool, name: str, pattern: str) -> Value:
    """The shape of a tensor that must have this rank, or at least this rank."""
    shape = tensor.shape
    if rank is None:
        return shape
    if shape is None:
        if rank <= MAX_RANK:
            return (None,) * rank if exact else None
    elif len(shape) == rank or (len(shape) > rank and not exact):
        return shape
    expected = f"shape {pattern}, of rank {rank}{'' if exact else ' or more'}"
    raise RuleError(f"{name}: expected {expected}, found {show(shape)}")


def axis_at(shape: Value, axis: Value, before: int, after: int, name: str) -> Value:
    """The dimension where a pattern's first pack ends.

    Single dimensions stand `before` that pack, and `after` it.
    """
    if not isinstance(axis, int):
        return None
    # What is out of range at the greatest rank is so at any.
    ndim = MAX_RANK if shape is None else len(shape)
    position = axis + ndim if axis < 0 else axis
    if not before <= position <= ndim - after:
        raise RuleError(f"{name}: axis {axis:d} is out of range for shape {show(shape)}")
    return None if shape is None and axis < 0 else position


_CONFLICT = object()


def _merged(a: Value, b: Value) -> Value:
    if a is None or b is None:
        return b if a is None else a
    if isinstance(a, TUPLE):
        if len(a) != len(b):
            return _CONFLICT
        dims = tuple(map(_merged, a, b))
        return _CONFLICT if _CONFLICT in dims else dims
    if isinstance(b, str):
        return a
    return b if isinstance(a, str) or a == b else _CONFLICT


def unify(expected: Value, actual: Value, name: str, what: str) -> Value:
    """All that two descriptions of one dimension or shape say. Of two symbols the first stays."""
    if expected == actual:
        return expected
    if (merged := _merged(expected, actual)) is _CONFLICT:
        raise RuleError(f"{name}: expected {what} to be {show(expected)}, found {show(actual)}")
    return merged


def refine(actual: Value, expected: Value) -> Value:
    merged = _merged(actual, expected)
    return actual if merged is _CONFLICT else merged


def settled(shape: Value) -> bool:
    """True only of a shape that has nothing left to learn."""
    if shape is None:
        return False
    for dim in shape:
        if type(dim) is not int:
            return False
    return True


def at_most(bound: Value) -> Value:
    """A dimension that only the kernel finds."""
    if isinstance(bound, int) and bound < 0:
        raise RuleError(f"a size has the negative bound {bound}")
    return None


def output(shape: Value, name: str) -> Value:
    """The shape in its normal form. It must have no negative dimension, and not too many."""
    if shape is None:
        return None
    if len(shape) > MAX_RANK:
        raise RuleError(f"{name} has rank {len(shape)}, and the limit is {MAX_RANK}")
    for dim in shape:
        if type(dim) is not int or dim < 0:
            break
    else:
        return tuple(shape)
    if any(isinstance(dim, int) and dim < 0 for dim in shape):
        raise RuleError(f"{name} has a negative dimension: {show(shape)}")
    return tuple([int(dim) if isinstance(dim, bool) else dim for dim in shape])


def outputs(shapes: Value, name: str) -> Value:
    if shapes is None:
        return None
    require_room(len(shapes))
    return tuple([output(shape, name) for shape in shapes])


def broadcast(shapes: Value) -> Value:
    """Of a tuple of shapes."""
    if shapes is None:
        return None
    dims: tuple[Value, ...] = ()
    for given in shapes:
        shape = output(given, "a shape to broadcast") or ()
        if not dims or shape == dims:
            dims = shape
            continue
        longer, shorter = (shape, dims) if len(shape) > len(dims) else (dims, shape)
        merged = list(longer)
        for d, dim in enumerate(shorter, len(longer) - len(shorter)):
            other = merged[d]
            if dim == other or dim == 1:
                continue
            if other == 1 or (type(dim) is int and type(other) is not int):
                merged[d] = dim
            elif type(dim) is int:
                raise RuleError(f"the shapes {show(shapes)} do not broadcast")
            elif type(other) is not int:
                merged[d] = None
        dims = tuple(merged)
    return None if None in shapes else dims
