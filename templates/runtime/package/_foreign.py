"""Calls on other libraries' arrays. The extension sends here those that it cannot run as they are."""

import functools
import importlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ._operands import Array, as_arrays, numpy_dtype
from .infer import registry
from .infer._dtypes import dtype_name
from .infer._signature import Signature

if TYPE_CHECKING:
    from ._native import Function

_PACKAGE = __name__.rpartition(".")[0]
_TORCH_HOST = f"{_PACKAGE}.torch._direct"
_CPU = 1


def map_nested(change: Callable[[Any], Any], value: Any) -> Any:
    """Changes each tensor in lists and tuples of them."""
    if isinstance(value, list | tuple):
        items = [map_nested(change, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return None if value is None else change(value)


def leaves(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [] if value is None else [value]


def is_foreign(value: Any) -> bool:
    return hasattr(type(value), "__dlpack__") and not isinstance(value, np.ndarray)


def call(function: "Function", /, *args: Any, **keywords: Any) -> Any:
    name, declared = _inputs_of(function)
    shortcut = getattr(sys.modules.get(_TORCH_HOST), "recorded_call", None)
    if shortcut and (results := shortcut(name, args, keywords)) is not None:
        return results
    inputs = [*args, *(keywords.pop(each, None) for each in declared[len(args) :])]
    signature: Signature = _inference_class(name).op_signature
    for tensor, entry in zip(signature.inputs, inputs, strict=True):
        if entry is None and not tensor.optional:
            raise TypeError(f"{name}: the input {tensor.name} is missing")
        if tensor.variadic and not isinstance(entry, list | tuple | None):
            raise TypeError(f"{name}: {tensor.name} must be a list or tuple of tensors")
    parts = [t.parts(entry) for t, entry in zip(signature.inputs, inputs, strict=True)]
    given = [part for group in parts for part in group]
    foreign = list(filter(is_foreign, given + leaves(keywords.get("out"))))
    libraries = {_library_of(each) for each in foreign}
    if len(libraries) > 1:
        raise TypeError(f"{name}: cannot mix the arrays of {' and '.join(sorted(libraries))}")

    host: Any
    if libraries == {"torch"}:
        host = importlib.import_module(_TORCH_HOST)
    elif not all(hasattr(each, "__dlpack_device__") for each in foreign):
        raise TypeError(f"{name}: an array that is being traced, as by jax.jit, has no memory")
    elif all(each.__dlpack_device__()[0] == _CPU for each in foreign):
        return _through_numpy(function, foreign[0], inputs, keywords)
    elif libraries == {"cupy"}:
        host = _CuPy()
    else:
        raise TypeError(f"{name}: off the CPU, only PyTorch's and CuPy's arrays are supported")
    if not all(map(is_foreign, leaves(keywords.get("out")))):
        raise TypeError(f"{name}: out must be of the same kind as the inputs")
    if any(isinstance(part, np.ndarray) for part in given):
        raise TypeError(f"{name}: cannot mix the arrays of numpy and {min(libraries)}")
    if not all(map(is_foreign, given)):
        parts = _adopted(function, host, parts, keywords, foreign[0])
        inputs = [
            p if t.variadic else (*p, None)[0] for t, p in zip(signature.inputs, parts, strict=True)
        ]
    return host.call(function, name, inputs, keywords)


@functools.cache
def _inputs_of(function: "Function") -> tuple[str, list[str]]:
    name, declared, _ = function._dtype_rules()
    return name, [each for each, _ in declared]


def _inference_class(name: str) -> Any:
    """Only PyTorch's side knows the derived gradients."""
    if name in registry:
        return registry[name]
    return importlib.import_module(f"{_PACKAGE}.torch._operator").OPERATORS[name].inference


def _library_of(array: Any) -> str:
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return "torch"
    if hasattr(array, "__array_namespace__"):
        return str(array.__array_namespace__().__name__)
    return type(array).__module__.partition(".")[0]


def _adopted(
    function: "Function", host: Any, parts: list[Any], keywords: dict[str, Any], partner: Any
) -> list[Any]:
    """Makes tensors of Python's numbers and lists, with the dtypes that they get beside NumPy's."""

    def stand_in(part: Any) -> Any:
        return np.empty(0, numpy_dtype(dtype_name(part.dtype))) if is_foreign(part) else part

    kind = _inference_class(_inputs_of(function)[0])
    attrs = [a.name for a in kind.op_signature.attrs if a.type == "dtype" and not a.binds]
    words = tuple(dtype_name(keywords.get(a, getattr(kind, a, None))) for a in attrs)
    arrays = as_arrays(function, [list(map(stand_in, group)) for group in parts], words)
    return [
        [p if is_foreign(p) else host.adopt(a, partner) for p, a in zip(group, made, strict=True)]
        for group, made in zip(parts, arrays, strict=True)
    ]


def leading_corner(host: Any, tensor: Any, true_shapes: Any, output: int) -> Any:
    """As sizes.c cuts an array."""
    shape = tuple(true_shapes[output, : tensor.ndim].tolist())
    return tensor if shape == tuple(tensor.shape) else host.copy(tensor[tuple(map(slice, shape))])


def _through_numpy(
    function: "Function", partner: Any, inputs: list[Any], keywords: dict[str, Any]
) -> Any:
    """On the CPU, NumPy's views of the arrays do for any library."""

    def view(value: Any) -> Any:
        if not is_foreign(value):
            return value
        # NumPy's DLPack has no bfloat16.
        return np.asarray(value) if "bfloat16" in str(value.dtype) else np.from_dlpack(value)

    def restore(array: Array) -> Any:
        if id(array) in targets:
            return targets[id(array)]
        if not hasattr(partner, "__array_namespace__"):
            return array
        library = partner.__array_namespace__()
        is_portable = array.dtype.name != "bfloat16"
        result = library.from_dlpack(array) if is_portable else library.asarray(array)
        if getattr(result.dtype, "itemsize", array.itemsize) != array.itemsize:
            name = _inputs_of(function)[0]
            raise TypeError(f"{name}: {library.__name__} would narrow a result from {array.dtype}")
        return result

    out = keywords.get("out")
    keywords["out"] = map_nested(view, out)
    targets = dict(zip(map(id, leaves(keywords["out"])), leaves(out), strict=True))
    return map_nested(restore, function(*map_nested(view, inputs), **keywords))


class _CuPy:
    """The host of CuPy's arrays, for foreign.c."""

    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def call(
        self, function: "Function", name: str, inputs: list[Any], keywords: dict[str, Any]
    ) -> Any:
        return function._run(self, *inputs, **keywords)

    def export(self, array: Any) -> Any:
        # The kernel goes on CuPy's own current stream, so there is nothing to wait for.
        return array.__dlpack__(stream=-1)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.cupy.empty(shape, numpy_dtype(dtype))

    def adopt(self, array: Array, partner: Any) -> Any:
        with partner.device:
            return self.cupy.asarray(array)

    def copy(self, array: Any) -> Any:
        return array.copy()

    def stream(self) -> int:
        return int(self.cupy.cuda.get_current_stream().ptr)

    def select_device(self, number: int) -> int:
        """Gives the device that was current."""
        before: int = self.cupy.cuda.runtime.getDevice()
        self.cupy.cuda.runtime.setDevice(number)
        return before
