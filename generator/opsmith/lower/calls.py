"""The functions that `compute` may call."""

import ast
import contextlib
import dataclasses
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from opsmith import dtypes
from opsmith.ir import build, types
from opsmith.ir.linear import tidy
from opsmith.ir.nodes import Call, Effect, Expr, Zero
from opsmith.ir.types import BOOL, FLOAT, INT, MAX_ITEMS, NOTHING, Type
from opsmith.lower import (
    advice,
    arithmetic,
    fields,
    nests,
    reductions,
    sequences,
    tensors,
    tuples,
    windows,
)
from opsmith.lower.bitcast import bitcast
from opsmith.lower.frames import snapshot_tuple
from opsmith.lower.values import (
    POSITION,
    Absent,
    Function,
    Run,
    Scalar,
    Series,
    Tensor,
    Tuple,
    Value,
    Word,
    describe,
)

if TYPE_CHECKING:
    from opsmith.lower.expressions import Expressions

_CONVERSIONS = {"int": INT, "float": FLOAT, "bool": BOOL}


def lower_call(e: Expressions, node: ast.Call) -> Value:
    name = ast.unparse(node.func)
    frame = e.frame.owner(name)
    if frame and isinstance(function := frame.names.get(name), Function):
        with e.b.unguarded() if node in e.b.hints.unguarded else contextlib.nullcontext():
            return e.inline(function, node)
    if name in reductions.NAMES:
        return _reduction(e, name, node)
    if name == "cast":
        return _cast(e, node)
    if name == "clip":
        return _clip(e, node)
    if name in arithmetic.FUNCTIONS:
        names = [f"x{at + 1}" for at in range(arithmetic.FUNCTIONS[name])]
        return e.apply(name, *e.operands(_required(e, node, *names)))
    if name in _CONVERSIONS:
        return _convert(e, e.lower(_required(e, node, "x")[0]), _CONVERSIONS[name])
    if name in _FUNCTIONS:
        with e.b.unguarded():
            return _FUNCTIONS[name](e, node)
    known = [*reductions.NAMES, *arithmetic.FUNCTIONS, *_CONVERSIONS, *_FUNCTIONS, "cast"]
    last = name.rpartition(".")[2]
    instead = f"write `{last}(...)`" if last in known else advice.for_name(last, known)
    raise e.b.error(f"`{name}` is not a function that `compute` has", instead)


def _arguments(e: Expressions, node: ast.Call, *parameters: str) -> list[ast.expr | None]:
    """The arguments in the order of the parameters. A name that ends in `?` may be left out."""
    names = [parameter.rstrip("?") for parameter in parameters]
    given = dict(zip(names, node.args, strict=False))
    signature = f"`{ast.unparse(node.func)}({', '.join(names)})`"
    for keyword in node.keywords:
        if keyword.arg not in names or keyword.arg in given:
            raise e.b.error(f"{signature} cannot take `{keyword.arg}` here")
        given[keyword.arg] = keyword.value
    missing = [name for name in parameters if name not in given and not name.endswith("?")]
    if missing or len(node.args) > len(names):
        count = len(node.args) + len(node.keywords)
        raise e.b.error(f"{signature} was given {count} argument{'s' * (count != 1)}")
    return [given.get(name) for name in names]


def _required(e: Expressions, node: ast.Call, *parameters: str) -> list[ast.expr]:
    return [argument for argument in _arguments(e, node, *parameters) if argument]


def _reduction(e: Expressions, name: str, node: ast.Call) -> Value:
    if name in ("max", "min") and any(isinstance(arg, ast.Starred) for arg in node.args):
        return tuples.fold(e.b, name, e.display(node.args))
    if name in ("max", "min") and len(node.args) > 1 and not node.keywords:
        return functools.reduce(functools.partial(e.apply, f"{name}imum"), e.operands(node.args))
    if any(keyword.arg == "axis" for keyword in node.keywords):
        instead = "reduce a generator in a loop, or use `+=` into a smaller tensor"
        raise e.b.error(f"`{name}` has no `axis`", instead)
    parameters = ("items", "start?", "default?") if name == "sum" else ("items", "default?")
    if name != "sum" and len(node.args) > 1:
        raise e.b.error(f"`{name}` takes one list or generator")
    items, *start, default = _arguments(e, node, *parameters)
    assert items
    with e.b.unguarded():
        result = reductions.reduce(e, name, items, default)
    return e.apply("add", e.lower(start[0]), result) if start and start[0] else result


def _clip(e: Expressions, node: ast.Call) -> Value:
    value, *bounds = e.operands(_required(e, node, "x", "min", "max"))
    for name, bound in zip(("maximum", "minimum"), bounds, strict=True):
        value = value if isinstance(bound, Absent) else e.apply(name, value, bound)
    return value


def _dtype(e: Expressions, node: ast.expr) -> Type:
    word = e.lower(node)
    if not (isinstance(word, Word) and word.dtype):
        with e.b.located(node):
            instead = "use a type variable, an attr of type dtype, or a name such as `float32`"
            raise e.b.error(f"expected a dtype, found {describe(word)}", instead)
    return word.dtype


def _convert(e: Expressions, value: Value, dtype: Type) -> Value:
    if isinstance(value, Tuple):
        return tuples.convert(e.b, value, lambda item: arithmetic.convert(item, dtype).expr)
    return arithmetic.convert(e.as_field(value), dtype)


def _cast(e: Expressions, node: ast.Call) -> Value:
    value, dtype = _required(e, node, "value", "dtype")
    return _convert(e, e.lower(value), _dtype(e, dtype))


def _bitcast(e: Expressions, node: ast.Call) -> Value:
    tensor, dtype = _required(e, node, "tensor", "dtype")
    return bitcast(e.b, e.tensor(tensor), _dtype(e, dtype))


def zeros(e: Expressions, node: ast.Call, name: str = "scratch") -> Tensor:
    written, dtype = _arguments(e, node, "shape", "dtype?")
    assert written
    shape = e.shape(written)
    tensors.require_shape(e.b, shape)
    type = _dtype(e, dtype) if dtype else FLOAT
    tensor = tensors.allocate(e.b, name, shape, type, origin=(e.frame.calls, node))
    e.b.emit(Zero(tensor.buffer, tuples.size(e.b, shape)))
    return dataclasses.replace(tensor, sticky=True)


def _reshape(e: Expressions, node: ast.Call) -> Value:
    tensor, shape = _required(e, node, "tensor", "shape")
    return tensors.reshape(e.b, fields.dense(e.b, e.tensor(tensor)), e.shape(shape))


def _transpose(e: Expressions, node: ast.Call) -> Value:
    tensor, axes = _arguments(e, node, "tensor", "axes?")
    assert tensor
    return tensors.transpose(e.b, e.tensor(tensor), e.shape(axes) if axes else None)


def _broadcast_to(e: Expressions, node: ast.Call) -> Value:
    tensor, shape = _required(e, node, "tensor", "shape")
    return tensors.broadcast_to(e.b, e.tensor(tensor), e.shape(shape))


def _window(e: Expressions, node: ast.Call) -> Value:
    source, start, shape, step = _arguments(e, node, "tensor", "start", "shape", "step?")
    assert source and shape
    tensor = e.tensor(source)

    def for_each_axis(argument: ast.expr | None) -> Tuple:
        value = e.lower(argument) if argument else Scalar(build.ONE)
        if argument and (isinstance(value, Tuple) or e.has_dimensions(value)):
            return snapshot_tuple(e.b, e.as_ints(e.as_sequence(value, argument)), "window")
        number = e.b.settle(arithmetic.as_index(e.b, e.as_number(value)), "window")
        return Tuple((Run(tuples.length(tensor.shape), Scalar(number)),))

    return windows.window(e.b, tensor, for_each_axis(start), e.shape(shape), for_each_axis(step))


def _broadcast(e: Expressions, node: ast.Call) -> Value:
    if any(isinstance(argument, ast.Starred) for argument in node.args):
        raise e.b.error("`compute` cannot spread shapes", "name the broadcast in a `let`")
    shapes = [e.shape(argument) for argument in node.args]
    for shape in shapes:
        tensors.require_shape(e.b, shape)
    return tensors.broadcast_shapes(e.b, shapes)


def _argsort(e: Expressions, node: ast.Call) -> Value:
    b, (source,) = e.b, _required(e, node, "items")
    if isinstance(source, sequences.Comprehension):
        keys = sequences.as_list(e, source, "keys")
    else:
        keys = tensors.from_tuple(b, e.flat_tuple(source), "keys")
    if types.may_be(keys.dtype, dtypes.COMPLEX):
        raise b.error("`argsort` is not defined for complex numbers")
    order, spare = (tensors.allocate(b, name, keys.shape, INT) for name in ("order", "spare"))
    args = (keys.buffer, tuples.size(b, keys.shape), order.buffer, spare.buffer)
    b.emit(Effect(Call("argsort", args, NOTHING), (order.buffer, spare.buffer)))
    return order


def _len(e: Expressions, node: ast.Call) -> Value:
    (source,) = _required(e, node, "items")
    value = e.lower(source)
    if isinstance(value, Tensor):
        return sequences.subscript(e.b, value.shape, build.ZERO)
    if isinstance(value, Scalar) and value.is_field:
        return sequences.subscript(e.b, fields.shape(e.b, value), build.ZERO)
    return Scalar(sequences.length(e.as_sequence(value, source)))


def _tuple(e: Expressions, node: ast.Call) -> Value:
    (source,) = _required(e, node, "items")
    if isinstance(source, sequences.Comprehension):
        return sequences.as_tuple(e, source)
    return e.sequence(source)


def _range(e: Expressions, node: ast.Call) -> Value:
    start, stop, step = sequences.range_bounds(e, node)
    count = sequences.range_length(e.b, start, stop, step)
    run = Run(count, Scalar(tidy(build.add(start, build.mul(POSITION, step)))))
    return tuples.spaced(e.b, Tuple((run,)), build.ZERO, count, build.ONE)


def _ndindex(e: Expressions, node: ast.Call) -> Value:
    b, space = e.b, sequences.index_space(e, node)
    tuples.limit_length(b, space, MAX_ITEMS, "an index")

    def at(flat: Expr) -> Value:
        run = nests.index_at(b, space, flat, "index")
        return tuples.cut(b, Tuple((run,)), build.ZERO, run.length)

    return Series(tuples.size(b, space), at)


def _reversed(e: Expressions, node: ast.Call) -> Value:
    items = e.sequence(_required(e, node, "items")[0])
    return sequences.sliced(e.b, items, None, None, build.number(-1))


def _side_by_side(e: Expressions, columns: list[Tuple | Series]) -> Tuple | Series:
    b = e.b
    counts = [sequences.length(column) for column in columns]
    count = functools.reduce(
        lambda x, y: (
            x if b.at_most(x, y) else y if b.at_most(y, x) else build.call("minimum", x, y)
        ),
        counts,
    )

    def row(position: Expr) -> Value:
        return Tuple(tuple(sequences.item(b, column, position) for column in columns))

    fixed = build.known(count)
    if fixed is not None and fixed <= MAX_ITEMS:
        return Tuple(tuple(row(build.number(position)) for position in range(fixed)))
    return Series(count, row)


def _zip(e: Expressions, node: ast.Call) -> Value:
    if not node.args or node.keywords:
        raise e.b.error("`zip` takes one or more tuples")
    return _side_by_side(e, [e.sequence(argument) for argument in node.args])


def _enumerate(e: Expressions, node: ast.Call) -> Value:
    source, start = _arguments(e, node, "items", "start?")
    assert source
    items = e.sequence(source)
    first = e.b.settle(e.integer(start), "start") if start else build.ZERO
    positions = Run(sequences.length(items), Scalar(build.add(first, POSITION)))
    return _side_by_side(e, [Tuple((positions,)), items])


_FUNCTIONS: dict[str, Callable[[Expressions, ast.Call], Value]] = {
    "argsort": _argsort,
    "bitcast": _bitcast,
    "broadcast": _broadcast,
    "broadcast_to": _broadcast_to,
    "enumerate": _enumerate,
    "len": _len,
    "list": _tuple,
    "ndindex": _ndindex,
    "range": _range,
    "reshape": _reshape,
    "reversed": _reversed,
    "transpose": _transpose,
    "tuple": _tuple,
    "window": _window,
    "zeros": zeros,
    "zip": _zip,
}
