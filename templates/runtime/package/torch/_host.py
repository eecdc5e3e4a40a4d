"""Tells the extension what it needs to know of PyTorch, which it is not linked to."""

import operator
import os
from typing import Any

import torch
from torch.autograd import forward_ad

from .._binding import extension


class Host:
    """What foreign.c asks for, beyond the C exchange API."""

    def copy(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.clone(memory_format=torch.contiguous_format)

    def select_device(self, number: int) -> int:
        """Gives the device that was current."""
        if (before := torch.cuda.current_device()) != number:
            torch.cuda.set_device(number)
        return int(before)


def in_forward_mode() -> bool:
    return bool(forward_ad._current_level >= 0)


PLAIN_TYPES = frozenset((torch.Tensor, torch.nn.Parameter))
_WATCHERS = (torch._C._len_torch_dispatch_stack, torch._C._is_tracing)


def is_watched() -> bool:
    """Whether a tracer or a transform must see every op that runs."""
    is_transformed = torch._C._are_functorch_transforms_active() or in_forward_mode()
    return is_transformed or any(map(operator.call, _WATCHERS))


_exchange: Any = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)
if type(_exchange).__name__ != "PyCapsule":
    raise ImportError(f"PyTorch {torch.__version__} is too old: it lacks DLPack's C exchange API")

HOST = Host()
extension.accept_tensors(
    HOST, tuple(PLAIN_TYPES), _exchange, torch.is_grad_enabled, _WATCHERS, vars(forward_ad)
)

if torch._C.has_openmp:
    extension.offer_team(torch._C.__file__)
    # OpenMP hangs in the child of a fork, where the library's own pool does not.
    os.register_at_fork(after_in_child=lambda: extension.offer_team(None))
