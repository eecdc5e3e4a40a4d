"""`bitcast`: a view of an input's bytes as another dtype of the same size."""

from opsmith import dtypes
from opsmith.ir import types
from opsmith.ir.nodes import Buffer, Call, Let
from opsmith.ir.types import Type
from opsmith.lower.builder import Builder
from opsmith.lower.values import Tensor


def bitcast(b: Builder, tensor: Tensor, dtype: Type) -> Tensor:
    # C may reorder a write and a read of different types, so nothing may write these bytes.
    if tensor.declared is None or tensor.writable:
        raise b.error("`bitcast` takes a whole input that is not mutable")
    for own, other in types.variants(tensor.dtype, dtype):
        if dtypes.same_size(own) != dtypes.same_size(other):
            advice = "give `dtypes` a row for each size"
            raise b.error(f"`bitcast` cannot read {own} as {other}, whose size differs", advice)
    buffer = Buffer(f"{tensor.name}_bits", dtype, memory=tensor.buffer.memory)
    b.emit(Let(buffer, Call("data", (tensor.declared,), dtype)))
    return Tensor(tensor.name, buffer, dtype, tensor.shape)
