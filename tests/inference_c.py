"""The C interface of inference, through ctypes."""

import ctypes as c
from typing import NamedTuple

import ml_dtypes  # noqa: F401  (gives NumPy the name bfloat16)
import numpy as np

from opsmith import dtypes

OK, UNKNOWN, TYPE_ERROR, VALUE_ERROR, INDEX_ERROR = range(5)
MEMORY_ERROR, MORE_SCRATCH, MORE_OUTPUTS = 6, 8, 9
ERRORS = {TYPE_ERROR: TypeError, VALUE_ERROR: ValueError, INDEX_ERROR: IndexError}
ERRORS[MEMORY_ERROR] = MemoryError
CPU, CUDA = 1, 2
_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}
DTYPE_CODES = {name: (_CODES[name.rstrip("0123456789")], dtypes.BITS[name]) for name in dtypes.ALL}
i32, i64, P = c.c_int32, c.c_int64, c.POINTER


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


Tensor = struct(
    data=c.c_void_p,
    device=i32,
    device_id=i32,
    ndim=i32,
    code=c.c_uint8,
    bits=c.c_uint8,
    lanes=c.c_uint16,
    shape=P(i64),
    strides=P(i64),
    byte_offset=c.c_uint64,
)
Arg = struct(tensors=P(Tensor), count=i32)
Attr = struct(name=c.c_char_p, kind=c.c_int, payload=i64, count=i64)
Shape = struct(ndim=i32, dims=i64 * 8)
RawCall = struct(
    inputs=P(Arg),
    input_count=i32,
    attrs=P(Attr),
    attr_count=i32,
    outputs=P(Arg),
    output_count=i32,
    aligned=P(Shape),
    provide_outputs=c.c_void_p,
    user=c.c_void_p,
    like=c.c_void_p,
    replay=c.c_void_p,
    scratch=c.c_void_p,
    scratch_size=c.c_size_t,
    provide_workspace=c.c_void_p,
    status_word=c.c_void_p,
    message=c.c_char * 512,
)
Export = struct(
    integer=i64, real=c.c_double, count=i64, integers=P(i64), reals=P(c.c_double), failed=c.c_bool
)
Pending = struct(
    next=c.c_void_p, input=c.c_int, part=i64, dtype=c.c_uint32, sorted=c.c_bool, limit=i64
)


class Info(NamedTuple):
    """A tensor of a test. Its symbols are `s0`, `s1` and so on, as C's messages show them."""

    dtype: str
    shape: tuple | None
    value: object = None


def array(kind, items):
    return (kind * max(len(items), 1))(*items)


def encode_dim(dim):
    return -1 if dim is None else -3 - int(dim[1:]) if isinstance(dim, str) else dim


def decode_dim(dim):
    return None if dim == -1 else f"s{-3 - dim}" if dim < 0 else dim


def float_bits(number):
    return int(np.float64(number).view(np.int64))


class Call:
    """An `ops_call`, and the memory that it points to."""

    def __init__(self, inputs=(), attrs=None, room=(), scratch=0):
        """`room` has the count of each output."""
        self.held = []
        given = [[] if e is None else [e] if isinstance(e, Info) else e for e in inputs]
        self.raw = RawCall(
            inputs=array(Arg, [self.arg([*map(self.tensor, parts)]) for parts in given]),
            input_count=len(inputs),
            attrs=array(Attr, [self.attr(*pair) for pair in (attrs or {}).items()]),
            attr_count=len(attrs or {}),
            outputs=array(
                Arg, [self.arg([Tensor(shape=(i64 * 8)()) for _ in range(n)]) for n in room]
            ),
            output_count=len(room),
        )
        if scratch:
            # At an odd address, as nothing is promised about its alignment.
            self.raw.scratch = self.address(np.empty(scratch + 1, np.uint8)) + 1
            self.raw.scratch_size = scratch

    @property
    def message(self):
        return self.raw.message.decode()

    def address(self, values):
        self.held.append(values)
        return values.ctypes.data

    def arg(self, tensors):
        return Arg(array(Tensor, tensors), len(tensors))

    def tensor(self, info):
        code, bits = DTYPE_CODES[info.dtype]
        tensor = Tensor(device=CPU, code=code, bits=bits, lanes=1, ndim=-1)
        if info.shape is not None:
            tensor.ndim, tensor.shape = len(info.shape), array(i64, [*map(encode_dim, info.shape)])
        if info.value is not None:
            values = np.asarray(info.value, info.dtype).reshape(info.shape)
            tensor.data, tensor.byte_offset = self.address(values) - 3, 3
            if isinstance(info.value, np.ndarray):
                tensor.strides = array(i64, [s // values.itemsize for s in values.strides])
        return tensor

    def attr(self, name, value):
        if isinstance(value, str):
            text = np.frombuffer(value.encode() + b"\0", np.uint8)
            return Attr(name.encode(), 5, self.address(text))
        if isinstance(value, tuple | list):
            floats = any(isinstance(item, float) for item in value)
            items = np.array(value, np.float64 if floats else np.int64)
            return Attr(name.encode(), 3 + floats, self.address(items), len(value))
        kind = [bool, int, float].index(type(value))
        return Attr(name.encode(), kind, float_bits(value) if kind == 2 else value)

    def output(self, number):
        """Its tensors, or None if their number is unknown."""
        arg = self.raw.outputs[number]
        return None if arg.count < 0 else tuple(map(_info, arg.tensors[: arg.count]))


def _info(tensor):
    dtype = next(name for name, code in DTYPE_CODES.items() if code == (tensor.code, tensor.bits))
    dims = None if tensor.ndim < 0 else tuple(map(decode_dim, tensor.shape[: tensor.ndim]))
    return Info(dtype, dims)
