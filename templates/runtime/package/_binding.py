"""Joins each op's signature and docstring to its compiled code."""

import functools
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

_PACKAGE = __name__.rpartition(".")[0]

if TYPE_CHECKING:
    from . import _native as extension
else:
    try:
        extension = importlib.import_module(f"{_PACKAGE}._native")
    except ModuleNotFoundError as error:
        if error.name != f"{_PACKAGE}._native":
            raise
        raise ImportError(
            f"{_PACKAGE} is imported from its sources, beside {__file__}, so only {_PACKAGE}.infer "
            "works. Run `pip install` on the generated folder, and start Python from another one."
        ) from None

__all__ = ["extension", "native"]


def _offer_blas() -> None:
    """Finds the library without importing its package, which would load it at once."""
    package = importlib.util.find_spec("scipy_openblas32")
    if package and package.origin:
        folder = os.path.join(os.path.dirname(package.origin), "lib")
        for name in os.listdir(folder):
            if name.startswith("libscipy_openblas."):
                extension.offer_blas(os.path.join(folder, name))


def _call(self: "extension.Function", /, *inputs: Any, **keywords: Any) -> Any:
    """What torch.compile reads in place of the compiled code. A plain call does not come here."""
    if "torch" in sys.modules and sys.modules["torch"].compiler.is_dynamo_compiling():
        from .torch._compiled import call

        return call(self._op, *inputs, **keywords)
    return self(*inputs, **keywords)


_offer_blas()
extension.show_call_as(_call)


def native(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Replaces a function by the op of that name, which runs with no Python frame."""

    def decorate(declared: Callable[..., Any]) -> Callable[..., Any]:
        function = functools.update_wrapper(extension.Function(name), declared)
        function.__module__ = f"{_PACKAGE}.{name}".rpartition(".")[0]
        vars(function)["_op"] = name
        return function

    return decorate
