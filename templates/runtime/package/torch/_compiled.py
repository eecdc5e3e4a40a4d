"""A call of the library's own function inside torch.compile, which alone imports this."""

from typing import Any

import torch

from ._operator import OPERATORS


def call(name: str, /, *inputs: Any, **keywords: Any) -> Any:
    return OPERATORS[name].function(*inputs, **keywords)


# It then runs on fake tensors, which lead it to the registered operator.
_compiler: Any = torch.compiler
_compiler.allow_in_graph(call)
