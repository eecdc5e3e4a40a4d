"""Arrays of libraries other than NumPy and PyTorch, and calls on a device."""

import contextlib
import ctypes
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from support import build_project, generate_project, import_project

import oplib


class Wrapped:
    """An array of some other library, on the CPU."""

    def __init__(self, array):
        self.array = np.from_dlpack(array)
        self.dtype = self.array.dtype

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return 1, 0

    def __array_namespace__(self):
        return SimpleNamespace(__name__="wrapped", from_dlpack=Wrapped)


def test_an_array_comes_back_as_its_own_kind():
    x = Wrapped(np.float32([4, 5, 6]))
    result = oplib.mod(x, 4)
    assert type(result) is Wrapped and result.array.tolist() == [0, 1, 2]
    assert oplib.mod(x, result.array + 3, out=x) is x and x.array.tolist() == [1, 1, 1]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "int32"])
def test_jax(dtype):
    jnp = pytest.importorskip("jax.numpy", reason="JAX is not installed")
    x = jnp.arange(6, dtype=dtype).reshape(2, 3)
    result = oplib.onnx.concat([oplib.mod(x, 4), x], axis=0)
    assert type(result) is type(x) and result.dtype == x.dtype
    assert (result == jnp.concatenate([x % 4, x])).all()
    with pytest.raises(ValueError, match="read-only"):
        oplib.mod(x, x, out=x)
    with pytest.raises(TypeError, match="narrow"):
        oplib.onnx.non_zero(x > 1)
    with pytest.raises(TypeError, match="being traced"):
        sys.modules["jax"].jit(lambda traced: oplib.mod(traced, 4))(x)


class OnDevice:
    """Stands in for a CuPy array. Its capsule names a CUDA device, but its memory is the host's."""

    __module__ = "cupy"

    def __init__(self, array, number=1):
        self.array, self.number, self.dtype = array, number, array.dtype
        self.device = contextlib.nullcontext()

    def __dlpack__(self, stream):
        capsule = self.array.__dlpack__()
        pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        (ctypes.c_int32 * 2).from_address(address + 8)[:] = self.__dlpack_device__()
        return capsule

    def __dlpack_device__(self):
        return 2, self.number


@pytest.fixture
def selected(monkeypatch):
    """A stand-in for CuPy. It gives the list of the devices that have been made current."""
    devices = [0]
    runtime = SimpleNamespace(getDevice=lambda: devices[-1], setDevice=devices.append)
    stream = SimpleNamespace(ptr=77)
    cupy = SimpleNamespace(
        empty=lambda shape, dtype: OnDevice(np.empty(shape, dtype), devices[-1]),
        asarray=OnDevice,
        cuda=SimpleNamespace(runtime=runtime, get_current_stream=lambda: stream),
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    return devices


SPEC = """
    op: Plus
    inputs: {a: {dtype: int64}, b: {dtype: int64}}
    outputs: {c: {dtype: int64, shape: a.shape}}
    compute: c = a + b
"""
# In place of the CUDA kernels, an entry that writes the stream it was given, and none for Bare.
ENTRY = """
#include "infer/signature.h"
ops_status ops_plus_infer(ops_call *call);
#define ops_bare_cuda NULL
#define OPS_DEFINE_CUDA_ENTRY(id) ENTRY_##id
#define ENTRY_bare
#define ENTRY_plus \\
  ops_status ops_plus_cuda(ops_call *call, void *stream) { \\
    ops_status status = ops_plus_infer(call); \\
    if (status == OPS_OK && (status = call->provide_outputs(call)) == OPS_OK) \\
      *(int64_t *)call->outputs[0].tensors->data = (int64_t)stream; \\
    return status; \\
  }
"""


def test_device_arrays_reach_the_cuda_entry_on_their_device_and_stream(selected):
    project = generate_project(
        {"plus.yaml": SPEC, "bare.yaml": SPEC.replace("Plus", "Bare")}, "devicelib"
    )
    (project.generated / "runtime" / "cuda" / "entry.h").write_text(ENTRY)
    build_project(project, "baseline", "-O0", ["-DCMAKE_C_FLAGS=-DOPS_WITH_CUDA"])
    library, x = import_project(project), OnDevice(np.int64([5]))
    with pytest.raises(RuntimeError, match="built without CUDA"):
        library.bare(x, x)
    plus = library.plus
    result = plus(x, 2)
    assert (type(result), result.number, result.array.tolist()) == (OnDevice, 1, [77])
    with pytest.raises(TypeError, match="int64"):
        plus(x, OnDevice(np.float32([1])))
    assert selected == [0, 1, 0, 1, 0]
    with pytest.raises(ValueError, match="b is on cuda:0, not cuda:1"):
        plus(x, OnDevice(x.array, 0))
    with pytest.raises(TypeError, match="cannot mix"):
        plus(x, x.array)
