"""Finds an op's class by name, and imports it only then."""

import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._index import MODULES

_PACKAGE = __name__.rpartition(".")[0]
_SHARED = ("Inference", "TensorInfo", "registry")


def _class_name(op: str) -> str:
    return f"{op.rpartition('.')[2]}Infer"


class Registry(Mapping[str, type[Any]]):
    """The inference classes, by the names of their ops."""

    def __init__(self) -> None:
        self._classes: dict[str, type[Any]] = {}

    def __getitem__(self, name: str) -> type[Any]:
        if name not in self._classes:
            module = importlib.import_module(f"{_PACKAGE}._ops.{MODULES[name]}")
            self._classes[name] = getattr(module, _class_name(name))
        return self._classes[name]

    def __contains__(self, name: object) -> bool:
        return name in MODULES

    def __iter__(self) -> Iterator[str]:
        return iter(MODULES)

    def __len__(self) -> int:
        return len(MODULES)

    def __repr__(self) -> str:
        return f"<the inference classes of {', '.join(MODULES)}>"


registry = Registry()


def lazy_classes(
    module: str, namespace: tuple[str, ...], children: list[str]
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The `__all__`, `__getattr__` and `__dir__` of a namespace's package."""
    ops = {_class_name(op): op for op in MODULES if op.rpartition(".")[0] == ".".join(namespace)}
    public = sorted([*ops, *children, *(() if namespace else _SHARED)])

    def load(name: str) -> object:
        if name in ops:
            return registry[ops[name]]
        if name in children:
            return importlib.import_module(f"{module}.{name}")
        message = f"module {module!r} has no attribute {name!r}"
        raise AttributeError(message, name=name, obj=sys.modules[module])

    return public, load, lambda: sorted({*vars(sys.modules[module]), *public})
