"""Importing this registers every op as `torch.ops.<library>.<id>`, with a fake kernel and autograd."""

import functools
import importlib
import pkgutil

import torch

from . import _ops
from ._autograd import autograd_kernel
from ._declared import Declared
from ._fake import fake_kernel
from ._operator import LIBRARY, OPERATORS, Operator

__all__: list[str] = []


def _register(declared: Declared) -> None:
    op = OPERATORS[declared.name] = Operator(declared)
    overloads = {declared.id: declared.schema, f"{declared.id}.by_name": declared.schema_by_name}
    for name, schema in overloads.items():
        if schema:
            LIBRARY.define(name + schema, tags=(torch.Tag.pt2_compliant_tag,))
            LIBRARY.impl(name, op.run, "CompositeExplicitAutograd")
            LIBRARY.impl(name, functools.partial(autograd_kernel, op), "Autograd", with_keyset=True)
            fake = functools.partial(fake_kernel, op)
            torch.library.register_fake(f"{LIBRARY.ns}::{name}", fake, lib=LIBRARY)


for _module in pkgutil.iter_modules(_ops.__path__):
    for _declared in importlib.import_module(f"{_ops.__name__}.{_module.name}").OPS:
        _register(_declared)
