"""`opsmith infer`: runs an op's generated Python inference on tensors written as text."""

import importlib
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from opsmith import dtypes
from opsmith.catalogue import summary
from opsmith.emit.inference_files import inference_files, inference_registry_files
from opsmith.emit.render import renderer
from opsmith.emit.runtime_files import runtime_files
from opsmith.errors import UserError, suggest
from opsmith.model import Attr, Op
from opsmith.project import Project
from opsmith.shapes.rules import lower_rules

_PACKAGE = "_opsmith_inference"
_TENSOR = re.compile(r"\s*(\w+)\s*(?:\[([^\]]*)\])?\s*(?:=(.*))?")
_FORMS = "write a tensor as in float32[batch,64], int32[3]=0,0,4, float32[?,3] or float32[...]"


def infer(project: Project, op: Op, arguments: Sequence[str]) -> list[str]:
    """A line for each output."""
    attrs: dict[str, Any] = {}
    named: dict[str, list[str]] = {}
    positional = []
    outputs = [tensor.name for tensor in op.results if not tensor.optional]
    declared = {attr.name: attr for attr in op.attrs}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals or not name.isidentifier():
            positional.append(argument)
        elif name in declared:
            attrs[name] = _attr(declared[name], text)
        elif name == "outputs":
            outputs = _items(text)
        elif name in (tensor.name for tensor in op.inputs):
            named.setdefault(name, []).append(text)
        else:
            known = [*declared, *(tensor.name for tensor in op.inputs), "outputs"]
            advice = _FORMS if name in dtypes.ALL else suggest(name, known)
            raise UserError(f"{op.name} has no `{name}`; {advice or 'it has ' + ', '.join(known)}")
    for attr in op.attrs:
        if attr.required and attr.name not in attrs:
            raise UserError(f"{op.name} needs the attr `{attr.name}`; add {attr.name}=VALUE")

    with _imported(project, op) as module:
        try:
            inputs = {}
            for tensor in op.inputs:
                texts = _assign(op, positional, named).get(tensor.name, [])
                infos = [_tensor(module, text) for text in texts]
                if infos:
                    inputs[tensor.name] = infos if tensor.variadic else infos[-1]
            results = module.registry[op.name](**attrs).infer(**inputs, outputs=outputs)
        except (TypeError, ValueError, IndexError, MemoryError) as error:
            raise UserError(f"{type(error).__name__}: {error}") from None
    return [f"{name}: {_show(result)}" for name, result in zip(outputs, results, strict=True)]


def _assign(op: Op, positional: list[str], named: dict[str, list[str]]) -> dict[str, list[str]]:
    """A variadic input takes the tensors that the inputs after it leave over."""
    waiting, given = [tensor for tensor in op.inputs if tensor.name not in named], dict(named)
    for at, tensor in enumerate(waiting):
        later = sum(not each.optional for each in waiting[at + 1 :])
        count = max(len(positional) - later, 0) if tensor.variadic else 1
        given[tensor.name], positional = positional[:count], positional[count:]
    if positional:
        names = ", ".join(tensor.name for tensor in op.inputs) or "none"
        raise UserError(f"`{positional[0]}` is one input too many; those of {op.name} are {names}")
    return given


def _tensor(module: ModuleType, text: str) -> Any:
    if text.lower() == "none":
        return None
    match = _TENSOR.fullmatch(text)
    if not match:
        raise UserError(f"cannot read `{text}`; {_FORMS}")
    dtype, dims, values = match.groups()
    if dtype not in dtypes.ALL:
        raise UserError(f"unknown dtype `{dtype}`; {suggest(dtype, dtypes.ALL) or _FORMS}")
    shape = None if dims is None or dims.strip() == "..." else list(map(_dimension, _items(dims)))
    return module.TensorInfo(dtype, shape, None if values is None else _numbers(values))


def _dimension(text: str) -> int | str | None:
    if re.fullmatch(r"-?[0-9]+", text):
        return int(text)
    if text != "?" and not text.isidentifier():
        raise UserError(f"`{text}` is not a dimension: that is a whole number, a name or `?`")
    return None if text == "?" else text


def _attr(attr: Attr, text: str) -> Any:
    if text.lower() == "none" and text not in attr.values:
        return None
    if attr.values or attr.type == "text":
        return text
    numbers = _numbers(text)
    return numbers[0] if len(numbers) == 1 and attr.type not in ("ints", "floats") else numbers


def _numbers(text: str) -> list[Any]:
    def number(item: str) -> Any:
        if item.lower() in ("true", "false"):
            return item.lower() == "true"
        try:
            return int(item) if re.fullmatch(r"[-+]?[0-9]+", item) else float(item)
        except ValueError:
            raise UserError(f"`{item}` is not a number, true or false") from None

    return list(map(number, _items(re.sub(r"[\[\]()]", "", text))))


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.strip().removesuffix(",").split(",") if text.strip()]


def _show(result: Any) -> str:
    if result is None:
        return "an unknown number of tensors"
    if isinstance(result, tuple):
        return " ".join(map(_show, result)) or "no tensors"
    dims = ["..."] if result.shape is None else ["?" if d is None else str(d) for d in result.shape]
    return f"{result.dtype}[{','.join(dims)}]"


@contextmanager
def _imported(project: Project, op: Op) -> Iterator[ModuleType]:
    """The `infer` package of a library with just this op, from the spec as it is now."""
    files = runtime_files(_PACKAGE) | {f"{_PACKAGE}/__init__.py": ""}
    files |= inference_files(op, lower_rules(op), (), _PACKAGE, renderer(project, op))
    files |= inference_registry_files([summary(op, None)], _PACKAGE, renderer(project))
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in files if name.startswith(_PACKAGE)):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(files[name], encoding="utf-8")
        sys.path.insert(0, folder)
        try:
            yield importlib.import_module(f"{_PACKAGE}.infer")
        finally:
            sys.path.remove(folder)
            for name in [name for name in sys.modules if name.startswith(_PACKAGE)]:
                del sys.modules[name]
