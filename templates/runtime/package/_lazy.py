"""Imports a namespace's members when first used, so that their number costs nothing at import."""

import importlib
import sys
from collections.abc import Callable

_PACKAGE = __name__.rpartition(".")[0]
_SETTINGS = ("get_num_threads", "instruction_set", "release_buffers", "set_num_threads")
_HAND_WRITTEN = {"": ("infer", "testing", "torch"), "onnx": ("backend",)}


def lazy_namespace(
    module: str, functions: list[str], namespaces: list[str]
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """The `__all__`, `__getattr__` and `__dir__` of a module."""
    path = module.removeprefix(_PACKAGE).split(".")[1:]
    settings = () if path else _SETTINGS
    submodules = [*namespaces, *_HAND_WRITTEN.get(".".join(path), ())]
    public = sorted([*functions, *settings, *namespaces])

    def load(name: str) -> object:
        if name in submodules:
            return importlib.import_module(f"{module}.{name}")
        if name in functions:
            home = importlib.import_module(f"{_PACKAGE}._functions.{'_'.join((*path, name))}")
        elif name in settings:
            home = importlib.import_module(f"{_PACKAGE}._binding").extension
        else:
            message = f"module {module!r} has no attribute {name!r}"
            raise AttributeError(message, name=name, obj=sys.modules[module])
        value = vars(sys.modules[module])[name] = getattr(home, name)
        return value

    return public, load, lambda: sorted({*vars(sys.modules[module]), *public, *submodules})
